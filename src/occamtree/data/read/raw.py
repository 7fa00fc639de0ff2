"""A table as a format's reader leaves it, before its columns are typed.

Throughout the readers, a *place* is how a message names a file or a part of it, such as
"loans.csv" or "loans.csv line 50".
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa

from occamtree.limits import check_limit

Record = tuple[int, list[str]]  # a line or row number, and the cells there

_BATCH_CELLS = 500_000  # as Python's strings, these take some tens of megabytes


@dataclass
class Column:
    """A column's cells, and what the file or the caller declares about them."""

    name: str
    cells: pa.ChunkedArray  # text, or numbers or times if the format has them
    kind: str | None = None  # as declared: "discrete", "continuous", "dates" or "text"
    levels: list[str] | None = None  # as declared
    decimal: str | None = None  # the decimal mark, if the format settles it
    date_format: str | None = None  # as declared
    ordered: bool = False  # whether the declared levels have an order
    remembered: dict[str, str] = field(default_factory=dict)  # its entry in the option `spellings`


@dataclass
class RawTable:
    """A file's columns, and what is needed to point a user to one of its rows."""

    place: str  # the file, for messages
    columns: list[Column]
    locate: Callable[[int], str]  # from a row's position to its place, such as "loans.csv line 50"
    notes: list[str] = field(default_factory=list)  # what the reader decided, for the user
    target: str | None = None  # the column to predict, if the format declares one
    delimiter: str | None = None  # of delimited text; it hints at the decimal mark


def check_size(rows: int, columns: int, place: object) -> None:
    """Refuse a table that has too many rows, columns or cells."""
    check_limit("rows", rows, place)
    check_limit("columns", columns, place)
    check_limit("cells", rows * columns, place)


def transpose(
    rows: Iterable[Sequence[str | None]], width: int, place: object
) -> list[pa.ChunkedArray]:
    """Turn rows of text into Arrow columns.

    The rows are taken a batch at a time, because Python's strings are much larger than Arrow's.
    """
    chunks_by_column: list[list[pa.Array]] = [[] for _ in range(width)]
    batch_rows = _BATCH_CELLS // width + 1
    remaining_rows = iter(rows)
    n_rows = 0
    while batch := list(islice(remaining_rows, batch_rows)):
        n_rows += len(batch)
        check_size(n_rows, width, place)
        batch_columns = zip(*batch, strict=True)
        for chunks, cells in zip(chunks_by_column, batch_columns, strict=True):
            chunks.append(pa.array(cells, pa.string()))
    return [pa.chunked_array(chunks, pa.string()) for chunks in chunks_by_column]
