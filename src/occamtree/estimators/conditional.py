"""Conditional K-complexity of any fitted model with `predict`.

`complexity.conditional` has the method. This module brings a user's rows and a model's
predictions into the form that its code reads.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils.multiclass import type_of_target

from occamtree.complexity.conditional import Code, stand_ins
from occamtree.data.features import as_matrix_or_frame, by_name, has_names, matrix_for
from occamtree.data.levels import level_positions
from occamtree.data.table import Attribute
from occamtree.errors import InputError, listed
from occamtree.estimators.inputs import fitted_columns, training_data
from occamtree.estimators.own_rows import rows_like


def k_conditional(model: Any, X_train: Any, y_train: Any, X_new: Any = None) -> float:
    """Return the bits that it takes to write down a model's predictions, given the training data.

    Parameters
    ----------
    model : any fitted classifier or regressor. Only its `predict` is called.
    X_train, y_train : the rows that it was trained on.
    X_new : the rows to predict, without labels. By default, 2,000 probes among the training rows.
    """
    return conditional_bits([model], X_train, y_train, X_new)[0]


def conditional_bits(models: Sequence[Any], X_train: Any, y_train: Any, X_new: Any) -> list[float]:
    """Return each model's `k_conditional`, all under one code so that they can be compared."""
    classifies = [_classifies(model, y_train) for model in models]
    if any(classifies) and not all(classifies):
        raise InputError("the candidates mix classifiers with regressors")
    X_train = _columns_in_use(models, as_matrix_or_frame(X_train))
    data = training_data(X_train, y_train, classify=all(classifies))
    schema = data.table.schema

    uses_probes = X_new is None
    if uses_probes:
        X_new = rows_like(X_train, data.table.X, stand_ins(data.table))
    new_cells = matrix_for(schema, data.named, X_new, owner="the code", to_route=False)
    code = Code.of(data.table, new_cells)

    try:
        predictions_by_model = [model.predict(fitted_columns(model, X_new)) for model in models]
    except ValueError as error:
        if uses_probes:
            error.add_note("These were made-up rows near the training rows; pass unlabelled ones.")
        raise
    return [
        code.bits(_encode_predictions(predictions, schema.target))
        for predictions in predictions_by_model
    ]


def _classifies(model: Any, y: Any) -> bool:
    """Tell whether a model predicts classes. If it does not say, its targets decide."""
    if not hasattr(model, "predict"):
        raise InputError(
            f"the model must have a predict method, which {type(model).__name__} lacks"
        )
    if hasattr(model, "classes_"):
        return True
    if isinstance(model, BaseEstimator) and is_regressor(model):
        return False
    return type_of_target(y) != "continuous"


def _columns_in_use(models: Sequence[Any], X: Any) -> np.ndarray | pd.DataFrame:
    """Drop the columns that no model was fitted on, if names tell which those are.

    Such a column might be the target itself, which the code must not see.
    """
    models_have_names = all(hasattr(model, "feature_names_in_") for model in models)
    if not (has_names(X) and models_have_names):
        return X
    in_use = {name for model in models for name in model.feature_names_in_}
    present = [name for name in X.columns.unique() if name in in_use]
    absent = in_use.difference(present)  # `by_name` reports these
    return by_name(X, [*present, *absent])


def _encode_predictions(predictions: Any, target: Attribute) -> np.ndarray:
    """Return predicted numbers as doubles, or labels as positions among the target's levels."""
    predictions = np.ravel(predictions)
    if not target.discrete:
        return predictions.astype(float)

    label_of_row, labels = pd.factorize(predictions, use_na_sentinel=False)
    positions = np.array(level_positions(labels.tolist(), target.levels))
    unknown_labels = labels[np.isnan(positions)].tolist()
    if unknown_labels:
        raise InputError(
            f"the model predicts {listed(unknown_labels, most=5)}, which y_train lacks; "
            "pass the rows that it was trained on"
        )
    return positions.astype(int)[label_of_row]
