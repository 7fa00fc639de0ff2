"""The best cut of a continuous attribute. Cut `i` has the first `i` entries on its left."""

import math
from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, int64, routine
from occamtree.trees.grow.criteria import (
    MISCLASSIFICATION,
    SQUARED_ERROR,
    NodeStats,
    combine,
    counts_impurity,
    impurity,
    pair_impurity,
    size_of,
    term,
    weight_of,
)
from occamtree.trees.presort import label_of, rank_of, row_of
from occamtree.trees.tree import TOLERANCE

Found = tuple[float, int, float]  # gain, cut (0 if there is none) and the weight on its left

_SHORT = 24  # cuts; fewer are one segment
_SAFE_MARGIN = 100 * TOLERANCE  # cuts this close to the best might win a tie, so none is skipped


class KnownRows(NamedTuple):
    """The rows of a node that a test sends down one branch: all, or those with a known value."""

    column: np.ndarray
    class_counts: np.ndarray
    weight: float
    size: float


class CutScratch(NamedTuple):
    left: np.ndarray  # the class counts left of the cut
    terms: np.ndarray  # by class, its term on the left and on the right
    marks: np.ndarray  # at the start of each segment: both classes' weights, and the gain


def cut_scratch(n_rows: int, n_classes: int) -> CutScratch:
    segments = 2 * math.isqrt(n_rows) + 8
    return CutScratch(np.empty(n_classes), np.empty((n_classes, 2)), np.empty((segments, 3)))


@inline
def best_cut(
    stats: NodeStats,
    known: KnownRows,
    scratch: CutScratch,
    min_leaf_size: float,
    mdl_penalty: bool,
    gain_to_beat: float,
) -> Found:
    """The first cut of highest gain, among those that leave `min_leaf_size` on both sides.

    With `mdl_penalty`, gain is lowered by the bits that it takes to name one of the cuts tried.
    """
    first, last = _allowed_cuts(stats, known.column, min_leaf_size - TOLERANCE)
    penalty = _bits_for_a_cut(known.column[first - 1 : last + 1]) if mdl_penalty else 0.0
    if first > last or penalty < 0:
        return 0.0, 0, 0.0
    if stats.criterion == SQUARED_ERROR:
        gain, cut, left = _sweep_residuals(stats, known, first, last, gain_to_beat + penalty)
    elif len(stats.classes) == 2:
        gain, cut, left = _sweep_two_classes(
            stats, known, scratch.marks, first, last, gain_to_beat + penalty
        )
    else:
        gain, cut, left = _sweep_classes(stats, known, scratch, first, last, gain_to_beat + penalty)
    return gain - penalty, cut, left


@inline
def _allowed_cuts(stats: NodeStats, column: np.ndarray, min_leaf_size: float) -> tuple[int, int]:
    first, size = 1, size_of(stats, column[0])
    while size < min_leaf_size and first < len(column):
        size += size_of(stats, column[first])
        first += 1
    last = len(column) - 1
    size = size_of(stats, column[last])
    while size < min_leaf_size and last > 0:
        last -= 1
        size += size_of(stats, column[last])
    return first, last


@routine
def _bits_for_a_cut(column: np.ndarray) -> float:
    """Negative if there is no cut."""
    count = 0
    for i in range(len(column) - 1):
        count += rank_of(column[i]) != rank_of(column[i + 1])
    return math.log2(count) if count else -1.0


@inline
def _is_cut(column: np.ndarray, cut: int) -> bool:
    return rank_of(column[np.uint64(cut - 1)]) != rank_of(column[np.uint64(cut)])


@inline
def _sweep_residuals(
    stats: NodeStats, known: KnownRows, first: int, last: int, gain_to_beat: float
) -> Found:
    """With weight w and residuals s on the left, gain = (s - w S/W)² W / (w (W - w))."""
    column, total = known.column, known.weight
    mean, (best, cut, best_left) = known.class_counts[0] / total, (0.0, 0, 0.0)
    left = excess = 0.0
    to_beat, margin = gain_to_beat / total, TOLERANCE * stats.weight / total
    for i in range(last):
        weight = weight_of(stats, column[i])
        left += weight
        excess += stats.residuals[row_of(column[i])] - weight * mean
        spread = left * (total - left)
        if excess * excess > to_beat * spread and _is_cut(column, i + 1) and i + 1 >= first:
            best, cut, best_left = excess * excess / spread, i + 1, left
            to_beat = best + margin
    return best * total, cut, best_left


