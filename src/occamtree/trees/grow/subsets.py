"""CART's test on a discrete attribute: the best division of its levels into two sets."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.grow.criteria import NodeStats, counts_impurity
from occamtree.trees.grow.cuts import KnownRows
from occamtree.trees.grow.multiway import LevelStats, count_levels
from occamtree.trees.presort import MISSING
from occamtree.trees.sorting import order_by
from occamtree.trees.tree import TOLERANCE

EXHAUSTIVE_LEVELS = 12  # with up to this many levels at a node, every division can be tried
ORDERING_SHARE = 1 / 16  # beyond that, levels are ordered by each class this common


class SubsetScratch(NamedTuple):
    chosen: np.ndarray  # whether each level of the node is on the left of the best division
    keys: np.ndarray  # the levels' means, to sort by
    order: np.ndarray  # the levels in that order
    sides: np.ndarray  # the class counts on the left and on the right


def new_subset_scratch(n_levels: int, n_classes: int) -> SubsetScratch:
    by_level = np.empty(n_levels, bool), np.empty(n_levels), np.empty(n_levels, np.int64)
    return SubsetScratch(*by_level, np.empty((2, n_classes)))


@inline
def write_subset(
    stats: NodeStats,
    known: KnownRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    min_leaf_size: float,
    subset: np.ndarray,
) -> int:
    """List one side. The other is that of the missing values if they count, or else the heavier.

    It also takes the levels that this node never saw.
    """
    _, left, count = best_subset(stats, known, levels, scratch, min_leaf_size)
    listed, size = 2 * left <= known.weight + TOLERANCE, 0
    if levels.codes[count - 1] == MISSING:
        listed = not scratch.chosen[count - 1]
    for level in range(count):
        if scratch.chosen[level] == listed:
            subset[size] = levels.codes[level]
            size += 1
    return size


@routine
def best_subset(
    stats: NodeStats,
    known: KnownRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    min_leaf_size: float,
) -> tuple[float, float, int]:
    """Mark the best set in `scratch.chosen`; return its gain and weight, and the count of levels.

    For two classes or a number, the best of all divisions is a cut in the order of the levels'
    means (Breiman and others, 1984). It may leave a side too light, and then all are tried.
    """
    count = count_levels(stats, known.column, levels)
    few, ordered = count <= EXHAUSTIVE_LEVELS, len(stats.classes) <= 2
    gain, left, exact = -np.inf, 0.0, False
    if ordered or not few:
        most = 0.0
        for label in stats.classes:
            most = max(most, known.class_counts[label])
        for label in stats.classes[:1] if ordered else stats.classes:
            if ordered or known.class_counts[label] >= min(most, ORDERING_SHARE * known.weight):
                gain, left, exact = _best_in_order(
                    stats, known, levels, scratch, count, label, min_leaf_size, gain, left
                )
    if few and not exact:
        gain, left = _best_of_all(stats, known, levels, scratch, count, min_leaf_size)
    return gain, left, count


@routine
def _best_in_order(
    stats: NodeStats,
    known: KnownRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    count: int,
    label: int,
    min_leaf_size: float,
    best: float,
    best_left: float,
) -> tuple[float, float, bool]:
    for level in range(count):
        mean = levels.class_counts[level, label] / levels.weights[level]
        # Rounded, so that means which differ by rounding alone keep the order of their levels.
        scratch.keys[level] = np.rint(mean * 2.0**40)
    order_by(scratch.keys[:count], scratch.order[:count])
    whole, left, cut, unconstrained = _all_on_right(stats, known, scratch), 0.0, 0, -np.inf
    size = 0.0
    for position in range(count - 1):
        left += levels.weights[scratch.order[position]]
        size += levels.sizes[scratch.order[position]]
        gain = whole - _move_level(
            stats, known, levels, scratch, scratch.order[position], 1.0, left
        )
        unconstrained = max(unconstrained, gain)
        if _improves(stats, known, gain, best, size, min_leaf_size):
            best, best_left, cut = gain, left, position + 1
    for position in range(count if cut else 0):
        scratch.chosen[scratch.order[position]] = position < cut
    return best, best_left, best >= unconstrained - TOLERANCE * stats.weight


@routine
def _best_of_all(
    stats: NodeStats,
    known: KnownRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    count: int,
    min_leaf_size: float,
) -> tuple[float, float]:
    """Go through the sets in Gray code order, in which each step moves one level."""
    whole, left, size, members = _all_on_right(stats, known, scratch), 0.0, 0.0, 0
    best, best_left, best_members = -np.inf, 0.0, 0
    for turn in range(1, 1 << (count - 1)):
        level = 0
        while not (turn >> level) & 1:
            level += 1
        members ^= 1 << level
        sign = 1.0 if (members >> level) & 1 else -1.0
        left, size = left + sign * levels.weights[level], size + sign * levels.sizes[level]
        gain = whole - _move_level(stats, known, levels, scratch, level, sign, left)
        if _improves(stats, known, gain, best, size, min_leaf_size):
            best, best_left, best_members = gain, left, members
    for level in range(count):
        scratch.chosen[level] = (best_members >> level) & 1
    return best, best_left


@inline
def _all_on_right(stats: NodeStats, known: KnownRows, scratch: SubsetScratch) -> float:
    for label in stats.classes:
        scratch.sides[0, label], scratch.sides[1, label] = 0.0, known.class_counts[label]
    return counts_impurity(stats, known.class_counts, known.weight)


@inline
def _move_level(
    stats: NodeStats,
    known: KnownRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    level: int,
    sign: float,
    left: float,
) -> float:
    """Move a level to the left, or back, and return the impurity of both sides."""
    for label in stats.classes:
        scratch.sides[0, label] += sign * levels.class_counts[level, label]
        scratch.sides[1, label] -= sign * levels.class_counts[level, label]
    on_left = counts_impurity(stats, scratch.sides[0], left)
    return on_left + counts_impurity(stats, scratch.sides[1], known.weight - left)


@inline
def _improves(
    stats: NodeStats,
    known: KnownRows,
    gain: float,
    best: float,
    size: float,
    min_leaf_size: float,
) -> bool:
    large_enough = min(size, known.size - size) >= min_leaf_size - TOLERANCE
    return large_enough and gain > best + TOLERANCE * stats.weight
