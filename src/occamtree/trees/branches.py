"""Which branch of a test a value takes. All code that sends rows down a tree asks here."""

import numpy as np

from occamtree.jit import Record, inline, kernel
from occamtree.trees.tree import CUT, LEVELS, SHARED

EVERY_BRANCH = -1  # the row is shared among the branches, as in C4.5


@inline
def branch_of(node: Record, subsets: np.ndarray, value: float) -> int:
    """The branch that a cell takes, or `EVERY_BRANCH`. NaN is a missing value."""
    if np.isnan(value):
        return branch_of_missing(node)
    return branch_of_known(node, subsets, value, node.threshold)


@inline
def branch_of_missing(node: Record) -> int:
    """The branch that a missing value takes, or `EVERY_BRANCH`."""
    if node.on_missing == SHARED:
        return EVERY_BRANCH
    return node.missing


@inline
def branch_of_known(node: Record, subsets: np.ndarray, value: float, threshold: float) -> int:
    """The branch that a known value takes. Value and threshold may both be given as ranks."""
    if node.kind == CUT:
        return int(value > threshold)
    if node.kind == LEVELS:
        return int(value)
    # A binary search of the test's levels. It multiplies where it could branch, because the
    # processor cannot guess such a branch, and this runs for every row.
    low = np.int64(node.subset)
    size = np.int64(node.subset_size)
    while size > 1:
        half = size >> 1
        low += half * (subsets[np.uint64(low + half)] <= value)
        size -= half
    is_in_subset = subsets[np.uint64(low)] == value
    return int(not is_in_subset)


@inline
def share_of_missing(nodes: np.ndarray, parent: Record, child: int) -> float:
    """The part of a row that goes to `child`, if it lacks the attribute that `parent` tests."""
    branch = branch_of_missing(parent)
    if branch != EVERY_BRANCH:
        return 1.0 if child == parent.child + branch else 0.0
    if parent.weight > 0:
        return nodes[child].weight / parent.weight
    # A test without rows is a graft on an empty leaf. The row stays with that leaf.
    return 0.0 if nodes[child].grafted else 1.0


def shares_of_missing(nodes: np.ndarray) -> np.ndarray:
    """For each node, its `share_of_missing` from its parent. The root's is 1."""
    shares = np.ones(len(nodes))
    _fill_shares(nodes, shares)
    return shares


@kernel
def _fill_shares(nodes: np.ndarray, shares: np.ndarray) -> None:
    for parent in nodes:
        for child in range(parent.child, parent.child + parent.arity):
            shares[child] = share_of_missing(nodes, parent, child)
