"""From a DataFrame's columns to the attributes and matrix of a table."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from occamtree.data.levels import level_positions, level_text
from occamtree.data.table import Attribute, Table
from occamtree.errors import InputError, listed
from occamtree.limits import check_limit

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATES = {"datetime64", "datetime", "date"}
_EXACT_INTEGERS = 2**53
_LARGEST_TARGET = 1e150  # its square must be a double too


def encode(frame: pd.DataFrame) -> tuple[tuple[Attribute, ...], np.ndarray]:
    """Infer what each column is, and give the matrix too."""
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()]
        raise InputError(f"more than one column is named {listed(twice)}; rename them")
    if all_doubles(frame):
        return tuple(Attribute(str(name)) for name in frame), frame.to_numpy()
    X = np.empty(frame.shape, order="F")
    attributes = []
    for position, (name, column) in enumerate(_columns(frame)):
        attribute, X[:, position] = encode_column(str(name), column)
        attributes.append(attribute)
    return tuple(attributes), X


def encode_column(name: str, column: pd.Series) -> tuple[Attribute, np.ndarray]:
    held = types.infer_dtype(column)
    if held == "complex":
        raise InputError(f"column {name!r}: Complex data not supported")
    if held in _NUMBERS or held.startswith("timedelta"):
        attribute = Attribute(name, precision=32 if is_single(column.dtype) else 64)
    elif _holds_times(column):
        attribute = Attribute(name, "time")
    elif held in _DATES:
        attribute = Attribute(name, "date", zone=_zone(column))
    else:
        codes, values = _factorize(name, column)
        texts = [level_text(value) for value in values]
        declared = isinstance(column.dtype, pd.CategoricalDtype)
        levels = tuple(dict.fromkeys(texts if declared else sorted(texts)))
        check_limit("levels", len(levels), f"column {name!r}")
        if held.startswith("mixed"):
            _refuse_mixture(name, column)
        kind = "ordered" if declared and column.dtype.ordered else "discrete"
        return Attribute(name, kind, levels), _recode(codes, values, levels)
    cells = _cells(attribute, column)
    if held == "integer":
        _refuse_merged_integers(name, column, cells)
    return attribute, cells


def encode_as(attributes: Sequence[Attribute], frame: pd.DataFrame) -> np.ndarray:
    """The matrix of new rows, whose columns are in the attributes' order."""
    X = np.empty(frame.shape, order="F")
    for position, (_, column) in enumerate(_columns(frame)):
        X[:, position] = _cells(attributes[position], column)
    return X


def decode(columns: Sequence[tuple[Attribute, np.ndarray]]) -> pd.DataFrame:
    """Columns of cells as a DataFrame of numbers, categories and dates."""

    def values(attribute: Attribute, cells: np.ndarray) -> object:
        if attribute.discrete:
            codes = np.nan_to_num(cells, nan=-1).astype(int)
            return pd.Categorical.from_codes(codes, attribute.levels)
        if attribute.kind == "number":
            return cells
        moments = pd.Series(np.rint(cells * 1e6).astype("datetime64[us]"))
        if attribute.kind == "time":
            return moments.dt.time
        return moments.dt.tz_localize("UTC") if attribute.zone else moments

    return pd.DataFrame({each.name: values(each, cells) for each, cells in columns})


def group_numbers(groups: Any) -> np.ndarray:
    """A number for each group. A row whose group is unknown is one of its own."""
    numbers = pd.factorize(groups)[0]
    return np.where(numbers < 0, len(numbers) + np.arange(len(numbers)), numbers)


def check_table(table: Table) -> None:
    """Refuse what no tree can be learned from."""
    schema, (n_rows, n_attributes) = table.schema, table.X.shape
    for kind, count in ("rows", n_rows), ("columns", n_attributes), ("cells", table.X.size):
        check_limit(kind, count, "the table")
    check_limit("classes", len(schema.target.levels), f"the target {schema.target.name!r}")
    if (infinite := np.isinf(table.X)).any():
        name = schema.attributes[infinite.any(axis=0).argmax()].name
        raise InputError(f"column {name!r} holds infinity; make that a number or a missing value")
    if not schema.target.discrete and not np.abs(table.y).max() <= _LARGEST_TARGET:
        raise InputError(
            f"the target {schema.target.name!r} must stay within ±{_LARGEST_TARGET}; rescale it"
        )


def is_single(dtype: Any) -> bool:
    return getattr(dtype, "numpy_dtype", dtype) == np.float32


def as_decimals(singles: np.ndarray) -> np.ndarray:
    """The doubles that single-precision numbers are written as: 2.7, not 2.700000047683716."""
    return pa.array(singles.astype(np.float32)).cast(pa.string()).cast(pa.float64()).to_numpy()


def all_doubles(frame: pd.DataFrame) -> bool:
    return all(dtype == np.float64 for dtype in frame.dtypes.to_numpy())


