"""From a DataFrame's columns to the attributes and matrix of a table, and back.

The matrix holds *cells*: doubles whose meaning each column's `Attribute` gives, with NaN for a
missing value. For training rows, `encode` infers the attributes from the columns. For new rows,
`encode_as` converts the columns to the attributes that a model already has.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from occamtree.data.levels import level_positions, level_text
from occamtree.data.seconds import (
    MICROSECONDS_PER_SECOND,
    holds_times_of_day,
    seconds_since_1970,
    seconds_since_midnight,
    time_zone,
)
from occamtree.data.table import Attribute, Table
from occamtree.errors import InputError, listed
from occamtree.limits import check_limit

EXACT_INTEGERS = 2**53  # from here on, two integers may become the same double

# As pandas' `infer_dtype` names them.
_NUMBER_TYPES = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATE_TYPES = {"datetime64", "datetime", "date"}

_LARGEST_TARGET = 1e150  # its square must be a double too


def encode(frame: pd.DataFrame) -> tuple[tuple[Attribute, ...], np.ndarray]:
    """Infer an attribute for each column, and return the attributes and the matrix of cells."""
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()]
        raise InputError(f"more than one column is named {listed(repeated)}; rename them")
    if all_doubles(frame):
        return tuple(Attribute(str(name)) for name in frame), frame.to_numpy()

    attributes = []
    X = np.empty(frame.shape, order="F")
    for position, (name, column) in enumerate(_named_columns(frame)):
        attribute, cells = encode_column(str(name), column)
        attributes.append(attribute)
        X[:, position] = cells
    return tuple(attributes), X


def encode_column(name: str, column: pd.Series) -> tuple[Attribute, np.ndarray]:
    """Infer a column's attribute, and return it with the cells. A duration counts as seconds."""
    inferred_type = types.infer_dtype(column)
    if inferred_type == "complex":
        raise InputError(f"column {name!r}: Complex data not supported")
    if inferred_type in _NUMBER_TYPES or inferred_type.startswith("timedelta"):
        attribute = Attribute(name, precision=precision_of(column.dtype))
    elif holds_times_of_day(column):
        attribute = Attribute(name, kind="time")
    elif inferred_type in _DATE_TYPES:
        attribute = Attribute(name, kind="date", zone=time_zone(column))
    else:
        return _encode_discrete(name, column, is_mixed=inferred_type.startswith("mixed"))

    cells = _cells(attribute, column)
    if inferred_type == "integer":
        _refuse_merged_integers(name, column, cells)
    return attribute, cells


def _encode_discrete(name: str, column: pd.Series, is_mixed: bool) -> tuple[Attribute, np.ndarray]:
    """Encode a column whose values are levels. These are sorted, unless its dtype declares them."""
    codes, values = _factorize(name, column)
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    texts = [level_text(value) for value in values]
    if not is_categorical:
        texts.sort()
    levels = tuple(dict.fromkeys(texts))  # different values may have the same text
    check_limit("levels", len(levels), f"column {name!r}")
    if is_mixed:
        _refuse_numbers_among_text(name, column)
    kind = "ordered" if is_categorical and column.dtype.ordered else "discrete"
    return Attribute(name, kind, levels), _level_cells(codes, values, levels)


def encode_as(attributes: Sequence[Attribute], frame: pd.DataFrame) -> np.ndarray:
    """Return a new matrix of the cells of a frame whose columns are in the attributes' order."""
    X = np.empty(frame.shape, order="F")
    for position, (_, column) in enumerate(_named_columns(frame)):
        X[:, position] = _cells(attributes[position], column)
    return X


def decode(columns: Sequence[tuple[Attribute, np.ndarray]]) -> pd.DataFrame:
    """Turn columns of cells back into a DataFrame of numbers, categories, dates and times."""
    return pd.DataFrame(
        {attribute.name: _decode_column(attribute, cells) for attribute, cells in columns}
    )


def _decode_column(attribute: Attribute, cells: np.ndarray) -> object:
    """Turn a column's cells, which are doubles, back into levels, numbers, times or dates."""
    if attribute.discrete:
        codes = np.nan_to_num(cells, nan=-1).astype(int)  # -1 is pandas' code for a missing value
        return pd.Categorical.from_codes(codes, attribute.levels)
    if attribute.kind == "number":
        return cells
    microseconds = np.rint(cells * MICROSECONDS_PER_SECOND)
    moments = pd.Series(microseconds.astype("datetime64[us]"))
    if attribute.kind == "time":
        return moments.dt.time
    if attribute.zone:
        return moments.dt.tz_localize("UTC")
    return moments


def group_numbers(groups: Any) -> np.ndarray:
    """Return the number of each row's group. A row whose group is unknown is one of its own."""
    numbers, _ = pd.factorize(groups)
    unused_numbers = len(numbers) + np.arange(len(numbers))
    return np.where(numbers < 0, unused_numbers, numbers)


