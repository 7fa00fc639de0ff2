"""Choosing the attribute that a node tests.

Each attribute offers its best test: a cut if it is continuous, and if it is nominal either a
division of its levels into two sets or a branch for each. The test of highest gain wins, and of
two that tie the earlier. With `gain_ratio`, C4.5's rule is used instead: of the tests with about
average gain or more, that with the highest ratio of gain to split information wins.
"""

import sys
from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, routine
from occamtree.trees.grow.criteria import (
    LEFT,
    MISCLASSIFICATION,
    RIGHT,
    SQUARED_ERROR,
    NodeStats,
    TestedRows,
    amount_of,
    counts_impurity,
    size_of,
    split_information,
    weight_of,
)
from occamtree.trees.grow.cuts import CutScratch, best_cut, new_cut_scratch
from occamtree.trees.grow.histogram import Histogram, short_column
from occamtree.trees.grow.multiway import LevelStats, new_level_stats, score_multiway
from occamtree.trees.grow.partition import Slices, is_constant
from occamtree.trees.grow.subsets import SubsetScratch, best_subset
from occamtree.trees.presort import MISSING, count_below, label_of, row_of
from occamtree.trees.tree import TOLERANCE, copy

NO_ATTRIBUTE = -1

_C45_SLACK = 0.001  # C4.5's allowance on the average gain, and its least split information
_C45_SIDE_SHARE = 0.1  # of the rows per class, which C4.5 wants on each side of a cut
_C45_SIDE_CAP = 25.0  # but it never wants more rows than this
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
    max_levels: int = 0  # past this, a multiway test gives missing values a branch of their own
    level_penalty: bool = False  # past `max_levels`, subtract the gain that comes by chance


class Candidates(NamedTuple):
    """Each attribute's best test at a node, and the scratch for finding it."""

    gains: np.ndarray  # per unit of weight; -inf if the attribute offers no test
    split_informations: np.ndarray  # per unit of weight
    cuts: np.ndarray  # how many known values lie left of the cut
    missing_branches: np.ndarray  # the branch of the cut that missing values take
    rotated_column: np.ndarray  # a column with its missing values moved to the front
    known_counts: np.ndarray  # the class counts of the rows that have the attribute
    cut_scratch: CutScratch
    levels: LevelStats
    histogram: Histogram


def new_candidates(
    n_rows: int, n_attributes: int, n_classes: int, n_levels: int, histogram: Histogram
) -> Candidates:
    """Allocate the arrays of the search for a test, since the compiled loop cannot."""
    return Candidates(
        gains=np.empty(n_attributes),
        split_informations=np.empty(n_attributes),
        cuts=np.empty(n_attributes, np.int64),
        missing_branches=np.empty(n_attributes, np.int64),
        rotated_column=np.empty(n_rows, np.int64),
        known_counts=np.empty(n_classes),
        cut_scratch=new_cut_scratch(n_rows, n_classes),
        levels=new_level_stats(n_levels, n_classes),
        histogram=histogram,
    )


