"""From what scikit-learn's users pass to tables, weights and matrices."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import check_array, column_or_1d

from occamtree.data.encode import check_table, encode, encode_as
from occamtree.data.levels import level_text
from occamtree.data.table import Attribute, Schema, Table
from occamtree.errors import InputError, listed
from occamtree.trees import options


class FitData(NamedTuple):
    table: Table
    weights: np.ndarray
    classes: np.ndarray  # the labels as given; empty for regression
    named: bool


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
        raise InputError("X is sparse, which is not supported; pass X.toarray()")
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


def training_data(
    X: Any, y: Any, classify: bool, sample_weight: Any = None, class_weight: Any = None
) -> FitData:
    """Rows of weight 0 are dropped first, so that not even their levels leave a trace."""
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None")
    name = y.name if isinstance(getattr(y, "name", None), str) else "class" if classify else "y"
    X, y = as_matrix_or_frame(X), _targets(y)
    if len(X) != len(y):
        raise InputError(f"X has {len(X)} rows, but y has {len(y)}")
    weights = _sample_weights(sample_weight, len(y))
    if class_weight is not None:
        weights = weights * _class_weights(class_weight, y, weights)
    if not (kept := weights > 0).all():
        if not kept.any():
            raise InputError("every sample_weight is zero; at least one weight must be positive")
        X, y, weights = X[kept], y[kept], weights[kept]
    if weights.mean() < 1:  # weights count as rows, but boosting passes ones that sum to 1
        weights = weights / weights.mean()
    attributes, cells = encode_features(X)
    classes, target = np.empty(0), Attribute(name)
    if classify:
        classes, y = encode_labels(y)
        target = Attribute(name, "discrete", tuple(map(level_text, classes.tolist())))
    table = Table(Schema(attributes, target), cells, y if classify else _numbers(y))
    check_table(table)
    return FitData(table, weights, classes, has_names(X))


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
            "Unknown label type: continuous. y has fractions; use CARTRegressor, or make y text"
        )
    return labels[order].astype(
        y.dtype if y.dtype.kind == "U" else labels.dtype
    ), order.argsort().astype(np.int32)[codes]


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
    if not ((weights >= 0) & (weights < 1e50)).all():
        raise InputError("sample_weight must not be negative, NaN or above 1e50")
    return weights


def _class_weights(class_weight: Any, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    classes, codes = encode_labels(y)
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = np.bincount(codes, weights)
        return (totals.sum() / max(np.count_nonzero(totals), 1) / np.where(totals, totals, 1))[
            codes
        ]
    if not isinstance(class_weight, Mapping):
        raise InputError(f"class_weight must be None, 'balanced' or a dict, not {class_weight!r}")
    labels = classes.tolist()
    if (stray := set(class_weight) - set(labels)) and not set(labels) <= set(class_weight):
        raise InputError(
            f"class_weight names {listed(stray)}, but the classes are {listed(labels)}"
        )
    for label, weight in class_weight.items():
        options.number(f"class_weight[{label!r}]", weight, 0, 1e50)
    return np.array([class_weight.get(label, 1.0) for label in labels])[codes]
