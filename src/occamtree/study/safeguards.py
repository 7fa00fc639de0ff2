"""What Snakemake leaves open: overlapping runs, a slow exit, fonts, and unrecorded results."""

import atexit
import gc
import os
import sys
import threading
import uuid
from pathlib import Path


def lock(folder: Path) -> None:
    """Wait for `folder`, and hold it until this process ends.

    Snakemake's own lock outlives a killed run, and two runs that start together can both take it.
    """
    if not hasattr(os, "lockf"):
        raise OSError("the pipeline needs POSIX file locks; on Windows, run it in WSL")
    if (folder / "results").is_file():
        raise OSError("results is a file, but must be a folder")
    (folder / ".snakemake").mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder / ".snakemake/occamtree.lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        os.lockf(descriptor, os.F_TLOCK, 0)
    except (BlockingIOError, PermissionError):
        print(f"occamtree: waiting for another run in {folder.absolute()}", file=sys.stderr)
        os.lockf(descriptor, os.F_LOCK, 0)


def exit_promptly() -> None:
    """Snakemake's limit on the rate of jobs leaves timers, for which Python would wait."""

    def cancel() -> None:
        threading.main_thread().join()
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()

    threading.Thread(target=cancel, daemon=True).start()
    atexit.register(gc.freeze)  # nor need it collect the libraries' objects one last time


def isolate_matplotlib() -> None:
    """The report needs only matplotlib's own font and style.

    Listing the system's fonts would take up to a second, and write to the home folder.
    """
    if "MPLCONFIGDIR" not in os.environ:
        os.environ["MPLCONFIGDIR"] = str(Path(".snakemake/matplotlib").absolute())
        os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"


class Records:
    """Whether Snakemake's record of each job's params is about the results that are there.

    It is not if either was lost, copied or restored, and Snakemake would then take old results
    for current ones. So each run leaves the same random ID with both.
    """

    def __init__(self, start: str, results: Path) -> None:
        self.start = start  # among the records, and an input of the study's first jobs
        self._ids = Path(start).with_suffix(".run"), results / ".run"
        start, ours, theirs = map(_text, [Path(start), *self._ids])
        self.match = bool(start and ours) and ours == theirs
        self.generation = int(start or 0) + (not self.match)  # among every job's params

    def start_afresh(self) -> None:
        Path(self.start).write_text(str(self.generation))
        self.match = True

    def renew(self, kept: bool) -> None:
        """Note a new run. `kept` says whether Snakemake will keep records of it."""
        text = uuid.uuid4().hex if self.match and kept else ""
        for path in self._ids:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def _text(path: Path) -> str:
    return path.read_text() if path.is_file() else ""
