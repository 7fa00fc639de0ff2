"""What Snakemake leaves open: runs that overlap, and results that it has no record of."""

import os
import sys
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
    # It is never closed, since that would release the lock.
    descriptor = os.open(folder / ".snakemake/occamtree.lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        os.lockf(descriptor, os.F_TLOCK, 0)
    except (BlockingIOError, PermissionError):
        print(f"occamtree: waiting for another run in {folder.absolute()}", file=sys.stderr)
        os.lockf(descriptor, os.F_LOCK, 0)


class Records:
    """Whether Snakemake's record of each job's params is about the results that are there.

    It is not if either was lost, copied or restored, and Snakemake would then take old results
    for current ones. So each run leaves the same random ID with both. When the IDs differ, a new
    *generation* begins: its number is among every job's params, and the *start file* that holds it
    is an input of the study's first jobs.
    """

    def __init__(self, start_file: str, results: Path) -> None:
        """`start_file` lies among Snakemake's records, and `results` is the study's folder."""
        self._start_file = Path(start_file)
        self._id_files = (self._start_file.with_suffix(".run"), results / ".run")
        last_generation = _text_or_nothing(self._start_file)
        id_of_records, id_of_results = (_text_or_nothing(file) for file in self._id_files)

        self.match = bool(last_generation and id_of_records) and id_of_records == id_of_results
        self.generation = int(last_generation) if last_generation else 0
        if not self.match:
            self.generation += 1

    def start_afresh(self) -> None:
        """Begin the new generation, after which records and results belong together again."""
        self._start_file.write_text(str(self.generation))
        self.match = True

    def renew(self, keeps_records: bool) -> None:
        """Note a new run. One that Snakemake keeps no records of leaves an empty ID."""
        run_id = uuid.uuid4().hex if self.match and keeps_records else ""
        for file in self._id_files:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(run_id)


def _text_or_nothing(file: Path) -> str:
    return file.read_text() if file.is_file() else ""
