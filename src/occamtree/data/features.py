"""From the `X` that a Python caller passes to attributes and a matrix of cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from occamtree.data.encode import all_doubles, as_decimals, encode, encode_as, is_single
from occamtree.data.table import Attribute, Schema
from occamtree.errors import InputError, listed

_FLOATS = (np.float64, np.float32)


class SparseError(InputError, TypeError):
    """scikit-learn expects a TypeError here."""


def as_matrix_or_frame(X: Any) -> np.ndarray | pd.DataFrame:
    """A matrix of floats if `X` is plain numbers, or else a DataFrame. Never without cells."""
    if type(X) is np.ndarray and X.dtype in _FLOATS and X.ndim == 2 and X.size:
        return X  # scikit-learn's checks would triple a small call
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
        return array if array.dtype in _FLOATS else array.astype(np.float64)
    return pd.DataFrame(array).infer_objects()


def has_names(X: np.ndarray | pd.DataFrame) -> bool:
    return isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X.columns.tolist())


def encode_features(X: np.ndarray | pd.DataFrame) -> tuple[tuple[Attribute, ...], np.ndarray]:
    if isinstance(X, pd.DataFrame):
        return encode(_with_text_names(X))
    names, precision = (f"x{position}" for position in range(X.shape[1])), 8 * X.itemsize
    return tuple(Attribute(name, precision=precision) for name in names), X.astype(
        float, copy=False
    )


def matrix_for(
    schema: Schema, named: bool, X: Any, owner: str, to_route: bool = True
) -> np.ndarray:
    """New rows, encoded as the training rows were."""
    X, attributes = as_matrix_or_frame(X), schema.attributes
    if isinstance(X, pd.DataFrame):
        names, by_label = [each.name for each in attributes], named and has_names(X)
        X = _with_text_names(X)
        X = by_name(X, names) if by_label or set(X.columns.tolist()) == set(names) else X
    if X.shape[1] != len(attributes):
        raise InputError(
            f"X has {X.shape[1]} features, "
            f"but {owner} is expecting {len(attributes)} features as input"
        )
    if schema.all_doubles and (
        X.dtype == np.float64 if isinstance(X, np.ndarray) else all_doubles(X)
    ):
        return X if isinstance(X, np.ndarray) else X.to_numpy()
    frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, copy=False)
    return cells_of(attributes, frame, to_route)


def cells_of(
    attributes: Sequence[Attribute], frame: pd.DataFrame, to_route: bool = True
) -> np.ndarray:
    """Columns in the attributes' order. Single precision on either side decides ties."""
    cells, copied = encode_as(attributes, frame), False
    for at, (attribute, dtype) in enumerate(zip(attributes, frame.dtypes.to_numpy(), strict=True)):
        if attribute.kind != "number" or attribute.precision in (
            None,
            32 if is_single(dtype) else 64,
        ):
            continue
        cells, copied = cells if copied else cells.copy("F"), True  # never the caller's own array
        with np.errstate(over="ignore", invalid="ignore"):
            singles = cells[:, at].astype(np.float32)
            if attribute.precision == 32:
                cells[:, at] = singles
            elif (
                to_route
            ):  # the least double that rounds to it, so that it passes an equal threshold
                halfway = (cells[:, at] + np.nextafter(singles, -np.inf)) / 2
                cells[:, at] = np.nextafter(halfway, np.inf)
            else:
                cells[:, at] = as_decimals(singles)
    return cells


def _with_text_names(X: pd.DataFrame) -> pd.DataFrame:
    labels = X.columns.tolist()
    names = [name if isinstance(name, str) else f"x{name}" for name in labels]
    return X if names == labels else X.set_axis(names, axis=1)


def by_name(frame: Any, names: list[str]) -> pd.DataFrame:
    if frame.columns.tolist() == names:
        return frame
    if absent := [name for name in names if name not in frame.columns]:
        raise InputError(f"X lacks the column {listed(absent)}, which the model was fitted with")
    if twice := set(frame.columns[frame.columns.duplicated()]) & set(names):
        raise InputError(f"more than one column is named {listed(twice)}; rename them")
    return frame[names]
