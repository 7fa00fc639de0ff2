"""A discrete attribute's levels at a node, and C4.5's test with a branch for each."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import routine, step
from occamtree.trees.columns import label_of, rank_of
from occamtree.trees.criteria import (
    Sample,
    amount_of,
    c_log_c,
    tally_impurity,
    weight_of,
)
from occamtree.trees.cuts import Known
from occamtree.trees.tree import TOLERANCE


class Levels(NamedTuple):
    """The levels that occur at a node, in rising order."""

    codes: np.ndarray
    weights: np.ndarray
    tallies: np.ndarray


def level_scratch(n_levels: int, n_classes: int) -> Levels:
    return Levels(np.empty(n_levels, np.int64), np.empty(n_levels), np.empty((n_levels, n_classes)))


@routine
def tally_levels(sample: Sample, column: np.ndarray, levels: Levels) -> int:
    """Fill `levels` from a sorted column, and return how many occur."""
    count = i = 0
    while i < len(column):
        code, tally, weight = rank_of(column[i]), levels.tallies[count], 0.0
        for label in sample.classes:
            tally[label] = 0.0
        while i < len(column) and rank_of(column[np.uint64(i)]) == code:
            entry = column[np.uint64(i)]
            tally[label_of(entry)] += amount_of(sample, entry)
            weight += weight_of(sample, entry)
            i += 1
        levels.codes[count], levels.weights[count] = code, weight
        count += 1
    return count


@step
def multiway(sample: Sample, known: Known, levels: Levels, least: float) -> tuple[float, float]:
    """Gain and split information of a branch for each level; -inf unless two weigh `least`."""
    gain = tally_impurity(sample, known.tally, known.weight)
    information = c_log_c(sample, sample.weight) - c_log_c(sample, sample.weight - known.weight)
    heavy_enough = 0
    for level in range(tally_levels(sample, known.column, levels)):
        weight = levels.weights[level]
        gain -= tally_impurity(sample, levels.tallies[level], weight)
        information -= c_log_c(sample, weight)
        heavy_enough += weight >= least - TOLERANCE
    return gain if heavy_enough >= 2 else -np.inf, information
