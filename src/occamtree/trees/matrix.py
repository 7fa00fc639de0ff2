"""A matrix as a flat array with strides, so that C and Fortran order share compiled code."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline


class Matrix(NamedTuple):
    flat: np.ndarray
    row_step: int
    column_step: int


def as_matrix(X: np.ndarray) -> Matrix:
    """A view of a matrix of doubles; a copy only if it is not contiguous."""
    n_rows, n_columns = X.shape
    if X.flags.f_contiguous:
        matrix = Matrix(X.ravel("F"), row_step=1, column_step=n_rows)
    else:
        matrix = Matrix(X.ravel("C"), row_step=n_columns, column_step=1)
    matrix.flat.flags.writeable = False  # or Numba would compile again for a read-only input
    return matrix


@inline
def cell(matrix: Matrix, row: int, attribute: int) -> float:
    """One cell. An unsigned index spares Numba's check for a negative one."""
    return matrix.flat[np.uint64(row * matrix.row_step + attribute * matrix.column_step)]
