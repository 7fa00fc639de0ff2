"""Running a stage as a job, and noticing when its files have been damaged since.

Snakemake trusts any file that exists. So each job ends by writing its log: a seal that lists
the size and checksum of all that it wrote.
"""

import json
import os
import threading
import zlib
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

_IMPORTING = threading.Lock()  # jobs are threads, and large libraries import each other in circles


def run_stage(name: str, inputs: Any, outputs: Any, params: Any, log: Any) -> None:
    """Call a stage's `run` with the job's named inputs, outputs and params.

    A stage returns the paths of any further files that it wrote.
    """
    with _IMPORTING:
        stage = import_module(f"occamtree.study.{name}")
    seal = Path(log[0])
    seal.unlink(missing_ok=True)
    settings = {key: value for key, value in params.items() if key != "code"}
    further = stage.run(**_paths(inputs), **_paths(outputs), **settings) or []
    files = {str(path): _identity(Path(path)) for path in [*outputs, *further]}
    seal.write_text(json.dumps({"outputs": list(outputs), "files": files}), "utf-8")


def discard_damaged(seals: Iterable[Path]) -> list[str]:
    """Remove the outputs of each job that has a damaged file, so that it runs again.

    The damaged file is kept under another name, in case the damage was someone's editing.
    """
    notes = []
    for seal in seals:
        try:
            record = json.loads(seal.read_bytes())
        except (ValueError, FileNotFoundError):  # the job is running or was killed: Snakemake knows
            continue
        damaged = [Path(path) for path, was in record["files"].items() if not _intact(path, *was)]
        for path in filter(Path.exists, damaged):
            notes.append(f"{path} has changed since it was made; it is kept as {path.name}.changed")
            path.replace(path.with_name(f"{path.name}.changed"))
        for path in [*map(Path, record["outputs"]), seal] if damaged else []:
            path.unlink(missing_ok=True)
    return notes


def _paths(files: Mapping[str, Any]) -> dict[str, Path | list[Path]]:
    return {
        name: Path(paths) if isinstance(paths, str) else [Path(path) for path in paths]
        for name, paths in files.items()
    }


def _identity(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, _checksum(path)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 16):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _intact(path: str, size: int, modified: int, checksum: int) -> bool:
    try:
        status = os.stat(path)  # noqa: PTH116 - thousands of calls, at half the cost of a Path
    except FileNotFoundError:
        return False
    unchanged = status.st_mtime_ns == modified
    return status.st_size == size and (unchanged or _checksum(Path(path)) == checksum)
