"""From what scikit-learn's users pass to a table and its weights."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from occamtree.data.encode import check_table, group_numbers
from occamtree.data.features import as_matrix_or_frame, by_name, encode_features, has_names
from occamtree.data.levels import level_text
from occamtree.data.table import Attribute, Schema, Table
from occamtree.errors import InputError


class FitData(NamedTuple):
    """The arguments of `fit`, checked and encoded."""

    table: Table
    weights: np.ndarray
    classes: np.ndarray  # the labels as the user gave them; empty for regression
    named: bool  # the columns have names


def training_data(
    X: Any, y: Any, classify: bool, sample_weight: Any = None, groups: Any = None
) -> FitData:
    """Check and encode the arguments of `fit`.

    A label counts as a class even if all its rows have weight 0, as in scikit-learn.
    """
    if y is None:
        raise InputError("fit requires y to be passed, but the target y is None")
    target_name = _target_name(y, classify)
    X = as_matrix_or_frame(X)
    y = _as_vector(y)
    if len(X) != len(y):
        raise InputError(f"X has {len(X)} rows, but y has {len(y)}")
    weights = _sample_weights(sample_weight, n_rows=len(y))

    if classify:
        classes, y = _encode_labels(y)
        levels = tuple(level_text(label) for label in classes.tolist())
        target = Attribute(target_name, kind="discrete", levels=levels)
    else:
        classes = np.empty(0)
        target = Attribute(target_name)
    groups = _group_numbers(groups, n_rows=len(y))
    attributes, cells = _encode_weighted_rows(X, weights)
    if not classify:
        y = _as_numbers(y)

    table = Table(Schema(attributes, target), X=cells, y=y, groups=groups)
    check_table(table)
    return FitData(table=table, weights=weights, classes=classes, named=has_names(X))


def fitted_columns(model: Any, X: Any) -> np.ndarray | pd.DataFrame:
    """Return the columns of `X` that a model was fitted on, in its order; without names, all."""
    X = as_matrix_or_frame(X)
    if has_names(X) and hasattr(model, "feature_names_in_"):
        return by_name(X, list(model.feature_names_in_))
    return X


def _target_name(y: Any, classify: bool) -> str:
    """Return the name of a Series, or else a name to show the target under."""
    name = getattr(y, "name", None)
    if isinstance(name, str):
        return name
    return "class" if classify else "y"


def _as_vector(y: Any) -> np.ndarray:
    """Return the targets as an array of one dimension, and refuse any that is missing."""
    if isinstance(y, pd.Series | pd.Categorical):
        y = y.to_numpy()
    if isinstance(y, list | tuple) and any(isinstance(label, str) for label in y):
        y = np.array(y, object)  # or NumPy would turn a NaN beside text into "nan"

    # scikit-learn's check is slow, so it sees only what it has to reshape, or to refuse as complex.
    is_plain_vector = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind != "c"
    if not is_plain_vector:
        y = column_or_1d(y, warn=True)

    is_unusable = ~np.isfinite(y) if y.dtype.kind == "f" else pd.isna(y)
    if is_unusable.any():
        row = is_unusable.argmax()
        raise InputError(f"y is NaN, infinite or missing in row {row}; drop such rows")
    return y


def _encode_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted distinct labels, and each row's position among them."""
    label_of_row, labels = pd.factorize(y)  # in the order of appearance
    try:
        order = np.argsort(labels)
    except TypeError:
        raise InputError("y mixes text with numbers; give its labels one type") from None
    if labels.dtype == object and not isinstance(labels[0], str):
        labels = np.array(labels.tolist())  # numbers that were boxed get a numerical type
    if labels.dtype.kind == "f" and (labels != np.floor(labels)).any():
        raise InputError(
            "Unknown label type: continuous. y has fractions; use a regressor, or make y text"
        )

    classes = labels[order]
    if y.dtype.kind == "U":  # `predict` returns the type that `fit` was given
        classes = classes.astype(y.dtype)
    class_of_label = order.argsort().astype(np.int32)
    return classes, class_of_label[label_of_row]


def _as_numbers(y: np.ndarray) -> np.ndarray:
    """Return a regression's targets as doubles."""
    if y.dtype.kind in "Mm":  # NumPy would convert these without complaint
        raise InputError("y must hold numbers for regression: it has dates or durations")
    try:
        return y.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"y must hold numbers for regression: {error}") from None


def _sample_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    """Return a weight for each row. A single number is the weight of every row."""
    if sample_weight is None:
        return np.ones(n_rows)
    try:
        weights = np.array(sample_weight, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"sample_weight must hold numbers: {error}") from None
    if weights.ndim == 0:
        return np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise InputError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows")
    return weights


def _group_numbers(groups: Any, n_rows: int) -> np.ndarray | None:
    """Return a number for each row's group, or None if there are no groups."""
    if groups is None:
        return None
    numbers = group_numbers(np.ravel(groups))
    if len(numbers) != n_rows:
        raise InputError(f"groups has {len(numbers)} rows, but y has {n_rows}")
    return numbers


def _encode_weighted_rows(
    X: np.ndarray | pd.DataFrame, weights: np.ndarray
) -> tuple[tuple[Attribute, ...], np.ndarray]:
    """Return the attributes and the cells, so that rows of weight 0 add no levels.

    Those rows stay, with every cell missing, until the learner drops them.
    """
    has_weight = weights != 0
    if has_weight.all() or not has_weight.any():  # the learner refuses weights that are all 0
        return encode_features(X)
    attributes, weighted_cells = encode_features(X[has_weight])
    cells = np.full((len(X), len(attributes)), np.nan)
    cells[has_weight] = weighted_cells
    return attributes, cells
