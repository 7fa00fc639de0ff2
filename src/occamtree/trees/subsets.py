"""CART's test on a discrete attribute: the best division of its levels into two sets."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.criteria import Sample, tally_impurity
from occamtree.trees.cuts import Known
from occamtree.trees.levels import Levels, tally_levels
from occamtree.trees.sorting import sort_together
from occamtree.trees.tree import TOLERANCE

EXHAUSTIVE_LEVELS = 12  # with up to this many levels at a node, every division can be tried
ORDERING_SHARE = 1 / 16  # beyond that, each class this common offers an order of the levels


class Division(NamedTuple):
    chosen: np.ndarray  # whether each level of the node is on the left of the best division
    keys: np.ndarray
    order: np.ndarray
    sides: np.ndarray  # a tally for the left and one for the right


def division_scratch(n_levels: int, n_classes: int) -> Division:
    by_level = np.empty(n_levels, bool), np.empty(n_levels), np.empty(n_levels, np.int64)
    return Division(*by_level, np.empty((2, n_classes)))


@inline
def write_subset(
    sample: Sample,
    known: Known,
    levels: Levels,
    division: Division | None,
    least: float,
    subset: np.ndarray,
) -> int:
    """List the lighter side, so that a level which this node never saw joins the heavier one."""
    if division is None:
        return 0
    _, left, count = best_subset(sample, known, levels, division, least)
    lighter, size = 2 * left <= known.weight + TOLERANCE, 0
    for level in range(count):
        if division.chosen[level] == lighter:
            subset[size] = levels.codes[level]
            size += 1
    return size


@routine
def best_subset(
    sample: Sample, known: Known, levels: Levels, division: Division | None, least: float
) -> tuple[float, float, int]:
    """Mark the best set in `division.chosen`; return its gain and weight, and the count of levels.

    For two classes or a number, the best of all divisions is a cut in the order of the levels'
    means (Breiman and others, 1984). It may leave a side too light, and then all are tried.
    """
    if division is None:  # known when compiling, so that the rest is then left out
        return -np.inf, 0.0, 0
    count = tally_levels(sample, known.column, levels)
    few, ordered = count <= EXHAUSTIVE_LEVELS, len(sample.classes) <= 2
    gain, left, exact = -np.inf, 0.0, False
    if ordered or not few:
        most = 0.0
        for label in sample.classes:
            most = max(most, known.tally[label])
        for label in sample.classes[:1] if ordered else sample.classes:
            if ordered or known.tally[label] >= min(most, ORDERING_SHARE * known.weight):
                gain, left, exact = _best_in_order(
                    sample, known, levels, division, count, label, least, gain, left
                )
    if few and not exact:
        gain, left = _best_of_all(sample, known, levels, division, count, least)
    return gain, left, count


@routine
def _best_in_order(
    sample: Sample,
    known: Known,
    levels: Levels,
    division: Division,
    count: int,
    label: int,
    least: float,
    best: float,
    best_left: float,
) -> tuple[float, float, bool]:
    for level in range(count):
        mean = levels.tallies[level, label] / levels.weights[level]
        # Rounded, so that means which differ by rounding alone keep the order of their levels.
        division.keys[level], division.order[level] = np.rint(mean * 2.0**40), level
    sort_together(division.keys[:count], division.order[:count])
    whole, left, cut, unconstrained = _start_division(sample, known, division), 0.0, 0, -np.inf
    for position in range(count - 1):
        left += levels.weights[division.order[position]]
        gain = whole - _move_level(
            sample, known, levels, division, division.order[position], 1.0, left
        )
        unconstrained = max(unconstrained, gain)
        if _improves(sample, known, gain, best, left, least):
            best, best_left, cut = gain, left, position + 1
    for position in range(count if cut else 0):
        division.chosen[division.order[position]] = position < cut
    return best, best_left, best >= unconstrained - TOLERANCE * sample.weight


@routine
def _best_of_all(
    sample: Sample, known: Known, levels: Levels, division: Division, count: int, least: float
) -> tuple[float, float]:
    """Go through the sets in Gray code order, in which each step moves one level."""
    whole, left, members = _start_division(sample, known, division), 0.0, 0
    best, best_left, best_members = -np.inf, 0.0, 0
    for turn in range(1, 1 << (count - 1)):
        level = 0
        while not (turn >> level) & 1:
            level += 1
        members ^= 1 << level
        sign = 1.0 if (members >> level) & 1 else -1.0
        left += sign * levels.weights[level]
        gain = whole - _move_level(sample, known, levels, division, level, sign, left)
        if _improves(sample, known, gain, best, left, least):
            best, best_left, best_members = gain, left, members
    for level in range(count):
        division.chosen[level] = (best_members >> level) & 1
    return best, best_left


@routine
def _start_division(sample: Sample, known: Known, division: Division) -> float:
    for label in sample.classes:
        division.sides[0, label], division.sides[1, label] = 0.0, known.tally[label]
    return tally_impurity(sample, known.tally, known.weight)


@routine
def _move_level(
    sample: Sample,
    known: Known,
    levels: Levels,
    division: Division,
    level: int,
    sign: float,
    left: float,
) -> float:
    """Move a level to the left, or back, and return the impurity of both sides."""
    for label in sample.classes:
        division.sides[0, label] += sign * levels.tallies[level, label]
        division.sides[1, label] -= sign * levels.tallies[level, label]
    on_left = tally_impurity(sample, division.sides[0], left)
    return on_left + tally_impurity(sample, division.sides[1], known.weight - left)


@inline
def _improves(
    sample: Sample, known: Known, gain: float, best: float, left: float, least: float
) -> bool:
    heavy_enough = min(left, known.weight - left) >= least - TOLERANCE
    return heavy_enough and gain > best + TOLERANCE * sample.weight
