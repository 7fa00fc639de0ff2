"""CART, after Breiman, Friedman, Olshen and Stone."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from occamtree.learners import base
from occamtree.learners.base import Learned, Learner, parameter

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Table
    from occamtree.trees.prune.cost_complexity import PruningPath
    from occamtree.trees.tree import Tree


@dataclass(eq=False, repr=False)
class BinaryTree(Learner):
    """What CART's classification and regression trees share."""

    family = "cart"

    max_depth: int | None = parameter(None, "The most tests on a path.", None, type=int)
    min_samples_leaf: float = parameter(
        1, "The fewest rows on each side of a test.", type=float, minimum=1
    )
    ccp_alpha: float | str = parameter(
        0.0, "The price of a leaf, or cv to choose it by ten folds.", "cv", type=float
    )
    threshold: str = base.threshold()
    n_jobs: int | None = base.n_jobs()
    random_state: int | None = parameter(0, "Fixes the folds of ccp_alpha=cv.", None, type=int)
    weight_type: str | None = base.weight_type()
    share_missing: bool = parameter(
        False, "Share a row with a missing value among the branches, as C4.5 does.", True, False
    )

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        from occamtree.trees.prune.cost_complexity import cross_validated_alpha, prune_at

        if self.ccp_alpha == 0:
            return Learned(self._grow(table, weights))
        tree, path = self._full_tree(table, weights)
        if isinstance(alpha := self.ccp_alpha, str):
            seed = self.random_state or 0
            alpha = cross_validated_alpha(
                table, weights, path, self._full_tree, seed, self._costs(table)
            )
        return Learned(prune_at(tree, path, alpha) if alpha else tree, float(alpha))

    @property
    def _criterion(self) -> str:
        return getattr(self, "criterion", "squared_error")

    def _costs(self, table: "Table") -> "np.ndarray | None":
        from occamtree.learners.costs import cost_matrix

        return cost_matrix(getattr(self, "costs", None), table.schema.target.levels, relative=True)

    def _full_tree(self, table: "Table", weights: "np.ndarray") -> tuple["Tree", "PruningPath"]:
        from occamtree.trees.importance import node_impurities
        from occamtree.trees.prune.cost_complexity import pruning_path

        tree, costs = self._grow(table, weights, to_prune=True), self._costs(table)
        if costs is None:
            return tree, pruning_path(tree, node_impurities(tree, self._criterion))
        return tree, pruning_path(tree, (tree.values @ costs).min(axis=1) / tree.nodes["weight"])

    def _grow(self, table: "Table", weights: "np.ndarray", to_prune: bool = False) -> "Tree":
        from occamtree.trees.grow.builder import grow
        from occamtree.trees.grow.criteria import CRITERIA
        from occamtree.trees.grow.splitter import GrowthParams

        depth = sys.maxsize if self.max_depth is None else int(self.max_depth)
        params = GrowthParams(
            criterion=CRITERIA[self._criterion],
            gain_ratio=self._criterion == "gain_ratio",
            min_leaf_size=float(self.min_samples_leaf),
            midpoints=self.threshold == "midpoint",
            max_depth=min(depth, sys.maxsize),
            share_missing=bool(self.share_missing),
            level_penalty=to_prune,
        )
        return grow(table, weights, params, self.n_jobs)


@dataclass(eq=False, repr=False)
class _Criterion:
    """A base of its own makes `criterion` the first argument, as in scikit-learn."""

    criterion: str = base.criterion("gini")


@dataclass(eq=False, repr=False)
class CART(BinaryTree, _Criterion):
    estimator_name = "CARTClassifier"

    class_weight: Any = base.class_weight()
    costs: Any = base.costs()
    smoothing: float = base.smoothing()


class RegressionCART(BinaryTree):
    estimator_name, task = "CARTRegressor", "regression"
