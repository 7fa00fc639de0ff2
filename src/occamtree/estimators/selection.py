"""Choosing among fitted trees, ours or scikit-learn's, by a measure of their complexity."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from occamtree.checks import Allowed
from occamtree.complexity.fit import Fit
from occamtree.complexity.measures import MEASURES, NO_ROWS, measure_named
from occamtree.data.features import encode_features
from occamtree.data.table import Table
from occamtree.errors import InputError
from occamtree.estimators.base import TreeEstimator
from occamtree.estimators.conditional import conditional_bits
from occamtree.estimators.inputs import fitted_columns, training_data
from occamtree.estimators.measures import k_complexity
from occamtree.models.from_sklearn import SklearnModel, tree_of
from occamtree.models.predictor import Predictor
from occamtree.plugins import is_plugin


def select_tree(
    candidates: Sequence[Any],
    X: Any,
    y: Any,
    measure: str = "k_conditional",
    compressor: str = "compress",
    *,
    unlabelled: Any = None,
) -> Any:
    """Return the fitted candidate of least complexity; the first on a tie.

    Parameters
    ----------
    X, y : the rows that the candidates were trained on. Test labels would give the answer away.
    measure : "k_conditional", "mdl", "mml", "partition_code", "k_complexity", "nodes", "leaves"
        or "module:function"
    compressor : that of "k_complexity"
    unlabelled : new rows without labels. "k_conditional" chooses better with them.
    """
    _check_selectable(measure)
    if len(candidates) == 0:
        raise InputError("candidates is empty")
    method = measure_named(measure)

    if method.takes_compressor:
        if unlabelled is not None:  # their blocks are compressed instead
            X = unlabelled
            y = None
        return min(candidates, key=lambda model: k_complexity(model, X, y, compressor=compressor))

    if y is None and method.sees != NO_ROWS:
        raise InputError(f"measure={measure!r} needs the training labels as y")
    if method.has_code:  # it needs only predictions, and one code serves all the candidates
        bits = conditional_bits(candidates, X_train=X, y_train=y, X_new=unlabelled)
        return candidates[int(np.argmin(bits))]

    classify = all(is_classifier(model) for model in candidates)
    if not classify and "regression" not in method.tasks:
        raise InputError(f"measure={measure!r} needs classifiers")
    if y is None:  # the measure sees no rows, but a table needs a target
        y = np.zeros(len(X))
    table = training_data(X, y, classify).table

    def complexity(model: Any) -> float:
        return _fit_of(model, X, table, unlabelled=unlabelled).measure(method)

    return min(candidates, key=complexity)


def _check_selectable(name: str) -> None:
    """Raise an InputError for a measure that is unknown, or that only a study can compute."""
    if is_plugin(name):
        return
    selectable = [
        known for known, measure in MEASURES.items() if measure.function or measure.takes_compressor
    ]
    Allowed(selectable).check("measure", name)


def _fit_of(estimator: Any, X: Any, table: Table, unlabelled: Any) -> Fit:
    """Return what a measure is handed for one candidate.

    `table` supplies the targets. `X` is encoded anew, as the candidate saw it in training.
    """
    model: Predictor
    if isinstance(estimator, TreeEstimator):
        model = estimator._model
        schema = replace(model.schema, target=table.schema.target)
        training = Table(schema, model.encode(X), table.y)
    else:
        training = _numerical_table(estimator, X, table)
        model = _as_predictor(estimator, training)
    if unlabelled is None:
        return Fit(model, training)
    return Fit(model, training, unlabelled=model.encode(unlabelled))


def _numerical_table(estimator: Any, X: Any, table: Table) -> Table:
    """Return `table` with the columns that another library's estimator was fitted on, as numbers.

    It was given these very columns. Any with levels would be taken for one column for each level.
    """
    try:
        numbers = pd.DataFrame(fitted_columns(estimator, X)).astype(float)
    except (TypeError, ValueError):
        name = type(estimator).__name__
        raise InputError(f"this measure needs numbers for a {name}; try k_conditional") from None
    attributes, cells = encode_features(numbers)
    schema = replace(table.schema, attributes=attributes)
    return Table(schema, cells, table.y)


def _as_predictor(estimator: Any, training: Table) -> SklearnModel:
    """Return another library's estimator as a model that the measures accept."""
    schema = training.schema
    if is_classifier(estimator):  # it may know other classes than these rows have
        levels = tuple(str(label) for label in estimator.classes_)
        target = replace(schema.target, kind="discrete", levels=levels)
        schema = replace(schema, target=target)
    return SklearnModel(
        schema=schema,
        estimator=type(estimator).__name__,
        fitted=estimator,
        converted=tree_of(estimator, schema),
    )
