"""Compress each split's blocks."""

import hashlib
from pathlib import Path

import numpy as np

from occamtree.complexity.compressors import compressor_named
from occamtree.data.splits import shuffled
from occamtree.study.files import read_texts, write_json

NOISE_SPLITS, SHUFFLES = 10, 3  # the first splits also measure how much the order of rows matters
_REMEMBERED = 200_000
_SIZES: dict[tuple[str, bytes], float] = {}


def run(texts: str, blocks: str, measures: dict[str, str], stored: str, seed: int | None) -> None:
    """`measures` gives each one's compressor. Only the output of `stored` is kept."""
    Path(blocks).mkdir(parents=True)
    records = []
    for number, text in read_texts(texts):
        file = f"{number}.txt"
        Path(blocks, file).write_bytes(text)
        noisy = seed is not None and number < NOISE_SPLITS
        reordered = reorderings(text, seed or 0, number) if noisy else []
        record: dict[str, float] = {"split": number}
        for measure, name in measures.items():
            compressor = compressor_named(name)
            if name == stored and compressor.compress:
                packed = compressor.compress(text)
                size: float = Path(blocks, file + compressor.suffix).write_bytes(packed)
            else:
                size = _size(name, text)
            record |= {measure: size, f"{measure} load": compressor.load(text, size)}
            if sizes := [_size(name, each) for each in reordered]:
                record[f"{measure} variance"] = float(np.var(sizes, ddof=1))
        records.append(record)
    write_json(Path(blocks, "sizes.json"), records)


def reorderings(text: bytes, seed: int, number: int) -> list[bytes]:
    """The same blocks, with the rows shuffled inside each."""
    lines = np.array(text.split(b"\n")[:-1], object)
    starts_or_ends = np.diff(lines == b"", prepend=False)
    stretch = starts_or_ends.cumsum()
    orders = (shuffled(len(lines), seed, number, 1 + turn) for turn in range(SHUFFLES))
    return [
        b"\n".join(lines[order[stretch[order].argsort(kind="stable")]]) + b"\n" for order in orders
    ]


def _size(compressor: str, text: bytes) -> float:
    """Models often form the same blocks, and their jobs share a process: compress those once."""
    key = compressor, hashlib.sha256(text).digest()
    if (size := _SIZES.get(key)) is None:
        if len(_SIZES) > _REMEMBERED:
            _SIZES.clear()
        size = _SIZES[key] = compressor_named(compressor).size(text)
    return size
