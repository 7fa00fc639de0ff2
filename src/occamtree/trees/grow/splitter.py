"""Choosing the attribute that a node tests."""

import sys
from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine, step
from occamtree.trees.grow.criteria import (
    MISCLASSIFICATION,
    NodeStats,
    amount_of,
    split_information,
    weight_of,
)
from occamtree.trees.grow.cuts import CutScratch, KnownRows, best_cut
from occamtree.trees.grow.multiway import LevelStats, multiway
from occamtree.trees.grow.partition import is_constant
from occamtree.trees.grow.subsets import SubsetScratch, best_subset
from occamtree.trees.presort import MISSING, count_below, label_of
from occamtree.trees.tree import TOLERANCE

_SLACK = 0.001  # C4.5's allowance on the average gain, and its least split information


class GrowthParams(NamedTuple):
    """What sets one learner's growing apart from another's."""

    criterion: int  # one of the constants in `criteria`
    gain_ratio: bool  # choose by gain ratio, not by gain
    min_leaf_weight: float  # of a branch
    midpoints: bool  # cut halfway between two values, not at a training value
    max_depth: int = sys.maxsize
    binary: bool = True  # divide levels into two sets, as CART does
    mdl_penalty: bool = False  # subtract log2(cuts tried) from a cut's gain, as C4.5 does
    c45_min_split: bool = False  # a cut needs a positive gain, and up to 25 rows on each side
    many_levels: float = np.inf  # attributes with this many are left out of the average gain


class Candidates(NamedTuple):
    """Each attribute's best test at a node, and the scratch for finding it."""

    gains: np.ndarray  # per unit of weight; -inf if the attribute offers no test
    informations: np.ndarray  # the split information
    cuts: np.ndarray  # how many entries lie left of the cut
    known_counts: np.ndarray
    cut_scratch: CutScratch
    levels: LevelStats


@step
def choose_attribute(
    params: GrowthParams,
    stats: NodeStats,
    class_counts: np.ndarray,
    columns: np.ndarray,
    start: int,
    end: int,
    level_counts: np.ndarray,
    found: Candidates,
    subset_scratch: SubsetScratch | None,
) -> int:
    """Score the slice of every column, and return the best attribute or -1."""
    must_gain = params.criterion == MISCLASSIFICATION and params.binary
    best, to_beat = -1, TOLERANCE if must_gain else -TOLERANCE
    for attribute in range(len(columns)):
        column = columns[attribute, start:end]
        found.gains[attribute] = -np.inf
        if is_constant(column):
            continue
        known = known_rows(stats, class_counts, column, found.known_counts)
        if known.weight < 2 * params.min_leaf_weight - TOLERANCE:
            continue
        if level_counts[attribute] < 0:
            min_side, min_gain = _cut_conditions(params, known, to_beat)
            gain, cut, left = best_cut(
                stats,
                known,
                found.cut_scratch,
                min_side,
                params.mdl_penalty,
                min_gain * stats.weight,
            )
            if cut == 0:
                continue
            found.cuts[attribute] = cut
            information = split_information(stats, known.weight, left) if params.gain_ratio else 0.0
        elif params.binary:
            gain, left, _ = best_subset(
                stats, known, found.levels, subset_scratch, params.min_leaf_weight
            )
            information = split_information(stats, known.weight, left) if params.gain_ratio else 0.0
        else:
            gain, information = multiway(stats, known, found.levels, params.min_leaf_weight)
        found.gains[attribute] = gain / stats.weight
        found.informations[attribute] = information / stats.weight
        if not params.gain_ratio and found.gains[attribute] > to_beat:
            best, to_beat = attribute, found.gains[attribute] + TOLERANCE
    return _best_ratio(params, level_counts, found) if params.gain_ratio else best


@inline
def known_rows(
    stats: NodeStats, class_counts: np.ndarray, column: np.ndarray, spare: np.ndarray
) -> KnownRows:
    count = count_below(column, MISSING)
    if count == len(column):
        return KnownRows(column, class_counts, stats.weight)
    return KnownRows(column[:count], spare, _take_away(stats, class_counts, column[count:], spare))


@routine
def _take_away(
    stats: NodeStats, class_counts: np.ndarray, entries: np.ndarray, rest: np.ndarray
) -> float:
    weight = stats.weight
    for label in stats.classes:
        rest[label] = class_counts[label]
    for entry in entries:
        rest[label_of(entry)] -= amount_of(stats, entry)
        weight -= weight_of(stats, entry)
    return weight


@inline
def _cut_conditions(params: GrowthParams, known: KnownRows, to_beat: float) -> tuple[float, float]:
    """The least weight on each side of a cut, and the gain that it must beat."""
    if not params.c45_min_split:
        return params.min_leaf_weight, to_beat
    min_side = 0.1 * known.weight / len(known.class_counts)
    return params.min_leaf_weight if min_side <= params.min_leaf_weight else min(
        min_side, 25.0
    ), max(to_beat, TOLERANCE)


@inline
def _best_ratio(params: GrowthParams, level_counts: np.ndarray, found: Candidates) -> int:
    """The highest gain ratio among the candidates of about average gain or more."""
    total, count = 0.0, 0
    for attribute in range(len(level_counts)):
        if found.gains[attribute] > -np.inf and level_counts[attribute] < params.many_levels:
            total += found.gains[attribute]
            count += 1
    best, to_beat = -1, -np.inf
    for attribute in range(len(level_counts) if count else 0):
        gain, information = found.gains[attribute], found.informations[attribute]
        if gain >= total / count - _SLACK and information > _SLACK and gain / information > to_beat:
            best, to_beat = attribute, gain / information + TOLERANCE
    return best
