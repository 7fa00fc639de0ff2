"""Check whether a last row adds up the rows above it.

A label such as "Total" is not enough to drop a row, since it may be a real level. So the row's
numbers are compared with those above them, allowing for rounding: a number that was rounded to a
*step*, such as 0.01 or 1000, is off by at most half of that step.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from occamtree.data.read.numbers import Numbers
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.text_column import TextColumn

_ROUNDING_SHARE = 0.02  # of a total; a larger difference is not put down to rounded cells
_DECIMAL_PLACES = range(-6, 9)  # the steps that are tried, from millions to 1e-8
_FINEST_STEP = 1e-9  # for numbers that do not seem rounded at all
_FLOAT_TOLERANCE = 1e-12  # relative; decimal fractions are not exact in binary


class _Reading(NamedTuple):
    """A column's numbers, as they read with one decimal mark."""

    last: float
    above: np.ndarray


def adds_up(columns: list[Column], rows: np.ndarray, table: RawTable, options: Options) -> bool:
    """Return whether the last of `rows` mostly holds sums, or else only sums and averages."""
    n_sums = 0
    n_averages = 0
    for column in columns:
        readings = _readings(column, rows=rows, table=table, options=options)
        if any(_is_sum(reading.last, reading.above) for reading in readings):
            n_sums += 1
        elif any(_is_average(reading.last, reading.above) for reading in readings):
            n_averages += 1
    if n_sums > len(columns) / 2:
        return True
    return n_sums > 0 and n_sums + n_averages == len(columns)


def _readings(
    column: Column, *, rows: np.ndarray, table: RawTable, options: Options
) -> list[_Reading]:
    """Read a column's `rows` with the decimal mark that fits the most cells, or with both in a tie.

    A reading is left out unless it has a number in the last row, and another above it.
    """
    cells = TextColumn(column.name, column.cells.take(rows).cast(pa.string()), table.locate)
    is_missing = cells.exactly(options.missing_values)
    known_mark = column.decimal or options.decimal
    marks = [known_mark] if known_mark else [".", ","]
    candidates = [Numbers.find(cells, mark) for mark in marks]
    most_number_rows = max(cells.count_rows(numbers.is_number) for numbers in candidates)

    readings = []
    for numbers in candidates:
        if cells.count_rows(numbers.is_number) < most_number_rows:
            continue
        values = numbers.values(is_missing, table).astype(float)
        last = values[-1]
        above = values[:-1]
        above = above[np.isfinite(above)]
        if np.isfinite(last) and len(above) > 0:
            readings.append(_Reading(last, above))
    return readings


def _is_sum(total: float, values: np.ndarray) -> bool:
    """Return whether `total` is the sum of `values`, where either side may have been rounded."""
    total_step = _rounding_step(total)
    # A total such as 100 is more likely exact than rounded to hundreds, hence the cap.
    error_of_total = min(total_step, 1) / 2
    worst_error_of_all = (total_step + len(values) * _rounding_step(values)) / 2
    plausible_error_of_all = min(worst_error_of_all, _ROUNDING_SHARE * abs(total))
    tolerance = max(error_of_total, plausible_error_of_all)
    return bool(abs(values.sum() - total) <= tolerance)


def _is_average(average: float, values: np.ndarray) -> bool:
    """Return whether `average` could be a mean of `values`.

    A fraction need only lie within their range, as a weighted mean or an overall rate does. A whole
    number must be their rounded mean.
    """
    is_fraction = average % 1 != 0
    if is_fraction:
        return bool(values.min() <= average <= values.max())
    return bool(abs(values.mean() - average) <= 0.5)


def _rounding_step(values: float | np.ndarray) -> float:
    """Return the largest power of ten to which all `values` are rounded."""
    for places in _DECIMAL_PLACES:
        if np.allclose(np.round(values, places), values, rtol=_FLOAT_TOLERANCE, atol=0):
            return 10.0**-places
    return _FINEST_STEP
