"""The best pruning of a binary tree to each number of leaves, by dynamic programming."""

import numpy as np

from occamtree.jit import kernel
from occamtree.trees.tree import LEAF, TOLERANCE, Tree, compact


class Prunings:
    """`losses` gives each node's loss as a leaf. No pruning has more than `most` leaves."""

    def __init__(self, tree: Tree, losses: np.ndarray, most: int) -> None:
        self.whole, counts = tree, np.ones(len(losses), np.int64)
        _count_leaves(tree.nodes, counts)
        self._starts = np.append(0, counts.clip(max=min(most, len(counts))).cumsum())
        self._least = np.repeat(losses, np.diff(self._starts))  # by node and budget
        self._left = np.zeros(len(self._least), np.int32)  # the left child's part, if it gains
        slack = TOLERANCE * abs(float(losses[0]))
        _fill(tree.nodes, self._starts, slack, self._least, self._left)

    def least(self, max_leaves: int) -> float:
        """The loss of the best pruning."""
        return float(self._least[min(max_leaves, self._starts[1]) - 1])

    def holders(self, max_leaves: int) -> np.ndarray:
        """For each node, the leaf of the best pruning that it lies in; -1 above the leaves."""
        budgets, holders = np.zeros((2, len(self.whole.nodes)), np.int64)
        budgets[0] = min(max_leaves, self._starts[1])
        _cut(self.whole.nodes, self._starts, self._left, budgets, holders)
        return holders

    def tree(self, max_leaves: int) -> Tree:
        nodes = self.whole.nodes.copy()
        nodes["kind"][self.holders(max_leaves) >= 0] = LEAF
        return compact(self.whole._replace(nodes=nodes))


@kernel
def _count_leaves(nodes: np.ndarray, counts: np.ndarray) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        if nodes[index].kind != LEAF:
            counts[index] = counts[nodes[index].child] + counts[nodes[index].child + 1]


@kernel
def _fill(
    nodes: np.ndarray, starts: np.ndarray, slack: float, least: np.ndarray, left: np.ndarray
) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        if nodes[index].kind == LEAF:
            continue
        own, child = least[starts[index] : starts[index + 1]], nodes[index].child
        low = least[starts[child] : starts[child + 1]]
        high = least[starts[child + 1] : starts[child + 2]]
        for size in range(1, len(own)):
            own[size] = own[size - 1]
            for a in range(max(0, size - len(high)), min(size, len(low))):
                if low[a] + high[size - 1 - a] < own[size] - slack:
                    own[size], left[starts[index] + size] = low[a] + high[size - 1 - a], a + 1


@kernel
def _cut(
    nodes: np.ndarray,
    starts: np.ndarray,
    left: np.ndarray,
    budgets: np.ndarray,
    holders: np.ndarray,
) -> None:
    for index in range(len(nodes)):
        child, budget = nodes[index].child, budgets[index]
        while budget > 1 and left[starts[index] + budget - 1] == 0:  # that leaf would gain nothing
            budget -= 1
        if budget > 1:
            budgets[child] = left[starts[index] + budget - 1]
            budgets[child + 1], holders[index] = budget - budgets[child], -1
            continue
        if budget == 1:
            holders[index] = index
        if nodes[index].kind != LEAF:
            holders[child] = holders[child + 1] = holders[index]
