"""Impurity, always multiplied by weight, so that the impurities of branches add up.

For class weights c with sum w:

    entropy              w log w - Σ c log c
    Gini                 w - Σ c² / w
    misclassification    w - max c

Each formula takes a *term* from every class (c log c, c² or c), and *combines* the terms by their
sum or their maximum. A test's *gain* is its node's impurity less the impurities of its branches.

Squared error is Gini's formula on a single "class" that sums the rows' residuals; the two differ
by a term that no split changes.

A row has a *weight*, which impurity counts, and a *size*, which the limits on leaves count. The
size is the number of rows that it stands for; a class weight changes its weight, but not that.
"""

import math
from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.presort import row_of

ENTROPY, GINI, MISCLASSIFICATION, SQUARED_ERROR = range(4)
CRITERIA = {
    "gain_ratio": ENTROPY,
    "entropy": ENTROPY,
    "gini": GINI,
    "misclassification": MISCLASSIFICATION,
    "squared_error": SQUARED_ERROR,
}

LEFT, RIGHT = range(2)  # the branches of a binary test


class NodeStats(NamedTuple):
    """What the criteria need to know of the node that is being split."""

    criterion: int
    weight: float  # of all its rows
    size: float  # how many rows they stand for
    has_unit_weights: bool  # every row weighs 1, and `weights` is not filled in
    has_whole_weights: bool  # all sums of weights are whole numbers that `logs` covers
    classes: np.ndarray  # those present
    weights: np.ndarray  # by row
    sizes: np.ndarray  # by row, its size per unit of weight; empty if size is weight
    residuals: np.ndarray  # by row: weight times standardised distance from the mean
    logs: np.ndarray  # c log c for whole numbers


class TestedRows(NamedTuple):
    """The rows of a node that a test sends down one branch: all, or those with a known value."""

    column: np.ndarray  # their entries for the tested attribute, sorted
    class_counts: np.ndarray
    weight: float
    size: float


def log_table(size: int) -> np.ndarray:
    """c log c for each whole number c below `size`, since looking up is faster than computing."""
    table = np.arange(float(size))
    table[1:] *= np.log2(table[1:])
    return table


@inline
def weight_of(stats: NodeStats, entry: int) -> float:
    return 1.0 if stats.has_unit_weights else stats.weights[row_of(entry)]


@inline
def size_of(stats: NodeStats, entry: int) -> float:
    """How many rows an entry stands for."""
    size_per_weight = stats.sizes[row_of(entry)] if len(stats.sizes) else 1.0
    return weight_of(stats, entry) * size_per_weight


@inline
def amount_of(stats: NodeStats, entry: int) -> float:
    """What a row adds to its class's count: its weight, or in regression its residual."""
    if stats.criterion == SQUARED_ERROR:
        return stats.residuals[row_of(entry)]
    return weight_of(stats, entry)


@inline
def c_log_c(stats: NodeStats, c: float) -> float:
    """A weight times its logarithm to base 2, and 0 for no weight."""
    if stats.has_whole_weights:
        return stats.logs[np.uint64(np.int64(c))]  # a double converts faster to a signed integer
    return c * math.log2(c) if c > 0 else 0.0


@inline
def term(stats: NodeStats, c: float) -> float:
    """The term of a class of weight `c`."""
    if stats.criterion == ENTROPY:
        return c_log_c(stats, c)
    if stats.criterion == MISCLASSIFICATION:
        return c
    return c * c


@inline
def combine(stats: NodeStats, terms: float, another: float) -> float:
    """Combine one more class's term with the `terms` so far."""
    if stats.criterion == MISCLASSIFICATION:
        return max(terms, another)
    return terms + another


@inline
def impurity(stats: NodeStats, weight: float, terms: float) -> float:
    """The impurity of rows with this total weight and these combined terms."""
    if stats.criterion == ENTROPY:
        return c_log_c(stats, weight) - terms
    if stats.criterion == MISCLASSIFICATION:
        return weight - terms
    return weight - terms / weight if weight > 0 else 0.0


@inline
def counts_impurity(stats: NodeStats, class_counts: np.ndarray, weight: float) -> float:
    """The impurity of rows with these class weights and this total weight."""
    terms = 0.0
    for label in stats.classes:
        terms = combine(stats, terms, term(stats, class_counts[label]))
    return impurity(stats, weight, terms)


@inline
def pair_impurity(stats: NodeStats, a: float, b: float) -> float:
    """The impurity of rows of two classes, which weigh `a` and `b`."""
    terms = combine(stats, term(stats, a), term(stats, b))
    return impurity(stats, a + b, terms)


@routine
def split_information(stats: NodeStats, tested_weight: float, left_weight: float) -> float:
    """The entropy of two branches' weights, with the rows that are not tested as a third."""
    branch_terms = c_log_c(stats, left_weight) + c_log_c(stats, tested_weight - left_weight)
    untested_term = c_log_c(stats, stats.weight - tested_weight)
    return c_log_c(stats, stats.weight) - branch_terms - untested_term