def _columns(frame: pd.DataFrame) -> list[tuple[Any, pd.Series]]:
    """Taken all at once, which is quicker, and without `attrs`, which each one would copy."""
    return list((pd.DataFrame(frame, copy=False) if frame.attrs else frame).items())


def _cells(attribute: Attribute, column: pd.Series) -> np.ndarray:
    if attribute.discrete:
        return _known_levels(attribute, column)
    if attribute.kind == "number" and column.dtype in (np.float64, np.int64):
        return column.to_numpy(np.float64)  # spares the checks below, which cost more than this
    if column.dtype.kind not in "iufb" and column.isna().all():
        return np.full(len(column), np.nan)
    try:
        if attribute.kind == "date":
            return _seconds(column, attribute.zone)
        if attribute.kind == "time":
            return _seconds_of_day(column)
        if types.is_datetime64_any_dtype(column):
            raise TypeError("it has dates")
        if types.infer_dtype(column).startswith("timedelta"):
            column = pd.to_timedelta(column).dt.total_seconds()
        return column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0].partition(" You might")[0]
        raise InputError(
            f"column {attribute.name!r} must hold {attribute.kind}s: {cause}"
        ) from None


def _seconds(column: pd.Series, zone: str | None) -> np.ndarray:
    if types.is_numeric_dtype(column) and column.notna().any():
        raise TypeError("it has numbers")
    if zone is None and _holds_times(column):  # a model of format 1 has them dated 1900
        return _seconds_of_day(column) + pd.Timestamp("1900").timestamp()
    moments = pd.to_datetime(column, utc=True, format="ISO8601").dt.tz_localize(None)
    if zone is not None and bool(zone) != bool(_zone(column)):
        has, cure = (f"the zone {zone}", "add theirs") if zone else ("no zone", "remove theirs")
        raise ValueError(f"the model's have {has}, so it cannot place these; {cure}")
    return (moments.to_numpy("datetime64[us]") - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _zone(column: pd.Series) -> str:
    """That of the first known value; empty if it has none."""
    if not types.is_datetime64_any_dtype(column):
        zoned = column.dropna().astype(str).str.contains(r":[\d.]+ ?(?:Z|[+-][\d:]+)$")
        if zoned.nunique() > 1:
            raise InputError(f"column {column.name!r} mixes times with a zone and times without")
    first = pd.Timestamp(column.iloc[column.notna().to_numpy().argmax()])
    return str(getattr(first, "tzinfo", None) or "")


def _holds_times(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.ArrowDtype):
        return bool(pa.types.is_time(column.dtype.pyarrow_dtype))
    return types.infer_dtype(column) == "time"


def _seconds_of_day(column: pd.Series) -> np.ndarray:
    if not _holds_times(column):
        column = pd.to_datetime("2000-01-01 " + column.astype("string"), format="mixed").dt.time
    ticks = pa.array(column, from_pandas=True).cast(pa.time64("us"), safe=False).cast(pa.int64())
    return ticks.to_numpy(zero_copy_only=False) / 1e6


def _factorize(name: str, column: pd.Series) -> tuple[np.ndarray, list[object]]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, values = column.array.codes, column.dtype.categories
    else:
        try:
            codes, values = pd.factorize(column)
        except (TypeError, NotImplementedError):
            raise InputError(f"column {name!r} holds lists or other containers") from None
    return codes, list(values.to_numpy(object))


def _recode(codes: np.ndarray, values: list[object], levels: tuple[str, ...]) -> np.ndarray:
    """A value that is no level is missing, as is the code -1."""
    return np.array([*level_positions(values, levels), np.nan]).take(codes)


def _known_levels(attribute: Attribute, column: pd.Series) -> np.ndarray:
    codes, values = _factorize(attribute.name, column)
    cells = _recode(codes, values, attribute.levels)
    if unseen := [values[code] for code in np.unique(codes[np.isnan(cells)]) if code >= 0]:
        message = f"In {attribute.name!r}, the model never saw {listed(unseen, 5)}; read as missing"
        warnings.warn(message, stacklevel=2)
    return cells


def _refuse_mixture(name: str, column: pd.Series) -> None:
    values = column.dropna().unique()
    words = [value for value in values if isinstance(value, str)]
    if words and any(types.is_number(value) for value in values):
        raise InputError(
            f"column {name!r} mixes numbers with text such as {words[0]!r}; "
            "convert it with pandas.to_numeric, or with astype('category') if it is discrete"
        )


def _refuse_merged_integers(name: str, column: pd.Series, cells: np.ndarray) -> None:
    huge = np.abs(cells) >= _EXACT_INTEGERS
    if huge.any() and len(np.unique(cells[huge])) < column[huge].nunique():
        raise InputError(
            f"column {name!r} has integers too long for double precision to tell apart; "
            "subtract an offset, or make the column discrete"
        )
