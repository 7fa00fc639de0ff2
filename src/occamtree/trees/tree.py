"""The tree, as flat arrays: its tests, and what its training rows add up to in each node.

What a tree predicts is kept apart, in `outputs.py`. A node is a *test* or a leaf. The children of
a test are adjacent, and come after it. In a *compact* tree the nodes are numbered breadth first,
and the root reaches all of them.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, kernel
from occamtree.jit.intrinsics import AHEAD, prefetch

TOLERANCE = 1e-9  # a later candidate must be better by more than this; weights compare likewise

LEAF, CUT, LEVELS, SUBSET = range(4)
"""Kinds of node. A cut has the branches `<=` and `>`, a test of levels one branch for each,
and a subset test the branches `in` and `not in`."""

SHARED, HEAVIER, LEARNED = range(3)
"""What a test does with a row that lacks its attribute. The row is shared among the branches, or
it takes the branch `missing`: the heavier one, or the one learned from such rows."""

ANY_VALUE = float(np.finfo(float).max)  # the threshold of a cut between known and missing values

MEAN, VARIANCE = range(2)  # the columns of a regression tree's `values`

NODE = np.dtype(
    [
        ("threshold", "f8"),  # of a cut
        ("attribute", "i4"),
        ("child", "i4"),  # the first of `arity` adjacent children; always after its parent
        ("kind", "i1"),
        ("grafted", "?"),  # a leaf that grafting added
        ("label", "i2"),  # its class; see `class_of`
        ("arity", "i4"),  # the number of branches
        ("subset", "i4"),  # where its levels start in `Tree.subsets`
        ("subset_size", "i4"),
        ("missing", "i4"),  # the branch that a missing value takes, unless it is shared
        ("on_missing", "i1"),  # SHARED, HEAVIER or LEARNED
        ("weight", "f8"),  # of the training rows that reach it
    ],
    align=True,
)


class Tree(NamedTuple):
    nodes: np.ndarray  # of NODE; the root is first
    values: np.ndarray  # by node, its training rows' class weights, or their mean and variance
    subsets: np.ndarray  # the levels of all subset tests, each test's in rising order


def blank_tree(n_nodes: int, width: int, n_subset_levels: int = 0) -> Tree:
    """Leaves without rows. `width` is the number of `values` that a node has."""
    return Tree(
        nodes=np.zeros(n_nodes, NODE),
        values=np.zeros((n_nodes, width)),
        subsets=np.zeros(n_subset_levels, np.int32),
    )


def enlarged(tree: Tree, n_nodes: int, n_subset_levels: int) -> Tree:
    """A copy with blank room at the end."""
    larger = blank_tree(n_nodes, tree.values.shape[1], n_subset_levels)
    for old, new in zip(tree, larger, strict=True):
        new[: len(old)].view(np.uint8)[...] = old.view(np.uint8)  # far faster than field by field
    return larger


def compact(tree: Tree) -> Tree:
    """Keep what the root reaches, numbered breadth first: equal trees get equal arrays."""
    return compact_with_order(tree)[0]


def compact_with_order(tree: Tree) -> tuple[Tree, np.ndarray]:
    """The compact tree, and for each of its nodes the number that it had before."""
    order = np.empty(len(tree.nodes), np.int64)
    n_nodes, n_subset_levels = _breadth_first(tree.nodes, order)
    kept = blank_tree(n_nodes, tree.values.shape[1], n_subset_levels)
    _copy_in_order(tree, order, kept)
    return kept, order[:n_nodes]


def with_leaves_at(tree: Tree, where: np.ndarray) -> Tree:
    """A copy in which the marked nodes are leaves. The nodes below them stay until `compact`."""
    nodes = tree.nodes.copy()
    nodes["kind"][where] = LEAF
    return tree._replace(nodes=nodes)


def parents(tree: Tree) -> np.ndarray:
    """The parent of each node of a compact tree; -1 for the root."""
    return np.append(-1, np.repeat(np.arange(len(tree.nodes)), tree.nodes["arity"]))


def depth(tree: Tree) -> int:
    """The most tests on any path of a compact tree. Its last node is among the deepest."""
    parent_of = parents(tree)
    node = len(tree.nodes) - 1
    n_tests = 0
    while node != 0:
        node = parent_of[node]
        n_tests += 1
    return n_tests


def n_leaves(tree: Tree) -> int:
    return int(np.count_nonzero(tree.nodes["kind"] == LEAF))


def in_double(thresholds: np.ndarray) -> np.ndarray:
    """Thresholds for doubles that act as these do on values first rounded to single precision.

    Each is the largest double whose rounding is at most the threshold.
    """
    with np.errstate(all="ignore"):  # a test for missing values has an infinite threshold
        nearest = thresholds.astype(np.float32)
        previous = np.nextafter(nearest, np.float32(-np.inf))
        last_passing = np.where(nearest > thresholds, previous, nearest)
        first_failing = np.nextafter(last_passing, np.float32(np.inf))
        halfway = (last_passing.astype(float) + first_failing) / 2
    rounds_down = halfway.astype(np.float32) == last_passing
    last_double = np.where(rounds_down, halfway, np.nextafter(halfway, -np.inf))
    return last_double.clip(max=ANY_VALUE)


@inline
def majority_class(class_counts: np.ndarray) -> int:
    """The heaviest class; the first on a tie. The tolerance shrinks with tiny weights."""
    best = 0
    for label in range(1, len(class_counts)):
        tolerance = TOLERANCE * min(class_counts[label], 1.0)
        if class_counts[label] > class_counts[best] + tolerance:
            best = label
    return best


@inline
def class_of(tree: Tree, index: int) -> int:
    """The majority class of a node's training rows. A node without rows has only its label.

    The label alone will not do: pruning may leave it on a later class of equal weight.
    """
    node = tree.nodes[index]
    if node.weight > 0:
        return majority_class(tree.values[index])
    return int(node.label)


def classes_of(tree: Tree, indices: np.ndarray) -> np.ndarray:
    """The `class_of` each of these nodes."""
    classes = np.empty(len(indices), np.int64)
    _classes_of(tree, indices, classes)
    return classes


@kernel
def _classes_of(tree: Tree, indices: np.ndarray, classes: np.ndarray) -> None:
    for i in range(len(indices)):
        classes[i] = class_of(tree, indices[i])


@inline
def clear(array: np.ndarray) -> None:
    """Fill with zeros. A plain loop compiles far faster than an assignment to a slice."""
    for i in range(len(array)):
        array[i] = 0


@inline
def copy(source: np.ndarray, target: np.ndarray) -> None:
    """Fill `target` from the start of `source`."""
    for i in range(len(target)):
        target[i] = source[i]


@kernel
def _breadth_first(nodes: np.ndarray, order: np.ndarray) -> tuple[int, int]:
    """List in `order` the nodes that the root reaches. Count them, and their subsets' levels."""
    order[0] = 0
    n_listed = 1
    n_visited = 0
    n_subset_levels = 0
    while n_visited < n_listed:
        node = nodes[order[n_visited]]
        prefetch(nodes, order[min(n_visited + AHEAD, n_listed - 1)])
        n_visited += 1
        if node.kind != LEAF:
            n_subset_levels += node.subset_size
            for branch in range(node.arity):
                order[n_listed] = node.child + branch
                n_listed += 1
    return n_listed, n_subset_levels


