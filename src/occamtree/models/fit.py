"""From a learner's name and parameters to a fitted model."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from occamtree.data.table import Schema, Table
from occamtree.learners import learner_for
from occamtree.learners.costs import cost_matrix
from occamtree.learners.weights import weigh
from occamtree.models.from_sklearn import fit_sklearn
from occamtree.models.model import Model, Predictor
from occamtree.plugins import is_plugin
from occamtree.trees.tree import Tree


def fit_model(
    estimator: str, parameters: Mapping[str, Any], table: Table, weights: np.ndarray | None = None
) -> Model:
    parameters = asdict(learner := learner_for(estimator, parameters))
    table, weights = weigh(table, weights, parameters)
    tree, alpha, sizes = learner.learn(table, weights)
    model = model_of(estimator, parameters, table.schema, tree, ccp_alpha=alpha, sizes=sizes)
    if table.sizes is None:
        return model
    return replace(model, rows=np.bincount(model.leaves(table.X), table.sizes, len(tree.nodes)))


def model_of(
    estimator: str, parameters: Mapping[str, Any], schema: Schema, tree: Tree, **more: Any
) -> Model:
    costs = cost_matrix(parameters.get("costs"), schema.target.levels, relative=True)
    return Model(
        schema=schema, tree=tree, estimator=estimator, parameters=parameters, costs=costs, **more
    )


def fit_configured(
    learner: Mapping[str, Any], table: Table, weights: np.ndarray | None = None
) -> Predictor:
    """Fit a config's learner: an `estimator`, built in or `module:object`, and its parameters."""
    parameters = dict(learner)
    estimator = parameters.pop("estimator")
    return (fit_sklearn if is_plugin(estimator) else fit_model)(
        estimator, parameters, table, weights
    )
