"""A discrete attribute's levels at a node, and C4.5's test with a branch for each."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.grow.criteria import (
    NodeStats,
    amount_of,
    c_log_c,
    counts_impurity,
    size_of,
    weight_of,
)
from occamtree.trees.grow.cuts import KnownRows
from occamtree.trees.presort import label_of, rank_of
from occamtree.trees.tree import TOLERANCE


class LevelStats(NamedTuple):
    """The levels that occur at a node, in rising order."""

    codes: np.ndarray
    weights: np.ndarray
    sizes: np.ndarray
    class_counts: np.ndarray


def level_scratch(n_levels: int, n_classes: int) -> LevelStats:
    codes, class_counts = np.empty(n_levels, np.int64), np.empty((n_levels, n_classes))
    return LevelStats(codes, np.empty(n_levels), np.empty(n_levels), class_counts)


@routine
def count_levels(stats: NodeStats, column: np.ndarray, levels: LevelStats) -> int:
    """Fill `levels` from a sorted column, and return how many occur."""
    count = i = 0
    while i < len(column):
        code, class_counts = rank_of(column[i]), levels.class_counts[count]
        weight = size = 0.0
        for label in stats.classes:
            class_counts[label] = 0.0
        while i < len(column) and rank_of(column[np.uint64(i)]) == code:
            entry = column[np.uint64(i)]
            class_counts[label_of(entry)] += amount_of(stats, entry)
            weight += weight_of(stats, entry)
            size += size_of(stats, entry)
            i += 1
        levels.codes[count], levels.weights[count], levels.sizes[count] = code, weight, size
        count += 1
    return count


@inline
def multiway(
    stats: NodeStats, known: KnownRows, levels: LevelStats, min_leaf_size: float
) -> tuple[float, float, int]:
    """Gain (-inf unless two branches are large enough), split information and count of levels."""
    gain = counts_impurity(stats, known.class_counts, known.weight)
    information = c_log_c(stats, stats.weight) - c_log_c(stats, stats.weight - known.weight)
    large_enough, count = 0, count_levels(stats, known.column, levels)
    for level in range(count):
        weight = levels.weights[level]
        gain -= counts_impurity(stats, levels.class_counts[level], weight)
        information -= c_log_c(stats, weight)
        large_enough += levels.sizes[level] >= min_leaf_size - TOLERANCE
    return gain if large_enough >= 2 else -np.inf, information, count
