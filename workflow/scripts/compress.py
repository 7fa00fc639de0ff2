"""Compress each split's blocks."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from occamtree.complexity.compressors import TABLE, compressor_named
from occamtree.complexity.k_complexity import size_of
from occamtree.complexity.rewrites import REWRITES
from occamtree.data.splits import shuffled
from occamtree.data.table import Table
from occamtree.study.files import read_splits, read_texts, write_json
from occamtree.study.tree_archive import read_models

NOISE_SPLITS, SHUFFLES = 10, 3  # the first splits also measure how much the order of rows matters
_REMEMBERED = 200_000
_SIZES: dict[tuple[str, bytes], float] = {}


def run(
    table: str,
    splits: str,
    trees: str,
    texts: str,
    blocks: str,
    rows: str,
    measures: dict[str, tuple[str, str | None]],
    stored: str,
    seed: int | None,
) -> None:
    """`measures` gives each one's compressor and rewrite. Only the output of `stored` is kept."""
    Path(blocks).mkdir(parents=True)
    records = []
    of_cells = [name for name, (kind, _) in measures.items() if kind == TABLE]
    table_sizes = _table_sizes(table, splits, trees, rows)
    for number, text in read_texts(texts):
        (file := Path(blocks, f"{number}.txt")).write_bytes(text)
        noisy = seed is not None and number < NOISE_SPLITS
        reordered = reorderings(text, seed or 0, number) if noisy else []
        record: dict[str, float] = {"split": number}
        record |= dict.fromkeys(of_cells, next(table_sizes)) if of_cells else {}
        for name, (kind, rewrite) in measures.items():
            if name in of_cells:
                continue
            compressor = compressor_named(kind)
            if kind == stored and compressor.compress and not rewrite:
                packed = compressor.compress(text)
                size: float = Path(f"{file}{compressor.suffix}").write_bytes(packed)
            else:
                size = _size(kind, rewrite, text)
            record |= {name: size, f"{name} load": compressor.load(text, size)}
            if sizes := [_size(kind, rewrite, each) for each in reordered]:
                record[f"{name} variance"] = float(np.var(sizes, ddof=1))
        records.append(record)
    write_json(Path(blocks, "sizes.json"), records)


def _table_sizes(table: str, splits: str, trees: str, rows: str) -> Iterator[float]:
    """The compressor `table` reads the blocks' cells, not their text."""
    data = Table.load(table)
    for split, model in zip(read_splits(splits), read_models(trees, data.schema), strict=True):
        own = data.take(split.train if rows == "train" else split.test)
        yield size_of(own.columns(labelled=rows != "unlabelled"), model.leaves(own.X), TABLE)


def reorderings(text: bytes, seed: int, number: int) -> list[bytes]:
    """The same blocks, with the rows shuffled inside each."""
    lines = np.array(text.split(b"\n")[:-1], object)
    starts_or_ends = np.diff(lines == b"", prepend=False)
    stretch = starts_or_ends.cumsum()
    orders = (shuffled(len(lines), seed, number, 1 + turn) for turn in range(SHUFFLES))
    return [
        b"\n".join(lines[order[stretch[order].argsort(kind="stable")]]) + b"\n" for order in orders
    ]


def _size(compressor: str, rewrite: str | None, text: bytes) -> float:
    """Models often form the same blocks, and their jobs share a process: compress those once."""
    text = REWRITES[rewrite][1](text) if rewrite else text
    key = compressor, hashlib.sha256(text).digest()
    if (size := _SIZES.get(key)) is None:
        if len(_SIZES) > _REMEMBERED:
            _SIZES.clear()
        size = _SIZES[key] = compressor_named(compressor).size(text)
    return size
