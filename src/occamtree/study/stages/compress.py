"""Compress each split's blocks."""

import hashlib
from pathlib import Path

import numpy as np

from occamtree.complexity.compressors import COMPRESSORS
from occamtree.data.splits import shuffled
from occamtree.study.records import read_json, write_json

NOISE_SPLITS, SHUFFLES = 10, 3  # the first splits also measure how much the order of rows matters
_REMEMBERED = 200_000
_SIZES: dict[tuple[str, bytes], int] = {}


def run(
    index_file: Path, sizes: Path, measures: dict[str, str], stored: str, seed: int
) -> list[Path]:
    """`measures` gives each one's compressor. Only the output of `stored` is kept."""
    for outdated in index_file.parent.glob("*.txt.*"):
        outdated.unlink()
    records, written = [], []
    for entry in read_json(index_file):
        path, number = index_file.with_name(entry["file"]), entry["split"]
        text, record = path.read_bytes(), {"split": number}
        reordered = reorderings(text, seed, number) if number < NOISE_SPLITS else []
        for measure, name in measures.items():
            if name == stored:
                written.append(path.with_name(path.name + COMPRESSORS[name].suffix))
                size = written[-1].write_bytes(COMPRESSORS[name].compress(text))
            else:
                size = _size(name, text)
            record |= {measure: size, f"{measure}.load": COMPRESSORS[name].load(len(text), size)}
            if reordered:
                shuffled_sizes = [_size(name, each) for each in reordered]
                record[f"{measure}.variance"] = np.var(shuffled_sizes, ddof=1)
        records.append(record)
    write_json(sizes, records)
    return written


def reorderings(text: bytes, seed: int, number: int) -> list[bytes]:
    """The same blocks, with the rows shuffled inside each."""
    lines = np.array(text.split(b"\n")[:-1], object)
    starts_or_ends = np.diff(lines == b"", prepend=False)
    stretch = starts_or_ends.cumsum()
    orders = (shuffled(len(lines), seed, number, 1 + turn) for turn in range(SHUFFLES))
    return [
        b"\n".join(lines[order[stretch[order].argsort(kind="stable")]]) + b"\n" for order in orders
    ]


def _size(compressor: str, text: bytes) -> int:
    """Models often form the same blocks, and their jobs share a process: compress those once."""
    key = compressor, hashlib.sha256(text).digest()
    if (size := _SIZES.get(key)) is None:
        if len(_SIZES) > _REMEMBERED:
            _SIZES.clear()
        size = _SIZES[key] = COMPRESSORS[compressor].size(text)
    return size
