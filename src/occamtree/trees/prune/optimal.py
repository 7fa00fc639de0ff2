"""The best pruning of a binary tree to each number of leaves, by dynamic programming.

A node's *budget* is the most leaves that its subtree may have. From the leaves upward:

    least(node, 1) = the node's loss as a leaf
    least(node, b) = the lower of least(node, b - 1), and of
                     least(left, a) + least(right, b - a) for the best a

One flat array holds each node's figures for the budgets from 1 to its number of leaves.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import kernel
from occamtree.trees.tree import LEAF, TOLERANCE, Tree, compact, with_leaves_at

ABOVE_THE_LEAVES = -1


class _Budgets(NamedTuple):
    starts: np.ndarray  # by node, where its budget of 1 lies in the next two
    least_loss: np.ndarray
    left_budget: np.ndarray  # the best `a`; 0 where the last leaf of the budget gains nothing


class Prunings:
    """`losses` gives each node's loss as a leaf. No pruning has more than `max_leaves`."""

    def __init__(self, tree: Tree, losses: np.ndarray, max_leaves: int) -> None:
        """Solve the recurrence for all budgets at once, so that any pruning can be read off."""
        self.whole = tree
        n_leaves = np.ones(len(losses), np.int64)
        _count_leaves(tree.nodes, n_leaves)
        n_budgets = n_leaves.clip(max=min(max_leaves, len(losses)))
        self._largest_budget = int(n_budgets[0])
        self._budgets = _Budgets(
            starts=np.append(0, n_budgets.cumsum()),
            least_loss=np.repeat(losses, n_budgets),
            left_budget=np.zeros(n_budgets.sum(), np.int32),
        )
        # A further leaf must gain more than rounding could, on the scale of the root's loss.
        _fill(tree.nodes, self._budgets, least_gain=TOLERANCE * abs(float(losses[0])))

    def least(self, max_leaves: int) -> float:
        """The loss of the best pruning."""
        return float(self._budgets.least_loss[min(max_leaves, self._largest_budget) - 1])

    def holders(self, max_leaves: int) -> np.ndarray:
        """For each node, the leaf of the best pruning that it lies in, or `ABOVE_THE_LEAVES`."""
        granted = np.zeros(len(self.whole.nodes), np.int64)
        granted[0] = min(max_leaves, self._largest_budget)
        holders = np.zeros(len(self.whole.nodes), np.int64)
        _hand_down(self.whole.nodes, self._budgets, granted, holders)
        return holders

    def marked(self, max_leaves: int) -> Tree:
        """The best pruning, with its nodes numbered as in the whole tree."""
        return with_leaves_at(self.whole, self.holders(max_leaves) != ABOVE_THE_LEAVES)

    def tree(self, max_leaves: int) -> Tree:
        """The best pruning."""
        return compact(self.marked(max_leaves))


@kernel
def _count_leaves(nodes: np.ndarray, n_leaves: np.ndarray) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        if nodes[index].kind != LEAF:
            left = nodes[index].child
            n_leaves[index] = n_leaves[left] + n_leaves[left + 1]


@kernel
def _fill(nodes: np.ndarray, budgets: _Budgets, least_gain: float) -> None:
    """Apply the module's recurrence to each test, children first."""
    starts, least_loss, left_budget = budgets
    for index in range(len(nodes) - 1, -1, -1):
        if nodes[index].kind == LEAF:
            continue
        left = nodes[index].child
        of_node = least_loss[starts[index] : starts[index + 1]]
        of_left = least_loss[starts[left] : starts[left + 1]]
        of_right = least_loss[starts[left + 1] : starts[left + 2]]
        for budget in range(2, len(of_node) + 1):
            best = of_node[budget - 2]
            for to_left in range(max(1, budget - len(of_right)), min(budget, len(of_left) + 1)):
                loss = of_left[to_left - 1] + of_right[budget - to_left - 1]
                if loss < best - least_gain:
                    best = loss
                    left_budget[starts[index] + budget - 1] = to_left
            of_node[budget - 1] = best


@kernel
def _hand_down(
    nodes: np.ndarray, budgets: _Budgets, granted: np.ndarray, holders: np.ndarray
) -> None:
    """Divide the root's budget among the nodes, from the top, and fill in their `holders`.

    A node that is granted one leaf is a leaf of the pruning. Those below it are granted none.
    """
    for index in range(len(nodes)):
        left = nodes[index].child
        left_budget = budgets.left_budget[budgets.starts[index] :]
        budget = granted[index]
        while budget > 1 and left_budget[budget - 1] == 0:
            budget -= 1
        if budget > 1:
            holders[index] = ABOVE_THE_LEAVES
            granted[left] = left_budget[budget - 1]
            granted[left + 1] = budget - granted[left]
            continue
        if budget == 1:
            holders[index] = index
        if nodes[index].kind != LEAF:
            holders[left] = holders[index]
            holders[left + 1] = holders[index]
