"""Fetch a data file that all studies share."""

from pathlib import Path
from typing import Any

from occamtree.data.download import fetch


def run(file: str, source: dict[str, Any], snapshots: Path | None, mirror: str | None) -> None:
    """Write the data of the catalogue entry `source` to `file`."""
    fetch(source, file, snapshots=snapshots, mirror=mirror)
