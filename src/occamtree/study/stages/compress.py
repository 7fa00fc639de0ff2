"""Compress each split's blocks."""

from pathlib import Path

import numpy as np

from occamtree.complexity.compressors import COMPRESSORS, Compressor
from occamtree.data.splits import shuffled
from occamtree.study.records import read_json, write_json

NOISE_SPLITS, SHUFFLES = 10, 3  # the first splits also measure how much the order of rows matters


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
            packed = COMPRESSORS[name].compress(text)
            record |= _figures(measure, COMPRESSORS[name], len(text), len(packed), reordered)
            if name == stored:
                written.append(path.with_name(path.name + COMPRESSORS[name].suffix))
                written[-1].write_bytes(packed)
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


def _figures(
    measure: str, compressor: Compressor, text_size: int, size: int, reordered: list[bytes]
) -> dict[str, float]:
    figures: dict[str, float] = {measure: size, f"{measure}.load": compressor.load(text_size, size)}
    if reordered:
        sizes = [compressor.size(each) for each in reordered]
        figures[f"{measure}.variance"] = float(np.var(sizes, ddof=1))
    return figures
