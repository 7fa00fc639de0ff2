"""The one router: where rows end up, and what the tree says of them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, int64, kernel, routine
from occamtree.trees.branches import EVERY_BRANCH, branch_of, share_of_missing
from occamtree.trees.matrix import Matrix, as_matrix, cell
from occamtree.trees.tree import (
    CUT,
    LEAF,
    SUBSET,
    TOLERANCE,
    Tree,
    classes_of,
    clear,
)

BATCH_ROWS = 12  # that descend together, so that no step waits for the one before it
_STEPS_PER_ROUND = 6  # then the rows that have arrived leave the batch

# What most tests need, in a third of a node's bytes. A leaf leads to itself, and an extra one
# takes the rows that a test shares out. A test of levels has a mask of those that go right; if 64
# bits cannot hold it, the threshold is NaN, and `_next_node` reads the node itself.
_STEP = np.dtype([("threshold", "f8"), ("attribute", "u4"), ("child", "u4")])


class Reached(NamedTuple):
    """The leaves that one row reaches, and its share in each."""

    nodes: np.ndarray
    shares: np.ndarray


def reached_scratch(tree: Tree) -> Reached:
    return Reached(np.empty(len(tree.nodes), np.int64), np.empty(len(tree.nodes)))


def apply(tree: Tree, X: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
    return Router(tree).apply(X, starts)


class Router:
    def __init__(self, tree: Tree) -> None:
        self.tree, self._steps = tree, np.empty(len(tree.nodes) + 1, _STEP)
        self._masks = np.zeros(len(self._steps) if len(tree.subsets) else 0, np.int64)
        _pack(tree, self._steps, self._masks)

    def apply(self, X: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        """One leaf for each row, from the root or from its node among `starts`.

        A row that a test would share out takes the heaviest branch.
        """
        return self._descend(X, True, starts)[0]

    def is_shared(self, X: np.ndarray) -> np.ndarray:
        """Whether each row meets a test that shares it among the branches."""
        return self._descend(X, False)[0] == len(self.tree.nodes)

    def mix(
        self, X: np.ndarray, by_node: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the values of the leaves that it reaches, averaged by its share in each.

        By default the values are the `frequencies`. Also returns the rows that are shared.
        """
        (leaves, shared), tree, plain = self._descend(X, False), self.tree, by_node is None
        values = (self.frequencies if by_node is None else by_node).take(leaves, 0, mode="clip")
        if len(shared):
            amounts = tree.values if by_node is None else by_node
            _add_up(tree, as_matrix(X), amounts, plain, shared, reached_scratch(tree), values)
        return values, shared

    def classes(self, X: np.ndarray) -> np.ndarray:
        leaves, shared = self._descend(X, False)
        labels = self.majorities.take(leaves, mode="clip")
        if len(shared):
            values = self.mix(X[shared])[0]
            labels[shared] = np.argmax(values >= values.max(1, keepdims=True) - TOLERANCE, axis=1)
        return labels

    @cached_property
    def majorities(self) -> np.ndarray:
        return classes_of(self.tree, np.arange(len(self.tree.nodes)))

    @cached_property
    def frequencies(self) -> np.ndarray:
        """By node, each class's share. An empty node is certain of its label."""
        weights = self.tree.nodes["weight"]
        shares = self.tree.values / np.where(weights > 0, weights, np.inf)[:, None]
        shares[weights <= 0, self.majorities[weights <= 0]] = 1.0
        return shares.clip(max=1)

    def _descend(
        self, X: np.ndarray, take_heaviest: bool, starts: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's leaf, and the rows that are shared instead."""
        leaves = np.zeros(len(X), np.int64) if starts is None else starts.astype(np.int64)
        batch = np.zeros((3, BATCH_ROWS), np.uint64)
        any_shared = _descend(
            self.tree, self._steps, self._masks, as_matrix(X), take_heaviest, leaves, batch
        )
        return leaves, np.flatnonzero(leaves == len(self.tree.nodes)) if any_shared else leaves[:0]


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
        branch = branch_of(node, tree.subsets, cell(matrix, row, node.attribute))
        if branch != EVERY_BRANCH:
            nodes[done] = node.child + branch
        else:
            whole = shares[done]
            count -= 1
            nodes[done], shares[done] = nodes[count], shares[count]
            for child in range(node.child, node.child + node.arity):
                share = share_of_missing(tree.nodes, node, child)
                if share > 0:
                    nodes[count], shares[count] = child, whole * share
                    count += 1
    return count


@kernel
def _pack(tree: Tree, steps: np.ndarray, masks: np.ndarray) -> None:
    for index in range(len(steps)):
        step = steps[index]
        step.threshold, step.attribute, step.child = np.inf, 0, index
        if index == len(tree.nodes) or tree.nodes[index].kind == LEAF:
            continue
        node = tree.nodes[index]
        step.attribute, step.child = node.attribute, node.child
        if node.kind == CUT:
            step.threshold = node.threshold + 0.0
        elif node.kind == SUBSET and tree.subsets[node.subset + node.subset_size - 1] < 63:
            masks[index] = -1
            for level in tree.subsets[node.subset : node.subset + node.subset_size]:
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
    leaves: np.ndarray,
    batch: np.ndarray,
) -> bool:
    """Move each row to its leaf. Returns whether any was shared."""
    at, offsets, rows = batch[0], batch[1], batch[2]
    flat, column_step, any_shared = matrix.flat, np.uint64(matrix.column_step), False
    count, started = int64(0), int64(0)
    while count or started < len(leaves):
        while count < BATCH_ROWS and started < len(leaves):
            at[count], offsets[count], rows[count] = (
                leaves[started],
                started * matrix.row_step,
                started,
            )
            count, started = count + 1, started + 1
        for _ in range(_STEPS_PER_ROUND):
            stuck = False
            for i in range(BATCH_ROWS):  # idle places too, since a fixed count is faster
                step = steps[at[i]]
                value = flat[offsets[i] + step.attribute * column_step]
                if np.isnan(value) | np.isnan(step.threshold):
                    stuck = True
                    continue
                branch = np.uint64(value > step.threshold)
                if len(masks):
                    branch |= np.uint64(masks[at[i]] >> int(min(abs(value), 63.0)) & 1)
                at[i] = step.child + branch
            for i in range(count * stuck):
                if steps[at[i]].child != at[i]:
                    node = tree.nodes[at[i]]
                    value = cell(matrix, int64(rows[i]), node.attribute)
                    at[i] = _next_node(tree, node, value, take_heaviest)
                    any_shared |= at[i] == len(tree.nodes)
        moving = np.uint64(0)
        for i in range(count):
            index, offset, row = at[i], offsets[i], rows[i]
            leaves[row], at[moving], offsets[moving], rows[moving] = index, index, offset, row
            moving += np.uint64(steps[index].child != index)
        count = int64(moving)
    return any_shared


@inline
def _next_node(tree: Tree, node: Record, value: float, take_heaviest: bool) -> int:
    branch = branch_of(node, tree.subsets, value)
    if branch != EVERY_BRANCH:
        return node.child + branch
    if not take_heaviest:
        return len(tree.nodes)
    nodes, best = tree.nodes, int64(node.child)
    for child in range(node.child + 1, node.child + node.arity):
        if nodes[child].weight > nodes[best].weight + TOLERANCE or nodes[best].grafted:
            best = child
    return best


@kernel
def _add_up(
    tree: Tree,
    matrix: Matrix,
    by_node: np.ndarray,
    as_shares: bool,
    rows: np.ndarray,
    reached: Reached,
    values: np.ndarray,
) -> None:
    """With `as_shares`, the values are class weights, and are divided by the leaf's weight."""
    for row in rows:
        clear(values[row])
        for i in range(reach(tree, matrix, row, reached)):
            leaf, share = reached.nodes[i], reached.shares[i]
            total = tree.nodes[leaf].weight if as_shares else 1.0
            if total > 0:
                for column in range(values.shape[1]):
                    values[row, column] += share * by_node[leaf, column] / total
            else:
                values[row, tree.nodes[leaf].label] += share
