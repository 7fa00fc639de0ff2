"""Numbers that stand for rows, so that a result need not depend on the order of the file.

A row's hash starts at 0. The 64 bits of each cell in turn are XORed into it, and it is scrambled
with the shifts and multipliers of SplitMix64. Splits and forests depend on these numbers, so any
change to them changes results.
"""

import numpy as np

_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


def hashed(*columns: np.ndarray | int) -> np.ndarray:
    """Return a 64-bit hash of each row's cells. A number stands for a constant column."""
    hashes = np.zeros(np.size(columns[0]), np.uint64)
    for column in columns:
        hashes ^= _bits(column)
        hashes = (hashes ^ (hashes >> np.uint64(30))) * _FIRST_MULTIPLIER
        hashes = (hashes ^ (hashes >> np.uint64(27))) * _SECOND_MULTIPLIER
        hashes += (hashes >> np.uint64(31)) | np.uint64(1)  # the 1 keeps 0 from hashing to 0
    return hashes


def _bits(column: np.ndarray | int) -> np.ndarray:
    """Return the bits of the cells as doubles, with one pattern for zero and one for NaN."""
    doubles = np.add(column, 0.0)  # also turns -0.0 into 0.0
    return np.where(np.isnan(column), np.nan, doubles).view(np.uint64)


def content_order(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return a shuffled order of the rows that their cells alone decide."""
    return hashed(*X.T, y).argsort(kind="stable")
