"""CART's test on a nominal attribute: the best division of its levels into two sets.

For two classes or a number, the best of all divisions is a cut in the order of the levels' means
(Breiman and others, 1984). That cut may leave a side too small, and for more classes there is no
such order. In both cases every division is tried, if the node has few levels. If it has many, the
best cut that is allowed is taken, in the order of any one common class's share.

A *level* here is a position in `LevelStats`, so only those that occur at the node count.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.jit.intrinsics import lowest_bit
from occamtree.trees.grow.criteria import LEFT, RIGHT, NodeStats, TestedRows, counts_impurity
from occamtree.trees.grow.multiway import LevelStats, count_levels
from occamtree.trees.presort import MISSING
from occamtree.trees.sorting import order_by
from occamtree.trees.tree import TOLERANCE

EXHAUSTIVE_LEVELS = 12  # with up to this many levels at a node, every division can be tried
ORDERING_SHARE = 1 / 16  # beyond that, levels are ordered by each class this common
_MEAN_SCALE = 2.0**40  # means are rounded to 40 binary places


class SubsetScratch(NamedTuple):
    is_left: np.ndarray  # by level, its side in the best division
    means: np.ndarray  # by level, scaled and rounded
    order: np.ndarray  # the levels in the order of their means
    class_counts: np.ndarray  # by side and class, in the division that is being tried


def new_subset_scratch(n_levels: int, n_classes: int) -> SubsetScratch:
    return SubsetScratch(
        is_left=np.empty(n_levels, bool),
        means=np.empty(n_levels),
        order=np.empty(n_levels, np.int64),
        class_counts=np.empty((2, n_classes)),
    )


@inline
def write_subset(
    stats: NodeStats,
    tested: TestedRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    min_leaf_size: float,
    subset: np.ndarray,
) -> int:
    """Write one side of the best division to the start of `subset`, and return its length.

    The side that is not listed also takes missing values and the levels that this node never saw.
    So it is the side of the missing values if they were tested as a level, and else the heavier.
    """
    _, left_weight, n_levels = best_subset(stats, tested, levels, scratch, min_leaf_size)
    if levels.ranks[n_levels - 1] == MISSING:
        lists_left = not scratch.is_left[n_levels - 1]
    else:
        lists_left = 2 * left_weight <= tested.weight + TOLERANCE
    n_listed = 0
    for level in range(n_levels):
        if scratch.is_left[level] == lists_left:
            subset[n_listed] = levels.ranks[level]
            n_listed += 1
    return n_listed


@routine
def best_subset(
    stats: NodeStats,
    tested: TestedRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    min_leaf_size: float,
) -> tuple[float, float, int]:
    """Return the best division's gain and left weight, and how many levels occur.

    The division is marked in `scratch.is_left`. The gain is -inf if none has `min_leaf_size` on
    both sides.
    """
    n_levels = count_levels(stats, tested.column, levels)
    can_try_all = n_levels <= EXHAUSTIVE_LEVELS
    one_order_is_enough = len(stats.classes) <= 2
    gain = -np.inf
    left_weight = 0.0
    is_optimal = False
    if one_order_is_enough or not can_try_all:
        heaviest_class = 0.0
        for label in stats.classes:
            heaviest_class = max(heaviest_class, tested.class_counts[label])
        common_weight = min(heaviest_class, ORDERING_SHARE * tested.weight)
        labels = stats.classes[:1] if one_order_is_enough else stats.classes
        for label in labels:
            if one_order_is_enough or tested.class_counts[label] >= common_weight:
                gain, left_weight, is_optimal = _best_in_order(
                    stats,
                    tested,
                    levels,
                    scratch,
                    n_levels=n_levels,
                    label=label,
                    min_leaf_size=min_leaf_size,
                    best_gain=gain,
                    best_left_weight=left_weight,
                )
    if can_try_all and not is_optimal:
        gain, left_weight = _best_of_all(
            stats, tested, levels, scratch, n_levels=n_levels, min_leaf_size=min_leaf_size
        )
    return gain, left_weight, n_levels


@routine
def _best_in_order(
    stats: NodeStats,
    tested: TestedRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    n_levels: int,
    label: int,
    min_leaf_size: float,
    best_gain: float,
    best_left_weight: float,
) -> tuple[float, float, bool]:
    """Try to improve on the best division so far, by a cut in the order of one class's share.

    Returns the best gain and left weight, and whether `min_leaf_size` forbade no better cut.
    """
    for level in range(n_levels):
        mean = levels.class_counts[level, label] / levels.weights[level]
        # Rounded, so that means which differ by rounding alone keep the order of their levels.
        scratch.means[level] = np.rint(mean * _MEAN_SCALE)
    order_by(scratch.means[:n_levels], scratch.order[:n_levels])

    undivided_impurity = _put_all_on_right(stats, tested, scratch)
    left_weight = left_size = 0.0
    best_cut = 0
    unconstrained_gain = -np.inf
    for position in range(n_levels - 1):
        level = scratch.order[position]
        left_weight += levels.weights[level]
        left_size += levels.sizes[level]
        gain = undivided_impurity - _move_level(
            stats, tested, levels, scratch, level=level, sign=1.0, left_weight=left_weight
        )
        unconstrained_gain = max(unconstrained_gain, gain)
        is_allowed = _is_allowed(tested, left_size, min_leaf_size)
        if is_allowed and gain > best_gain + TOLERANCE * stats.weight:
            best_gain = gain
            best_left_weight = left_weight
            best_cut = position + 1
    if best_cut:
        for position in range(n_levels):
            scratch.is_left[scratch.order[position]] = position < best_cut
    is_optimal = best_gain >= unconstrained_gain - TOLERANCE * stats.weight
    return best_gain, best_left_weight, is_optimal


@routine
def _best_of_all(
    stats: NodeStats,
    tested: TestedRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    n_levels: int,
    min_leaf_size: float,
) -> tuple[float, float]:
    """Try every division, and return the best one's gain and left weight.

    The sets come in Gray code order, in which each step moves one level: that of the lowest 1 in
    the step's number. The last level stays on the right, so that no mirror image is tried.
    """
    undivided_impurity = _put_all_on_right(stats, tested, scratch)
    left_weight = left_size = 0.0
    left_set = 0  # a bit for each level
    best_gain = -np.inf
    best_left_weight = 0.0
    best_left_set = 0
    for step in range(1, 1 << (n_levels - 1)):
        level = lowest_bit(step)
        left_set ^= 1 << level
        moves_left = (left_set >> level) & 1
        sign = 1.0 if moves_left else -1.0
        left_weight += sign * levels.weights[level]
        left_size += sign * levels.sizes[level]
        gain = undivided_impurity - _move_level(
            stats, tested, levels, scratch, level=level, sign=sign, left_weight=left_weight
        )
        is_allowed = _is_allowed(tested, left_size, min_leaf_size)
        if is_allowed and gain > best_gain + TOLERANCE * stats.weight:
            best_gain = gain
            best_left_weight = left_weight
            best_left_set = left_set
    for level in range(n_levels):
        scratch.is_left[level] = (best_left_set >> level) & 1
    return best_gain, best_left_weight


@inline
def _put_all_on_right(stats: NodeStats, tested: TestedRows, scratch: SubsetScratch) -> float:
    """Start a search with every level on the right, and return that side's impurity."""
    for label in stats.classes:
        scratch.class_counts[LEFT, label] = 0.0
        scratch.class_counts[RIGHT, label] = tested.class_counts[label]
    return counts_impurity(stats, tested.class_counts, tested.weight)


@inline
def _move_level(
    stats: NodeStats,
    tested: TestedRows,
    levels: LevelStats,
    scratch: SubsetScratch,
    level: int,
    sign: float,
    left_weight: float,
) -> float:
    """Move a level to the left (`sign` 1) or back (-1), and return the impurity of both sides.

    `left_weight` is the weight on the left after the move.
    """
    for label in stats.classes:
        scratch.class_counts[LEFT, label] += sign * levels.class_counts[level, label]
        scratch.class_counts[RIGHT, label] -= sign * levels.class_counts[level, label]
    on_left = counts_impurity(stats, scratch.class_counts[LEFT], left_weight)
    on_right = counts_impurity(stats, scratch.class_counts[RIGHT], tested.weight - left_weight)
    return on_left + on_right


@inline
def _is_allowed(tested: TestedRows, left_size: float, min_leaf_size: float) -> bool:
    """Whether a division leaves `min_leaf_size` on both sides."""
    return min(left_size, tested.size - left_size) >= min_leaf_size - TOLERANCE
