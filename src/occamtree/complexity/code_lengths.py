"""Two-part code lengths, in bits: first the tree, then the training labels given the tree.

The receiver knows the training rows, but not their labels. A tree is sent as its shape and its
tests. With A attributes, and logarithms to base 2, a test costs

    log A                          for its attribute, and
    log G                          for a cut, in one of the G gaps between the attribute's values
    log (L - 1) + log C(L, s)      for a subset of s of the attribute's L levels

Throughout, `counts` holds the number of training rows by block and class.
"""

import numpy as np
from scipy.special import gammaln

from occamtree.data.table import Table
from occamtree.trees.tree import CUT, LEAF, SUBSET, Tree, n_leaves, parents

_PRIOR_COUNT = 0.5  # of each class, as in the Krichevsky-Trofimov estimator


def mdl(tree: Tree, training: Table, counts: np.ndarray) -> float:
    """Return the description length of Quinlan and Rivest (1989).

    It has a bit for each node, to say whether it is a leaf; the tests; each leaf's class; and the
    rows that are exceptions to that class.
    """
    n_classes = counts.shape[1]
    shape_bits = len(tree.nodes)
    class_bits = n_leaves(tree) * np.log2(n_classes)
    return float(shape_bits + _test_bits(tree, training) + class_bits + _exception_bits(counts))


def mml(tree: Tree, training: Table, counts: np.ndarray) -> float:
    """Return the message length of Wallace and Patrick (1993): the shape, tests and labels.

    A node is a test with probability 1 / its parent's arity, and the root with probability 1/2.
    """
    parent_arities = tree.nodes["arity"][parents(tree)[1:]]
    chance_of_test = 1 / np.append(2, parent_arities)
    is_leaf = tree.nodes["kind"] == LEAF
    chances = np.where(is_leaf, 1 - chance_of_test, chance_of_test)
    shape_bits = -np.log2(chances).sum()
    return float(shape_bits + _test_bits(tree, training) + label_bits(counts))


def partition_code(counts: np.ndarray) -> float:
    """Return the bits of the labels given the blocks, and (log n) / 2 for each further block.

    That is what it costs to state one boundary to within 1/√n. The tree's shape plays no part.
    This is a penalised score and no code: it does not say which rows share a block.
    """
    n_boundaries = len(counts) - 1
    boundary_bits = n_boundaries * np.log2(counts.sum()) / 2
    return float(label_bits(counts) + boundary_bits)


def label_bits(counts: np.ndarray) -> float:
    """Return the bits of the labels, when each is predicted from the earlier ones of its block.

    After n labels of K classes, a class that was seen c times has probability
    (c + 1/2) / (n + K/2). Over a block, the numerators and the denominators each multiply to a
    ratio of gamma functions.
    """
    prior_total = counts.shape[1] * _PRIOR_COUNT
    log_numerators = gammaln(counts + _PRIOR_COUNT) - gammaln(_PRIOR_COUNT)
    log_denominators = gammaln(counts.sum(axis=1) + prior_total) - gammaln(prior_total)
    nats = log_denominators.sum() - log_numerators.sum()
    return float(nats / np.log(2))


def _exception_bits(counts: np.ndarray) -> float:
    """Return the bits that correct the rows outside their block's majority class.

    For each block they say how many such rows there are, which they are, and their classes.
    """
    n_classes = counts.shape[1]
    n_rows = counts.sum(axis=1)
    n_exceptions = n_rows - counts.max(axis=1)
    most_exceptions = n_rows * (n_classes - 1) // n_classes  # or the majority would be another
    n_other_classes = max(n_classes - 1, 1)

    number_bits = np.log2(most_exceptions + 1)
    position_bits = _log2_choose(n_rows, n_exceptions)
    class_bits = n_exceptions * np.log2(n_other_classes)
    return (number_bits + position_bits + class_bits).sum()


def _test_bits(tree: Tree, training: Table) -> float:
    """Return the bits of all the tests: their attributes, and their cuts or subsets."""
    nodes = tree.nodes
    n_tests = np.count_nonzero(nodes["kind"] != LEAF)
    n_attributes = training.X.shape[1]
    bits = n_tests * np.log2(n_attributes)

    is_cut = nodes["kind"] == CUT
    cut_attributes, cut_counts = np.unique(nodes["attribute"][is_cut], return_counts=True)
    for attribute, n_cuts in zip(cut_attributes, cut_counts, strict=True):
        bits += n_cuts * np.log2(_count_gaps(training.X[:, attribute]))

    is_subset = nodes["kind"] == SUBSET
    n_levels = training.schema.level_counts[nodes["attribute"][is_subset]]
    size_bits = np.log2(np.maximum(n_levels - 1, 1))
    member_bits = _log2_choose(n_levels, nodes["subset_size"][is_subset])
    return float(bits + (size_bits + member_bits).sum())


def _count_gaps(cells: np.ndarray) -> int:
    """Count the gaps between a column's distinct known values. A constant column counts as one."""
    steps = np.diff(np.sort(cells))
    return max(int(np.count_nonzero(steps > 0)), 1)


def _log2_choose(n: np.ndarray, k: np.ndarray) -> np.ndarray:
    return (gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)) / np.log(2)