@inline
def choose_attribute(
    params: GrowthParams,
    node_stats: NodeStats,
    class_counts: np.ndarray,
    slices: Slices,
    task: Record,
    level_counts: np.ndarray,
    candidates: Candidates,
    subset_scratch: SubsetScratch | None,
) -> int:
    """Score each attribute's best test in `candidates`, and return the winner or NO_ATTRIBUTE."""
    best_attribute = NO_ATTRIBUTE
    # A test that gains nothing is accepted, as it may open the way for one that does. But when
    # errors are counted, most binary tests gain nothing.
    must_gain = params.criterion == MISCLASSIFICATION and params.binary
    gain_to_beat = TOLERANCE if must_gain else -TOLERANCE
    rows = slices.rows[task.start : task.end]
    gain_bound = _gain_bound(params, node_stats, class_counts, rows) / node_stats.weight
    for attribute in range(len(slices.places)):
        if gain_to_beat > gain_bound + TOLERANCE / 2:  # no test can beat the best one
            break
        candidates.gains[attribute] = -np.inf
        column, stats = column_at(node_stats, slices, task, candidates.histogram, attribute)
        if is_constant(column):
            continue
        tested = tested_rows(params, stats, class_counts, column, candidates.known_counts)
        if tested.size < 2 * params.min_leaf_size - TOLERANCE:
            continue

        information = left_weight = 0.0
        n_levels = 0  # that occur at this node
        if level_counts[attribute] == 0:
            gain, left_weight = _score_cuts(
                params, stats, tested, candidates, attribute=attribute, gain_to_beat=gain_to_beat
            )
        elif subset_scratch is not None:
            gain, left_weight, n_levels = best_subset(
                stats, tested, candidates.levels, subset_scratch, params.min_leaf_size
            )
        else:
            gain, information, n_levels = score_multiway(
                stats, tested, candidates.levels, params.min_leaf_size
            )
        if params.gain_ratio and left_weight > 0:  # a multiway test has brought its own
            information = split_information(stats, tested.weight, left_weight)

        is_penalised = params.level_penalty and level_counts[attribute] > params.max_levels
        if is_penalised and n_levels > _FREE_LEVELS:
            # On noise, each further level explains about one row's impurity.
            n_further = n_levels - _FREE_LEVELS
            row_impurity = counts_impurity(stats, tested.class_counts, tested.weight) / tested.size
            gain -= (n_further + 2 * np.sqrt(n_further)) * row_impurity

        candidates.gains[attribute] = gain / stats.weight
        candidates.split_informations[attribute] = information / stats.weight
        if not params.gain_ratio and candidates.gains[attribute] > gain_to_beat:
            best_attribute = attribute
            gain_to_beat = candidates.gains[attribute] + TOLERANCE
    if params.gain_ratio:
        return _best_by_gain_ratio(
            candidates.gains, candidates.split_informations, level_counts, params.many_levels
        )
    return best_attribute


@inline
def _gain_bound(
    params: GrowthParams, stats: NodeStats, class_counts: np.ndarray, rows: np.ndarray
) -> float:
    """A gain that no test of this node can exceed, so that the search may stop on reaching it.

    No test gains more than all the impurity. In regression none gains more than the best cut on
    the target itself, which is worth finding for a few rows.
    """
    is_small_regression = stats.criterion == SQUARED_ERROR and len(rows) <= _FEW_ROWS
    if not is_small_regression or params.share_missing or not stats.has_unit_weights:
        return counts_impurity(stats, class_counts, stats.weight)
    bound = 0.0
    for last_on_left in rows:
        threshold = stats.residuals[row_of(last_on_left)]
        n_left = left_sum = 0.0
        for entry in rows:
            residual = stats.residuals[row_of(entry)]
            is_left = residual <= threshold
            n_left += is_left  # a branch would be guessed wrong
            left_sum += is_left * residual
        if n_left < stats.weight:
            n_right = stats.weight - n_left
            bound = max(bound, left_sum * left_sum * stats.weight / (n_left * n_right))
    return bound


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
    tested: TestedRows,
    candidates: Candidates,
    attribute: int,
    gain_to_beat: float,
) -> tuple[float, float]:
    """Note an attribute's best cut in `candidates`, and return its gain and left weight.

    The gain is -inf if no cut beats `gain_to_beat`, which is per unit of weight. If the tested rows
    have missing values, those are tried on the right of the cut, and then on its left.
    """
    min_leaf_size = params.min_leaf_size
    if params.c45_min_split:
        gain_to_beat = max(gain_to_beat, TOLERANCE)
        wanted_size = _C45_SIDE_SHARE * tested.size / len(tested.class_counts)
        if wanted_size > min_leaf_size:
            min_leaf_size = min(wanted_size, _C45_SIDE_CAP)

    column = tested.column
    n_known = count_below(column, MISSING)
    n_missing = len(column) - n_known
    best_gain = -np.inf
    best_left_weight = 0.0
    n_sweeps = 2 if n_missing else 1
    for sweep in range(n_sweeps):
        n_missing_on_left = 0
        if sweep > 0:
            n_missing_on_left = n_missing
            rotated = candidates.rotated_column[: len(column)]
            copy(column[n_known:], rotated[:n_missing])
            copy(column, rotated[n_missing:])
            tested = TestedRows(
                column=rotated,
                class_counts=tested.class_counts,
                weight=tested.weight,
                size=tested.size,
            )
        gain, cut, left_weight = best_cut(
            stats,
            tested,
            candidates.cut_scratch,
            min_leaf_size=min_leaf_size,
            mdl_penalty=params.mdl_penalty,
            gain_to_beat=max(gain_to_beat * stats.weight, best_gain + TOLERANCE * stats.weight),
        )
        n_known_on_left = cut - n_missing_on_left
        if n_known_on_left <= 0:  # no cut, or the one between missing and known over again
            continue
        best_gain = gain
        best_left_weight = left_weight
        candidates.cuts[attribute] = n_known_on_left
        if n_missing:
            candidates.missing_branches[attribute] = LEFT if n_missing_on_left else RIGHT
        else:  # no row shows the way, so a missing value takes the heavier branch
            left_is_heavier = 2 * left_weight > tested.weight
            candidates.missing_branches[attribute] = LEFT if left_is_heavier else RIGHT
    return best_gain, best_left_weight


