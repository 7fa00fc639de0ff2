"""Columns of dates and of times of day as seconds, which is how a table holds them.

A date counts from the start of 1970, in UTC if it has a time zone. A time of day counts from
midnight. Both are exact to the microsecond as far as a double allows.
"""

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from occamtree.errors import InputError

MICROSECONDS_PER_SECOND = 1e6

_ENDS_WITH_ZONE = r":[\d.]+ ?(?:Z|[+-][\d:]+)$"  # as in 10:30Z and 10:30:00.5 +01:00


def holds_times_of_day(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.ArrowDtype):
        return bool(pa.types.is_time(column.dtype.pyarrow_dtype))
    return types.infer_dtype(column) == "time"


def time_zone(column: pd.Series) -> str:
    """Return the time zone of a column's first known date, or "" if that has none."""
    if not types.is_datetime64_any_dtype(column):  # then each value may have a zone of its own
        has_zone = column.dropna().astype(str).str.contains(_ENDS_WITH_ZONE)
        if has_zone.nunique() > 1:
            raise InputError(f"column {column.name!r} mixes times with a zone and times without")
    first_known = column.notna().to_numpy().argmax()
    zone = getattr(pd.Timestamp(column.iloc[first_known]), "tzinfo", None)
    return str(zone) if zone else ""


def seconds_since_1970(column: pd.Series, zone: str | None) -> np.ndarray:
    """Convert dates, or their ISO 8601 texts, for an attribute that has the time zone `zone`.

    Dates with a zone cannot be compared with dates without one, so the column must be like the
    attribute in this. `zone` is "" if the attribute has none, and None if that was not recorded.
    """
    if types.is_numeric_dtype(column) and column.notna().any():
        raise TypeError("it has numbers")
    if zone is None and holds_times_of_day(column):  # a model of format 1 has them dated 1900
        return seconds_since_midnight(column) + pd.Timestamp("1900").timestamp()
    moments = pd.to_datetime(column, utc=True, format="ISO8601").dt.tz_localize(None)
    if zone is not None:
        _check_comparable(zone, time_zone(column))
    elapsed = moments.to_numpy("datetime64[us]") - np.datetime64(0, "s")
    return elapsed / np.timedelta64(1, "s")


def _check_comparable(model_zone: str, column_zone: str) -> None:
    """Raise a ValueError if only one of the model's dates and the column's has a time zone."""
    if model_zone and not column_zone:
        raise ValueError(
            f"the model's have the zone {model_zone}, so it cannot place these; add theirs"
        )
    if column_zone and not model_zone:
        raise ValueError("the model's have no zone, so it cannot place these; remove theirs")


def seconds_since_midnight(column: pd.Series) -> np.ndarray:
    """Convert times of day, or texts such as "10:30"."""
    if not holds_times_of_day(column):
        dated = "2000-01-01 " + column.astype("string")  # any date will do for pandas to parse it
        column = pd.to_datetime(dated, format="mixed").dt.time
    times = pa.array(column, from_pandas=True).cast(pa.time64("us"), safe=False)
    microseconds = times.cast(pa.int64()).to_numpy(zero_copy_only=False)
    return microseconds / MICROSECONDS_PER_SECOND
