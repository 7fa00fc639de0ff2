"""Whether Snakemake's records are about the results that lie in the folder.

Snakemake keeps each job's params apart from its files. If either side is lost, or put back from
a backup, it would take old results for current ones. So each run stamps both sides alike.
"""

import uuid
from pathlib import Path


def stamp(study: str) -> None:
    text = f"run {uuid.uuid4()}\n"
    for path in _places(study):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def stamps_agree(study: str) -> bool:
    try:
        ours, theirs = (path.read_bytes() for path in _places(study))
    except FileNotFoundError:
        return False
    return ours == theirs != b""


def _places(study: str) -> tuple[Path, Path]:
    return Path("results", study, "logs/stamp"), Path(f".snakemake/metadata/{study}.stamp")
