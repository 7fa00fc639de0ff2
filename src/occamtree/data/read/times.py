"""Read times of day from text."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.patterns import TIME_PATTERN
from occamtree.data.read.text_column import TextColumn, as_mask, matches

TIME_OF_DAY = pa.time64("us")
SECONDS_PER_DAY = 86_400

_LAST_MICROSECOND = SECONDS_PER_DAY * 1e6 - 1
# The parts of a valid time in lower case. `meridiem` is the "a" of a.m. or the "p" of p.m.
_TIME_PARTS = (
    r"(?P<hours>[0-9]+)(?::(?P<minutes>[0-9]+))?(?::(?P<seconds>[0-9.]+))?\W*(?P<meridiem>[ap])?"
)


def parse_times(cells: TextColumn, known: np.ndarray) -> np.ndarray:
    """Return how long after midnight each text is, or NaT if it is not a `known` time of day."""
    is_time = known & matches(cells.texts, TIME_PATTERN)
    times = np.full(len(known), "NaT", "timedelta64[us]")
    if is_time.any():
        times[is_time] = _microseconds_since_midnight(cells.lower.filter(is_time))
    return times


def as_times(since_midnight: np.ndarray) -> pd.arrays.ArrowExtensionArray:
    """Convert durations in microseconds to a column of times of day. NaT becomes missing."""
    microseconds = pa.array(since_midnight.view(np.int64), mask=np.isnat(since_midnight))
    return pd.arrays.ArrowExtensionArray(microseconds.cast(TIME_OF_DAY))


def _microseconds_since_midnight(texts: pa.Array) -> np.ndarray:
    """Parse valid times of day in lower case, on the 24-hour or the 12-hour clock."""
    texts = pc.replace_substring(texts, ",", ".")  # the seconds may have a decimal comma
    parts = pc.extract_regex(texts, _TIME_PARTS)
    hours = _number_or_zero(parts.field("hours"))
    minutes = _number_or_zero(parts.field("minutes"))
    seconds = _number_or_zero(parts.field("seconds"))

    is_am = as_mask(pc.starts_with(parts.field("meridiem"), "a"))
    is_pm = as_mask(pc.starts_with(parts.field("meridiem"), "p"))
    hours = np.where(is_am, hours % 12, hours)
    hours = np.where(is_pm, hours % 12 + 12, hours)

    microseconds = np.rint((3600 * hours + 60 * minutes + seconds) * 1e6)
    # 23:59:59.9999999 must not be rounded into the next day.
    return np.minimum(microseconds, _LAST_MICROSECOND).astype(np.int64)


def _number_or_zero(digits: pa.Array) -> np.ndarray:
    """Parse one part of each time. A part that was left out is an empty text, and counts as 0."""
    return pc.ascii_lpad(digits, width=1, padding="0").cast(pa.float64()).to_numpy()
