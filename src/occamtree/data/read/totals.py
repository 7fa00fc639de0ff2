"""Check whether a last row adds up the rows above it."""

import numpy as np
import pyarrow as pa

from occamtree.data.read.numbers import Numbers
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.text_column import TextColumn

_ROUNDING_SHARE = 0.02  # of a total; a larger difference is not put down to rounded cells


def adds_up(columns: list[Column], rows: np.ndarray, table: RawTable, options: Options) -> bool:
    """Whether the last of `rows` mostly holds sums, or else only sums and averages."""
    sums = averages = 0
    for column in columns:
        readings = _readings(column, rows, table, options)
        if any(_is_sum(*reading) for reading in readings):
            sums += 1
        else:
            averages += any(_is_average(*reading) for reading in readings)
    return 2 * sums > len(columns) or (sums > 0 and sums + averages == len(columns))


def _readings(
    column: Column, rows: np.ndarray, table: RawTable, options: Options
) -> list[tuple[float, np.ndarray]]:
    """The last number and those above it, under each decimal mark that fits best."""
    cells = TextColumn(column.name, column.cells.take(rows).cast(pa.string()), table.locate)
    missing = cells.exactly(options.missing_values)
    candidates = [Numbers.find(cells, mark) for mark in column.decimal or options.decimal or ".,"]
    most = max(cells.rows(numbers.valid) for numbers in candidates)
    readings = []
    for numbers in candidates:
        if cells.rows(numbers.valid) == most:
            values = numbers.values(missing, table).astype(float)
            if np.isfinite(values[-1]) and len(above := values[np.isfinite(values)][:-1]):
                readings.append((values[-1], above))
    return readings


def _is_sum(total: float, values: np.ndarray) -> bool:
    """Either the total or the cells may have been rounded."""
    step = _step(total)
    rounding = min((step + len(values) * _step(values)) / 2, _ROUNDING_SHARE * abs(total))
    return bool(abs(values.sum() - total) <= max(min(step, 1) / 2, rounding))


def _is_average(total: float, values: np.ndarray) -> bool:
    """The mean, or a fraction within the range, as a weighted mean or an overall rate is."""
    if total % 1:
        return bool(values.min() <= total <= values.max())
    return bool(abs(values.mean() - total) <= 0.5)


def _step(values: float | np.ndarray) -> float:
    """The largest power of ten to which all `values` are rounded."""
    fitting = (
        10.0**-digits
        for digits in range(-6, 9)
        if np.allclose(np.round(values, digits), values, rtol=1e-12, atol=0)
    )
    return next(fitting, 1e-9)
