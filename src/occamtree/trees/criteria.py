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
from occamtree.trees.columns import row_of

ENTROPY, GINI, MISCLASSIFICATION, SQUARED_ERROR = range(4)


class Sample(NamedTuple):
    """The rows of the node that is being split."""

    criterion: int
    weight: float  # of them all
    unit: bool  # every row weighs 1, and `weights` is not filled in
    classes: np.ndarray  # those present
    weights: np.ndarray  # by row
    residuals: np.ndarray  # by row: weight times standardised distance from the mean
    logs: np.ndarray  # c log c for whole numbers


def log_table(size: int) -> np.ndarray:
    counts = np.arange(float(size))
    counts[1:] *= np.log2(counts[1:])
    return counts


@inline
def weight_of(sample: Sample, entry: int) -> float:
    return 1.0 if sample.unit else sample.weights[row_of(entry)]


@inline
def amount_of(sample: Sample, entry: int) -> float:
    """What a row adds to the tally of its class."""
    if sample.criterion == SQUARED_ERROR:
        return sample.residuals[row_of(entry)]
    return weight_of(sample, entry)


@inline
def c_log_c(sample: Sample, c: float) -> float:
    if sample.unit:
        return sample.logs[np.uint64(np.int64(c))]
    return c * math.log2(c) if c > 0 else 0.0


@inline
def term(sample: Sample, c: float) -> float:
    """One class's part in a formula."""
    if sample.criterion == ENTROPY:
        return c_log_c(sample, c)
    return c if sample.criterion == MISCLASSIFICATION else c * c


@inline
def combine(sample: Sample, terms: float, another: float) -> float:
    return max(terms, another) if sample.criterion == MISCLASSIFICATION else terms + another


@inline
def impurity(sample: Sample, weight: float, terms: float) -> float:
    if sample.criterion == ENTROPY:
        return c_log_c(sample, weight) - terms
    if sample.criterion == MISCLASSIFICATION:
        return weight - terms
    return weight - terms / weight if weight > 0 else 0.0


@inline
def tally_impurity(sample: Sample, tally: np.ndarray, weight: float) -> float:
    terms = 0.0
    for label in sample.classes:
        terms = combine(sample, terms, term(sample, tally[label]))
    return impurity(sample, weight, terms)


@inline
def pair_impurity(sample: Sample, a: float, b: float) -> float:
    return impurity(sample, a + b, combine(sample, term(sample, a), term(sample, b)))


@routine
def split_information(sample: Sample, known: float, left: float) -> float:
    """The entropy of two branches' weights, with the unknown rows as a third."""
    parts = c_log_c(sample, left) + c_log_c(sample, known - left)
    return c_log_c(sample, sample.weight) - parts - c_log_c(sample, sample.weight - known)
