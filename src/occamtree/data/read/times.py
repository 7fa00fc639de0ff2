"""Times of day from text."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.patterns import TIME_PATTERN
from occamtree.data.read.text_column import TextColumn, as_mask, matches

TIME_OF_DAY = pa.time64("us")

_PARTS = r"(?P<h>[0-9]+)(?::(?P<m>[0-9]+))?(?::(?P<s>[0-9.]+))?\W*(?P<half>[ap])?"


def parse_times(cells: TextColumn, known: np.ndarray) -> np.ndarray:
    """How long after midnight each `known` text is, or NaT."""
    valid = known & matches(cells.texts, TIME_PATTERN)
    times = np.full(len(known), "NaT", "timedelta64[us]")
    if valid.any():
        texts = pc.replace_substring(cells.lower.filter(valid), ",", ".")
        *parts, half = pc.extract_regex(texts, _PARTS).flatten()
        hours, minutes, seconds = (
            pc.ascii_lpad(part, 1, "0").cast(pa.float64()).to_numpy() for part in parts
        )
        am, pm = (as_mask(pc.starts_with(half, letter)) for letter in "ap")
        hours = np.where(am | pm, hours % 12 + 12 * pm, hours)
        microseconds = np.rint((3600 * hours + 60 * minutes + seconds) * 1e6)
        times[valid] = np.minimum(microseconds, 86_400e6 - 1).astype(np.int64)
    return times


def as_times(since_midnight: np.ndarray) -> pd.arrays.ArrowExtensionArray:
    counts = pa.array(since_midnight.view(np.int64), mask=np.isnat(since_midnight))
    return pd.arrays.ArrowExtensionArray(counts.cast(TIME_OF_DAY))
