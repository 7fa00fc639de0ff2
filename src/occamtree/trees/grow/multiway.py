"""A nominal attribute's levels at a node, and C4.5's test with a branch for each.

With w the weight of the node, and u that of its rows that lack the attribute:

    gain                 impurity of the tested rows - Σ impurity of a level's rows
    split information    w log w - u log u - Σ (level's weight) log (level's weight)
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.grow.criteria import (
    NodeStats,
    TestedRows,
    amount_of,
    c_log_c,
    counts_impurity,
    size_of,
    weight_of,
)
from occamtree.trees.presort import label_of, rank_of
from occamtree.trees.tree import TOLERANCE


class LevelStats(NamedTuple):
    """The levels that occur at a node, in rising order, and the totals of their rows."""

    ranks: np.ndarray  # its position among all the attribute's levels, or MISSING
    weights: np.ndarray
    sizes: np.ndarray
    class_counts: np.ndarray


def new_level_stats(n_levels: int, n_classes: int) -> LevelStats:
    return LevelStats(
        ranks=np.empty(n_levels, np.int64),
        weights=np.empty(n_levels),
        sizes=np.empty(n_levels),
        class_counts=np.empty((n_levels, n_classes)),
    )


@routine
def count_levels(stats: NodeStats, column: np.ndarray, levels: LevelStats) -> int:
    """Fill `levels` from a sorted column, and return how many occur."""
    n_levels = 0
    i = 0
    while i < len(column):
        rank = rank_of(column[i])
        weight = size = 0.0
        class_counts = levels.class_counts[n_levels]
        for label in stats.classes:
            class_counts[label] = 0.0
        while i < len(column) and rank_of(column[np.uint64(i)]) == rank:
            entry = column[np.uint64(i)]
            class_counts[label_of(entry)] += amount_of(stats, entry)
            weight += weight_of(stats, entry)
            size += size_of(stats, entry)
            i += 1
        levels.ranks[n_levels] = rank
        levels.weights[n_levels] = weight
        levels.sizes[n_levels] = size
        n_levels += 1
    return n_levels


@inline
def score_multiway(
    stats: NodeStats, tested: TestedRows, levels: LevelStats, min_leaf_size: float
) -> tuple[float, float, int]:
    """Return the gain and the split information of a branch for each level, and how many occur.

    The gain is -inf unless at least two branches have `min_leaf_size`.
    """
    n_levels = count_levels(stats, tested.column, levels)
    gain = counts_impurity(stats, tested.class_counts, tested.weight)
    information = c_log_c(stats, stats.weight) - c_log_c(stats, stats.weight - tested.weight)
    n_large_enough = 0
    for level in range(n_levels):
        weight = levels.weights[level]
        gain -= counts_impurity(stats, levels.class_counts[level], weight)
        information -= c_log_c(stats, weight)
        if levels.sizes[level] >= min_leaf_size - TOLERANCE:
            n_large_enough += 1
    if n_large_enough < 2:
        gain = -np.inf
    return gain, information, n_levels