def check_table(table: Table) -> None:
    """Refuse a table that no tree can be learned from, because it or its numbers are too large."""
    n_rows, n_attributes = table.X.shape
    target = table.schema.target
    check_limit("rows", n_rows, "the table")
    check_limit("columns", n_attributes, "the table")
    check_limit("cells", table.X.size, "the table")
    check_limit("classes", len(target.levels), f"the target {target.name!r}")

    is_infinite = np.isinf(table.X)
    if is_infinite.any():
        first_column = is_infinite.any(axis=0).argmax()
        name = table.schema.attributes[first_column].name
        raise InputError(f"column {name!r} holds infinity; make that a number or a missing value")
    if not target.discrete:
        is_in_range = np.abs(table.y).max() <= _LARGEST_TARGET  # False for NaN too
        if not is_in_range:
            raise InputError(
                f"the target {target.name!r} must stay within ±{_LARGEST_TARGET}; rescale it"
            )


def precision_of(dtype: Any) -> int:
    """Return 32 for single precision, whether NumPy's, pandas' or Arrow's, and otherwise 64."""
    numpy_dtype = getattr(dtype, "numpy_dtype", dtype)
    return 32 if numpy_dtype == np.float32 else 64


def as_decimals(singles: np.ndarray) -> np.ndarray:
    """Return the doubles that single-precision numbers are written as: 2.7, not 2.70000004768."""
    texts = pa.array(singles.astype(np.float32)).cast(pa.string())
    return texts.cast(pa.float64()).to_numpy()


def all_doubles(frame: pd.DataFrame) -> bool:
    return all(dtype == np.float64 for dtype in frame.dtypes.to_numpy())


def _named_columns(frame: pd.DataFrame) -> list[tuple[Any, pd.Series]]:
    """Return each column with its label. Taking them all at once is quicker than one by one."""
    if frame.attrs:
        frame = pd.DataFrame(frame, copy=False)  # drops `attrs`, which each column would copy
    return list(frame.items())


def _cells(attribute: Attribute, column: pd.Series) -> np.ndarray:
    """Convert a column to the cells of `attribute`, or raise an InputError that says why not."""
    if attribute.discrete:
        return _cells_of_known_levels(attribute, column)
    if attribute.kind == "number" and column.dtype in (np.float64, np.int64):
        return column.to_numpy(np.float64)  # spares the checks below, which cost more than this
    is_numeric = column.dtype.kind in "iufb"
    if not is_numeric and column.isna().all():  # the dtype of an empty column says nothing
        return np.full(len(column), np.nan)
    try:
        if attribute.kind == "date":
            return seconds_since_1970(column, attribute.zone)
        if attribute.kind == "time":
            return seconds_since_midnight(column)
        return _numbers(column)
    except (TypeError, ValueError, OverflowError) as error:
        first_line = str(error).partition("\n")[0]
        cause = first_line.partition(" You might")[0]  # pandas goes on to suggest its own options
        raise InputError(
            f"column {attribute.name!r} must hold {attribute.kind}s: {cause}"
        ) from None


def _numbers(column: pd.Series) -> np.ndarray:
    """Convert numbers to doubles, and durations to seconds."""
    if types.is_datetime64_any_dtype(column):  # pandas would silently convert these too
        raise TypeError("it has dates")
    if types.infer_dtype(column).startswith("timedelta"):
        column = pd.to_timedelta(column).dt.total_seconds()
    return column.to_numpy(np.float64, na_value=np.nan)


def _factorize(name: str, column: pd.Series) -> tuple[np.ndarray, list[object]]:
    """Return a code for each row, and the distinct values that the codes index; -1 is missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.array.codes
        values = column.dtype.categories
    else:
        try:
            codes, values = pd.factorize(column)
        except (TypeError, NotImplementedError):
            raise InputError(f"column {name!r} holds lists or other containers") from None
    return codes, list(values.to_numpy(object))


def _level_cells(codes: np.ndarray, values: list[object], levels: tuple[str, ...]) -> np.ndarray:
    """Turn the result of `_factorize` into positions among `levels`, or NaN where there is none."""
    cell_of_code = level_positions(values, levels)
    cell_of_code.append(np.nan)  # the last, and so the cell of the code -1
    return np.array(cell_of_code).take(codes)


def _cells_of_known_levels(attribute: Attribute, column: pd.Series) -> np.ndarray:
    """Convert a column to the attribute's levels. Any other value is missing, with a warning."""
    codes, values = _factorize(attribute.name, column)
    cells = _level_cells(codes, values, attribute.levels)
    codes_without_level = np.unique(codes[np.isnan(cells)])
    unseen = [values[code] for code in codes_without_level if code >= 0]
    if unseen:
        warnings.warn(
            f"In {attribute.name!r}, the model never saw {listed(unseen, most=5)}; read as missing",
            stacklevel=2,
        )
    return cells


def _refuse_numbers_among_text(name: str, column: pd.Series) -> None:
    """Refuse a column of both numbers and text, which is most likely numbers with stray marks."""
    values = column.dropna().unique()
    texts = [value for value in values if isinstance(value, str)]
    if texts and any(types.is_number(value) for value in values):
        raise InputError(
            f"column {name!r} mixes numbers with text such as {texts[0]!r}; "
            "convert it with pandas.to_numeric, or with astype('category') if it is discrete"
        )


def _refuse_merged_integers(name: str, column: pd.Series, cells: np.ndarray) -> None:
    """Refuse a column in which different integers have become the same cell."""
    is_huge = np.abs(cells) >= EXACT_INTEGERS
    if is_huge.any() and len(np.unique(cells[is_huge])) < column[is_huge].nunique():
        raise InputError(
            f"column {name!r} has integers too long for double precision to tell apart; "
            "subtract an offset, or make the column discrete"
        )
