"""Labels as rows of a matrix, and what weighted rows add up to in each node of a binary tree."""

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import kernel
from occamtree.trees.tree import LEAF, Tree


def label_matrix(table: Table) -> np.ndarray:
    """For each row, a 1 in the column of its class and 0 in the others; or its number alone."""
    if not table.schema.target.discrete:
        return np.array(table.y[:, None], float)
    labels = np.zeros((len(table), len(table.schema.target.levels)))
    labels[np.arange(len(table)), table.y] = 1
    return labels


def node_totals(
    tree: Tree, leaves: np.ndarray, weights: np.ndarray, amounts: np.ndarray
) -> np.ndarray:
    """By node, the weighted sum of each column of `amounts` over the rows in or below it.

    `leaves` has each row's leaf.
    """
    totals = np.zeros((len(tree.nodes), amounts.shape[1]))
    _add_up(tree.nodes, leaves, weights, np.ascontiguousarray(amounts), totals)
    return totals


def node_weights(tree: Tree, leaves: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """By node, the weight of the rows in or below it."""
    return node_totals(tree, leaves, weights, amounts=np.ones((len(leaves), 1)))[:, 0]


@kernel
def _add_up(
    nodes: np.ndarray,
    leaves: np.ndarray,
    weights: np.ndarray,
    amounts: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Fill in `totals`, which must begin as 0: the leaves from their rows, then the tests.

    Children come after their parents, so a pass from the last node finds both of them complete.
    """
    width = amounts.shape[1]
    for row in range(len(leaves)):
        for column in range(width):
            totals[leaves[row], column] += weights[row] * amounts[row, column]
    for index in range(len(nodes) - 1, -1, -1):
        if nodes[index].kind != LEAF:
            left = nodes[index].child
            for column in range(width):
                totals[index, column] = totals[left, column] + totals[left + 1, column]
