"""The one router: the leaf at which each row ends up.

A single row would wait for memory at every node. So rows descend in a *batch*, one step each in
turn, and the processor overlaps their reads. After a round of steps, the rows that have arrived
make room for new ones.

A *step* is what most tests need, in a third of a node's bytes:

    a cut            its threshold
    a subset test    an infinite threshold, and a mask with a bit for each level that goes right
    a leaf           an infinite threshold, and itself as its child, so a row stays there
    any other test   a threshold of NaN

A NaN, in the threshold or in the cell, leaves the row where it is. `_next_node` then reads the
node itself. One extra leaf after the last node takes the rows that a test shares out.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, int64, kernel
from occamtree.trees.branches import EVERY_BRANCH, branch_of
from occamtree.trees.matrix import Matrix, as_matrix, cell
from occamtree.trees.tree import CUT, LEAF, SUBSET, TOLERANCE, Tree

BATCH_ROWS = 12
_STEPS_PER_ROUND = 6
_LAST_BIT = 63  # of a mask. It stands for all the levels from there on, which must go right.

_STEP = np.dtype([("threshold", "f8"), ("attribute", "u4"), ("child", "u4")])


class Destinations(NamedTuple):
    leaves: np.ndarray  # by row; past the last node for a row that is shared
    shared: np.ndarray  # the numbers of the rows that a test shares among its branches


def apply(tree: Tree, X: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
    """`Router.apply`, for a tree that is used once."""
    return Router(tree).apply(X, starts)


class Router:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        n_steps = len(tree.nodes) + 1
        self._steps = np.empty(n_steps, _STEP)
        self._masks = np.zeros(n_steps if len(tree.subsets) else 0, np.int64)
        _fill_steps(tree, self._steps, self._masks)

    def apply(self, X: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """One leaf for each row, from the root or from its node among `starts`.

        A row that a test would share out takes the heaviest branch.
        """
        nodes = np.zeros(len(X), np.int64) if starts is None else starts.astype(np.int64)
        self._move_to_leaves(X, nodes, take_heaviest=True)
        return nodes

    def destinations(self, X: np.ndarray) -> Destinations:
        """Each row's leaf, and the rows that have no single leaf."""
        nodes = np.zeros(len(X), np.int64)
        if self._move_to_leaves(X, nodes, take_heaviest=False):
            return Destinations(nodes, shared=np.flatnonzero(nodes == len(self.tree.nodes)))
        return Destinations(nodes, shared=nodes[:0])

    def is_shared(self, X: np.ndarray) -> np.ndarray:
        """Whether each row meets a test that shares it among the branches."""
        return self.destinations(X).leaves == len(self.tree.nodes)

    def _move_to_leaves(self, X: np.ndarray, nodes: np.ndarray, take_heaviest: bool) -> bool:
        batch = np.zeros((3, BATCH_ROWS), np.uint64)
        matrix = as_matrix(X)
        return _descend(self.tree, self._steps, self._masks, matrix, take_heaviest, nodes, batch)


@kernel
def _fill_steps(tree: Tree, steps: np.ndarray, masks: np.ndarray) -> None:
    """Write each node's step and mask, as the module's docstring lists them."""
    for index in range(len(steps)):
        step = steps[index]
        step.threshold = np.inf
        if index == len(tree.nodes) or tree.nodes[index].kind == LEAF:
            step.attribute = 0
            step.child = index
            continue
        node = tree.nodes[index]
        step.attribute = node.attribute
        step.child = node.child
        levels = tree.subsets[node.subset : node.subset + node.subset_size]
        if node.kind == CUT:
            step.threshold = node.threshold
        elif node.kind == SUBSET and levels[-1] < _LAST_BIT:
            masks[index] = -1  # all bits
            for level in levels:
                masks[index] ^= 1 << level
        else:
            step.threshold = np.nan


@kernel
def _descend(
    tree: Tree,
    steps: np.ndarray,
    masks: np.ndarray,
    matrix: Matrix,
    take_heaviest: bool,
    row_nodes: np.ndarray,
    batch: np.ndarray,
) -> bool:
    """Move each row from its node in `row_nodes` to its leaf. Return whether any was shared."""
    nodes = batch[0]  # by place in the batch: where its row is now,
    offsets = batch[1]  # where the row's cells start,
    rows = batch[2]  # and the row's number
    flat = matrix.flat
    column_step = np.uint64(matrix.column_step)
    any_shared = False
    n_in_batch = int64(0)
    next_row = int64(0)
    while n_in_batch or next_row < len(row_nodes):
        while n_in_batch < BATCH_ROWS and next_row < len(row_nodes):
            nodes[n_in_batch] = row_nodes[next_row]
            offsets[n_in_batch] = next_row * matrix.row_step
            rows[n_in_batch] = next_row
            n_in_batch += 1
            next_row += 1

        for _ in range(_STEPS_PER_ROUND):
            any_stuck = False
            # The hottest loop of prediction: idle places step too, since a fixed count is
            # faster, and the branch is computed, since the processor could not guess it.
            for i in range(BATCH_ROWS):
                step = steps[nodes[i]]
                value = flat[offsets[i] + step.attribute * column_step]
                if np.isnan(value) | np.isnan(step.threshold):
                    any_stuck = True
                    continue
                branch = np.uint64(value > step.threshold)
                if len(masks):
                    bit = int(min(abs(value), float(_LAST_BIT)))
                    branch |= np.uint64(masks[nodes[i]] >> bit & 1)
                nodes[i] = step.child + branch
            if not any_stuck:
                continue
            for i in range(n_in_batch):
                if steps[nodes[i]].child != nodes[i]:
                    node = tree.nodes[nodes[i]]
                    value = cell(matrix, int64(rows[i]), node.attribute)
                    nodes[i] = _next_node(tree, node, value, take_heaviest)
                    any_shared |= nodes[i] == len(tree.nodes)

        # Record where the rows are, and close up those that still move, again without a branch.
        n_moving = np.uint64(0)
        for i in range(n_in_batch):
            index = nodes[i]
            offset = offsets[i]
            row = rows[i]
            row_nodes[row] = index
            nodes[n_moving] = index
            offsets[n_moving] = offset
            rows[n_moving] = row
            n_moving += np.uint64(steps[index].child != index)
        n_in_batch = int64(n_moving)
    return any_shared


@inline
def _next_node(tree: Tree, node: Record, value: float, take_heaviest: bool) -> int:
    """The child that a value leads to. A shared row goes to the heaviest, or to the extra leaf."""
    branch = branch_of(node, tree.subsets, value)
    if branch != EVERY_BRANCH:
        return node.child + branch
    if not take_heaviest:
        return len(tree.nodes)
    nodes = tree.nodes
    heaviest = int64(node.child)
    for child in range(node.child + 1, node.child + node.arity):
        is_heavier = nodes[child].weight > nodes[heaviest].weight + TOLERANCE
        if is_heavier or nodes[heaviest].grafted:
            heaviest = child
    return heaviest
