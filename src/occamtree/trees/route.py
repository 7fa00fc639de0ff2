"""The one router: where rows end up, and what the tree says of them."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, kernel, routine
from occamtree.trees.matrix import Matrix, as_matrix, cell
from occamtree.trees.tree import CUT, LEAF, SHARED, TOLERANCE, Tree, branch_of, classes_of

BATCH_ROWS = 8  # rows that descend together, so that their cache misses overlap


class Reached(NamedTuple):
    """The leaves that one row reaches, and its share in each."""

    nodes: np.ndarray
    shares: np.ndarray


def reached_scratch(tree: Tree) -> Reached:
    return Reached(np.empty(len(tree.nodes), np.int64), np.empty(len(tree.nodes)))


def apply(tree: Tree, X: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
    """One leaf for each row, from the root or from its node among `starts`.

    A row that a test would share out takes the heaviest branch.
    """
    leaves = np.zeros(len(X), np.int64) if starts is None else starts.astype(np.int64)
    _descend(tree, as_matrix(X), True, leaves)
    return leaves


def is_shared(tree: Tree, X: np.ndarray) -> np.ndarray:
    """Whether each row meets a test that shares it among the branches."""
    leaves = np.zeros(len(X), np.int64)
    _descend(tree, as_matrix(X), False, leaves)
    return leaves < 0


def predict_values(tree: Tree, X: np.ndarray, classify: bool) -> np.ndarray:
    """The class frequencies of each row's leaves, or a column of their means."""
    return mix(tree, X, tree.values, as_shares=classify)[0][:, : None if classify else 1]


def mix(
    tree: Tree, X: np.ndarray, by_node: np.ndarray, as_shares: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the values of the leaves that it reaches, averaged by its share in each.

    With `as_shares`, the values are class weights, and are divided by the leaf's weight.
    Also returns the rows that reach more than one leaf.
    """
    matrix, leaves = as_matrix(X), np.zeros(len(X), np.int64)
    _descend(tree, matrix, False, leaves)
    values = np.zeros((len(X), by_node.shape[1]))
    _add_up(tree, matrix, by_node, as_shares, leaves, reached_scratch(tree), values)
    return values, np.flatnonzero(leaves < 0)


def predict_classes(tree: Tree, X: np.ndarray) -> np.ndarray:
    leaves = np.zeros(len(X), np.int64)
    shared = _descend(tree, as_matrix(X), False, leaves)
    labels = classes_of(tree, leaves)
    if shared:
        values = predict_values(tree, X[leaves < 0], classify=True)
        labels[leaves < 0] = np.argmax(values >= values.max(1, keepdims=True) - TOLERANCE, axis=1)
    return labels


@inline
def share_of(nodes: np.ndarray, parent: Record, child: int) -> float:
    """The part of a row lacking the parent's attribute that goes to `child`."""
    if parent.weight > 0:
        return nodes[child].weight / parent.weight
    return 0.0 if nodes[child].grafted else 1.0  # a graft on an empty leaf


@routine
def reach(tree: Tree, matrix: Matrix, row: int, reached: Reached) -> int:
    """List the leaves that a row reaches, and return how many they are."""
    nodes, shares = reached
    nodes[0], shares[0], done, count = 0, 1.0, 0, 1
    while done < count:
        node = tree.nodes[nodes[done]]
        if node.kind == LEAF:
            done += 1
            continue
        value = cell(matrix, row, node.attribute)
        if value == value:
            nodes[done] = node.child + branch_of(node, tree.subsets, value, node.threshold)
        elif node.on_missing != SHARED:
            nodes[done] = node.child + node.missing
        else:
            whole = shares[done]
            count -= 1
            nodes[done], shares[done] = nodes[count], shares[count]
            for child in range(node.child, node.child + node.arity):
                share = share_of(tree.nodes, node, child)
                if share > 0:
                    nodes[count], shares[count] = child, whole * share
                    count += 1
    return count


@kernel
def _descend(tree: Tree, matrix: Matrix, take_heaviest: bool, leaves: np.ndarray) -> bool:
    """Move each row to its leaf. Returns whether a missing value stopped any, which gets -1."""
    shared = False
    for first in range(0, len(leaves), BATCH_ROWS):
        group, moving = leaves[first : first + BATCH_ROWS], True
        while moving:
            moving = False
            for i in range(len(group)):
                if group[i] < 0 or tree.nodes[group[i]].kind == LEAF:
                    continue
                node = tree.nodes[group[i]]
                value, moving = cell(matrix, first + i, node.attribute), True
                if value == value and node.kind == CUT:
                    group[i] = node.child + (value > node.threshold)
                elif value == value:
                    group[i] = node.child + branch_of(node, tree.subsets, value, node.threshold)
                elif node.on_missing != SHARED:
                    group[i] = node.child + node.missing
                elif take_heaviest:
                    group[i] = _heaviest_child(tree.nodes, node)
                else:
                    group[i], shared = -1, True
    return shared


@routine
def _heaviest_child(nodes: np.ndarray, parent: Record) -> int:
    best = int(parent.child)
    for child in range(parent.child + 1, parent.child + parent.arity):
        heavier = nodes[child].weight > nodes[best].weight + TOLERANCE
        if heavier or nodes[best].grafted:
            best = child
    return best


@kernel
def _add_up(
    tree: Tree,
    matrix: Matrix,
    by_node: np.ndarray,
    as_shares: bool,
    leaves: np.ndarray,
    reached: Reached,
    values: np.ndarray,
) -> None:
    for row in range(len(leaves)):
        reached.nodes[0], reached.shares[0] = leaves[row], 1.0
        for i in range(1 if leaves[row] >= 0 else reach(tree, matrix, row, reached)):
            leaf, share = reached.nodes[i], reached.shares[i]
            total = tree.nodes[leaf].weight if as_shares else 1.0
            if total > 0:
                for column in range(values.shape[1]):
                    values[row, column] += share * by_node[leaf, column] / total
            else:
                values[row, tree.nodes[leaf].label] += share
