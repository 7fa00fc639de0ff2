"""Parse CSV with Arrow, keeping rows of every width and the line on which each starts."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from occamtree.data.read.raw import Record

_QUOTED = '"[^"]*(?:""[^"]*)*"'


@dataclass
class Rows:
    """Arrow's tables are rectangular, so the rows are grouped by their number of fields."""

    groups: list[tuple[pa.Table, np.ndarray]]  # the cells as text, and each row's line number
    stray_quote: int | None  # the line of the first quote that swallows the lines below it

    def records(self) -> list[Record]:
        """The rows in the file's order."""
        records: list[Record] = []
        for table, lines in self.groups:
            cells = np.column_stack([column.to_numpy() for column in table.columns])
            records += zip(lines.tolist(), cells.tolist(), strict=True)
        return sorted(records)


def as_csv(rows: Iterable[list[str]]) -> bytes:
    """Rows of another syntax as CSV, so that their widths are checked in one place."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def parse(utf8: bytes, delimiter: str, width: int = 1, first_line: int = 1) -> Rows:
    """The rows from `first_line` on, without empty lines. Rows of `width` fields are quickest."""
    start = 0
    for _ in range(first_line - 1):
        start = utf8.index(b"\n", start) + 1
    # The added empty line makes an open quote on the last line span lines, like any other.
    utf8 = b"".join([memoryview(utf8)[start:], b"\n\n"])
    if b'"' in utf8 and b' "' in utf8 and re.search(f'(?:^|[{delimiter}\n]) +"'.encode(), utf8):
        # Arrow sees a quote only at the very start of a field.
        utf8 = re.sub(f"(?<![^{delimiter}\n]) *({_QUOTED}?)".encode(), rb"\1", utf8)
    groups = _group_by_width(utf8, delimiter, width)

    line_starts = np.append(0, np.flatnonzero(np.frombuffer(utf8, np.uint8) == ord("\n")) + 1)
    heights = np.ones(sum(len(table) for table, _ in groups), int)  # each row's number of lines
    if len(heights) < len(line_starts) - 1:
        for table, rows in groups:
            heights[rows] += sum(pc.count_substring(cells, "\n").to_numpy() for cells in table)
    lines = np.cumsum(heights) - heights
    starts, ends = line_starts[lines], line_starts.take(lines + heights, mode="clip")

    # Arrow takes any quote as the end of a field. Across lines, only well-formed CSV is trusted.
    field = f'(?:{_QUOTED}|[^"{delimiter}\n][^{delimiter}\n]*|)'
    well_formed = re.compile(f"{field}(?:[{delimiter}]{field})*\n".encode()).fullmatch
    tall = np.flatnonzero(heights > 1)
    stray = (row for row in tall if not well_formed(utf8, starts[row], ends[row]))
    lines += first_line
    filled = ends - starts > 1
    return Rows(
        [(_where(table, filled[rows]), lines[rows[filled[rows]]]) for table, rows in groups],
        next((int(lines[row]) for row in stray), None),
    )


def _where(table: pa.Table, keep: np.ndarray) -> pa.Table:
    count = keep.sum()
    return table[:count] if keep[:count].all() else table.filter(keep)  # a slice copies nothing


def _group_by_width(utf8: bytes, delimiter: str, width: int) -> list[tuple[pa.Table, np.ndarray]]:
    """A table for each number of fields, with the positions of its rows among all rows."""
    try:
        table, others = _read(utf8, delimiter, width, 1 << 22)
    except pa.ArrowInvalid:  # a row is longer than the buffer, as after a stray quote
        table, others = _read(utf8, delimiter, width, min(len(utf8), 2**31 - 1))
    by_width = defaultdict(list)
    for row in others:
        by_width[row.actual_columns].append(row)
    usual = np.delete(np.arange(len(table) + len(others)), [row.number - 1 for row in others])
    groups = [(table, usual)]
    for other_width, rows in by_width.items():
        text = "".join(row.text + "\n" for row in rows).encode()
        table, _ = _read(text, delimiter, other_width, min(len(text), 2**31 - 1))
        groups.append((table, np.array([row.number - 1 for row in rows])))
    return groups


def _read(
    utf8: bytes, delimiter: str, width: int, buffer_size: int
) -> tuple[pa.Table, list[pyarrow.csv.InvalidRow]]:
    """The rows of `width` fields, and the others."""
    names = list(map(str, range(width)))
    others = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    table = pyarrow.csv.read_csv(
        pa.BufferReader(utf8),
        # With threads, Arrow does not number the rows that it sets aside.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=buffer_size),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=b'"' in utf8,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    return table, others
