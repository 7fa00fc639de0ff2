"""Two-part code lengths, in bits: first the tree, then the training labels given the tree."""

import numpy as np
from scipy.special import gammaln

from occamtree.complexity.fit import Fit
from occamtree.trees.tree import CUT, LEAF, SUBSET, parents


def mdl(fit: Fit) -> float:
    """After Quinlan and Rivest (1989): a bit a node, the tests, and each leaf's exceptions."""
    counts, k = fit.class_counts, fit.class_counts.shape[1]
    n = counts.sum(axis=1)
    wrong = n - counts.max(axis=1)
    exceptions = (
        np.log2(n * (k - 1) // k + 1) + _log2_choose(n, wrong) + wrong * np.log2(max(k - 1, 1))
    )
    classes = fit.model.get_n_leaves() * np.log2(k)
    return float(fit.model.get_n_nodes() + _test_bits(fit) + classes + exceptions.sum())


def mml(fit: Fit) -> float:
    """After Wallace and Patrick (1993): a node is a test with chance 1 / its parent's arity."""
    tree = fit.model.tree
    chance = 1 / np.append(2, tree.nodes["arity"][parents(tree)[1:]])
    structure = -np.log2(np.where(tree.nodes["kind"] == LEAF, 1 - chance, chance)).sum()
    return float(structure + _test_bits(fit) + label_bits(fit.class_counts))


def partition_code(fit: Fit) -> float:
    """The labels given the blocks, and (log n) / 2 bits for each block after the first.

    That is what it costs to state one boundary to within 1/√n. The tree's shape plays no part.
    This is a penalised score and no code: it does not say which rows share a block.
    """
    counts = fit.class_counts
    return float(label_bits(counts) + (len(counts) - 1) * np.log2(counts.sum()) / 2)


def label_bits(counts: np.ndarray) -> float:
    """Each label in turn has probability (count + 1/2) / (n + K/2), counting within its block."""
    half_k = counts.shape[1] / 2
    nats = (gammaln(counts.sum(axis=1) + half_k) - gammaln(half_k)).sum()
    return float((nats - (gammaln(counts + 0.5) - gammaln(0.5)).sum()) / np.log(2))


def _test_bits(fit: Fit) -> float:
    """The attribute; for a cut, a gap between its values; for a subset, size and members."""
    tree, training = fit.model.tree, fit.training
    kind, attribute = tree.nodes["kind"], tree.nodes["attribute"]
    bits = np.count_nonzero(kind != LEAF) * np.log2(training.X.shape[1])
    for column, uses in zip(*np.unique(attribute[kind == CUT], return_counts=True), strict=True):
        gaps = int(np.count_nonzero(np.diff(np.sort(training.X[:, column])) > 0))
        bits += uses * np.log2(max(gaps, 1))
    levels = training.schema.level_counts[attribute[kind == SUBSET]]
    sizes = tree.nodes["subset_size"][kind == SUBSET]
    return float(bits + (np.log2(np.maximum(levels - 1, 1)) + _log2_choose(levels, sizes)).sum())


def _log2_choose(n: np.ndarray, k: np.ndarray) -> np.ndarray:
    return (gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)) / np.log(2)
