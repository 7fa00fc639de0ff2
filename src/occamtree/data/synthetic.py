"""Data whose truth is known, as controls for a study."""

import numpy as np
import pandas as pd

_COLUMNS = 5
_FLIPPED = 0.15  # of a planted tree's labels


def generated(kind: str, rows: int, number: int) -> pd.DataFrame:
    """Uniform numbers and a `class`: a coin's for "noise", a four-leaf tree's for "planted"."""
    raw = np.random.PCG64([number, rows]).random_raw((_COLUMNS + 1, rows))  # a stable stream
    *x, chance = raw % 1000 / 1000
    planted = np.where(x[0] < 0.5, x[1] < 0.3, x[2] < 0.7) ^ (chance < _FLIPPED)
    columns = {f"x{at}": column for at, column in enumerate(x, 1)}
    label = planted if kind == "planted" else chance < 0.5
    return pd.DataFrame(columns | {"class": np.where(label, "a", "b")})
