"""CART, after Breiman, Friedman, Olshen and Stone: grow a full binary tree, and prune it back."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.grow.builder import grow
from occamtree.trees.grow.columns import Columns, columns_of
from occamtree.trees.grow.splitter import GrowthParams
from occamtree.trees.importance import node_impurities
from occamtree.trees.outputs import OutputRule
from occamtree.trees.prune.cost_complexity import prune_at, pruning_path
from occamtree.trees.prune.cross_validation import FullTree, Grower, cross_validated_alpha
from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.tree import Tree


@dataclass(frozen=True, kw_only=True)
class Cart:
    growth: GrowthParams
    criterion: str  # the name of the impurity that `growth` lowers
    rule: OutputRule
    max_leaves: int | None
    n_jobs: int | None

    def learn(
        self, table: Table, weights: np.ndarray, ccp_alpha: float | str, seed: int
    ) -> tuple[Tree, float]:
        """The tree pruned at `ccp_alpha`, which may be "cv", and the alpha that was used."""
        if ccp_alpha == 0 and not self.max_leaves:
            return grow(table, weights, self.growth, self.n_jobs), 0.0
        tree, path = self.full_tree(table, weights)
        if ccp_alpha == "cv":
            alpha = cross_validated_alpha(
                table, weights, path, grower_for=self._grower_for, rule=self.rule, seed=seed
            )
        else:
            alpha = float(ccp_alpha)
        if alpha > 0:
            tree = prune_at(tree, path, alpha)
        return tree, alpha

    def full_tree(
        self, table: Table, weights: np.ndarray, columns: Columns | None = None
    ) -> FullTree:
        """The tree that pruning starts from, with its path. `columns` are the table's, if known."""
        # A test on many levels wins by chance, and pruning could not undo that choice.
        growth = self.growth._replace(level_penalty=True)
        tree = grow(table, weights, growth, self.n_jobs, columns)
        if self.max_leaves:
            losses = self._impurities(tree) * tree.nodes["weight"]
            tree = Prunings(tree, losses, self.max_leaves).tree(self.max_leaves)
        return FullTree(tree, pruning_path(tree, self._impurities(tree)))

    def _grower_for(self, table: Table) -> Grower:
        """A grower of trees on parts of this table, which sorts the table only once."""
        return partial(self.full_tree, table, columns=columns_of(table, self.growth.share_missing))

    def _impurities(self, tree: Tree) -> np.ndarray:
        """What pruning lowers, per unit of weight: the criterion, or the cost of the mistakes."""
        if self.rule.costs is None:
            return node_impurities(tree, self.criterion)
        return self.rule.mistakes(tree) / tree.nodes["weight"]
