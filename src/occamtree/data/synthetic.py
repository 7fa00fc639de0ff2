"""Data whose truth is known, as controls for a study.

The columns x1 to x5 are uniform between 0 and 1, and `class` is "a" or "b". There are two kinds:

    noise     the class is the toss of a coin, so the right tree is a single leaf
    planted   the class is "a" if x2 < 0.3 where x1 < 0.5, and if x3 < 0.7 elsewhere, which is a
              tree of four leaves; then some labels are flipped at random
"""

import numpy as np
import pandas as pd

_N_COLUMNS = 5
_N_VALUES = 1000  # in a column, so that each is written exactly with three decimals
_FLIPPED_SHARE = 0.15  # of a planted tree's labels


def generated(kind: str, rows: int, number: int) -> pd.DataFrame:
    """Return a data set of the given kind, which its size and its `number` decide."""
    # Unlike the methods of a Generator, the raw stream is the same in every version of NumPy.
    random_bits = np.random.PCG64([number, rows]).random_raw((_N_COLUMNS + 1, rows))
    uniform = (random_bits % _N_VALUES) / _N_VALUES
    columns = {f"x{index + 1}": uniform[index] for index in range(_N_COLUMNS)}
    chance = uniform[_N_COLUMNS]

    if kind == "planted":
        tree_says_a = np.where(columns["x1"] < 0.5, columns["x2"] < 0.3, columns["x3"] < 0.7)
        is_flipped = chance < _FLIPPED_SHARE
        is_a = tree_says_a ^ is_flipped
    else:
        is_a = chance < 0.5
    columns["class"] = np.where(is_a, "a", "b")
    return pd.DataFrame(columns)
