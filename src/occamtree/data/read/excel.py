"""Read workbooks: .xlsx, .xlsm, .xlsb, .xls and .ods.

Each cell is turned into the text that a CSV file would have for it, so that the same rules find the
header and the columns' kinds in both. Calamine gives only the sheet's *used range*, the rectangle
around its filled cells, which need not start at A1.
"""

import datetime
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from occamtree.data.read.header import HEAD_ROWS, find_header
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable, Record, check_size, transpose
from occamtree.data.read.tidy import tidy
from occamtree.data.spelling import name_key
from occamtree.errors import InputError, listed, unknown
from occamtree.limits import check_limit


def read(path: Path, options: Options) -> RawTable:
    """Read the table on one sheet of a workbook."""
    sheet, notes = _load_sheet(path, options.sheet)
    place = f"{path} sheet {sheet.name!r}"
    if sheet.start is None:
        raise InputError(f"{place} is empty")
    check_size(sheet.height, sheet.width, place)
    rows = sheet.to_python(preserve_errors=True)
    _fill_merged_cells(rows, sheet)
    decimal = options.decimal or "."
    top_row_number = sheet.start[0] + 1  # as the user sees it

    first_records = list(islice(_filled_records(rows, top_row_number, decimal), HEAD_ROWS))
    header = find_header(first_records, options, place=place, unit="row")
    if len(header.names) != sheet.width:
        raise InputError(
            f"{place}: {sheet.width} columns, but {header.origin} has {len(header.names)}"
        )

    data_rows = rows[header.first_data_line - top_row_number :]
    text_rows = (_row_as_text(row, decimal) for row in data_rows)
    cells_by_column = transpose(text_rows, sheet.width, place)
    columns = []
    for position, name in enumerate(header.names):
        column = Column(name, cells_by_column[position])
        if _stores_fractions(data_rows, position):
            column.decimal = decimal  # the mark was written here, so it need not be inferred
        columns.append(column)

    table = RawTable(
        place=place,
        columns=columns,
        locate=lambda row: f"{place} row {header.first_data_line + row}",
        notes=notes + header.notes,
    )
    return tidy(table, options)


def _load_sheet(path: Path, wanted: str | int | None) -> tuple[CalamineSheet, list[str]]:
    """Return the `wanted` sheet or else the largest, with any note for the user on the choice."""
    try:
        check_limit("bytes", _unpacked_size(path), path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if wanted is None:
                return _largest_visible_sheet(book, path)
            return _wanted_sheet(book, wanted, path), []
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{path} is not a readable workbook: {error}") from error


def _unpacked_size(path: Path) -> int:
    """Return a workbook's size in bytes once it is unzipped, without unzipping it."""
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def _wanted_sheet(book: CalamineWorkbook, wanted: str | int, path: Path) -> CalamineSheet:
    """Load a worksheet by its name, or by its position from 1.

    A text such as "2" is a name if a sheet has that name, and otherwise a position.
    """
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    name_of_key = {str(position): name for position, name in enumerate(names, 1)}
    if not isinstance(wanted, int):
        name_of_key.update({name_key(name): name for name in names})
    name = name_of_key.get(name_key(wanted))
    if name is None:
        raise InputError(f"{path}: {unknown('sheet', str(wanted), names)}")
    return book.get_sheet_by_name(name, load_merged_cells=True)


def _largest_visible_sheet(book: CalamineWorkbook, path: Path) -> tuple[CalamineSheet, list[str]]:
    """Load the visible worksheet that has the most cells, with a note if there were others."""
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    if not names:
        raise InputError(f"{path} has no visible sheet; set sheet")
    sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in names)
    largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if len(names) == 1:
        return largest, []
    note = f"Read sheet {largest.name!r}, the largest of {listed(names)}; set sheet for another."
    return largest, [note]


def _fill_merged_cells(rows: list[list], sheet: CalamineSheet) -> None:
    """Copy the value of each cell that is merged straight downwards into all the rows it covers."""
    try:
        merged_ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        return
    top, left = sheet.start or (0, 0)
    for (first_row, first_column), (last_row, last_column) in merged_ranges:
        if first_column != last_column:
            continue
        # From the sheet's coordinates to those of the used range.
        column = first_column - left
        first = first_row - top
        last = last_row - top
        if first >= 0 and 0 <= column < sheet.width:
            for row in rows[first + 1 : last + 1]:
                row[column] = rows[first][column]


def _filled_records(rows: list[list], top_row_number: int, decimal: str) -> Iterator[Record]:
    """Yield the number and the text of each row that is not empty."""
    for row_number, row in enumerate(rows, top_row_number):
        cells = _row_as_text(row, decimal)
        if any(cells):
            yield row_number, cells


def _stores_fractions(rows: list[list], column: int) -> bool:
    """Return whether a column has a cell that is stored as a number, and is not whole."""
    for row in rows:
        value = row[column]
        if isinstance(value, float) and not value.is_integer():
            return True
    return False


def _row_as_text(row: list, decimal: str) -> list[str]:
    return [_cell_as_text(value, decimal) for value in row]


def _cell_as_text(value: object, decimal: str) -> str:
    """Return a cell as a CSV file would have it. A duration becomes its number of seconds."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    if isinstance(value, CellError):
        return value.value  # such as #DIV/0!
    if isinstance(value, datetime.timedelta):
        return _cell_as_text(value.total_seconds(), decimal)
    return str(value)
