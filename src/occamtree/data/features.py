"""From the `X` that a Python caller passes to attributes and a matrix of cells.

Columns without names of text are called x0, x1 and so on.

Cells are doubles, but a column may have been in single precision in training, or be so in new
rows. As 2.7 in single precision is not 2.7 in double, a value could then fall on the wrong side
of a threshold that is written the same. So if either side has single precision, ties are decided
in single precision.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from occamtree.data.encode import (
    EXACT_INTEGERS,
    all_doubles,
    as_decimals,
    encode,
    encode_as,
    precision_of,
)
from occamtree.data.table import Attribute, Schema
from occamtree.errors import InputError, listed

_FLOATS = (np.float64, np.float32)


class SparseError(InputError, TypeError):
    """`X` is a sparse matrix. scikit-learn expects a TypeError for that."""


def as_matrix_or_frame(X: Any) -> np.ndarray | pd.DataFrame:
    """Return a table as a DataFrame, or as a matrix of floats if it is an array of plain numbers.

    One without rows or without columns is refused.
    """
    is_float_matrix = type(X) is np.ndarray and X.dtype in _FLOATS and X.ndim == 2
    if is_float_matrix and X.size > 0:
        return X  # scikit-learn's checks would triple a small call
    if not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if not isinstance(X, pd.DataFrame):
        return _from_array_like(X)
    if X.empty:
        raise InputError(f"X has {len(X)} rows and {X.shape[1]} columns; it needs one of each")
    return X


def _from_array_like(X: Any) -> np.ndarray | pd.DataFrame:
    """Check an array or nested lists. Return floats if that loses nothing, or else a DataFrame."""
    if isinstance(X, list | tuple):
        X = np.array(X, object)  # or NumPy would turn the numbers beside text into text
    if hasattr(X, "toarray"):
        raise SparseError("X is sparse, which is not supported; pass X.toarray()")
    from sklearn.utils import check_array  # takes a second, which the command line never needs

    array = check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
    if array.dtype in _FLOATS:
        return array
    has_exact_integers = array.dtype.kind in "iu" and np.abs(array).max() < EXACT_INTEGERS
    if array.dtype.kind == "f" or has_exact_integers:
        return array.astype(np.float64)
    return pd.DataFrame(array).infer_objects()


def has_names(X: np.ndarray | pd.DataFrame) -> bool:
    """Tell whether `X` is a DataFrame in which some column is labelled with text."""
    if not isinstance(X, pd.DataFrame):
        return False
    return any(isinstance(label, str) for label in X.columns.tolist())


def encode_features(X: np.ndarray | pd.DataFrame) -> tuple[tuple[Attribute, ...], np.ndarray]:
    """Return the attributes and the cells of training rows, as `as_matrix_or_frame` gave them."""
    if isinstance(X, pd.DataFrame):
        return encode(_with_text_names(X))
    bits = 8 * X.itemsize
    attributes = tuple(Attribute(f"x{position}", precision=bits) for position in range(X.shape[1]))
    return attributes, X.astype(float, copy=False)


def matrix_for(
    schema: Schema, named: bool, X: Any, owner: str, to_route: bool = True
) -> np.ndarray:
    """Return the cells of new rows, encoded as the training rows were.

    `named` says whether the training columns had names, and `owner` is what a message calls the
    model. For `to_route`, see `cells_of`.
    """
    attributes = schema.attributes
    X = as_matrix_or_frame(X)
    if isinstance(X, pd.DataFrame):
        X = _in_training_order(X, attributes, named)
    if X.shape[1] != len(attributes):
        raise InputError(
            f"X has {X.shape[1]} features, "
            f"but {owner} is expecting {len(attributes)} features as input"
        )

    # Doubles for a model of doubles are cells already.
    if isinstance(X, np.ndarray):
        if schema.all_doubles and X.dtype == np.float64:
            return X
        return cells_of(attributes, pd.DataFrame(X, copy=False), to_route)
    if schema.all_doubles and all_doubles(X):
        return X.to_numpy()
    return cells_of(attributes, X, to_route)


def _in_training_order(
    frame: pd.DataFrame, attributes: Sequence[Attribute], named: bool
) -> pd.DataFrame:
    """Match the columns to the attributes by name where names allow it, and else by position.

    `named` says whether the training columns had names. Even if not, columns that bear exactly the
    attributes' names, such as x1 and x0, show which is which.
    """
    both_have_names = named and has_names(frame)
    names = [attribute.name for attribute in attributes]
    frame = _with_text_names(frame)
    if both_have_names or set(frame.columns.tolist()) == set(names):
        return by_name(frame, names)
    return frame


def cells_of(
    attributes: Sequence[Attribute], frame: pd.DataFrame, to_route: bool = True
) -> np.ndarray:
    """Return the cells of columns that are in the attributes' order, in the attributes' precision.

    `to_route` says that the cells will be compared with a tree's thresholds. Otherwise they will
    be compared with the training rows' cells.
    """
    cells = encode_as(attributes, frame)
    dtypes = frame.dtypes.to_numpy()
    for position, (attribute, dtype) in enumerate(zip(attributes, dtypes, strict=True)):
        has_precision = attribute.kind == "number" and attribute.precision is not None
        if has_precision and attribute.precision != precision_of(dtype):
            cells[:, position] = _change_precision(cells[:, position], attribute, to_route)
    return cells


def _change_precision(cells: np.ndarray, attribute: Attribute, to_route: bool) -> np.ndarray:
    """Round doubles for an attribute in single precision, or widen singles for one in double."""
    with np.errstate(over="ignore", invalid="ignore"):
        singles = cells.astype(np.float32)
        if attribute.precision == 32:
            return singles
        if not to_route:
            return as_decimals(singles)
        # Take the least double that rounds to the single, so that it passes an equal threshold.
        previous_singles = np.nextafter(singles, -np.inf)
        halfway = (cells + previous_singles) / 2
        return np.nextafter(halfway, np.inf)


def _with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the frame with each label that is not text made into one: 0 becomes "x0"."""
    labels = frame.columns.tolist()
    names = [label if isinstance(label, str) else f"x{label}" for label in labels]
    if names == labels:
        return frame
    return frame.set_axis(names, axis=1)


def by_name(frame: Any, names: list[str]) -> pd.DataFrame:
    """Select the columns `names` in that order. Each must be in the frame exactly once."""
    if frame.columns.tolist() == names:
        return frame
    absent = [name for name in names if name not in frame.columns]
    if absent:
        raise InputError(f"X lacks the column {listed(absent)}, which the model was fitted with")
    repeated = set(frame.columns[frame.columns.duplicated()]) & set(names)
    if repeated:
        raise InputError(f"more than one column is named {listed(repeated)}; rename them")
    return frame[names]
