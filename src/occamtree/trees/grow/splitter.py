"""Choosing the attribute that a node tests."""

import sys
from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, routine
from occamtree.trees.grow.criteria import (
    MISCLASSIFICATION,
    SQUARED_ERROR,
    NodeStats,
    amount_of,
    counts_impurity,
    size_of,
    split_information,
    weight_of,
)
from occamtree.trees.grow.cuts import CutScratch, KnownRows, best_cut
from occamtree.trees.grow.histogram import Histogram, short_column
from occamtree.trees.grow.multiway import LevelStats, multiway
from occamtree.trees.grow.partition import Slices, is_constant
from occamtree.trees.grow.subsets import SubsetScratch, best_subset
from occamtree.trees.presort import MISSING, count_below, label_of, row_of
from occamtree.trees.tree import TOLERANCE, copy

_SLACK = 0.001  # C4.5's allowance on the average gain, and its least split information
_FEW_ROWS = 9  # with more, an attribute seldom divides the rows as well as the target does
_FREE_LEVELS = 8  # this many gain about as much by chance as the cuts of a number do


class GrowthParams(NamedTuple):
    """What sets one learner's growing apart from another's."""

    criterion: int  # one of the constants in `criteria`
    gain_ratio: bool  # choose by gain ratio, not by gain
    min_leaf_size: float  # the rows that a branch must have
    midpoints: bool  # cut halfway between two values, not at a training value
    max_depth: int = sys.maxsize
    binary: bool = True  # divide levels into two sets, as CART does
    mdl_penalty: bool = False  # subtract log2(cuts tried) from a cut's gain, as C4.5 does
    c45_min_split: bool = False  # a cut needs a positive gain, and up to 25 rows on each side
    many_levels: float = np.inf  # attributes with this many are left out of the average gain
    share_missing: bool = True  # as C4.5 does; otherwise missing values take one branch
    max_levels: int = 0  # past this, missing values get a branch of a multiway test to themselves,
    level_penalty: bool = False  # and with this the gain that levels give by chance is subtracted


class Candidates(NamedTuple):
    """Each attribute's best test at a node, and the scratch for finding it."""

    gains: np.ndarray  # per unit of weight; -inf if the attribute offers no test
    informations: np.ndarray  # the split information
    cuts: np.ndarray  # how many known values lie left of the cut
    missing: np.ndarray  # the branch of the cut that missing values take
    rotated: np.ndarray  # a column with its missing values moved to the front
    known_counts: np.ndarray
    cut_scratch: CutScratch
    levels: LevelStats
    histogram: Histogram


@inline
def choose_attribute(
    params: GrowthParams,
    node: NodeStats,
    class_counts: np.ndarray,
    slices: Slices,
    task: Record,
    level_counts: np.ndarray,
    found: Candidates,
    subset_scratch: SubsetScratch | None,
) -> int:
    """Score the slice of every column, and return the best attribute or -1."""
    must_gain = params.criterion == MISCLASSIFICATION and params.binary
    best, to_beat = -1, TOLERANCE if must_gain else -TOLERANCE
    most = _most_gain(params, node, class_counts, slices.rows[task.start : task.end]) / node.weight
    for attribute in range(len(slices.places)):
        if to_beat > most + TOLERANCE / 2:  # no test can beat the best one
            break
        column, stats = column_at(node, slices, task, found.histogram, attribute)
        found.gains[attribute] = -np.inf
        if is_constant(column):
            continue
        known = tested_rows(params, stats, class_counts, column, found.known_counts)
        if known.size < 2 * params.min_leaf_size - TOLERANCE:
            continue
        information, left, count = 0.0, 0.0, 0
        if not level_counts[attribute]:
            gain, left = _score_cuts(params, stats, known, to_beat, found, attribute)
        elif subset_scratch is not None:
            gain, left, count = best_subset(
                stats, known, found.levels, subset_scratch, params.min_leaf_size
            )
        else:
            gain, information, count = multiway(stats, known, found.levels, params.min_leaf_size)
        if (
            params.level_penalty
            and count > _FREE_LEVELS
            and level_counts[attribute] > params.max_levels
        ):
            # On noise, each further level explains about one row's impurity.
            per_row = counts_impurity(stats, known.class_counts, known.weight) / known.size
            gain -= (count - _FREE_LEVELS + 2 * np.sqrt(count - _FREE_LEVELS)) * per_row
        if params.gain_ratio and left > 0:
            information = split_information(stats, known.weight, left)
        found.gains[attribute] = gain / stats.weight
        found.informations[attribute] = information / stats.weight
        if not params.gain_ratio and found.gains[attribute] > to_beat:
            best, to_beat = attribute, found.gains[attribute] + TOLERANCE
    return _best_ratio(params, level_counts, found) if params.gain_ratio else best


