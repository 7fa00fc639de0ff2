"""Parse CSV with Arrow, keeping rows of every width and the line on which each starts."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from occamtree.data.read.raw import Record, check_size

_QUOTED = '"[^"]*(?:""[^"]*)*"'
_CHUNK = 1 << 20  # bytes; this much stays in the processor's cache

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
            cells = np.column_stack([column.to_numpy() for column in table.columns])
            records += zip(lines.tolist(), np.where(cells, cells, "").tolist(), strict=True)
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
        utf8 = _without_spaces_before_quotes(utf8, delimiter)
    line_starts = _line_starts(utf8, first_line, width, place)
    # Arrow's threads can deadlock on a row longer than their buffer, which a quote may cause.
    simple = np.diff(line_starts).max(initial=0) < _CHUNK
    simple &= not has_quotes or utf8.find(b'"', line_starts[0]) < 0
    groups = _group_by_width(memoryview(utf8)[line_starts[0] :], delimiter, floats, bool(simple))

    heights = np.ones(sum(len(table) for table, _ in groups), int)  # each row's number of lines
    if len(heights) < len(line_starts) - 1:
        for table, rows in groups:
            for cells in table.columns:
                heights[rows] += pc.count_substring(cells, "\n").fill_null(0).to_numpy()
    lines = np.cumsum(heights) - heights
    starts = line_starts[lines]
    ends = np.append(starts[1:], len(utf8))

    # Arrow takes any quote as the end of a field. Across lines, only well-formed CSV is trusted.
    field = f'(?:{_QUOTED}|[^"{delimiter}\n][^{delimiter}\n]*|)'
    well_formed = re.compile(f"{field}(?:[{delimiter}]{field})*\n".encode()).fullmatch
    suspects = heights > 1
    # A quote left open on the last line swallows only the line end.
    last_cells = (str(cells[-1].as_py()) for table, _ in groups if table for cells in table)
    suspects[-1] |= any(cell.endswith("\n") for cell in last_cells)
    stray = (at for at in np.flatnonzero(suspects) if not well_formed(utf8, starts[at], ends[at]))
    lines += first_line
    filled = ends - starts > 1
    return Rows(
        [(_where(table, filled[rows]), lines[rows[filled[rows]]]) for table, rows in groups],
        next((int(lines[row]) for row in stray), None),
    )


def _without_spaces_before_quotes(utf8: bytes, delimiter: str) -> bytes:
    """Arrow sees a quote only at the very start of a field, but people write `1, "a, b"`."""
    if not (utf8.find(b' "') >= 0 and re.search(f'(?:^|[{delimiter}\n]) +"'.encode(), utf8)):
        return utf8
    return re.sub(f"(?<![^{delimiter}\n]) *({_QUOTED}?)".encode(), rb"\1", utf8)


def _line_starts(utf8: bytes, first_line: int, width: int, place: object) -> np.ndarray:
    """The offset of each line from `first_line` on, and of the end. Too many lines are refused."""
    codes, starts, count = np.frombuffer(utf8, np.uint8), [np.zeros(1, int)], 0
    for at in range(0, len(codes), _CHUNK):
        starts.append(np.flatnonzero(codes[at : at + _CHUNK] == ord("\n")) + (at + 1))
        count += len(starts[-1])
        check_size(count - first_line + 1, width, place)
    return np.concatenate(starts)[first_line - 1 :]


def _where(table: pa.Table, keep: np.ndarray) -> pa.Table:
    count = keep.sum()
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
        size = _CHUNK if threaded else min(len(text) + 1, 2**31 - 1)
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
