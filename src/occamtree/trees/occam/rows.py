"""Weighted rows, and what they add up to in each node of a binary tree."""

from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import kernel
from occamtree.trees.route import apply
from occamtree.trees.tree import LEAF, Tree, compact


class Rows(NamedTuple):
    table: Table
    weights: np.ndarray

    def take(self, rows: np.ndarray) -> "Rows":
        return Rows(self.table.take(rows), self.weights[rows])

    def totals(self, tree: Tree) -> np.ndarray:
        """By node, the weight of each class, or the weighted sums of 1, y and y²."""
        leaves, size, y = apply(tree, self.table.X), len(tree.nodes), self.table.y
        if width := len(self.table.schema.target.levels):
            found = np.bincount(leaves * width + y, self.weights, size * width).reshape(size, width)
        else:
            sums = [np.bincount(leaves, self.weights * y**power, size) for power in range(3)]
            found = np.column_stack(sums)
        _add_to_parents(tree.nodes, found)
        return found

    def counts(self, tree: Tree) -> np.ndarray:
        """By node, how many rows these stand for."""
        sizes = self.weights if self.table.sizes is None else self.table.sizes
        found = np.bincount(apply(tree, self.table.X), sizes, len(tree.nodes))
        _add_to_parents(tree.nodes, found.reshape(-1, 1))
        return found

    def occupied(self, tree: Tree) -> Tree:
        """The tree without the tests that send all these rows one way."""
        nodes = tree.nodes.copy()
        counts = np.bincount(apply(tree, self.table.X), minlength=len(nodes))
        _skip_empty(nodes, counts)
        return compact(tree._replace(nodes=nodes))


@kernel
def _add_to_parents(nodes: np.ndarray, totals: np.ndarray) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        child = nodes[index].child
        for column in range(totals.shape[1] * (nodes[index].kind != LEAF)):
            totals[index, column] = totals[child, column] + totals[child + 1, column]


@kernel
def _skip_empty(nodes: np.ndarray, counts: np.ndarray) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        child = nodes[index].child
        if nodes[index].kind != LEAF:
            counts[index] = counts[child] + counts[child + 1]
            if counts[child] == 0 or counts[child + 1] == 0:
                nodes[index] = nodes[child + (counts[child] == 0)]
