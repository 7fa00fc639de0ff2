"""Compress each split's blocks, for all the measures that see one kind of rows.

Beside its size, a measure of a text gets two details. Its `load` says how full the compressor's
window was. Its `variance` is that of the size when rows are shuffled inside their blocks, which
is the noise that a difference between two trees must exceed.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from occamtree.complexity.compressors import TABLE, compressor_named
from occamtree.complexity.k_complexity import size_of
from occamtree.complexity.rewrites import REWRITES
from occamtree.data.splits import shuffled
from occamtree.data.table import Table
from occamtree.study.files import drafted, read_splits, read_texts, write_json
from occamtree.study.tree_archive import read_models

_SPLITS_WITH_VARIANCE = 10  # only the first ones, since each shuffle costs a compression
_SHUFFLES = 3
_MOST_CACHED_SIZES = 200_000
_cached_sizes: dict[tuple[str, bytes], float] = {}  # by compressor and hash of the text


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
    """Fill the folder `blocks` with each split's text, its compressed form, and `sizes.json`.

    `measures` gives each one's compressor and rewrite. Only the output of the compressor `stored`
    is kept. Without a `seed`, nothing is shuffled.
    """
    cell_sizes = _cell_sizes(table, splits, trees, rows)  # reads nothing until it is asked
    with drafted(blocks) as folder:
        folder.mkdir(parents=True)
        _fill(folder, texts, cell_sizes=cell_sizes, measures=measures, stored=stored, seed=seed)


def _fill(
    folder: Path,
    texts: str,
    cell_sizes: Iterator[float],
    measures: dict[str, tuple[str, str | None]],
    stored: str,
    seed: int | None,
) -> None:
    """Write the folder's files. `cell_sizes` has each split's size under a compressor of cells."""
    cell_measures = [
        name
        for name, (compressor, _) in measures.items()
        if compressor_named(compressor).reads_cells
    ]
    text_measures = {name: how for name, how in measures.items() if name not in cell_measures}

    records = []
    for number, text in read_texts(texts):
        text_file = folder / f"{number}.txt"
        text_file.write_bytes(text)
        shuffles = []
        if seed is not None and number < _SPLITS_WITH_VARIANCE:
            shuffles = reorderings(text, seed, number)

        record: dict[str, float] = {"split": number}
        if cell_measures:
            record |= dict.fromkeys(cell_measures, next(cell_sizes))
        for name, (compressor, rewrite) in text_measures.items():
            if compressor == stored and not rewrite:
                size = _store_compressed(compressor, text, text_file)
            else:
                size = _compressed_size(compressor, rewrite, text)
            record[name] = size
            record[f"{name} load"] = compressor_named(compressor).load(text, size)
            if shuffles:
                sizes = [_compressed_size(compressor, rewrite, shuffle) for shuffle in shuffles]
                record[f"{name} variance"] = float(np.var(sizes, ddof=1))
        records.append(record)
    write_json(folder / "sizes.json", records)


def _cell_sizes(table: str, splits: str, trees: str, rows: str) -> Iterator[float]:
    """Yield each split's size by the compressor `table`, which reads cells and not their text."""
    data = Table.load(table)
    for split, model in zip(read_splits(splits), read_models(trees, data.schema), strict=True):
        seen = data.take(split.rows_of_kind(rows))
        columns = seen.columns(labelled=rows != "unlabelled")
        yield size_of(columns, model.leaves(seen.X), TABLE)


def reorderings(text: bytes, seed: int, number: int) -> list[bytes]:
    """Return several texts of the same blocks, with the rows shuffled inside each block."""
    lines = np.array(text.split(b"\n")[:-1], object)
    # A section is a block, or the blank line between two. Sorting by it undoes moves across them.
    starts_section = np.diff(lines == b"", prepend=False)
    section_of_line = starts_section.cumsum()
    texts = []
    for turn in range(1, _SHUFFLES + 1):
        order = shuffled(len(lines), seed, number, turn)
        order = order[section_of_line[order].argsort(kind="stable")]
        texts.append(b"\n".join(lines[order]) + b"\n")
    return texts


def _store_compressed(compressor_name: str, text: bytes, text_file: Path) -> float:
    """Return a text's size, and write its compressed form beside it if the compressor has one."""
    compressor = compressor_named(compressor_name)
    if not compressor.compress:
        return _compressed_size(compressor_name, None, text)
    compressed = compressor.compress(text)
    Path(f"{text_file}{compressor.suffix}").write_bytes(compressed)
    return len(compressed)


def _compressed_size(compressor_name: str, rewrite: str | None, text: bytes) -> float:
    """Return the size of a text after a rewrite, if any, and compression.

    Models often form the same blocks, and their jobs share a process, so sizes are cached.
    """
    if rewrite:
        _, rewritten = REWRITES[rewrite]
        text = rewritten(text)
    key = (compressor_name, hashlib.sha256(text).digest())
    size = _cached_sizes.get(key)
    if size is None:
        if len(_cached_sizes) > _MOST_CACHED_SIZES:
            _cached_sizes.clear()
        size = compressor_named(compressor_name).size(text)
        _cached_sizes[key] = size
    return size
