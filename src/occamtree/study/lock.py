"""One run at a time in a folder.

Snakemake's own lock outlives a killed run, and two runs that start together can both take it.
The operating system's lock has neither fault.
"""

import fcntl
import os
import sys
from pathlib import Path


def lock(folder: Path) -> None:
    """Wait for `folder`, and hold it until this process ends. It may be taken twice."""
    (folder / "results").mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder / "results/.lock", os.O_RDWR | os.O_CREAT, 0o666)
    os.set_inheritable(descriptor, True)  # the launcher still holds it after becoming Snakemake
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        print(f"occamtree: waiting for another run in {folder.absolute()}", file=sys.stderr)
        fcntl.lockf(descriptor, fcntl.LOCK_EX)
