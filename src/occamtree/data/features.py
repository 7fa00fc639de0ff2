"""From the `X` that a Python caller passes to attributes and a matrix of cells."""

from typing import Any

import numpy as np
import pandas as pd

from occamtree.data.encode import encode, encode_as
from occamtree.data.table import Attribute, Schema
from occamtree.errors import InputError, listed


class SparseError(InputError, TypeError):
    """scikit-learn expects a TypeError here."""


def as_matrix_or_frame(X: Any) -> np.ndarray | pd.DataFrame:
    """A matrix of doubles if `X` is plain numbers, or else a DataFrame. Never without cells."""
    if type(X) is np.ndarray and X.dtype.kind == "f" and X.ndim == 2 and X.size:
        return X.astype(np.float64, copy=False)  # scikit-learn's checks would triple a small call
    if not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if isinstance(X, pd.DataFrame):
        if X.empty:
            raise InputError(f"X has {len(X)} rows and {X.shape[1]} columns; it needs one of each")
        return X
    if isinstance(X, list | tuple):
        X = np.array(X, object)  # or NumPy would turn the numbers beside text into text
    if hasattr(X, "toarray"):
        raise SparseError("X is sparse, which is not supported; pass X.toarray()")
    from sklearn.utils import check_array  # takes a second, which the command line never needs

    array = check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
    if array.dtype.kind == "f" or (array.dtype.kind in "iu" and np.abs(array).max() < 2**53):
        return array.astype(np.float64)
    return pd.DataFrame(array).infer_objects()


def has_names(X: np.ndarray | pd.DataFrame) -> bool:
    return isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns)


def encode_features(X: np.ndarray | pd.DataFrame) -> tuple[tuple[Attribute, ...], np.ndarray]:
    names = [f"x{position}" for position in range(X.shape[1])]
    if isinstance(X, np.ndarray):
        return tuple(map(Attribute, names)), X
    return encode(X if has_names(X) else X.set_axis(names, axis=1))


def matrix_for(schema: Schema, named: bool, X: Any, owner: str) -> np.ndarray:
    """New rows, encoded as the training rows were."""
    X, attributes = as_matrix_or_frame(X), schema.attributes
    if named and isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X.columns):
        X = by_name(X, [attribute.name for attribute in attributes])
    if X.shape[1] != len(attributes):
        raise InputError(
            f"X has {X.shape[1]} features, "
            f"but {owner} is expecting {len(attributes)} features as input"
        )
    if isinstance(X, np.ndarray) and schema.all_numbers:
        return X
    return encode_as(attributes, pd.DataFrame(X))


def by_name(frame: Any, names: list[str]) -> pd.DataFrame:
    if frame.columns.tolist() == names:
        return frame
    if absent := [name for name in names if name not in frame.columns]:
        raise InputError(f"X lacks the column {listed(absent)}, which the model was fitted with")
    if twice := set(frame.columns[frame.columns.duplicated()]) & set(names):
        raise InputError(f"more than one column is named {listed(twice)}; rename them")
    return frame[names]
