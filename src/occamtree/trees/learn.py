"""C4.5 and CART: two sets of options for the same grower."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

import numpy as np

from occamtree.data.table import Table
from occamtree.trees import options
from occamtree.trees.choice import Rules
from occamtree.trees.cost_complexity import (
    PruningPath,
    cross_validated_alpha,
    prune_at,
    pruning_path,
)
from occamtree.trees.criteria import ENTROPY, GINI, MISCLASSIFICATION, SQUARED_ERROR
from occamtree.trees.grower import grow
from occamtree.trees.importance import node_impurities
from occamtree.trees.prune import collapse, prune
from occamtree.trees.tree import Tree

_CRITERIA = {
    "gain_ratio": ENTROPY,
    "entropy": ENTROPY,
    "gini": GINI,
    "misclassification": MISCLASSIFICATION,
    "squared_error": SQUARED_ERROR,
}
CLASS_CRITERIA = tuple(_CRITERIA)[:-1]
THRESHOLDS = ("observed", "midpoint")


@dataclass(frozen=True)
class C45:
    criterion: str = "gain_ratio"
    min_cases: float = 2
    prune: bool = True
    confidence: float = 0.25
    threshold: str = "observed"

    def __post_init__(self) -> None:
        options.one_of("criterion", self.criterion, CLASS_CRITERIA)
        options.number("min_cases", self.min_cases, 1)
        options.flag("prune", self.prune)
        options.number("confidence", self.confidence, 0, 1)
        options.one_of("threshold", self.threshold, THRESHOLDS)

    def learn(self, table: Table, weights: np.ndarray, threads: int = 1) -> Tree:
        many_levels = 0.3 * float(weights.sum())
        all_many = (table.schema.level_counts >= many_levels).all()
        rules = Rules(
            criterion=_CRITERIA[self.criterion],
            gain_ratio=self.criterion == "gain_ratio",
            min_weight=float(self.min_cases),
            max_depth=sys.maxsize,
            binary=False,
            charge_cuts=_CRITERIA[self.criterion] == ENTROPY,
            wary_cuts=True,
            midpoints=self.threshold == "midpoint",
            many_levels=np.inf if all_many else many_levels,
        )
        tree = collapse(grow(table, weights, rules, threads))
        return prune(tree, table, weights, self.confidence, threads) if self.prune else tree


@dataclass(frozen=True)
class CART:
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_leaf: float = 1
    ccp_alpha: float | str = 0.0
    threshold: str = "observed"
    random_state: int | None = 0  # for the folds of ccp_alpha="cv"

    def __post_init__(self) -> None:
        options.one_of("criterion", self.criterion, _CRITERIA)
        if self.max_depth is not None:
            options.whole_number("max_depth", self.max_depth, 0)
        options.number("min_samples_leaf", self.min_samples_leaf, 1)
        if self.ccp_alpha != "cv":
            options.number("ccp_alpha, unless it is 'cv',", self.ccp_alpha, 0)
        options.one_of("threshold", self.threshold, THRESHOLDS)
        if self.random_state is not None:
            options.whole_number("random_state", self.random_state, 0)

    def learn(self, table: Table, weights: np.ndarray, threads: int = 1) -> Tree:
        return self.learn_with_alpha(table, weights, threads)[0]

    def learn_with_alpha(
        self, table: Table, weights: np.ndarray, threads: int = 1
    ) -> tuple[Tree, float]:
        if self.ccp_alpha == 0:
            return self._grow(table, weights, threads), 0.0
        tree, path = self.full_tree(table, weights, threads)
        if isinstance(alpha := self.ccp_alpha, str):
            alpha = cross_validated_alpha(
                table,
                weights,
                path,
                partial(self.full_tree, threads=threads),
                self.random_state or 0,
            )
        return prune_at(tree, path, alpha) if alpha else tree, float(alpha)

    def full_tree(
        self, table: Table, weights: np.ndarray, threads: int
    ) -> tuple[Tree, PruningPath]:
        tree = self._grow(table, weights, threads)
        return tree, pruning_path(tree, node_impurities(tree, self.criterion))

    def _grow(self, table: Table, weights: np.ndarray, threads: int) -> Tree:
        rules = Rules(
            criterion=_CRITERIA[self.criterion],
            gain_ratio=self.criterion == "gain_ratio",
            min_weight=float(self.min_samples_leaf),
            max_depth=sys.maxsize
            if self.max_depth is None
            else min(int(self.max_depth), sys.maxsize),
            binary=True,
            charge_cuts=False,
            wary_cuts=False,
            midpoints=self.threshold == "midpoint",
            many_levels=np.inf,
        )
        return grow(table, weights, rules, threads)


def learner_for(estimator: str, parameters: Mapping[str, Any]) -> C45 | CART:
    """The learner behind an estimator, with those of the parameters that are its own."""
    learner = _LEARNERS[estimator]
    given = {
        each.name: parameters[each.name] for each in fields(learner) if each.name in parameters
    }
    if estimator == "CARTRegressor":
        given["criterion"] = "squared_error"
    elif "criterion" in given:
        options.one_of("criterion", given["criterion"], CLASS_CRITERIA)
    return learner(**given)


_LEARNERS: dict[str, type[C45 | CART]] = {
    "C45Classifier": C45,
    "CARTClassifier": CART,
    "CARTRegressor": CART,
}
