"""Turn the wanted columns of a raw table into a DataFrame.

Each column takes the quickest way that suits it. Numbers, dates and times that the file stores as
such are kept, text that is plain numbers is cast, and all else is left to `infer`.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from occamtree.data.read.columns import select_columns
from occamtree.data.read.dates import DATETIME_DTYPE
from occamtree.data.read.infer import Values, missing_notes, values_from_text
from occamtree.data.read.numbers import as_integers_if_whole, plain_numbers, writable
from occamtree.data.read.options import Options
from occamtree.data.read.patterns import ALWAYS_MISSING
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.text_column import TextColumn
from occamtree.data.read.times import TIME_OF_DAY
from occamtree.errors import InputError

_MIN_CELLS_FOR_THREADS = 1_000_000
_SAMPLED_ROWS = 1_000

# The numbers that a spreadsheet gives to the days of 2000 to 2039.
_FIRST_LIKELY_DAY_NUMBER = 36_526
_LAST_LIKELY_DAY_NUMBER = 51_135
_MIN_DAY_NUMBERS = 6  # fewer could lie in that range by chance


@dataclass
class _TypedColumn:
    name: str
    values: Values
    notes: list[str] = field(default_factory=list)
    read_as: dict[str, str] = field(default_factory=dict)  # its entry in attrs["spellings"]


def typed_frame(table: RawTable, options: Options) -> pd.DataFrame:
    """Return the wanted columns as a DataFrame, with the `attrs` that `read_table` describes."""
    row_count = len(table.columns[0].cells) if table.columns else 0
    if row_count == 0:
        raise InputError(f"{table.place} has no rows of data")
    columns = select_columns(table, options)
    type_column = partial(_type_column, table=table, options=options)
    if row_count * len(columns) < _MIN_CELLS_FOR_THREADS:
        typed_columns = [type_column(column) for column in columns]
    else:
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            typed_columns = list(pool.map(type_column, columns))

    values_by_name = {column.name: column.values for column in typed_columns}
    frame = pd.DataFrame(values_by_name, index=pd.RangeIndex(row_count), copy=False)
    notes = list(table.notes)
    for column in typed_columns:
        notes += column.notes
    frame.attrs["notes"] = notes
    spellings = {column.name: column.read_as for column in typed_columns if column.read_as}
    if spellings:
        frame.attrs["spellings"] = spellings
    if table.target in values_by_name:
        frame.attrs["target"] = table.target
    return frame


def _type_column(column: Column, table: RawTable, options: Options) -> _TypedColumn:
    """Read one column as numbers, dates, times or categories."""
    if column.kind == "text":
        raise InputError(
            f"{table.place}: column {column.name!r} is free text, which a tree cannot test; "
            "list it under ignore, or under discrete to make each text a level"
        )
    typed = _read_stored(column)
    if typed is None:
        typed = _read_plain_numbers(column, options)
    if typed is None:
        typed = _read_text(column, table, options)

    holds_numbers = isinstance(typed.values, np.ndarray) and typed.values.dtype.kind in "if"
    if holds_numbers:
        _finish_numbers(typed, column=column, table=table, options=options)
    return typed


def _read_stored(column: Column) -> _TypedColumn | None:
    """Keep the numbers, dates or times that the file stores, unless another kind is declared."""
    values = None
    if column.kind in (None, "continuous"):
        values = _stored_numbers(column.cells)
    if values is None and column.kind in (None, "dates"):
        values = _stored_dates_or_times(column.cells)
    if values is None:
        return None
    return _TypedColumn(column.name, values)


def _stored_numbers(cells: pa.ChunkedArray) -> np.ndarray | None:
    """Return cells that are floats, or signed integers without gaps; otherwise None."""
    if pa.types.is_signed_integer(cells.type) and cells.null_count == 0:
        return cells.to_numpy().astype(np.int64)
    if pa.types.is_float32(cells.type):
        return writable(cells.to_numpy())
    if pa.types.is_floating(cells.type):
        floats = cells.to_numpy().astype(float, copy=False)
        return writable(as_integers_if_whole(floats))
    return None


def _stored_dates_or_times(cells: pa.ChunkedArray) -> Values | None:
    """Return cells that are dates or times of day, in microseconds; otherwise None."""
    if pa.types.is_time(cells.type):
        return pd.arrays.ArrowExtensionArray(cells.cast(TIME_OF_DAY, safe=False))
    if pa.types.is_timestamp(cells.type) and cells.type.tz:
        in_utc = pd.DatetimeIndex(cells.to_numpy().astype(DATETIME_DTYPE), tz="UTC")
        try:
            return in_utc.tz_convert(cells.type.tz).array
        except KeyError:  # a zone that this computer does not know
            return in_utc.array
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return cells.to_numpy().astype(DATETIME_DTYPE)
    return None


def _read_plain_numbers(column: Column, options: Options) -> _TypedColumn | None:
    """Cast a column of text that is all plain numbers and placeholders; otherwise return None."""
    if column.kind not in (None, "continuous") or not pa.types.is_string(column.cells.type):
        return None
    plain = plain_numbers(column.cells, column.decimal or options.decimal)
    if plain is None:
        return None
    values, placeholders = plain
    unexpected = placeholders - ALWAYS_MISSING - set(options.missing_values)
    return _TypedColumn(column.name, values, notes=missing_notes(column.name, unexpected))


def _read_text(column: Column, table: RawTable, options: Options) -> _TypedColumn:
    """Read a column by examining its distinct texts, which suits every kind."""
    cells = TextColumn(column.name, _as_text(column, table.place), table.locate)
    values = values_from_text(cells, column=column, table=table, options=options)
    return _TypedColumn(column.name, values, notes=cells.notes, read_as=cells.read_as)


def _as_text(column: Column, place: str) -> pa.ChunkedArray:
    """Return a column's cells in a type that `TextColumn` takes, or refuse the column."""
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


