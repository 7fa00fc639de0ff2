"""Rows that a tree shares among its branches, as C4.5 does with a row that lacks a tested value.

Each branch gets the share of the row that it had of the training weight. So the row reaches
several leaves, and the tree says of it what they say, averaged by its share in each.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import kernel, routine
from occamtree.trees.branches import EVERY_BRANCH, branch_of, share_of_missing
from occamtree.trees.matrix import Matrix, as_matrix, cell
from occamtree.trees.tree import LEAF, Tree


class Reached(NamedTuple):
    """The leaves that one row reaches, and its share in each."""

    nodes: np.ndarray
    shares: np.ndarray


def reached_scratch(tree: Tree) -> Reached:
    return Reached(nodes=np.empty(len(tree.nodes), np.int64), shares=np.empty(len(tree.nodes)))


def average_over_leaves(
    tree: Tree, X: np.ndarray, amounts: np.ndarray, divisors: np.ndarray
) -> np.ndarray:
    """For each row, the average of `amounts / divisors` over the leaves that it reaches.

    Both are by node. They come apart so that class counts are divided last, which rounds as C4.5
    does.
    """
    averages = np.zeros((len(X), amounts.shape[1]))
    _add_up(tree, as_matrix(X), amounts, divisors, reached_scratch(tree), averages)
    return averages


@routine
def reach(tree: Tree, matrix: Matrix, row: int, reached: Reached) -> int:
    """List the leaves that a row reaches, and return how many they are.

    The list starts as the root. The first test in it is replaced by the children that the row
    goes to, until only leaves are left.
    """
    nodes, shares = reached
    nodes[0] = 0
    shares[0] = 1.0
    n_listed = 1
    n_leaves = 0  # at the front of the list
    while n_leaves < n_listed:
        node = tree.nodes[nodes[n_leaves]]
        if node.kind == LEAF:
            n_leaves += 1
            continue
        branch = branch_of(node, tree.subsets, cell(matrix, row, node.attribute))
        if branch != EVERY_BRANCH:
            nodes[n_leaves] = node.child + branch
            continue
        # The last entry takes the test's place, and the children go to the end.
        share_in_test = shares[n_leaves]
        n_listed -= 1
        nodes[n_leaves] = nodes[n_listed]
        shares[n_leaves] = shares[n_listed]
        for child in range(node.child, node.child + node.arity):
            share = share_of_missing(tree.nodes, node, child)
            if share > 0:
                nodes[n_listed] = child
                shares[n_listed] = share_in_test * share
                n_listed += 1
    return n_listed


@kernel
def _add_up(
    tree: Tree,
    matrix: Matrix,
    amounts: np.ndarray,
    divisors: np.ndarray,
    reached: Reached,
    averages: np.ndarray,
) -> None:
    """Add to each row's `averages` the `amounts / divisors` of its leaves, by its share in each."""
    for row in range(len(averages)):
        for i in range(reach(tree, matrix, row, reached)):
            leaf = reached.nodes[i]
            for column in range(averages.shape[1]):
                averages[row, column] += reached.shares[i] * amounts[leaf, column] / divisors[leaf]