@inline
def tested_rows(
    params: GrowthParams,
    stats: NodeStats,
    class_counts: np.ndarray,
    column: np.ndarray,
    known_counts: np.ndarray,
) -> TestedRows:
    """The rows by which a test is scored: all, less those that would be shared among its branches.

    If some are left out, the class counts of the rest are written to `known_counts`.
    """
    n_tested = count_below(column, MISSING) if params.share_missing else len(column)
    if n_tested == len(column):
        return TestedRows(
            column=column, class_counts=class_counts, weight=stats.weight, size=stats.size
        )
    weight, size = _totals_without(stats, class_counts, column[n_tested:], known_counts)
    return TestedRows(column=column[:n_tested], class_counts=known_counts, weight=weight, size=size)


@routine
def _totals_without(
    stats: NodeStats, class_counts: np.ndarray, entries: np.ndarray, remaining_counts: np.ndarray
) -> tuple[float, float]:
    """Return the node's weight and size without these entries, and fill in `remaining_counts`."""
    weight = stats.weight
    size = stats.size
    for label in stats.classes:
        remaining_counts[label] = class_counts[label]
    for entry in entries:
        remaining_counts[label_of(entry)] -= amount_of(stats, entry)
        weight -= weight_of(stats, entry)
        size -= size_of(stats, entry)
    return weight, size


@inline
def _best_by_gain_ratio(
    gains: np.ndarray, split_informations: np.ndarray, level_counts: np.ndarray, many_levels: float
) -> int:
    """The attribute of highest gain ratio among those of about average gain or more.

    An attribute with `many_levels` gains much by chance, so it does not count towards the average.
    """
    total_gain = 0.0
    n_averaged = 0
    for attribute in range(len(gains)):
        if gains[attribute] > -np.inf and level_counts[attribute] < many_levels:
            total_gain += gains[attribute]
            n_averaged += 1
    if n_averaged == 0:
        return NO_ATTRIBUTE
    least_gain = total_gain / n_averaged - _C45_SLACK

    best_attribute = NO_ATTRIBUTE
    ratio_to_beat = -np.inf
    for attribute in range(len(gains)):
        gain = gains[attribute]
        information = split_informations[attribute]
        if gain >= least_gain and information > _C45_SLACK and gain / information > ratio_to_beat:
            best_attribute = attribute
            ratio_to_beat = gain / information + TOLERANCE
    return best_attribute
