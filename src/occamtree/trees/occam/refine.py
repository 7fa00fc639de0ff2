"""Give each node the test that is best with both its subtrees held fixed.

Growing is greedy: it chose each test as if its branches were leaves. Now that the subtrees exist,
each row of a node has a loss if it goes left and a loss if it goes right. The difference is its
*preference*, and the best test sends left the rows whose preferences have the lowest sum. This is
tree alternating optimisation (Carreira-Perpiñán and Tavallali, 2018).

Nodes of one depth share no rows, so one sweep of each sorted column serves them all.
"""

import math

import numpy as np

from occamtree.data.table import Attribute, Schema, Table
from occamtree.trees.occam.loss import Loss
from occamtree.trees.occam.sweep import ALL_KNOWN, KEEP, MOST_LEVELS, SWEEP, sweep
from occamtree.trees.presort import presort
from occamtree.trees.route import apply
from occamtree.trees.tree import (
    ANY_VALUE,
    CUT,
    LEAF,
    SUBSET,
    TOLERANCE,
    Tree,
    compact,
    with_leaves_at,
)


class Refiner:
    """Refines any number of trees on one lesson, whose columns it sorts only once."""

    def __init__(self, loss: Loss) -> None:
        self._loss = loss
        self._cells = loss.lesson.cells
        unlabelled = Schema(loss.lesson.schema.attributes, target=Attribute("none"))
        table = Table(unlabelled, self._cells, y=np.zeros(len(self._cells)))
        self._entries, self._ranking = presort(table)

    def refined(self, tree: Tree) -> Tree:
        """One pass over a compact tree, from the root down. It never raises the loss."""
        prices = self._loss.prices(self._loss.node_means(tree))
        tree = tree._replace(nodes=tree.nodes.copy())
        row_nodes = np.zeros(len(self._cells), np.int64)  # each row's node at the current depth
        for depth in _depths_with_tests(tree):
            preferences = self._preferences(tree, row_nodes, prices)
            goes_left = self._step(tree, row_nodes, depth) == tree.nodes["child"][row_nodes]

            sweeps = np.zeros(depth.stop, SWEEP)
            sweeps["total"] = np.bincount(row_nodes, preferences, depth.stop)
            of_old_test = np.bincount(row_nodes, np.where(goes_left, preferences, 0), depth.stop)
            # A new test must beat the old one by more than rounding.
            sweeps["best_sum"] = of_old_test - TOLERANCE * self._loss.lesson.weights.sum()
            sweeps["attribute"] = KEEP
            scratch = np.empty_like(row_nodes)
            sweep(self._ranking, self._entries, row_nodes, preferences, sweeps, scratch)

            for index in np.flatnonzero(sweeps["attribute"] != KEEP).tolist():
                tree = self._with_test(tree, index, sweeps[index])
                if sweeps["swapped"][index]:
                    pair = tree.nodes["child"][index] + np.arange(2)
                    tree.nodes[pair] = tree.nodes[pair[::-1]]
                    prices[pair] = prices[pair[::-1]]
            row_nodes = self._step(tree, row_nodes, depth)
        return compact(tree)

    def _preferences(self, tree: Tree, row_nodes: np.ndarray, prices: np.ndarray) -> np.ndarray:
        """What each row loses in its node's left subtree, less that in the right; 0 in a leaf."""
        is_leaf = tree.nodes["kind"] == LEAF
        itself = np.arange(len(tree.nodes))
        left = np.where(is_leaf, itself, tree.nodes["child"])
        right = np.where(is_leaf, itself, tree.nodes["child"] + 1)
        if_left = prices.take(apply(tree, self._cells, starts=left[row_nodes]), axis=0)
        if_right = prices.take(apply(tree, self._cells, starts=right[row_nodes]), axis=0)
        return self._loss.of_rows(if_left - if_right)

    def _step(self, tree: Tree, row_nodes: np.ndarray, depth: range) -> np.ndarray:
        """Each row's node one test further down."""
        is_deeper = np.arange(len(tree.nodes)) >= depth.stop
        return apply(with_leaves_at(tree, is_deeper), self._cells, starts=row_nodes)

    def _with_test(self, tree: Tree, index: int, best: np.void) -> Tree:
        """Write a sweep's best test into its node, in place. The tree gets any new subset."""
        node = tree.nodes[index]
        attribute = best["attribute"]
        node["attribute"] = attribute
        # Branch 0 is the sweep's left, unless the subtrees are swapped.
        node["missing"] = best["missing_go_left"] == best["swapped"]
        if self._ranking.nominal[attribute]:
            levels = [level for level in range(MOST_LEVELS) if best["levels"] >> level & 1]
            node["kind"] = SUBSET
            node["subset"] = len(tree.subsets)
            node["subset_size"] = len(levels)
            return tree._replace(subsets=np.append(tree.subsets, np.array(levels, np.int32)))

        node["kind"] = CUT
        node["subset_size"] = 0
        node["threshold"] = ANY_VALUE
        if best["rank_above"] != ALL_KNOWN:
            rows = self._ranking.examples[attribute, [best["rank_below"], best["rank_above"]]]
            below, above = self._cells[rows, attribute].tolist()
            # The midpoint, kept below `above` even if the two are adjacent doubles.
            node["threshold"] = min(below / 2 + above / 2, math.nextafter(above, below))
        return tree


def _depths_with_tests(tree: Tree) -> list[range]:
    """For each depth of a compact tree but the last, the range of its nodes."""
    depths = []
    depth = range(1)
    while depth.stop < len(tree.nodes):
        depths.append(depth)
        n_children = int(tree.nodes["arity"][depth.start : depth.stop].sum())
        depth = range(depth.stop, depth.stop + n_children)
    return depths
