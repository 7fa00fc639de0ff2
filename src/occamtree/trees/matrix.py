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
    by_column = X.flags.f_contiguous
    flat = X.ravel("F" if by_column else "C")
    flat.flags.writeable = False
    return Matrix(flat, 1, len(X)) if by_column else Matrix(flat, X.shape[1], 1)


@inline
def cell(matrix: Matrix, row: int, attribute: int) -> float:
    return matrix.flat[np.uint64(row * matrix.row_step + attribute * matrix.column_step)]
