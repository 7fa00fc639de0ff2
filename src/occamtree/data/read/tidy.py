"""Remove the rows and columns of a sheet or text file that hold no data.

The rows are blank ones, repeats of the header, footnotes, and a last row of totals. Each removal
gets a note, except that of blank rows at the end and of blank columns without a name.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.options import Options
from occamtree.data.read.patterns import PLACEHOLDERS, is_value
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.totals import adds_up

_TOTAL_LABEL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt|totale|totaal):?")
_MIN_ROWS_WITH_TOTAL = 3  # the total, and two rows for it to add up
_ROWS_SEARCHED_FOR_FOOTNOTES = 10
_MIN_COLUMNS_WITH_FOOTNOTES = 3  # in a narrower table, a row of data may well have only one text


class _Cell(NamedTuple):
    column: Column
    text: str


def tidy(table: RawTable, options: Options) -> RawTable:
    """Drop blank rows, repeated headers, footnotes and totals; name or drop unnamed columns."""
    columns = table.columns
    locate = table.locate
    notes = list(table.notes)
    keep = np.ones(len(columns[0].cells), bool)

    blank_rows = _rows_equal_to(columns, [""] * len(columns))
    keep[blank_rows] = False

    header_repeats = _header_repeats(columns)
    if len(header_repeats):
        notes.append(f"Skipped the header where it comes again ({locate(header_repeats[0])}).")
        keep[header_repeats] = False

    for row in _footnote_rows(columns, np.flatnonzero(keep), blank_rows):
        notes.append(f"Skipped a footnote ({locate(row)}).")
        keep[row] = False

    kept_rows = np.flatnonzero(keep)
    totalled_columns = _totalled_columns(columns, kept_rows)
    if totalled_columns:
        last_row = kept_rows[-1]
        if adds_up(totalled_columns, kept_rows, table, options):
            notes.append(f"Skipped a row of totals ({locate(last_row)}).")
            keep[last_row] = False
        else:
            notes.append(f"Kept {locate(last_row)}, which is not the sum of the rows above.")

    last_kept_row = np.flatnonzero(keep).max(initial=0)
    gaps = blank_rows[blank_rows < last_kept_row]
    if len(gaps):
        notes.append(f"Skipped {len(gaps):,} empty row(s), the first at {locate(gaps[0])}.")

    if not keep.all():
        columns = [replace(column, cells=column.cells.filter(keep)) for column in columns]
        locate = _locate_among_kept(table.locate, keep)
    return replace(table, columns=_name_or_drop_unnamed(columns), locate=locate, notes=notes)


def _locate_among_kept(locate: Callable[[int], str], keep: np.ndarray) -> Callable[[int], str]:
    """Return a `locate` for the kept rows, so that messages still name the file's own lines."""

    def locate_kept(row: int) -> str:
        original_row = int(np.flatnonzero(keep)[row])
        return locate(original_row)

    return locate_kept


def _name_or_drop_unnamed(columns: list[Column]) -> list[Column]:
    """Call each unnamed column after its position, or drop it if it is blank."""
    named_columns = []
    for number, column in enumerate(columns, start=1):
        if column.name:
            named_columns.append(column)
        elif not _is_blank(column.cells):
            named_columns.append(replace(column, name=f"column{number}"))
    return named_columns


def _is_blank(cells: pa.ChunkedArray) -> bool:
    """Return whether all cells are empty. The first one usually shows that they are not."""
    return bool(_cells_equal(cells[:1], "").all() and _cells_equal(cells, "").all())


def _cells_equal(cells: pa.ChunkedArray, text: str) -> np.ndarray:
    """Return which cells hold `text`, apart from padding. A null cell holds the empty text."""
    wants_empty = text == ""
    if pa.types.is_floating(cells.type):  # already parsed, so without any words
        if wants_empty:
            return cells.is_null().to_numpy()
        return np.zeros(len(cells), bool)
    is_equal = pc.equal(pc.utf8_trim_whitespace(cells), text)
    return is_equal.fill_null(wants_empty).to_numpy()


def _rows_equal_to(columns: list[Column], texts: list[str]) -> np.ndarray:
    """Return the numbers of the rows that hold `texts`, one in each column.

    Only the first column is read in full. The others are read in the rows that still match.
    """
    rows = np.flatnonzero(_cells_equal(columns[0].cells, texts[0]))
    for column, text in zip(columns[1:], texts[1:], strict=True):
        if len(rows) == 0:
            break
        rows = rows[_cells_equal(column.cells.take(rows), text)]
    return rows


def _header_repeats(columns: list[Column]) -> np.ndarray:
    """Return the rows that repeat the header. In a lone column, such a row could be data."""
    names = [column.name for column in columns]
    if len(names) == 1 or not any(names):
        return np.empty(0, int)
    return _rows_equal_to(columns, names)


def _filled_cells(columns: list[Column], row: int) -> list[_Cell]:
    """Return the cells of `row` that are not blank, from left to right."""
    filled = []
    for column in columns:
        cell = column.cells[row]
        text = str(cell).strip() if cell.is_valid else ""
        if text:
            filled.append(_Cell(column, text))
    return filled


def _footnote_rows(
    columns: list[Column], kept_rows: np.ndarray, blank_rows: np.ndarray
) -> list[int]:
    """Return the last of `kept_rows` if they follow a blank row and hold one remark each."""
    if len(columns) < _MIN_COLUMNS_WITH_FOOTNOTES:
        return []
    last_rows = kept_rows[-_ROWS_SEARCHED_FOR_FOOTNOTES:].tolist()
    for start in range(1, len(last_rows)):  # from 1, so that a row of data is left
        footer = last_rows[start:]
        follows_blank_row = footer[0] - 1 in blank_rows
        if follows_blank_row and all(_is_remark(columns, row) for row in footer):
            return footer
    return []


def _is_remark(columns: list[Column], row: int) -> bool:
    """Return whether `row` has just one filled cell, and that holds words."""
    cells = _filled_cells(columns, row)
    return len(cells) == 1 and not is_value(cells[0].text)


def _totalled_columns(columns: list[Column], kept_rows: np.ndarray) -> list[Column]:
    """Return the columns with a value in the last kept row, if that row claims to be a total.

    It does if it starts with a label such as "Total" that no other row has, and has no other words.
    """
    if len(kept_rows) < _MIN_ROWS_WITH_TOTAL:
        return []
    label, *other_cells = _filled_cells(columns, kept_rows[-1])
    if not _TOTAL_LABEL.fullmatch(label.text):
        return []
    is_ordinary_level = _cells_equal(label.column.cells, label.text).sum() > 1
    if is_ordinary_level:
        return []
    totals = [cell for cell in other_cells if cell.text.lower() not in PLACEHOLDERS]
    if not all(is_value(cell.text) for cell in totals):
        return []
    return [cell.column for cell in totals]
