"""Run Arrow's CSV parser so that it keeps rows of every width.

Arrow's tables are rectangular, so the rows come back in *groups*, one for each number of fields.
Most files have one width and are parsed once, on many threads. Otherwise one thread parses the text
and sets aside the rows of other widths, and these are then parsed again, a width at a time.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from occamtree.data.read.quotes import CHUNK_BYTES

THREAD_BLOCK_BYTES = CHUNK_BYTES  # how much text a thread takes at a time; a row must fit in it
_LARGEST_BLOCK_BYTES = 2**31 - 1  # Arrow holds the size in 32 bits


class WidthGroup(NamedTuple):
    """The rows that have one number of fields."""

    table: pa.Table  # an empty cell is null
    positions: np.ndarray  # of its rows among all the rows, from 0


def group_by_width(
    utf8: memoryview, delimiter: str, float_columns: Sequence[bool], *, may_use_threads: bool
) -> list[WidthGroup]:
    """Parse CSV into a group for each width. The first, which may be empty, has the expected one.

    `float_columns` has a flag for each expected field. Flagged columns come as numbers if the
    threads succeed; all other cells come as text.
    """
    if may_use_threads:
        with suppress(pa.ArrowInvalid):  # a row has another width, or a cell is no number
            table = _read_on_threads(utf8, delimiter, float_columns)
            return [WidthGroup(table, np.arange(len(table)))]

    table, odd_rows = _read_on_one_thread(utf8, delimiter, width=len(float_columns))
    all_positions = np.arange(len(table) + len(odd_rows))
    groups = [WidthGroup(table, np.delete(all_positions, _positions(odd_rows)))]

    odd_rows_by_width = defaultdict(list)
    for row in odd_rows:
        odd_rows_by_width[row.actual_columns].append(row)
    for width, rows in odd_rows_by_width.items():
        text = "".join(row.text + "\n" for row in rows)
        table, _ = _read_on_one_thread(text.encode(), delimiter, width=width)
        groups.append(WidthGroup(table, np.array(_positions(rows))))
    return groups


def _positions(rows: list[pyarrow.csv.InvalidRow]) -> list[int]:
    return [row.number - 1 for row in rows]  # Arrow counts from 1


def _read_on_threads(utf8: memoryview, delimiter: str, float_columns: Sequence[bool]) -> pa.Table:
    """Parse rows that each take one line, and raise `ArrowInvalid` if any does not fit."""
    return _read_csv(
        utf8,
        delimiter=delimiter,
        types=[pa.float64() if is_float else pa.string() for is_float in float_columns],
        use_threads=True,
        block_size=THREAD_BLOCK_BYTES,
        invalid_row_handler=None,
    )


def _read_on_one_thread(
    utf8: bytes | memoryview, delimiter: str, width: int
) -> tuple[pa.Table, list[pyarrow.csv.InvalidRow]]:
    """Return the rows that have `width` fields as a table of text, and the others unparsed.

    Arrow numbers the rows that it sets aside only if it runs on a single thread.
    """
    odd_rows: list[pyarrow.csv.InvalidRow] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd_rows.append(row)
        return "skip"

    table = _read_csv(
        utf8,
        delimiter=delimiter,
        types=[pa.string()] * width,
        use_threads=False,
        block_size=min(len(utf8) + 1, _LARGEST_BLOCK_BYTES),  # so that any row fits in a block
        invalid_row_handler=set_aside,
    )
    return table, odd_rows


def _read_csv(
    utf8: bytes | memoryview,
    *,
    delimiter: str,
    types: list[pa.DataType],
    use_threads: bool,
    block_size: int,
    invalid_row_handler: Callable[[pyarrow.csv.InvalidRow], str] | None,
) -> pa.Table:
    """Call Arrow so that it infers nothing and skips nothing: no header, types or empty lines."""
    type_of_column = {str(position): cell_type for position, cell_type in enumerate(types)}
    return pyarrow.csv.read_csv(
        pa.BufferReader(_copy_to_arrow(utf8)),
        read_options=pyarrow.csv.ReadOptions(
            column_names=list(type_of_column), use_threads=use_threads, block_size=block_size
        ),
        parse_options=pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=not use_threads,
            ignore_empty_lines=False,
            invalid_row_handler=invalid_row_handler,
        ),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=type_of_column,
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )


def _copy_to_arrow(utf8: bytes | memoryview) -> pa.Buffer:
    """Copy text into memory that Arrow owns.

    An Arrow thread that releases Python's memory while Python exits aborts the process.
    """
    buffer = pa.allocate_buffer(len(utf8))
    pa.FixedSizeBufferWriter(buffer).write(utf8)
    return buffer