@kernel
def _copy_in_order(tree: Tree, order: np.ndarray, kept: Tree) -> None:
    """Fill the blank tree `kept` with the nodes in `order`, and link them anew.

    Only the fields that a node's kind uses are copied, so the others stay 0.
    """
    width = tree.values.shape[1]
    next_child = 1
    next_subset = 0
    for index in range(len(kept.nodes)):
        upcoming = order[min(index + AHEAD, len(kept.nodes) - 1)]
        prefetch(tree.nodes, upcoming)
        prefetch(tree.values, upcoming * width)

        old = tree.nodes[order[index]]
        new = kept.nodes[index]
        new.weight = old.weight
        new.label = old.label
        new.grafted = old.grafted
        for column in range(width):
            kept.values[index, column] = tree.values[order[index], column]
        if old.kind == LEAF:
            continue

        new.kind = old.kind
        new.attribute = old.attribute
        new.on_missing = old.on_missing
        new.missing = old.missing
        new.arity = old.arity
        new.child = next_child
        next_child += old.arity
        if old.kind == CUT:
            new.threshold = old.threshold
        elif old.kind == SUBSET:
            new.subset = next_subset
            new.subset_size = old.subset_size
            for offset in range(old.subset_size):
                kept.subsets[next_subset + offset] = tree.subsets[old.subset + offset]
            next_subset += old.subset_size
