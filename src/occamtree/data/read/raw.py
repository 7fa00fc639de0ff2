"""A table as a format's reader leaves it, before its columns are typed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa

from occamtree.limits import check_limit

Record = tuple[int, list[str]]  # a line or row number, and the cells there

_BATCH_CELLS = 500_000


@dataclass
class Column:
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
    place: str  # the file, for messages
    columns: list[Column]
    locate: Callable[[int], str]  # the place of a row, such as "loans.csv line 50"
    notes: list[str] = field(default_factory=list)
    target: str | None = None
    delimiter: str | None = None


def check_size(rows: int, columns: int, place: object) -> None:
    check_limit("rows", rows, place)
    check_limit("columns", columns, place)
    check_limit("cells", rows * columns, place)


def transpose(
    rows: Iterable[Sequence[str | None]], width: int, place: object
) -> list[pa.ChunkedArray]:
    """Rows of text as columns, a batch at a time because Python's strings are large."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    remaining, count = iter(rows), 0
    while batch := list(islice(remaining, _BATCH_CELLS // width + 1)):
        count += len(batch)
        check_size(count, width, place)
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks]