@inline
def _most_gain(
    params: GrowthParams, stats: NodeStats, class_counts: np.ndarray, rows: np.ndarray
) -> float:
    """No test gains more than all the impurity, or in regression than a cut on the target."""
    if (
        stats.criterion != SQUARED_ERROR
        or len(rows) > _FEW_ROWS
        or params.share_missing
        or not stats.unit
    ):
        return counts_impurity(stats, class_counts, stats.weight)
    most = 0.0
    for last in rows:
        left = excess = 0.0
        for entry in rows:
            residual = stats.residuals[row_of(entry)]
            is_left = residual <= stats.residuals[row_of(last)]
            left, excess = left + is_left, excess + is_left * residual
        if left < stats.weight:
            most = max(most, excess * excess * stats.weight / (left * (stats.weight - left)))
    return most


@inline
def column_at(
    stats: NodeStats, slices: Slices, task: Record, histogram: Histogram, attribute: int
) -> tuple[np.ndarray, NodeStats]:
    """An attribute's sorted entries at a node, and the statistics that their rows refer to."""
    place = slices.places[attribute]
    if place >= 0:
        return slices.entries[place, task.start : task.end], stats
    return short_column(stats, histogram, ~place)


@inline
def _score_cuts(
    params: GrowthParams,
    stats: NodeStats,
    known: KnownRows,
    to_beat: float,
    found: Candidates,
    attribute: int,
) -> tuple[float, float]:
    """The best cut's gain and left weight. Missing values are tried on the right, then the left."""
    min_size, min_gain = params.min_leaf_size, to_beat
    if params.c45_min_split:
        wanted = 0.1 * known.size / len(known.class_counts)
        min_size, min_gain = (
            min_size if wanted <= min_size else min(wanted, 25.0),
            max(to_beat, TOLERANCE),
        )
    column, best, best_left = known.column, -np.inf, 0.0
    n_known = count_below(column, MISSING)
    n_missing = len(column) - n_known
    for missing_left in range(2 if n_missing else 1):
        rows = known
        if missing_left:
            copy(column[n_known:], found.rotated[:n_missing])
            copy(column, found.rotated[n_missing : len(column)])
            rows = KnownRows(
                found.rotated[: len(column)], known.class_counts, known.weight, known.size
            )
        needed = max(min_gain * stats.weight, best + TOLERANCE * stats.weight)
        gain, cut, left = best_cut(
            stats, rows, found.cut_scratch, min_size, params.mdl_penalty, needed
        )
        if cut > missing_left * n_missing:
            best, best_left, found.cuts[attribute] = gain, left, cut - missing_left * n_missing
            found.missing[attribute] = 1 - missing_left if n_missing else 2 * left <= known.weight
    return best, best_left


@inline
def tested_rows(
    params: GrowthParams,
    stats: NodeStats,
    class_counts: np.ndarray,
    column: np.ndarray,
    spare: np.ndarray,
) -> KnownRows:
    count = count_below(column, MISSING) if params.share_missing else len(column)
    if count == len(column):
        return KnownRows(column, class_counts, stats.weight, stats.size)
    weight, size = _take_away(stats, class_counts, column[count:], spare)
    return KnownRows(column[:count], spare, weight, size)


@routine
def _take_away(
    stats: NodeStats, class_counts: np.ndarray, entries: np.ndarray, rest: np.ndarray
) -> tuple[float, float]:
    weight, size = stats.weight, stats.size
    for label in stats.classes:
        rest[label] = class_counts[label]
    for entry in entries:
        rest[label_of(entry)] -= amount_of(stats, entry)
        weight -= weight_of(stats, entry)
        size -= size_of(stats, entry)
    return weight, size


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
