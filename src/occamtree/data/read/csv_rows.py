"""Parse CSV into rows of any width, and find the line on which each row starts.

Messages point to lines, but Arrow counts only rows, and a quoted cell may span lines. So the line
on which a row starts is worked out afterwards, in the quickest way that applies:

1. If there are as many rows as lines, each row is one line.
2. If the quotes are regular (see `quotes`), a row starts after each line that ends outside quotes.
3. Otherwise the line breaks inside each row's cells are counted. Only here can there be a *stray*
   quote: one that is not properly closed, and swallows the lines below it.
"""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.arrow_csv import THREAD_BLOCK_BYTES, WidthGroup, group_by_width
from occamtree.data.read.quotes import (
    CHUNK_BYTES,
    quoted_line_ends,
    well_formed_row,
    without_spaces_before_quotes,
)
from occamtree.data.read.raw import Record, check_size


class NumberedRows(NamedTuple):
    """Rows of one width, with their line numbers."""

    table: pa.Table  # an empty cell is null
    lines: np.ndarray  # the line on which each row starts, from 1


@dataclass
class ParsedRows:
    """The rows of a text, grouped by their number of fields."""

    groups: list[NumberedRows]
    stray_quote_line: int | None  # where the first row that has a stray quote starts

    def records(self) -> list[Record]:
        """Return the rows as lists of text, in the file's order."""
        records: list[Record] = []
        for table, lines in self.groups:
            records.extend(zip(lines.tolist(), _as_lists(table), strict=True))
        return sorted(records)


def _as_lists(table: pa.Table) -> list[list[str]]:
    """Return the rows of a table of text, with "" for null.

    The columns are laid end to end and converted at once, since there may be thousands of them.
    """
    chunks = [chunk for column in table.columns for chunk in column.chunks]
    cells = pa.chunked_array(chunks, pa.string()).combine_chunks().fill_null("")
    return cells.to_numpy(zero_copy_only=False).reshape(table.shape, order="F").tolist()