def _finish_numbers(
    typed: _TypedColumn, *, column: Column, table: RawTable, options: Options
) -> None:
    """Update `typed` with the steps that all numbers need, whichever way they were read."""
    if options.missing_values:
        typed.values = _blank_out(typed.values, options.missing_values)

    lost_percent_signs = column.remembered.get("unit") == "%" and "unit" not in typed.read_as
    if lost_percent_signs:
        _refuse_bare_percentages(typed.values, column.name, table)

    is_among_semicolons = table.delimiter == ";" and len(table.columns) > 1
    if options.decimal:
        typed.read_as["decimal"] = options.decimal
    elif is_among_semicolons and not typed.read_as and _has_fractions_or_gaps(typed.values):
        typed.read_as["decimal"] = "."  # or else a later file's 1.234 would be ambiguous

    if column.kind is None and _may_be_day_numbers(typed.values):
        typed.notes.append(
            f"Read {column.name!r} as numbers; if they are a spreadsheet's dates, "
            "list it under dates."
        )


def _blank_out(values: np.ndarray, missing_values: tuple[str, ...]) -> np.ndarray:
    """Put NaN for the numbers that stand for missing, however they were written: -9 or -9.0."""
    missing_numbers = []
    for text in missing_values:
        with suppress(ValueError):
            missing_numbers.append(float(text))
    # A float32 column is compared in float32, or its -9.9 would not equal the caller's.
    precision = np.result_type(values, np.float32)
    is_missing = np.isin(values, np.array(missing_numbers, precision))
    if not is_missing.any():
        return values
    return np.where(is_missing, np.nan, values)


def _refuse_bare_percentages(values: np.ndarray, name: str, table: RawTable) -> None:
    """Refuse numbers without a % sign in a column that had the sign in an earlier file."""
    ambiguous_rows = np.flatnonzero(np.abs(values) > 0)  # 0 is 0% either way
    if len(ambiguous_rows) == 0:
        return
    row = int(ambiguous_rows[0])
    number = float(values[row])
    raise InputError(
        f"{table.locate(row)}: {number:g} in column {name!r} could mean "
        f"{number:g}% or {100 * number:g}%, since the column held percentages before; "
        "write each with its % sign, as text if the file is not CSV"
    )


def _has_fractions_or_gaps(values: np.ndarray) -> bool:
    """Return whether any of the first values has a fractional part, or is NaN."""
    fractional_parts, _ = np.modf(values[:_SAMPLED_ROWS])
    return bool(fractional_parts.any())


def _may_be_day_numbers(values: np.ndarray) -> bool:
    """Return whether the first values look like a spreadsheet's dates that lost their format."""
    sample = values[:_SAMPLED_ROWS]
    sample = sample[~np.isnan(sample)]
    if len(sample) < _MIN_DAY_NUMBERS:
        return False
    if sample.min() < _FIRST_LIKELY_DAY_NUMBER or sample.max() > _LAST_LIKELY_DAY_NUMBER:
        return False
    return bool((sample % 1 == 0).all())
