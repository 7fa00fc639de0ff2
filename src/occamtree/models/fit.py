"""From a learner's name and parameters to a fitted model."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from occamtree.data.table import Table
from occamtree.learners import learner_for
from occamtree.models.from_sklearn import fit_sklearn
from occamtree.models.model import Model, Predictor
from occamtree.plugins import is_plugin


def fit_model(
    estimator: str, parameters: Mapping[str, Any], table: Table, weights: np.ndarray | None = None
) -> Model:
    weights = np.ones(len(table)) if weights is None else weights
    tree, alpha = learner_for(estimator, parameters).learn(table, weights)
    return Model(
        schema=table.schema, tree=tree, estimator=estimator, parameters=parameters, ccp_alpha=alpha
    )


def fit_configured(learner: Mapping[str, Any], table: Table) -> Predictor:
    """Fit a config's learner: an `estimator`, built in or `module:object`, and its parameters."""
    parameters = dict(learner)
    estimator = parameters.pop("estimator")
    return (fit_sklearn if is_plugin(estimator) else fit_model)(estimator, parameters, table)
