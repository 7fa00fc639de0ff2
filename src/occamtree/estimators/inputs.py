"""From what scikit-learn's users pass to a table and its weights."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from occamtree.data.encode import check_table, group_numbers
from occamtree.data.features import as_matrix_or_frame, encode_features, has_names
from occamtree.data.levels import level_text
from occamtree.data.table import Attribute, Schema, Table
from occamtree.errors import InputError


class FitData(NamedTuple):
    table: Table
    weights: np.ndarray
    classes: np.ndarray  # the labels as given; empty for regression
    named: bool


def training_data(
    X: Any, y: Any, classify: bool, sample_weight: Any = None, groups: Any = None
) -> FitData:
    """Rows of weight 0 leave their class, as in scikit-learn, but not their levels."""
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None")
    name = y.name if isinstance(getattr(y, "name", None), str) else "class" if classify else "y"
    X, y = as_matrix_or_frame(X), _targets(y)
    if len(X) != len(y):
        raise InputError(f"X has {len(X)} rows, but y has {len(y)}")
    weights = _sample_weights(sample_weight, len(y))
    classes, target = np.empty(0), Attribute(name)
    if classify:
        classes, y = encode_labels(y)
        target = Attribute(name, "discrete", tuple(map(level_text, classes.tolist())))
    if groups is not None and len(groups := group_numbers(np.ravel(groups))) != len(y):
        raise InputError(f"groups has {len(groups)} rows, but y has {len(y)}")
    kept = weights != 0 if weights.any() and not weights.all() else None
    attributes, cells = encode_features(X if kept is None else X[kept])
    if kept is not None:  # the rows stay, as missing values, until the learner drops them
        cells, some = np.full((len(y), cells.shape[1]), np.nan), cells
        cells[kept] = some
    table = Table(Schema(attributes, target), cells, y if classify else _numbers(y), groups)
    check_table(table)
    return FitData(table, weights, classes, has_names(X))


def encode_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted labels, and each row's position among them."""
    codes, labels = pd.factorize(y)
    try:
        order = np.argsort(labels)
    except TypeError:
        raise InputError("y mixes text with numbers; give its labels one type") from None
    if labels.dtype == object and not isinstance(labels[0], str):
        labels = np.array(labels.tolist())
    if labels.dtype.kind == "f" and (labels != np.floor(labels)).any():
        raise InputError(
            "Unknown label type: continuous. y has fractions; use a regressor, or make y text"
        )
    dtype = y.dtype if y.dtype.kind == "U" else labels.dtype
    return labels[order].astype(dtype), order.argsort().astype(np.int32)[codes]


def _targets(y: Any) -> np.ndarray:
    if isinstance(y, pd.Series | pd.Categorical):
        y = y.to_numpy()
    if isinstance(y, list | tuple) and any(isinstance(each, str) for each in y):
        y = np.array(y, object)  # or NumPy would turn a NaN beside text into "nan"
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind != "c"):
        y = column_or_1d(y, warn=True)
    lacking = ~np.isfinite(y) if y.dtype.kind == "f" else pd.isna(y)
    if lacking.any():
        raise InputError(f"y is NaN, infinite or missing in row {lacking.argmax()}; drop such rows")
    return y


def _numbers(y: np.ndarray) -> np.ndarray:
    try:
        if y.dtype.kind in "Mm":
            raise TypeError("it has dates or durations")
        return y.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"y must hold numbers for regression: {error}") from None


def _sample_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(n_rows)
    try:
        weights = np.array(sample_weight, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"sample_weight must hold numbers: {error}") from None
    weights = np.full(n_rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (n_rows,):
        raise InputError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows")
    return weights
