"""Running a stage as a job, and noticing when its files have been damaged since.

Snakemake trusts any file that exists. So each job ends by writing its log: a seal that lists
the size and checksum of all that it wrote. The workflow asks for every seal, so a job that has
none runs again.
"""

import json
import os
import threading
import zlib
from collections.abc import Mapping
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


def discard_damaged(*logs: Path) -> list[str]:
    """Remove the outputs of each job that has a damaged file, so that it runs again.

    The damaged file is kept under another name, in case the damage was someone's editing.
    """
    notes = []
    for seal in _seals(*logs):
        try:
            record = json.loads(seal.read_bytes())
        except ValueError:  # cut short, so it vouches for nothing
            seal.unlink()
            continue
        damaged = [Path(path) for path, was in record["files"].items() if not _intact(path, *was)]
        for path in filter(Path.exists, damaged):
            notes.append(f"{path} has changed since it was made; it is kept as {path.name}.changed")
            path.replace(path.with_name(f"{path.name}.changed"))
        for path in [*map(Path, record["outputs"]), seal] if damaged else []:
            path.unlink(missing_ok=True)
    return notes


def unseal(logs: Path) -> None:
    """Have all these jobs run again. Their files stay until they do."""
    for seal in _seals(logs):
        seal.unlink()


def _seals(*logs: Path) -> list[Path]:
    # A data set or a model, and so a folder, may have a name that ends in .json.
    return [path for folder in logs for path in folder.rglob("*.json") if path.is_file()]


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
