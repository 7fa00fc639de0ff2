"""A matrix in a form that compiles once, whatever its memory order."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline


class Cells(NamedTuple):
    flat: np.ndarray
    row_step: int
    column_step: int


def cells_of(X: np.ndarray) -> Cells:
    """A view of a matrix of doubles; a copy only if it has gaps."""
    by_column = X.flags.f_contiguous
    flat = X.ravel("F" if by_column else "C")
    flat.flags.writeable = False
    return Cells(flat, 1, len(X)) if by_column else Cells(flat, X.shape[1], 1)


@inline
def cell(cells: Cells, row: int, attribute: int) -> float:
    return cells.flat[np.uint64(row * cells.row_step + attribute * cells.column_step)]
