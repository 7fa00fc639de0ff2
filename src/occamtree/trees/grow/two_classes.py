"""The best cut between two classes, without computing the gain of most cuts.

Call the classes A and B. A cut's gain depends only on their weights (a, b) on its left, and is
convex in them. Both rise as the cut moves right, so the cuts of a *segment* of the column stay in
the rectangle between the (a, b) of its two ends. No cut in it gains more than the best corner.

A first pass only adds up weights, which is fast, and leaves a *mark* at the ends of each segment.
The best cut at a mark is a lower bound on the best of all. A second pass then tries the cuts of
only those segments that have a corner which reaches that bound.
"""

import math

import numpy as np

from occamtree.jit import inline, int64
from occamtree.trees.grow.criteria import NodeStats, TestedRows, pair_impurity, weight_of
from occamtree.trees.presort import is_cut, label_of, rank_of, row_of
from occamtree.trees.tree import TOLERANCE

_MARK = np.dtype([("left_a", "f8"), ("left_b", "f8"), ("gain", "f8")])

_FEW_CUTS = 24  # up to this many are one segment
_SHORTEST_SEGMENT = 8
_LENGTH_PER_ROOT = 0.7  # times the root of the cuts: it balances the work of the two passes
_SAFE_MARGIN = 100 * TOLERANCE  # cuts this close to the best might win a tie, so none is skipped

_Totals = tuple[float, float, float]  # of all the tested rows: the weights of A and B, the impurity


def new_marks(n_rows: int) -> np.ndarray:
    """Room for the marks of a column, which are at most about twice the root of its rows."""
    return np.empty(2 * math.isqrt(n_rows) + 8, _MARK)


@inline
def sweep_two_classes(
    stats: NodeStats,
    tested: TestedRows,
    marks: np.ndarray,
    first_cut: int,
    last_cut: int,
    gain_to_beat: float,
) -> tuple[float, int, float]:
    """Sweep for the best cut between two classes. It takes and returns what those in `cuts` do."""
    column = tested.column
    label_b = int64(stats.classes[1])
    total_a = tested.class_counts[stats.classes[0]]
    total_b = tested.class_counts[label_b]
    totals = (total_a, total_b, pair_impurity(stats, total_a, total_b))

    segment_length = _FEW_CUTS
    n_segments = 1
    span = last_cut - first_cut
    if span >= _FEW_CUTS:
        segment_length = max(_SHORTEST_SEGMENT, int(_LENGTH_PER_ROOT * math.sqrt(span)))
        n_segments = span // segment_length + 1

    # A lone segment is searched whatever its corners are, so only its start is marked.
    n_marks = n_segments + 1 if n_segments > 1 else 1
    best_marked_gain = _mark_segments(
        stats,
        column,
        totals,
        marks=marks[:n_marks],
        first_cut=first_cut,
        last_cut=last_cut,
        segment_length=segment_length,
    )
    lower_bound = max(gain_to_beat, best_marked_gain) - _SAFE_MARGIN * stats.weight

    best = (0.0, 0, 0.0)
    for segment in range(n_segments):
        start = first_cut + segment * segment_length
        end = min(start + segment_length, last_cut + 1)
        has_cuts = rank_of(column[start - 1]) != rank_of(column[end - 1])
        if not has_cuts:
            continue
        start_mark = marks[segment]
        end_mark = marks[segment + 1]
        left_a = start_mark.left_a
        left_b = start_mark.left_b
        if n_segments > 1 and max(start_mark.gain, end_mark.gain) < lower_bound:
            gain_if_b_first = _gain(stats, totals, left_a, end_mark.left_b)
            gain_if_a_first = _gain(stats, totals, end_mark.left_a, left_b)
            if max(gain_if_b_first, gain_if_a_first) < lower_bound:
                continue
        for cut in range(start, end):
            if is_cut(column, cut):
                gain = _gain(stats, totals, left_a, left_b)
                if gain > gain_to_beat:
                    best = (gain, cut, left_a + left_b)
                    gain_to_beat = gain + TOLERANCE * stats.weight
            entry = column[np.uint64(cut)]
            weight = weight_of(stats, entry)
            weight_b = weight * (label_of(entry) == label_b)  # a branch would be guessed wrong
            left_a += weight - weight_b
            left_b += weight_b
    return best


@inline
def _mark_segments(
    stats: NodeStats,
    column: np.ndarray,
    totals: _Totals,
    marks: np.ndarray,
    first_cut: int,
    last_cut: int,
    segment_length: int,
) -> float:
    """Fill `marks`, a segment apart, and return the highest gain of an allowed cut among them.

    A single mark bounds nothing, so its gain is not computed.
    """
    label_b = int64(stats.classes[1])
    best_gain = -np.inf
    left_a = left_b = 0.0
    previous_cut = 0
    for segment in range(len(marks)):
        cut = min(first_cut + segment * segment_length, last_cut + 1)
        more_a, more_b = _weigh_two_classes(stats, column[previous_cut:cut], label_b)
        previous_cut = cut
        left_a += more_a
        left_b += more_b
        mark = marks[segment]
        mark.left_a = left_a
        mark.left_b = left_b
        if len(marks) > 1:
            mark.gain = _gain(stats, totals, left_a, left_b)
            if cut <= last_cut and is_cut(column, cut):
                best_gain = max(best_gain, mark.gain)
    return best_gain


@inline
def _gain(stats: NodeStats, totals: _Totals, left_a: float, left_b: float) -> float:
    """The gain of a cut with these weights of the two classes on its left."""
    total_a, total_b, uncut_impurity = totals
    on_left = pair_impurity(stats, left_a, left_b)
    on_right = pair_impurity(stats, total_a - left_a, total_b - left_b)
    return uncut_impurity - on_left - on_right


@inline
def count_two_classes(entries: np.ndarray, label_b: int) -> tuple[float, float]:
    """How many of the entries are of class A, and how many of class B."""
    n_b = 0
    for i in range(len(entries)):
        n_b += label_of(entries[i]) == label_b  # no branch, so it is vectorised
    return float(len(entries) - n_b), float(n_b)


@inline
def _weigh_two_classes(stats: NodeStats, entries: np.ndarray, label_b: int) -> tuple[float, float]:
    """What the entries of class A weigh, and what those of class B do."""
    if stats.has_unit_weights:
        return count_two_classes(entries, label_b)
    total_a = total_b = 0.0
    for i in range(len(entries)):
        weight = stats.weights[row_of(entries[i])]
        weight_b = weight * (label_of(entries[i]) == label_b)  # a branch would be guessed wrong
        total_a += weight - weight_b
        total_b += weight_b
    return total_a, total_b
