"""The best cut of a continuous attribute. Cut `i` has the first `i` entries on its left."""

import math
from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine, step
from occamtree.trees.columns import label_of, rank_of, row_of
from occamtree.trees.criteria import (
    MISCLASSIFICATION,
    SQUARED_ERROR,
    Sample,
    combine,
    impurity,
    pair_impurity,
    tally_impurity,
    term,
    weight_of,
)
from occamtree.trees.tree import TOLERANCE

Found = tuple[float, int, float]  # gain, cut (0 if there is none) and the weight on its left

_SAFE_MARGIN = 100 * TOLERANCE  # cuts this close to the best might win a tie, so none is skipped


class Known(NamedTuple):
    """The rows of a node that have the attribute."""

    column: np.ndarray
    tally: np.ndarray
    weight: float


class CutScratch(NamedTuple):
    left: np.ndarray  # a tally
    terms: np.ndarray  # by class, its term on the left and on the right
    marks: np.ndarray  # at the start of each block: both classes' weights, and the gain


def cut_scratch(n_rows: int, n_classes: int) -> CutScratch:
    blocks = 2 * math.isqrt(n_rows) + 8
    return CutScratch(np.empty(n_classes), np.empty((n_classes, 2)), np.empty((blocks, 3)))


@step
def best_cut(
    sample: Sample, known: Known, scratch: CutScratch, least: float, charged: bool, bar: float
) -> Found:
    """The first cut of highest gain above `bar` with weight `least` on both sides.

    If `charged`, gain is lowered by the bits that it takes to name one of the cuts tried.
    """
    first, last = _allowed_cuts(sample, known.column, least - TOLERANCE)
    tried = _count_cuts(known.column[first - 1 : last + 1]) if charged else int(first <= last)
    if tried == 0:
        return 0.0, 0, 0.0
    charge = math.log2(tried) if tried > 1 else 0.0
    if sample.criterion == SQUARED_ERROR:
        gain, cut, left = _sweep_residuals(sample, known, first, last, bar + charge)
    elif len(sample.classes) == 2:
        gain, cut, left = _sweep_two_classes(
            sample, known, scratch.marks, first, last, bar + charge
        )
    else:
        gain, cut, left = _sweep_classes(sample, known, scratch, first, last, bar + charge)
    return gain - charge, cut, left


@inline
def _allowed_cuts(sample: Sample, column: np.ndarray, least: float) -> tuple[int, int]:
    first, weight = 1, weight_of(sample, column[0])
    while weight < least and first < len(column):
        weight += weight_of(sample, column[first])
        first += 1
    last = len(column) - 1
    weight = weight_of(sample, column[last])
    while weight < least and last > 0:
        last -= 1
        weight += weight_of(sample, column[last])
    return first, last


@routine
def _count_cuts(column: np.ndarray) -> int:
    count = 0
    for i in range(len(column) - 1):
        count += rank_of(column[i]) != rank_of(column[i + 1])
    return count


@inline
def _is_cut(column: np.ndarray, cut: int) -> bool:
    return rank_of(column[np.uint64(cut - 1)]) != rank_of(column[np.uint64(cut)])


@inline
def _sweep_residuals(sample: Sample, known: Known, first: int, last: int, bar: float) -> Found:
    """With weight w and residuals s on the left, gain = (s - w S/W)² W / (w (W - w))."""
    column, total = known.column, known.weight
    mean, found = known.tally[0] / total, (0.0, 0, 0.0)
    left = excess = 0.0
    scaled_bar = bar / total
    for i in range(last):
        weight = weight_of(sample, column[i])
        left += weight
        excess += sample.residuals[row_of(column[i])] - weight * mean
        spread = left * (total - left)
        if excess * excess > scaled_bar * spread and i + 1 >= first and _is_cut(column, i + 1):
            found = (excess * excess * total / spread, i + 1, left)
            scaled_bar = (found[0] + TOLERANCE * sample.weight) / total
    return found


