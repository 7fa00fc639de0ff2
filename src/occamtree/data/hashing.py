"""Numbers that stand for rows, so that a result need not depend on the order of the file."""

import numpy as np


def hashed(*columns: np.ndarray | int) -> np.ndarray:
    """A number for each row that depends on its cells alone, by SplitMix64's mixing."""
    state = np.zeros(np.size(columns[0]), np.uint64)
    for column in columns:
        state ^= np.where(np.isnan(column), np.nan, np.add(column, 0.0)).view(np.uint64)
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
            state = (state ^ state >> np.uint64(shift)) * np.uint64(factor)
        state += state >> np.uint64(31) | np.uint64(1)
    return state


def content_order(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A shuffled order of the rows that their cells alone decide."""
    return hashed(*X.T, y).argsort(kind="stable")
