"""Turn the wanted columns of a raw table into a DataFrame."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from occamtree.data.read.columns import select
from occamtree.data.read.dates import UNIT
from occamtree.data.read.infer import Values, from_text, missing_notes
from occamtree.data.read.numbers import narrowed, plain_numbers
from occamtree.data.read.options import Options
from occamtree.data.read.patterns import ALWAYS_MISSING
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.text_column import TextColumn
from occamtree.data.read.times import TIME_OF_DAY
from occamtree.errors import InputError

_THREADED_CELLS = 1_000_000


def typed_frame(table: RawTable, options: Options) -> pd.DataFrame:
    rows = len(table.columns[0].cells) if table.columns else 0
    if not rows:
        raise InputError(f"{table.place} has no rows of data")
    columns = select(table, options)
    convert = partial(_typed, table=table, options=options)
    if rows * len(columns) < _THREADED_CELLS:
        results = list(map(convert, columns))
    else:
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            results = list(pool.map(convert, columns))
    data = {column.name: values for column, (values, _, _) in zip(columns, results, strict=True)}
    frame = pd.DataFrame(data, index=pd.RangeIndex(rows), copy=False)
    frame.attrs["notes"] = table.notes + [note for _, notes, _ in results for note in notes]
    if spellings := {name: how for name, (_, _, how) in zip(data, results, strict=True) if how}:
        frame.attrs["spellings"] = spellings
    if table.target in data:
        frame.attrs["target"] = table.target
    return frame


def _typed(
    column: Column, table: RawTable, options: Options
) -> tuple[Values, list[str], dict[str, str]]:
    """A column's values, notes on what was decided, and its entry in attrs["spellings"]."""
    if column.kind == "text":
        raise InputError(
            f"{table.place}: column {column.name!r} is free text, which a tree cannot test; "
            "list it under ignore, or under discrete to make each text a level"
        )
    notes: list[str] = []
    read_as: dict[str, str] = {}
    values = _stored_values(column)
    may_be_plain = column.kind in (None, "continuous") and pa.types.is_string(column.cells.type)
    if may_be_plain and (plain := plain_numbers(column.cells, column.decimal or options.decimal)):
        values, placeholders = plain
        notes = missing_notes(
            column.name, placeholders - {*ALWAYS_MISSING, *options.missing_values}
        )
    if values is None:
        cells = TextColumn(column.name, _as_text(column, table.place), table.locate)
        values = from_text(cells, column, table, options)
        notes, read_as = cells.notes, cells.read_as
    if not isinstance(values, np.ndarray) or values.dtype.kind not in "if":
        return values, notes, read_as
    if options.missing_values:
        values = _without(values, options.missing_values)
    if column.remembered.get("unit") == "%" and "unit" not in read_as:
        _refuse_bare_numbers(values, column, table)
    if options.decimal:
        read_as["decimal"] = options.decimal
    elif table.delimiter == ";" and len(table.columns) > 1 and not read_as:
        # Among semicolons, a later 1.234 would be ambiguous.
        read_as = {"decimal": "."} if np.modf(values[:1000])[0].any() else {}
    if column.kind is None and _may_be_days(values):
        notes.append(
            f"Read {column.name!r} as numbers; if they are a spreadsheet's dates, "
            "list it under dates."
        )
    return values, notes, read_as


def _refuse_bare_numbers(values: np.ndarray, column: Column, table: RawTable) -> None:
    if len(rows := np.flatnonzero(np.abs(values) > 0)):  # 0 is 0% either way
        number = float(values[rows[0]])
        raise InputError(
            f"{table.locate(int(rows[0]))}: {number:g} in column {column.name!r} could mean "
            f"{number:g}% or {100 * number:g}%, since the column held percentages before; "
            "write each with its % sign, as text if the file is not CSV"
        )


def _may_be_days(values: np.ndarray) -> bool:
    """Whether a column looks like dates that lost their format: day numbers of 2000 to 2039."""
    first = values[:1000][~np.isnan(values[:1000])]
    return (
        len(first) > 5 and first.min() >= 36_526 and first.max() <= 51_135 and not (first % 1).any()
    )


def _stored_values(column: Column) -> Values | None:
    """The values of a column that the file stores as numbers, dates or times."""
    cells, stored = column.cells, column.cells.type
    if column.kind in (None, "continuous"):
        if pa.types.is_signed_integer(stored) and not cells.null_count:
            return cells.to_numpy().astype(np.int64)
        if pa.types.is_float32(stored):
            return np.require(cells.to_numpy(), requirements="W")
        if pa.types.is_floating(stored):
            # Arrow's own memory is read-only, and a caller may edit the frame.
            return np.require(
                narrowed(cells.to_numpy().astype(float, copy=False)), requirements="W"
            )
    if column.kind in (None, "dates"):
        if pa.types.is_time(stored):
            return pd.arrays.ArrowExtensionArray(cells.cast(TIME_OF_DAY, safe=False))
        if pa.types.is_timestamp(stored) and stored.tz:
            utc = pd.DatetimeIndex(cells.to_numpy().astype(UNIT), tz="UTC")
            with suppress(KeyError):  # a zone that this computer does not know
                return utc.tz_convert(stored.tz).array
            return utc.array
        if pa.types.is_timestamp(stored) or pa.types.is_date(stored):
            return cells.to_numpy().astype(UNIT)
    return None


def _as_text(column: Column, place: str) -> pa.ChunkedArray:
    cells = column.cells
    if pa.types.is_dictionary(cells.type) and not pa.types.is_binary(cells.type.value_type):
        return cells
    if pa.types.is_string(cells.type):
        return cells
    if pa.types.is_floating(cells.type):  # NaN is missing, not the text "nan"
        cells = pa.chunked_array([pa.array(cells.to_numpy(), from_pandas=True)])
    try:
        return cells.cast(pa.large_string())
    except pa.ArrowException:
        raise InputError(
            f"{place}: column {column.name!r} holds {cells.type}, not numbers, text or dates; "
            "list it under ignore"
        ) from None


def _without(values: np.ndarray, missing_values: tuple[str, ...]) -> np.ndarray:
    """Blank out the numbers that stand for missing, however they are written: -9 or -9.0."""
    numbers = []
    for text in missing_values:
        with suppress(ValueError):
            numbers.append(float(text))
    missing = np.isin(values, np.array(numbers, np.result_type(values, np.float32)))
    return np.where(missing, np.nan, values) if missing.any() else values
