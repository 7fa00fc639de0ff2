"""CART, after Breiman, Friedman, Olshen and Stone."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from occamtree.learners import base
from occamtree.learners.base import Learned, Learner, parameter

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Table
    from occamtree.trees.grow.columns import Columns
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
    random_state: int | None = base.random_state()
    weight_type: str | None = base.weight_type()
    share_missing: bool = parameter(
        False, "Share a row with a missing value among the branches, as C4.5 does.", True, False
    )
    max_leaves: int | None = base.max_leaves()

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        from occamtree.trees.prune.cost_complexity import cross_validated_alpha, prune_at

        if self.ccp_alpha == 0 and not self.max_leaves:
            return Learned(self._grow(table, weights))
        tree, path = self._full_tree(table, weights)
        if isinstance(alpha := self.ccp_alpha, str):
            seed = self.random_state or 0
            alpha = cross_validated_alpha(
                table, weights, path, self._fold_learner, seed, self._costs(table)
            )
        return Learned(prune_at(tree, path, alpha) if alpha else tree, float(alpha))

    @property
    def _criterion(self) -> str:
        return getattr(self, "criterion", "squared_error")

    def _fold_learner(
        self, table: "Table"
    ) -> Callable[["np.ndarray"], tuple["Tree", "PruningPath"]]:
        """The folds share one sorting of the table."""
        from occamtree.trees.grow.columns import columns_of

        return partial(self._full_tree, table, whole=columns_of(table, bool(self.share_missing)))

    def _full_tree(
        self, table: "Table", weights: "np.ndarray", whole: "Columns | None" = None
    ) -> tuple["Tree", "PruningPath"]:
        from occamtree.trees.prune.cost_complexity import pruning_path

        tree = self._grow(table, weights, True, whole)
        if self.max_leaves:
            from occamtree.trees.prune.optimal import Prunings

            losses = self._impurities(tree, table) * tree.nodes["weight"]
            tree = Prunings(tree, losses, self.max_leaves).tree(self.max_leaves)
        return tree, pruning_path(tree, self._impurities(tree, table))

    def _impurities(self, tree: "Tree", table: "Table") -> "np.ndarray":
        from occamtree.trees.importance import node_impurities

        if (costs := self._costs(table)) is None:
            return node_impurities(tree, self._criterion)
        return (tree.values @ costs).min(axis=1) / tree.nodes["weight"]

    def _grow(
        self,
        table: "Table",
        weights: "np.ndarray",
        to_prune: bool = False,
        whole: "Columns | None" = None,
    ) -> "Tree":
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
        return grow(table, weights, params, self.n_jobs, whole)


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
