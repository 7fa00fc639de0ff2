"""From a learner's name and parameters to a fitted model."""

from collections.abc import Collection, Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from occamtree.data.table import Table
from occamtree.learners import learner_for
from occamtree.learners.base import Learner
from occamtree.learners.weights import weigh
from occamtree.models.from_sklearn import fit_sklearn
from occamtree.models.model import Model
from occamtree.models.predictor import Predictor
from occamtree.plugins import is_plugin
from occamtree.trees.outputs import ScoredTree
from occamtree.trees.route import apply


def fit_model(
    estimator: str, parameters: Mapping[str, Any], table: Table, weights: np.ndarray | None = None
) -> Model:
    """Fit one of our learners. Parameters that are not given take their defaults."""
    learner = learner_for(estimator, parameters)
    table, weights = weigh(table, weights, learner.settings())
    learned = learner.learn(table, weights)
    return Model(
        schema=table.schema,
        trees=tuple(_with_rows(scored, table) for scored in learned.trees),
        link=learned.link,
        costs=learner.relative_costs(table.schema),
        sizes=learned.sizes,
        findings=learned.findings,
        estimator=estimator,
        parameters=_worth_keeping(learner),
    )


def fit_configured(
    learner: Mapping[str, Any], table: Table, weights: np.ndarray | None = None
) -> Predictor:
    """Fit a config's learner: an `estimator`, built in or `module:object`, and its parameters."""
    parameters = dict(learner)
    estimator = parameters.pop("estimator")
    if is_plugin(estimator):
        return fit_sklearn(estimator, parameters, table, weights)
    return fit_model(estimator, parameters, table, weights)


def _worth_keeping(learner: Learner) -> dict[str, Any]:
    """A copy of the parameters, which the user may go on to change, without any estimator."""
    kept = learner.settings()
    for name, parameter in learner.parameters().items():
        if parameter.is_object:
            kept[name] = None
        elif parameter.allowed.type in (dict, Collection) and kept[name] is not None:
            kept[name] = deepcopy(kept[name])
    return kept


def _with_rows(scored: ScoredTree, table: Table) -> ScoredTree:
    """The tree with each leaf's number of rows, where weights hide that number."""
    if table.sizes is None:
        return scored
    leaves = apply(scored.tree, table.X)
    rows = np.bincount(leaves, weights=table.sizes, minlength=len(scored.tree.nodes))
    return scored._replace(rows=rows)