def as_csv(rows: Iterable[list[str]]) -> bytes:
    """Write rows of another syntax as CSV, so that their widths are checked in one place."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def parse(
    utf8: bytes,
    delimiter: str,
    place: object,
    float_columns: Sequence[bool] = (False,),
    first_line: int = 1,
) -> ParsedRows:
    """Parse the rows from `first_line` on, leaving out empty lines.

    `float_columns` has a flag for each expected field. Flagged columns may come as numbers, and
    all others come as text. Rows with another number of fields are kept too.
    """
    if utf8[-1:] != b"\n":
        utf8 = bytes(utf8) + b"\n"
    has_quotes = utf8.find(b'"') >= 0
    if has_quotes:
        utf8 = without_spaces_before_quotes(utf8, delimiter)
    line_offsets = _line_offsets(utf8, first_line=first_line, width=len(float_columns), place=place)
    body_offset = line_offsets[0]

    # Arrow's threads can deadlock on a row longer than their block, which a quote may cause.
    lines_fit_blocks = np.diff(line_offsets).max(initial=0) < THREAD_BLOCK_BYTES
    body_has_quotes = has_quotes and utf8.find(b'"', body_offset) >= 0
    groups = group_by_width(
        memoryview(utf8)[body_offset:],
        delimiter,
        float_columns,
        may_use_threads=lines_fit_blocks and not body_has_quotes,
    )

    n_rows = _count_rows(groups)
    n_lines = len(line_offsets) - 1
    row_starts = np.arange(n_rows)  # in lines below `first_line`
    stray_quote_line = None
    if n_rows < n_lines or (has_quotes and _ends_inside_quotes(groups)):
        ends_inside_quotes = quoted_line_ends(utf8, delimiter)
        if ends_inside_quotes is not None:
            row_starts = _row_starts_from_quotes(ends_inside_quotes[first_line - 1 :])
        else:
            row_heights = _row_heights(groups, n_lines)
            row_starts = np.cumsum(row_heights) - row_heights
            stray_row = _first_row_with_stray_quote(
                utf8,
                delimiter=delimiter,
                groups=groups,
                row_offsets=line_offsets[row_starts],
                row_heights=row_heights,
            )
            if stray_row is not None:
                stray_quote_line = first_line + int(row_starts[stray_row])

    row_bytes = np.diff(line_offsets[row_starts], append=len(utf8))
    is_filled = row_bytes > 1  # an empty line has only its line break
    row_lines = first_line + row_starts
    return ParsedRows(
        groups=[_filled_rows(group, is_filled, row_lines) for group in groups],
        stray_quote_line=stray_quote_line,
    )


def _line_offsets(utf8: bytes, *, first_line: int, width: int, place: object) -> np.ndarray:
    """Return the offset of each line from `first_line` on, and lastly that of the text's end.

    The size is checked on the way, so that too many lines are refused before they fill the memory.
    """
    codes = np.frombuffer(utf8, np.uint8)
    n_skipped = first_line - 1
    offsets_by_chunk = [np.zeros(1, int)]
    n_lines = 0
    for start in range(0, len(codes), CHUNK_BYTES):
        line_breaks = np.flatnonzero(codes[start : start + CHUNK_BYTES] == ord("\n"))
        offsets_by_chunk.append(line_breaks + (start + 1))
        n_lines += len(line_breaks)
        check_size(n_lines - n_skipped, width, place)
    return np.concatenate(offsets_by_chunk)[n_skipped:]


def _count_rows(groups: list[WidthGroup]) -> int:
    return sum(len(group.table) for group in groups)


def _ends_inside_quotes(groups: list[WidthGroup]) -> bool:
    """Return whether a quote may have been left open on the last line.

    Such a quote swallows only the final line break, so the number of rows does not reveal it.
    """
    for group in groups:
        if len(group.table) == 0:
            continue
        last_row = [str(column[-1].as_py()) for column in group.table.columns]
        if any(cell.endswith("\n") for cell in last_row):
            return True
    return False


def _row_starts_from_quotes(ends_inside_quotes: np.ndarray) -> np.ndarray:
    """Return the lines that start a row: the first, and each after one that ends outside quotes."""
    starts_row = np.append(True, ~ends_inside_quotes[:-1])
    return np.flatnonzero(starts_row)


def _row_heights(groups: list[WidthGroup], n_lines: int) -> np.ndarray:
    """Return how many lines each row takes, by counting the line breaks in its cells."""
    heights = np.ones(_count_rows(groups), int)
    if len(heights) < n_lines:
        for table, positions in groups:
            for column in table.columns:
                heights[positions] += pc.count_substring(column, "\n").fill_null(0).to_numpy()
    return heights


def _first_row_with_stray_quote(
    utf8: bytes,
    *,
    delimiter: str,
    groups: list[WidthGroup],
    row_offsets: np.ndarray,
    row_heights: np.ndarray,
) -> int | None:
    """Return the position of the first row that runs past a line's end and is not well formed.

    Arrow lets any later quote close a field. That is harmless within a line, but across lines it
    would silently merge rows.
    """
    runs_past_line_end = row_heights > 1
    if _ends_inside_quotes(groups):
        runs_past_line_end[-1] = True
    row_ends = np.append(row_offsets[1:], len(utf8))
    row_pattern = well_formed_row(delimiter)
    for row in np.flatnonzero(runs_past_line_end):
        if not row_pattern.fullmatch(utf8, row_offsets[row], row_ends[row]):
            return int(row)
    return None


def _filled_rows(group: WidthGroup, is_filled: np.ndarray, row_lines: np.ndarray) -> NumberedRows:
    """Drop a group's empty lines and number the rest. Both arrays cover the rows of all groups."""
    keep = is_filled[group.positions]
    n_kept = keep.sum()
    if n_kept == len(group.table):
        table = group.table
    elif keep[:n_kept].all():  # the empty lines come last, and a slice copies nothing
        table = group.table[:n_kept]
    else:
        table = group.table.filter(keep)
    return NumberedRows(table, row_lines[group.positions[keep]])