@inline
def _sweep_classes(
    sample: Sample, known: Known, scratch: CutScratch, first: int, last: int, bar: float
) -> Found:
    """Between two cuts, only the terms of the classes that crossed over are computed again."""
    column, tally, terms = known.column, scratch.left, scratch.terms
    whole, found = tally_impurity(sample, known.tally, known.weight), (0.0, 0, 0.0)
    for label in sample.classes:
        tally[label] = 0.0
    left = on_left = on_right = 0.0
    previous = -len(sample.classes)
    for i in range(last):
        weight = weight_of(sample, column[i])
        tally[label_of(column[i])] += weight
        left += weight
        if i + 1 < first or not _is_cut(column, i + 1):
            continue
        # Starting afresh now and then keeps rounding errors from piling up.
        afresh = i - previous >= len(sample.classes) or i & 1023 == 0
        if afresh or sample.criterion == MISCLASSIFICATION:
            on_left = on_right = 0.0
            for label in sample.classes:
                terms[label, 0] = term(sample, tally[label])
                terms[label, 1] = term(sample, known.tally[label] - tally[label])
                on_left = combine(sample, on_left, terms[label, 0])
                on_right = combine(sample, on_right, terms[label, 1])
        else:
            for crossed in range(previous + 1, i + 1):
                label = label_of(column[np.uint64(crossed)])
                new_left = term(sample, tally[label])
                new_right = term(sample, known.tally[label] - tally[label])
                on_left += new_left - terms[label, 0]
                on_right += new_right - terms[label, 1]
                terms[label, 0], terms[label, 1] = new_left, new_right
        previous = i
        gain = whole - impurity(sample, left, on_left)
        gain -= impurity(sample, known.weight - left, on_right)
        if gain > bar:
            found, bar = (gain, i + 1, left), gain + TOLERANCE * sample.weight
    return found


@inline
def _sweep_two_classes(
    sample: Sample, known: Known, marks: np.ndarray, first: int, last: int, bar: float
) -> Found:
    """Count the rows in blocks, and look inside only the blocks that could hold the best cut.

    Gain is convex in the two class weights on the left. Inside a block it is therefore at most
    its value at a corner of the rectangle that those weights cross.
    """
    column, label_b = known.column, sample.classes[1]
    all_a, all_b = known.tally[sample.classes[0]], known.tally[label_b]
    totals = (all_a, all_b, pair_impurity(sample, all_a, all_b))
    step = max(8, int(0.7 * math.sqrt(last - first)))
    n_blocks = (last - first) // step + 1
    a = b = 0.0
    floor, done = bar, 0
    for block in range(n_blocks + 1):
        cut = min(first + block * step, last + 1)
        more_a, more_b = _weigh_two_classes(sample, column[done:cut], label_b)
        a, b, done = a + more_a, b + more_b, cut
        gain = _gain(sample, totals, a, b)
        marks[block, 0], marks[block, 1], marks[block, 2] = a, b, gain
        if cut <= last and _is_cut(column, cut):
            floor = max(floor, gain)
    floor -= _SAFE_MARGIN * sample.weight
    found = (0.0, 0, 0.0)
    for block in range(n_blocks):
        start = first + block * step
        end = min(start + step, last + 1)
        if rank_of(column[start - 1]) == rank_of(column[end - 1]):
            continue
        a, b = marks[block, 0], marks[block, 1]
        if max(marks[block, 2], marks[block + 1, 2]) < floor:
            corner = _gain(sample, totals, a, marks[block + 1, 1])
            opposite = _gain(sample, totals, marks[block + 1, 0], b)
            if max(corner, opposite) < floor:
                continue
        for cut in range(start, end):
            gain = _gain(sample, totals, a, b) if _is_cut(column, cut) else -np.inf
            if gain > bar:
                found, bar = (gain, cut, a + b), gain + TOLERANCE * sample.weight
            entry = column[np.uint64(cut)]
            weight = weight_of(sample, entry)
            weight_b = weight * (label_of(entry) == label_b)
            a, b = a + (weight - weight_b), b + weight_b
    return found


@inline
def _gain(sample: Sample, totals: tuple[float, float, float], a: float, b: float) -> float:
    all_a, all_b, whole = totals
    return whole - pair_impurity(sample, a, b) - pair_impurity(sample, all_a - a, all_b - b)


@inline
def _weigh_two_classes(sample: Sample, entries: np.ndarray, label_b: int) -> tuple[float, float]:
    if sample.unit:
        count = 0
        for i in range(len(entries)):
            count += label_of(entries[i]) == label_b
        return float(len(entries) - count), float(count)
    a = b = 0.0
    for i in range(len(entries)):
        weight = sample.weights[row_of(entries[i])]
        weight_b = weight * (label_of(entries[i]) == label_b)
        a, b = a + (weight - weight_b), b + weight_b
    return a, b
