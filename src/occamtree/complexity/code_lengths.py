"""Two-part code lengths, in bits: first the tree, then the training labels given the tree."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from occamtree.trees.tree import CUT, LEAF, SUBSET, Tree, n_leaves, parents


class Training(NamedTuple):
    """What the codes need to know of the training rows."""

    X: np.ndarray
    level_counts: np.ndarray
    leaves: np.ndarray  # by row
    y: np.ndarray
    n_classes: int

    def tallies(self) -> np.ndarray:
        """The class counts of each block."""
        _, blocks = np.unique(self.leaves, return_inverse=True)
        cells = np.bincount(
            blocks * self.n_classes + self.y, None, (blocks.max() + 1) * self.n_classes
        )
        return cells.reshape(-1, self.n_classes)


def mdl(tree: Tree, training: Training) -> float:
    """After Quinlan and Rivest (1989): a bit a node, the tests, and each leaf's exceptions."""
    tallies, k = training.tallies(), training.n_classes
    n = tallies.sum(axis=1)
    wrong = n - tallies.max(axis=1)
    exceptions = (
        np.log2(n * (k - 1) // k + 1) + _log2_choose(n, wrong) + wrong * np.log2(max(k - 1, 1))
    )
    classes = np.count_nonzero(tree.nodes["kind"] == LEAF) * np.log2(k)
    return float(len(tree.nodes) + _test_bits(tree, training) + classes + exceptions.sum())


def mml(tree: Tree, training: Training) -> float:
    """After Wallace and Patrick (1993): a node is a test with chance 1 / its parent's arity."""
    chance = 1 / np.append(2, tree.nodes["arity"][parents(tree)[1:]])
    structure = -np.log2(np.where(tree.nodes["kind"] == LEAF, 1 - chance, chance)).sum()
    return float(structure + _test_bits(tree, training) + label_bits(training.tallies()))


def partition_code(_: Tree, training: Training) -> float:
    """The labels given the blocks, and (log n) / 2 bits for each block after the first.

    That is what it costs to state one boundary to within 1/√n. The tree's shape plays no part.
    """
    tallies = training.tallies()
    return float(label_bits(tallies) + (len(tallies) - 1) * np.log2(len(training.y)) / 2)


def label_bits(tallies: np.ndarray) -> float:
    """Each label in turn has probability (count + 1/2) / (n + K/2), counting within its block."""
    half_k = tallies.shape[1] / 2
    nats = (gammaln(tallies.sum(axis=1) + half_k) - gammaln(half_k)).sum()
    return float((nats - (gammaln(tallies + 0.5) - gammaln(0.5)).sum()) / np.log(2))


def _test_bits(tree: Tree, training: Training) -> float:
    """The attribute; for a cut, a gap between its values; for a subset, size and members."""
    kind, attribute = tree.nodes["kind"], tree.nodes["attribute"]
    bits = np.count_nonzero(kind != LEAF) * np.log2(training.X.shape[1])
    for column, uses in zip(*np.unique(attribute[kind == CUT], return_counts=True), strict=True):
        gaps = int(np.count_nonzero(np.diff(np.sort(training.X[:, column])) > 0))
        bits += uses * np.log2(max(gaps, 1))
    levels = training.level_counts[attribute[kind == SUBSET]]
    sizes = tree.nodes["subset_size"][kind == SUBSET]
    return float(bits + (np.log2(np.maximum(levels - 1, 1)) + _log2_choose(levels, sizes)).sum())


def _log2_choose(n: np.ndarray, k: np.ndarray) -> np.ndarray:
    return (gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)) / np.log(2)


MEASURES_OF_TREES: dict[str, Callable[[Tree, Training], float]] = {
    "nodes": lambda tree, _: len(tree.nodes),
    "leaves": lambda tree, _: n_leaves(tree),
    "mdl": mdl,
    "mml": mml,
    "partition_code": partition_code,
}
