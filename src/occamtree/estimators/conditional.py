"""Conditional K-complexity of any fitted model with `predict`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils.multiclass import type_of_target

from occamtree.complexity.conditional import Code, stand_ins
from occamtree.data.features import as_matrix_or_frame, by_name, has_names, matrix_for
from occamtree.data.levels import level_positions
from occamtree.data.table import Attribute, Table
from occamtree.errors import InputError, listed
from occamtree.estimators.inputs import training_data


def k_conditional(model: Any, X_train: Any, y_train: Any, X_new: Any = None) -> float:
    """The bits that it takes to write down a model's predictions, given the training data.

    Parameters
    ----------
    model : any fitted classifier or regressor. Only its `predict` is called.
    X_train, y_train : the rows that it was trained on.
    X_new : the rows to predict, without labels. By default, 2,000 probes among the training rows.
    """
    return conditional_bits([model], X_train, y_train, X_new)[0]


def conditional_bits(models: Sequence[Any], X: Any, y: Any, new: Any) -> list[float]:
    """Each model's `k_conditional`, from one code."""
    if len(tasks := {_classifies(model, y) for model in models}) > 1:
        raise InputError("the candidates mix classifiers with regressors")
    X = as_matrix_or_frame(X)
    if has_names(X) and all(hasattr(model, "feature_names_in_") for model in models):
        used = {name for model in models for name in model.feature_names_in_}
        X = by_name(X, sorted(used, key=lambda name: [*X, name].index(name)))
    table, _, _, named = training_data(X, y, tasks.pop())
    if made_up := new is None:
        new = _like(X, table, stand_ins(table))
    code = Code.of(table, matrix_for(table.schema, named, new, "the code", to_route=False))
    try:
        predictions = [model.predict(own_columns(model, new)) for model in models]
    except ValueError as error:
        if made_up:
            error.add_note("These were made-up rows near the training rows; pass unlabelled ones.")
        raise
    return [code.bits(_outputs(each, table.schema.target)) for each in predictions]


def own_columns(model: Any, X: Any) -> Any:
    """Those that the model was fitted on, in its order, if both have names."""
    rows = as_matrix_or_frame(X)
    named = has_names(rows) and hasattr(model, "feature_names_in_")
    return by_name(rows, list(model.feature_names_in_)) if named else rows


def _classifies(model: Any, y: Any) -> bool:
    if not hasattr(model, "predict"):
        raise InputError(
            f"the model must have a predict method, which {type(model).__name__} lacks"
        )
    if hasattr(model, "classes_"):
        return True
    is_known_regressor = isinstance(model, BaseEstimator) and is_regressor(model)
    return not is_known_regressor and type_of_target(y) != "continuous"


def _like(X: Any, table: Table, cells: np.ndarray) -> Any:
    """Probes with the labels and types of the user's columns, which the model expects."""
    if isinstance(X, np.ndarray):
        return cells.astype(X.dtype)
    columns = {}
    for at, (_, column) in enumerate(X.items()):
        if table.schema.attributes[at].kind == "number" and column.dtype.kind in "iuf":
            columns[at] = pd.Series(cells[:, at]).astype(column.dtype)
        else:  # as written in the training row that has this cell, or the next larger
            values, rows = np.unique(table.X[:, at], return_index=True)
            columns[at] = column.iloc[rows[values.searchsorted(cells[:, at])]].reset_index(
                drop=True
            )
    return pd.DataFrame(columns).set_axis(X.columns, axis=1)


def _outputs(predictions: Any, target: Attribute) -> np.ndarray:
    if not target.discrete:
        return np.ravel(predictions).astype(float)
    codes, labels = pd.factorize(np.ravel(predictions), use_na_sentinel=False)
    positions = np.array(level_positions(labels.tolist(), target.levels))
    if (strange := np.isnan(positions)).any():
        raise InputError(
            f"the model predicts {listed(labels[strange].tolist(), 5)}, which y_train lacks; "
            "pass the rows that it was trained on"
        )
    return positions.astype(int)[codes]
