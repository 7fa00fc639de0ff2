"""The tree, as flat arrays."""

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

NODE = np.dtype(
    [
        ("threshold", "f8"),  # of a cut
        ("attribute", "i4"),
        ("child", "i4"),  # the first of `arity` adjacent children; always after its parent
        ("kind", "i1"),
        ("grafted", "?"),  # a leaf that grafting added
        ("label", "i2"),  # its class; see `class_of`
        ("arity", "i4"),
        ("subset", "i4"),  # where its levels start in `Tree.subsets`
        ("subset_size", "i4"),
        ("missing", "i4"),
        ("on_missing", "i1"),
        ("weight", "f8"),  # of the training rows that reach it
    ],
    align=True,
)


class Tree(NamedTuple):
    nodes: np.ndarray  # of NODE; the root is first
    values: np.ndarray  # for each node its class weights, or its mean and variance
    subsets: np.ndarray  # the levels of all subset tests, each test's in rising order


def blank_tree(n_nodes: int, width: int, n_subset_levels: int = 0) -> Tree:
    return Tree(
        np.zeros(n_nodes, NODE), np.zeros((n_nodes, width)), np.zeros(n_subset_levels, np.int32)
    )


def enlarged(tree: Tree, n_nodes: int, n_subset_levels: int) -> Tree:
    """A copy with blank room at the end."""
    larger = blank_tree(n_nodes, tree.values.shape[1], n_subset_levels)
    for old, new in zip(tree, larger, strict=True):
        new[: len(old)].view(np.uint8)[...] = old.view(np.uint8)  # far faster than field by field
    return larger


def compact(tree: Tree) -> Tree:
    """Keep what the root reaches, numbered breadth first: equal trees get equal arrays."""
    order = np.empty(len(tree.nodes), np.int64)
    n_nodes, n_subset_levels = _breadth_first(tree.nodes, order)
    kept = blank_tree(n_nodes, tree.values.shape[1], n_subset_levels)
    _copy_in_order(tree, order, kept)
    return kept


def parents(tree: Tree) -> np.ndarray:
    """The parent of each node of a compact tree; -1 for the root."""
    return np.append(-1, np.repeat(np.arange(len(tree.nodes)), tree.nodes["arity"]))


def depth(tree: Tree) -> int:
    """The most tests on any path of a compact tree."""
    above, node, tests = parents(tree), len(tree.nodes) - 1, 0
    while node:
        node, tests = above[node], tests + 1
    return tests


def n_leaves(tree: Tree) -> int:
    return int(np.count_nonzero(tree.nodes["kind"] == LEAF))


def in_double(thresholds: np.ndarray) -> np.ndarray:
    """The last doubles that pass, where a value is first rounded to single precision."""
    with np.errstate(all="ignore"):  # a test for missing values has an infinite threshold
        below = thresholds.astype(np.float32)
        below = np.where(below > thresholds, np.nextafter(below, np.float32(-np.inf)), below)
        halfway = (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
    last = np.where(halfway.astype(np.float32) == below, halfway, np.nextafter(halfway, -np.inf))
    return last.clip(max=ANY_VALUE)


@inline
def majority_class(class_counts: np.ndarray) -> int:
    """The heaviest class; the first on a tie. The tolerance shrinks with tiny weights."""
    best = 0
    for label in range(1, len(class_counts)):
        if class_counts[label] > class_counts[best] + TOLERANCE * min(class_counts[label], 1.0):
            best = label
    return best


@inline
def class_of(tree: Tree, index: int) -> int:
    """What a node predicts. Pruning may leave the label on a later class of equal weight."""
    node = tree.nodes[index]
    return majority_class(tree.values[index]) if node.weight > 0 else int(node.label)


def classes_of(tree: Tree, indices: np.ndarray) -> np.ndarray:
    classes = np.empty(len(indices), np.int64)
    _classes_of(tree, indices, classes)
    return classes


@kernel
def _classes_of(tree: Tree, indices: np.ndarray, classes: np.ndarray) -> None:
    for i in range(len(indices)):
        classes[i] = class_of(tree, indices[i])


@inline
def clear(array: np.ndarray) -> None:
    for i in range(len(array)):
        array[i] = 0


@inline
def copy(source: np.ndarray, target: np.ndarray) -> None:
    """Fill `target` from the start of `source`."""
    for i in range(len(target)):
        target[i] = source[i]


@kernel
def _breadth_first(nodes: np.ndarray, order: np.ndarray) -> tuple[int, int]:
    order[0], done, found, n_subset_levels = 0, 0, 1, 0
    while done < found:
        node = nodes[order[done]]
        prefetch(nodes, order[min(done + AHEAD, found - 1)])
        done += 1
        if node.kind != LEAF:
            n_subset_levels += node.subset_size
            for branch in range(node.arity):
                order[found] = node.child + branch
                found += 1
    return found, n_subset_levels


@kernel
def _copy_in_order(tree: Tree, order: np.ndarray, kept: Tree) -> None:
    child, subset = 1, 0
    for index in range(len(kept.nodes)):
        ahead = order[min(index + AHEAD, len(kept.nodes) - 1)]
        prefetch(tree.nodes, ahead)
        prefetch(tree.values, ahead * tree.values.shape[1])
        old, new = tree.nodes[order[index]], kept.nodes[index]
        new.weight, new.label, new.grafted = old.weight, old.label, old.grafted
        for column in range(tree.values.shape[1]):
            kept.values[index, column] = tree.values[order[index], column]
        if old.kind == LEAF:
            continue
        new.kind, new.attribute, new.arity, new.child = old.kind, old.attribute, old.arity, child
        new.on_missing, new.missing = old.on_missing, old.missing
        child += old.arity
        if old.kind == CUT:
            new.threshold = old.threshold
        elif old.kind == SUBSET:
            new.subset, new.subset_size = subset, old.subset_size
            for offset in range(old.subset_size):
                kept.subsets[subset + offset] = tree.subsets[old.subset + offset]
            subset += old.subset_size
