"""Parse CSV with Arrow, keeping rows of every width and the line on which each starts."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from occamtree.data.read.quotes import (
    CHUNK,
    quoted_line_ends,
    row_matcher,
    without_spaces_before_quotes,
)
from occamtree.data.read.raw import Record, check_size

_Group = tuple[pa.Table, np.ndarray]


@dataclass
class Rows:
    """Arrow's tables are rectangular, so the rows are grouped by their number of fields."""

    groups: list[_Group]  # the cells as text (null if empty), and each row's line number
    stray_quote: int | None  # the line of the first quote that swallows the lines below it

    def records(self) -> list[Record]:
        """The rows in the file's order."""
        records: list[Record] = []
        for table, lines in self.groups:
            chunks = [chunk for column in table.columns for chunk in column.chunks]
            cells = pa.chunked_array(chunks, pa.string()).combine_chunks().fill_null("")
            rows = cells.to_numpy(zero_copy_only=False).reshape(table.shape, order="F")
            records += zip(lines.tolist(), rows.tolist(), strict=True)
        return sorted(records)


def as_csv(rows: Iterable[list[str]]) -> bytes:
    """Rows of another syntax as CSV, so that their widths are checked in one place."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def parse(
    utf8: bytes,
    delimiter: str,
    place: object,
    floats: Sequence[bool] = (False,),
    first_line: int = 1,
) -> Rows:
    """The rows from `first_line` on, without empty lines.

    `floats` has a flag for each expected field. Flagged ones may come as numbers.
    """
    width = len(floats)
    if utf8[-1:] != b"\n":
        utf8 = bytes(utf8) + b"\n"
    if has_quotes := utf8.find(b'"') >= 0:
        utf8 = without_spaces_before_quotes(utf8, delimiter)
    line_starts = _line_starts(utf8, first_line, width, place)
    # Arrow's threads can deadlock on a row longer than their buffer, which a quote may cause.
    simple = np.diff(line_starts).max(initial=0) < CHUNK
    simple &= not has_quotes or utf8.find(b'"', line_starts[0]) < 0
    groups = _group_by_width(memoryview(utf8)[line_starts[0] :], delimiter, floats, bool(simple))

    lines, stray = np.arange(sum(len(table) for table, _ in groups)), None  # where each row starts
    if len(lines) < len(line_starts) - 1 or (has_quotes and _ends_in_quotes(groups)):
        if (inside := quoted_line_ends(utf8, delimiter)) is not None:
            lines = np.flatnonzero(np.append(True, ~inside[first_line - 1 : -1]))
        else:
            lines, stray = _irregular_rows(utf8, delimiter, groups, line_starts)
    filled = np.diff(line_starts[lines], append=len(utf8)) > 1
    lines += first_line
    return Rows(
        [(_where(table, filled[rows]), lines[rows[filled[rows]]]) for table, rows in groups],
        None if stray is None else int(lines[stray]),
    )


def _ends_in_quotes(groups: list[_Group]) -> bool:
    """A quote left open on the last line swallows only the line end."""
    last_cells = (str(cells[-1].as_py()) for table, _ in groups if table for cells in table)
    return any(cell.endswith("\n") for cell in last_cells)


def _irregular_rows(
    utf8: bytes, delimiter: str, groups: list[_Group], line_starts: np.ndarray
) -> tuple[np.ndarray, int | None]:
    """The line on which each row starts, from 0, and the first row that has a stray quote."""
    heights = np.ones(sum(len(table) for table, _ in groups), int)  # each row's number of lines
    if len(heights) < len(line_starts) - 1:
        for table, rows in groups:
            for cells in table.columns:
                heights[rows] += pc.count_substring(cells, "\n").fill_null(0).to_numpy()
    lines = np.cumsum(heights) - heights
    starts = line_starts[lines]
    ends = np.append(starts[1:], len(utf8))
    # Arrow takes any quote as the end of a field. Across lines, only well-formed CSV is trusted.
    well_formed = row_matcher(delimiter)
    suspects = heights > 1
    suspects[-1] |= _ends_in_quotes(groups)
    stray = (at for at in np.flatnonzero(suspects) if not well_formed(utf8, starts[at], ends[at]))
    return lines, next(map(int, stray), None)


def _line_starts(utf8: bytes, first_line: int, width: int, place: object) -> np.ndarray:
    """The offset of each line from `first_line` on, and of the end. Too many lines are refused."""
    codes, starts, count = np.frombuffer(utf8, np.uint8), [np.zeros(1, int)], 0
    for at in range(0, len(codes), CHUNK):
        starts.append(np.flatnonzero(codes[at : at + CHUNK] == ord("\n")) + (at + 1))
        count += len(starts[-1])
        check_size(count - first_line + 1, width, place)
    return np.concatenate(starts)[first_line - 1 :]


def _where(table: pa.Table, keep: np.ndarray) -> pa.Table:
    if (count := keep.sum()) == len(table):
        return table
    return table[:count] if keep[:count].all() else table.filter(keep)  # a slice copies nothing


def _arrow_copy(text: bytes | memoryview) -> pa.Buffer:
    """An Arrow thread that releases Python's own memory while Python exits aborts the process."""
    buffer = pa.allocate_buffer(len(text))
    pa.FixedSizeBufferWriter(buffer).write(text)
    return buffer


def _group_by_width(
    utf8: memoryview, delimiter: str, floats: Sequence[bool], simple: bool
) -> list[_Group]:
    """A table for each number of fields, with the positions of its rows among all rows."""
    others: list[pyarrow.csv.InvalidRow] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    def read(text: bytes | memoryview, floats: Sequence[bool], threaded: bool) -> pa.Table:
        types = {str(at): pa.float64() if each else pa.string() for at, each in enumerate(floats)}
        # Only a single thread numbers the rows set aside, and a row must fit in one buffer.
        size = CHUNK if threaded else min(len(text) + 1, 2**31 - 1)
        return pyarrow.csv.read_csv(
            pa.BufferReader(_arrow_copy(text)),
            pyarrow.csv.ReadOptions(
                column_names=list(types), use_threads=threaded, block_size=size
            ),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=not threaded,
                ignore_empty_lines=False,
                invalid_row_handler=None if threaded else set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )

    if simple:
        with suppress(pa.ArrowInvalid):  # a row has another width, or a cell is no number
            table = read(utf8, floats, threaded=True)
            return [(table, np.arange(len(table)))]
    table = read(utf8, [False] * len(floats), threaded=False)
    by_width = defaultdict(list)
    for row in others:
        by_width[row.actual_columns].append(row)
    usual = np.delete(np.arange(len(table) + len(others)), [row.number - 1 for row in others])
    groups = [(table, usual)]
    for other_width, rows in by_width.items():
        table = read(
            "".join(row.text + "\n" for row in rows).encode(), [False] * other_width, threaded=False
        )
        groups.append((table, np.array([row.number - 1 for row in rows])))
    return groups
