"""The best cut of a continuous attribute. Cut `i` has the first `i` entries on its left.

A cut can only lie between two different ranks. A *sweep* moves it from left to right, and keeps
running totals of the rows that it has passed. There is one sweep for regression, one for any number
of classes, and a faster one for two in `two_classes.py`.

Every sweep tries the cuts from `first_cut` to `last_cut`, both included. It returns the first cut
of highest gain as (gain, cut, left weight), or zeros if none gains more than `gain_to_beat`.
"""

import math
from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.grow.criteria import (
    LEFT,
    MISCLASSIFICATION,
    RIGHT,
    SQUARED_ERROR,
    NodeStats,
    TestedRows,
    combine,
    counts_impurity,
    impurity,
    size_of,
    term,
    weight_of,
)
from occamtree.trees.grow.two_classes import new_marks, sweep_two_classes
from occamtree.trees.presort import is_cut, label_of, rank_of, row_of
from occamtree.trees.tree import TOLERANCE

_AFRESH_EVERY = 1024  # entries; updating the terms for longer would let rounding errors pile up


class CutScratch(NamedTuple):
    left_counts: np.ndarray  # by class, its weight left of the cut
    terms: np.ndarray  # by class and side
    marks: np.ndarray  # for `sweep_two_classes`


def new_cut_scratch(n_rows: int, n_classes: int) -> CutScratch:
    return CutScratch(
        left_counts=np.empty(n_classes), terms=np.empty((n_classes, 2)), marks=new_marks(n_rows)
    )


@inline
def best_cut(
    stats: NodeStats,
    tested: TestedRows,
    scratch: CutScratch,
    min_leaf_size: float,
    mdl_penalty: bool,
    gain_to_beat: float,
) -> tuple[float, int, float]:
    """Return the gain, position and left weight of the best cut with `min_leaf_size` on each side.

    The position is 0 if no such cut gains more than `gain_to_beat`. With `mdl_penalty`, gain is
    lowered by the bits that it takes to name one of the cuts tried.
    """
    first_cut, last_cut = _allowed_cuts(stats, tested.column, min_leaf_size - TOLERANCE)
    if first_cut > last_cut:
        return 0.0, 0, 0.0
    penalty = 0.0
    if mdl_penalty:
        n_cuts = _count_cuts(tested.column[first_cut - 1 : last_cut + 1])
        if n_cuts == 0:
            return 0.0, 0, 0.0
        penalty = math.log2(n_cuts)
    gain_to_beat += penalty
    if stats.criterion == SQUARED_ERROR:
        best = _sweep_residuals(stats, tested, first_cut, last_cut, gain_to_beat)
    elif len(stats.classes) == 2:
        best = sweep_two_classes(stats, tested, scratch.marks, first_cut, last_cut, gain_to_beat)
    else:
        best = _sweep_classes(stats, tested, scratch, first_cut, last_cut, gain_to_beat)
    gain, cut, left_weight = best
    return gain - penalty, cut, left_weight


@inline
def _allowed_cuts(stats: NodeStats, column: np.ndarray, min_leaf_size: float) -> tuple[int, int]:
    """The first cut with `min_leaf_size` on its left, and the last with that on its right."""
    first_cut = 1
    left_size = size_of(stats, column[0])
    while left_size < min_leaf_size and first_cut < len(column):
        left_size += size_of(stats, column[first_cut])
        first_cut += 1
    last_cut = len(column) - 1
    right_size = size_of(stats, column[last_cut])
    while right_size < min_leaf_size and last_cut > 0:
        last_cut -= 1
        right_size += size_of(stats, column[last_cut])
    return first_cut, last_cut


@routine
def _count_cuts(column: np.ndarray) -> int:
    """How many neighbouring entries differ in rank."""
    n_cuts = 0
    for i in range(len(column) - 1):
        n_cuts += rank_of(column[i]) != rank_of(column[i + 1])  # no branch, so it is vectorised
    return n_cuts


@inline
def _sweep_residuals(
    stats: NodeStats, tested: TestedRows, first_cut: int, last_cut: int, gain_to_beat: float
) -> tuple[float, int, float]:
    """Sweep for the cut that lowers the squared error most.

    Let the rows weigh W and their residuals add up to S, of which w and s are on the left. Then

        gain = W excess² / balance,  with  excess = s - w S / W  and  balance = w (W - w)

    The loop compares the *score* gain / W, and divides only when it has met a better cut.
    """
    column = tested.column
    mean_residual = tested.class_counts[0] / tested.weight
    score_to_beat = gain_to_beat / tested.weight
    tie_margin = TOLERANCE * stats.weight / tested.weight
    best_score = best_left_weight = 0.0
    best_position = 0
    left_weight = excess = 0.0
    for i in range(last_cut):
        weight = weight_of(stats, column[i])
        left_weight += weight
        excess += stats.residuals[row_of(column[i])] - weight * mean_residual
        balance = left_weight * (tested.weight - left_weight)
        cut = i + 1
        is_better = excess * excess > score_to_beat * balance  # seldom, so it is asked first
        if is_better and is_cut(column, cut) and cut >= first_cut:
            best_score = excess * excess / balance
            best_position = cut
            best_left_weight = left_weight
            score_to_beat = best_score + tie_margin
    return best_score * tested.weight, best_position, best_left_weight


@inline
def _sweep_classes(
    stats: NodeStats,
    tested: TestedRows,
    scratch: CutScratch,
    first_cut: int,
    last_cut: int,
    gain_to_beat: float,
) -> tuple[float, int, float]:
    """Sweep for the best cut among any number of classes.

    From one cut to the next, only the terms of the classes whose rows crossed over are computed
    again. All are computed afresh if that is no more work, or if they combine by their maximum,
    from which an old term cannot be taken out.
    """
    column = tested.column
    left_counts = scratch.left_counts
    terms = scratch.terms
    uncut_impurity = counts_impurity(stats, tested.class_counts, tested.weight)
    for label in stats.classes:
        left_counts[label] = 0.0
    best = (0.0, 0, 0.0)
    left_weight = left_terms = right_terms = 0.0
    previous_cut = -len(stats.classes)  # so far back that the first cut starts afresh
    for i in range(last_cut):
        weight = weight_of(stats, column[i])
        left_counts[label_of(column[i])] += weight
        left_weight += weight
        cut = i + 1
        if cut < first_cut or not is_cut(column, cut):
            continue

        start_afresh = cut - previous_cut >= len(stats.classes) or i % _AFRESH_EVERY == 0
        if start_afresh or stats.criterion == MISCLASSIFICATION:
            left_terms = right_terms = 0.0
            for label in stats.classes:
                terms[label, LEFT] = term(stats, left_counts[label])
                terms[label, RIGHT] = term(stats, tested.class_counts[label] - left_counts[label])
                left_terms = combine(stats, left_terms, terms[label, LEFT])
                right_terms = combine(stats, right_terms, terms[label, RIGHT])
        else:
            for crossed in range(previous_cut, cut):
                label = label_of(column[np.uint64(crossed)])
                left_term = term(stats, left_counts[label])
                right_term = term(stats, tested.class_counts[label] - left_counts[label])
                left_terms += left_term - terms[label, LEFT]
                right_terms += right_term - terms[label, RIGHT]
                terms[label, LEFT] = left_term
                terms[label, RIGHT] = right_term
        previous_cut = cut

        gain = uncut_impurity - impurity(stats, left_weight, left_terms)
        gain -= impurity(stats, tested.weight - left_weight, right_terms)
        if gain > gain_to_beat:
            best = (gain, cut, left_weight)
            gain_to_beat = gain + TOLERANCE * stats.weight
    return best
