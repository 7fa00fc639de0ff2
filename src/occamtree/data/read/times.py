"""Times of day from text."""

import numpy as np
import pandas as pd
import pyarrow as pa

from occamtree.data.read.patterns import TIME_PATTERN
from occamtree.data.read.text_column import TextColumn, matches

TIME_OF_DAY = pa.time64("us")

_PARTS = r"([0-9]+)(?::([0-9]+))?(?::([0-9.]+))?\W*([ap])?"


def parse_times(cells: TextColumn, known: np.ndarray) -> np.ndarray:
    """How long after midnight each `known` text is, or NaT."""
    valid = known & matches(cells.texts, TIME_PATTERN)
    times = np.full(len(known), "NaT", "timedelta64[us]")
    if valid.any():
        texts = pd.Series(cells.lower.filter(valid).to_pandas())
        parts = texts.str.replace(",", ".").str.extract(_PARTS)
        hours, minutes, seconds = parts[[0, 1, 2]].astype(float).fillna(0).to_numpy().T
        hours = np.where(parts[3].isna(), hours, hours % 12 + 12 * (parts[3] == "p"))
        microseconds = np.rint((3600 * hours + 60 * minutes + seconds) * 1e6)
        times[valid] = np.minimum(microseconds, 86_400e6 - 1).astype(np.int64)
    return times


def as_times(since_midnight: np.ndarray) -> pd.arrays.ArrowExtensionArray:
    counts = pa.array(since_midnight.view(np.int64), mask=np.isnat(since_midnight))
    return pd.arrays.ArrowExtensionArray(counts.cast(TIME_OF_DAY))
