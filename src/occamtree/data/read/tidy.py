"""Remove the rows and columns of a sheet or text file that hold no data."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.options import Options
from occamtree.data.read.patterns import PLACEHOLDERS, is_value
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.totals import adds_up

_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt|totale|totaal):?")
_FOOTER_ROWS = 10


def tidy(table: RawTable, options: Options) -> RawTable:
    """Drop blank rows, repeated headers, totals and footnotes; name or drop unnamed columns."""
    columns, notes = table.columns, list(table.notes)
    blank = _rows_where(columns, lambda column: "")
    drop = blank
    if len(columns) > 1 and any(column.name for column in columns):
        repeats = _rows_where(columns, lambda column: column.name)
        if len(repeats):
            notes.append(f"Skipped the header where it comes again ({table.locate(repeats[0])}).")
            drop = np.union1d(drop, repeats)
    keep = np.ones(len(columns[0].cells), bool)
    keep[drop] = False
    for row in _footnotes(columns, np.flatnonzero(keep)[-_FOOTER_ROWS:].tolist(), blank):
        notes.append(f"Skipped a footnote ({table.locate(row)}).")
        keep[row] = False
    rows = np.flatnonzero(keep)
    if len(rows) > 2 and (totalled := _totalled(columns, rows[-1])):
        if adds_up(totalled, rows, table, options):
            notes.append(f"Skipped a row of totals ({table.locate(rows[-1])}).")
            keep[rows[-1]] = False
        else:
            notes.append(f"Kept {table.locate(rows[-1])}, which is not the sum of the rows above.")

    if len(inner := blank[blank < np.flatnonzero(keep).max(initial=0)]):
        notes.append(f"Skipped {len(inner):,} empty row(s), the first at {table.locate(inner[0])}.")

    locate = table.locate
    if not keep.all():
        columns = [replace(column, cells=column.cells.filter(keep)) for column in columns]
        locate = lambda row: table.locate(int(np.flatnonzero(keep)[row]))  # noqa: E731
    columns = [
        replace(column, name=column.name or f"column{position + 1}")
        for position, column in enumerate(columns)
        if column.name or not _is_blank(column.cells)
    ]
    return replace(table, columns=columns, locate=locate, notes=notes)


def _is_blank(cells: pa.ChunkedArray) -> bool:
    return all(_equal(part, "").all() for part in (cells[:1], cells))


def _equal(cells: pa.ChunkedArray, text: str) -> np.ndarray:
    if pa.types.is_floating(cells.type):
        return cells.is_null().to_numpy() & (not text)
    return pc.equal(pc.utf8_trim_whitespace(cells), text).fill_null(not text).to_numpy()


def _rows_where(columns: list[Column], text: Callable[[Column], str]) -> np.ndarray:
    """The rows in which every column holds `text(column)`."""
    first, *others = columns
    rows = np.flatnonzero(_equal(first.cells, text(first)))
    for column in others:
        if not len(rows):
            break
        rows = rows[_equal(column.cells.take(rows), text(column))]
    return rows


def _filled(columns: list[Column], row: int) -> list[tuple[Column, str]]:
    texts = ((each, str(each.cells[row]).strip()) for each in columns if each.cells[row].is_valid)
    return [(column, text) for column, text in texts if text]


def _footnotes(columns: list[Column], last: list[int], blank: np.ndarray) -> list[int]:
    """Those of the `last` rows that are lone texts below a blank row."""
    for at in range(1, len(last)):
        if len(columns) > 2 and last[at] - 1 in blank:
            tail = [_filled(columns, row) for row in last[at:]]
            if all(len(cells) == 1 and not is_value(cells[0][1]) for cells in tail):
                return last[at:]
    return []


def _totalled(columns: list[Column], row: int) -> list[Column]:
    """The columns that have a number in `row`, if it is labelled as a total and has no words."""
    (column, label), *rest = _filled(columns, row)
    if not _TOTAL.fullmatch(label) or _equal(column.cells, label).sum() > 1:
        return []
    rest = [(each, text) for each, text in rest if text.lower() not in PLACEHOLDERS]
    return [each for each, _ in rest] if all(is_value(text) for _, text in rest) else []