@inline
def _sweep_classes(
    stats: NodeStats,
    known: KnownRows,
    scratch: CutScratch,
    first: int,
    last: int,
    gain_to_beat: float,
) -> Found:
    """Between two cuts, only the terms of the classes that crossed over are computed again."""
    column, class_counts, terms = known.column, scratch.left, scratch.terms
    whole, found = counts_impurity(stats, known.class_counts, known.weight), (0.0, 0, 0.0)
    for label in stats.classes:
        class_counts[label] = 0.0
    left = on_left = on_right = 0.0
    previous = -len(stats.classes)
    for i in range(last):
        weight = weight_of(stats, column[i])
        class_counts[label_of(column[i])] += weight
        left += weight
        if i + 1 < first or not _is_cut(column, i + 1):
            continue
        # Starting afresh now and then keeps rounding errors from piling up.
        afresh = i - previous >= len(stats.classes) or i & 1023 == 0
        if afresh or stats.criterion == MISCLASSIFICATION:
            on_left = on_right = 0.0
            for label in stats.classes:
                terms[label, 0] = term(stats, class_counts[label])
                terms[label, 1] = term(stats, known.class_counts[label] - class_counts[label])
                on_left = combine(stats, on_left, terms[label, 0])
                on_right = combine(stats, on_right, terms[label, 1])
        else:
            for crossed in range(previous + 1, i + 1):
                label = label_of(column[np.uint64(crossed)])
                new_left = term(stats, class_counts[label])
                new_right = term(stats, known.class_counts[label] - class_counts[label])
                on_left += new_left - terms[label, 0]
                on_right += new_right - terms[label, 1]
                terms[label, 0], terms[label, 1] = new_left, new_right
        previous = i
        gain = whole - impurity(stats, left, on_left)
        gain -= impurity(stats, known.weight - left, on_right)
        if gain > gain_to_beat:
            found, gain_to_beat = (gain, i + 1, left), gain + TOLERANCE * stats.weight
    return found


@inline
def _sweep_two_classes(
    stats: NodeStats,
    known: KnownRows,
    marks: np.ndarray,
    first: int,
    last: int,
    gain_to_beat: float,
) -> Found:
    """Count the rows in segments, and look inside only those that could hold the best cut.

    Gain is convex in the two class weights on the left. Inside a segment it is therefore at
    most its value at a corner of the rectangle that those weights cross.
    """
    column, label_b = known.column, int64(stats.classes[1])
    all_a, all_b = known.class_counts[stats.classes[0]], known.class_counts[label_b]
    totals = (all_a, all_b, pair_impurity(stats, all_a, all_b))
    step, n_segments = _SHORT, 1
    if last - first >= _SHORT:
        step = max(8, int(0.7 * math.sqrt(last - first)))
        n_segments = (last - first) // step + 1
    a = b = 0.0
    lower_bound, done = gain_to_beat, 0
    for segment in range(n_segments + (n_segments > 1)):
        cut = min(first + segment * step, last + 1)
        more_a, more_b = _weigh_two_classes(stats, column[done:cut], label_b)
        a, b, done = a + more_a, b + more_b, cut
        gain = _gain(stats, totals, a, b) if n_segments > 1 else np.inf
        marks[segment, 0], marks[segment, 1], marks[segment, 2] = a, b, gain
        if n_segments > 1 and cut <= last and _is_cut(column, cut):
            lower_bound = max(lower_bound, gain)
    lower_bound -= _SAFE_MARGIN * stats.weight
    found = (0.0, 0, 0.0)
    for segment in range(n_segments):
        start = first + segment * step
        end = min(start + step, last + 1)
        if rank_of(column[start - 1]) == rank_of(column[end - 1]):
            continue
        a, b = marks[segment, 0], marks[segment, 1]
        if max(marks[segment, 2], marks[segment + 1, 2]) < lower_bound:
            corner = _gain(stats, totals, a, marks[segment + 1, 1])
            opposite = _gain(stats, totals, marks[segment + 1, 0], b)
            if max(corner, opposite) < lower_bound:
                continue
        for cut in range(start, end):
            gain = _gain(stats, totals, a, b) if _is_cut(column, cut) else -np.inf
            if gain > gain_to_beat:
                found, gain_to_beat = (gain, cut, a + b), gain + TOLERANCE * stats.weight
            entry = column[np.uint64(cut)]
            weight = weight_of(stats, entry)
            weight_b = weight * (label_of(entry) == label_b)
            a, b = a + (weight - weight_b), b + weight_b
    return found


@inline
def _gain(stats: NodeStats, totals: tuple[float, float, float], a: float, b: float) -> float:
    all_a, all_b, whole = totals
    return whole - pair_impurity(stats, a, b) - pair_impurity(stats, all_a - a, all_b - b)


@inline
def count_two_classes(entries: np.ndarray, label_b: int) -> tuple[float, float]:
    count = 0
    for i in range(len(entries)):
        count += label_of(entries[i]) == label_b
    return float(len(entries) - count), float(count)


@inline
def _weigh_two_classes(stats: NodeStats, entries: np.ndarray, label_b: int) -> tuple[float, float]:
    if stats.unit:
        return count_two_classes(entries, label_b)
    a = b = 0.0
    for i in range(len(entries)):
        weight = stats.weights[row_of(entries[i])]
        weight_b = weight * (label_of(entries[i]) == label_b)
        a, b = a + (weight - weight_b), b + weight_b
    return a, b
