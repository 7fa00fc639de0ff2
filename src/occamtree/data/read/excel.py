"""Workbooks: .xlsx, .xlsm, .xlsb, .xls and .ods."""

import datetime
import zipfile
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
from occamtree.data.read.raw import Column, RawTable, check_size, transpose
from occamtree.data.read.tidy import tidy
from occamtree.data.spelling import name_key
from occamtree.errors import InputError, listed, unknown
from occamtree.limits import check_limit


def read(path: Path, options: Options) -> RawTable:
    try:
        check_limit("bytes", _unpacked_size(path), path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet, notes = _choose_sheet(book, options.sheet, path)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{path} is not a readable workbook: {error}") from error
    place = f"{path} sheet {sheet.name!r}"
    if sheet.start is None:
        raise InputError(f"{place} is empty")
    check_size(sheet.height, sheet.width, place)
    values = sheet.to_python(preserve_errors=True)
    _fill_merged(values, sheet)
    mark = options.decimal or "."
    top = sheet.start[0] + 1

    texts = ([_text(value, mark) for value in row] for row in values)
    filled = (record for record in enumerate(texts, top) if any(record[1]))
    header = find_header(list(islice(filled, HEAD_ROWS)), options, place, "row")
    if len(header.names) != sheet.width:
        raise InputError(
            f"{place}: {sheet.width} columns, but {header.origin} has {len(header.names)}"
        )
    first = header.first_line
    rows = values[first - top :]
    cells = transpose(([_text(value, mark) for value in row] for row in rows), sheet.width, place)
    columns = [Column(name, each) for name, each in zip(header.names, cells, strict=True)]
    for position, column in enumerate(columns):
        if any(isinstance(value := row[position], float) and value % 1 for row in rows):
            column.decimal = mark
    table = RawTable(place, columns, lambda row: f"{place} row {first + row}", notes + header.notes)
    return tidy(table, options)


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def _choose_sheet(
    book: CalamineWorkbook, wanted: str | int | None, path: Path
) -> tuple[CalamineSheet, list[str]]:
    """The sheet asked for, or else the visible one that has the most cells."""

    def load(name: str) -> CalamineSheet:
        return book.get_sheet_by_name(name, load_merged_cells=True)

    sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    names = [about.name for about in sheets]
    if wanted is not None:
        by_key = {str(position): name for position, name in enumerate(names, 1)}
        by_key |= {name_key(name): name for name in names if not isinstance(wanted, int)}
        if name_key(wanted) not in by_key:
            raise InputError(f"{path}: {unknown('sheet', str(wanted), names)}")
        return load(by_key[name_key(wanted)]), []
    visible = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
    if not visible:
        raise InputError(f"{path} has no visible sheet; set sheet")
    best = max(map(load, visible), key=lambda sheet: sheet.height * sheet.width)
    note = f"Read sheet {best.name!r}, the largest of {listed(visible)}; set sheet for another."
    return best, [note] if len(visible) > 1 else []


def _fill_merged(values: list[list], sheet: CalamineSheet) -> None:
    """A cell that is merged downwards belongs to each of its rows."""
    try:
        ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        return
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in ranges:
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            for row in values[first - top + 1 : last - top + 1]:
                row[column - left] = values[first - top][column - left]


def _text(value: object, decimal: str) -> str:
    """A cell as a CSV file would have it, so that both are typed by the same rules."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, datetime.timedelta):
        return _text(value.total_seconds(), decimal)
    return str(value)
