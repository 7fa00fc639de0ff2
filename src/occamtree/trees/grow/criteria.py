"""Impurity, always multiplied by weight, so that the impurities of branches add up.

For class weights c with sum w:

    entropy              w log w - Σ c log c
    Gini                 w - Σ c² / w
    misclassification    w - max c

Squared error is Gini's formula on a single "class" that sums the rows' residuals; the two differ
by a term that no split changes.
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


class NodeStats(NamedTuple):
    """What the criteria need to know of the node that is being split."""

    criterion: int
    weight: float  # of all its rows
    size: float  # how many rows they stand for
    unit: bool  # every row weighs 1, and `weights` is not filled in
    whole: bool  # all weights are whole numbers that `logs` covers
    classes: np.ndarray  # those present
    weights: np.ndarray  # by row
    sizes: np.ndarray  # by row, its size per unit of weight; empty if weights count rows
    residuals: np.ndarray  # by row: weight times standardised distance from the mean
    logs: np.ndarray  # c log c for whole numbers


def log_table(size: int) -> np.ndarray:
    counts = np.arange(float(size))
    counts[1:] *= np.log2(counts[1:])
    return counts


@inline
def weight_of(stats: NodeStats, entry: int) -> float:
    return 1.0 if stats.unit else stats.weights[row_of(entry)]


@inline
def size_of(stats: NodeStats, entry: int) -> float:
    """How many rows an entry stands for. A class weight changes its weight, but not this."""
    return weight_of(stats, entry) * (stats.sizes[row_of(entry)] if len(stats.sizes) else 1.0)


@inline
def amount_of(stats: NodeStats, entry: int) -> float:
    """What a row adds to its class's count: its weight, or in regression its residual."""
    if stats.criterion == SQUARED_ERROR:
        return stats.residuals[row_of(entry)]
    return weight_of(stats, entry)


@inline
def c_log_c(stats: NodeStats, c: float) -> float:
    if stats.whole:
        return stats.logs[np.uint64(np.int64(c))]
    return c * math.log2(c) if c > 0 else 0.0


@inline
def term(stats: NodeStats, c: float) -> float:
    """One class's part in a formula."""
    if stats.criterion == ENTROPY:
        return c_log_c(stats, c)
    return c if stats.criterion == MISCLASSIFICATION else c * c


@inline
def combine(stats: NodeStats, terms: float, another: float) -> float:
    return max(terms, another) if stats.criterion == MISCLASSIFICATION else terms + another


@inline
def impurity(stats: NodeStats, weight: float, terms: float) -> float:
    if stats.criterion == ENTROPY:
        return c_log_c(stats, weight) - terms
    if stats.criterion == MISCLASSIFICATION:
        return weight - terms
    return weight - terms / weight if weight > 0 else 0.0


@inline
def counts_impurity(stats: NodeStats, class_counts: np.ndarray, weight: float) -> float:
    terms = 0.0
    for label in stats.classes:
        terms = combine(stats, terms, term(stats, class_counts[label]))
    return impurity(stats, weight, terms)


@inline
def pair_impurity(stats: NodeStats, a: float, b: float) -> float:
    return impurity(stats, a + b, combine(stats, term(stats, a), term(stats, b)))


@routine
def split_information(stats: NodeStats, known: float, left: float) -> float:
    """The entropy of two branches' weights, with the unknown rows as a third."""
    parts = c_log_c(stats, left) + c_log_c(stats, known - left)
    return c_log_c(stats, stats.weight) - parts - c_log_c(stats, stats.weight - known)
