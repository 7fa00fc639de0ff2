"""A node's rows, added up by bin.

Each bin that is not empty then passes for one heavy row. That makes a short sorted column of each
binned attribute, which is scored like any other.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, int64, routine
from occamtree.jit.intrinsics import AHEAD, lowest_bit, prefetch
from occamtree.trees.grow.bins import Bins
from occamtree.trees.grow.criteria import SQUARED_ERROR, NodeStats, size_of, weight_of
from occamtree.trees.grow.partition import Slices
from occamtree.trees.presort import row_of
from occamtree.trees.tree import clear, copy

_WEIGHT, _SIZE, _RESIDUAL = range(3)
_LEVELS = 40  # of the stack, whose height is about the logarithm of the rows


class Histogram(NamedTuple):
    sums: np.ndarray  # by bin: weights, sizes and residuals; all 0 between nodes
    marks: np.ndarray  # a bit for each bin that has rows; likewise
    entries: np.ndarray  # the short columns, end to end; an entry's row is its position
    starts: np.ndarray  # of each of them
    amounts: np.ndarray  # the `sums` by position
    counts: np.ndarray  # by level of the stack and bin, left by an earlier node
    counted: np.ndarray  # by level, the start and end of the rows in those counts


def new_histogram(bins: Bins, shares: bool) -> Histogram:
    """Counts cannot be kept in a tree that `shares` rows, since its slices overwrite others."""
    size, levels = 64 * (len(bins.entries) // 64 + 1), 0 if shares else _LEVELS
    return Histogram(
        np.zeros((3, size)),
        np.zeros(size // 64, np.int64),
        np.empty(size, np.int64),
        np.zeros(len(bins.starts), np.int64),
        np.empty((3, size)),
        np.empty((levels, size)),
        np.full((levels, 2), -1),
    )


@inline
def fill(stats: NodeStats, slices: Slices, level: int, histogram: Histogram) -> None:
    """Make the short columns of the node at this level of the stack."""
    bins, start, end = slices.bins, slices.tasks[level].start, slices.tasks[level].end
    rows, weights = slices.rows[start:end], histogram.sums[_WEIGHT]
    large = len(rows) * len(bins.attributes) > len(bins.entries) // 2
    if large and stats.unit and level < len(histogram.counts):
        _count_by_subtraction(stats, slices, level, histogram.counts, histogram.counted)
        copy(histogram.counts[level], weights)
    else:
        _add(stats, rows, bins, int64(_WEIGHT), 1.0, weights)
    if len(stats.sizes):
        _add(stats, rows, bins, int64(_SIZE), 1.0, histogram.sums[_SIZE])
    if stats.criterion == SQUARED_ERROR:
        _add(stats, rows, bins, int64(_RESIDUAL), 1.0, histogram.sums[_RESIDUAL])
    for word in range(len(histogram.marks) * large):  # it is quicker to look at all bins
        bits = 0
        for bit in range(64):
            bits |= int64(weights[np.uint64(64 * word + bit)] != 0) << bit
        histogram.marks[word] = bits
    for entry in rows[: len(rows) * (not large)]:
        for at in range(len(bins.attributes)):
            used = int64(bins.starts[at] + bins.codes[row_of(entry), at])
            histogram.marks[used >> 6] |= 1 << (used & 63)
    _list_marked(bins, histogram, len(stats.sizes) > 0 or stats.criterion == SQUARED_ERROR)


@inline
def _count_by_subtraction(
    stats: NodeStats, slices: Slices, level: int, counts: np.ndarray, counted: np.ndarray
) -> None:
    """The larger child takes its parent's level, and its counts less the smaller one's.

    Whole numbers subtract exactly, so this is only for rows of weight 1.
    """
    start, end, own = slices.tasks[level].start, slices.tasks[level].end, counts[level]
    rows, sign = slices.rows[start:end], 1.0
    if counted[level, 0] == start and 0 <= counted[level, 1] - end < end - start:
        rows, sign = slices.rows[end : counted[level, 1]], -1.0
    else:
        clear(own)
    _add(stats, rows, slices.bins, int64(_WEIGHT), sign, own)
    counted[level, 0], counted[level, 1] = start, end
    if level and counted[level - 1, 1] == end and counted[level - 1, 0] < start:
        counted[level - 1, 1], sibling = start, counts[level - 1]
        for index in range(len(own)):
            sibling[index] -= own[index]


@routine
def _add(
    stats: NodeStats, rows: np.ndarray, bins: Bins, kind: int, sign: float, sums: np.ndarray
) -> None:
    codes, starts = bins.codes, bins.starts
    for i in range(len(rows)):
        entry, ahead = rows[i], row_of(rows[np.uint64(min(i + AHEAD, len(rows) - 1))])
        prefetch(codes, ahead * codes.shape[1])
        prefetch(codes, (ahead + 1) * codes.shape[1] - 1)
        row, amount = row_of(entry), sign * weight_of(stats, entry)
        if kind != _WEIGHT:
            amount = size_of(stats, entry) if kind == _SIZE else stats.residuals[row]
        for at in range(codes.shape[1]):
            sums[starts[at] + codes[row, at]] += amount


@inline
def _list_marked(bins: Bins, histogram: Histogram, beyond_weights: bool) -> None:
    """Move the sums of the marked bins that have rows into the short columns."""
    starts, sums, marks = bins.starts, histogram.sums, histogram.marks
    count = at = 0
    for word in range(len(marks)):
        bits, marks[word] = marks[word], 0
        while bits:
            index, bits = np.uint64(64 * word + lowest_bit(bits)), bits & (bits - 1)
            weight, position = sums[_WEIGHT, index], np.uint64(count)
            if weight == 0:
                continue
            while index >= starts[at]:
                histogram.starts[at] = count
                at += 1
            histogram.entries[position] = bins.entries[index] | count
            histogram.amounts[_WEIGHT, position], sums[_WEIGHT, index] = weight, 0.0
            if beyond_weights:
                histogram.amounts[_SIZE, position] = sums[_SIZE, index] / weight
                histogram.amounts[_RESIDUAL, position] = sums[_RESIDUAL, index]
                sums[_SIZE, index] = sums[_RESIDUAL, index] = 0.0
            count += 1
    histogram.starts[at] = count


@inline
def short_column(stats: NodeStats, histogram: Histogram, at: int) -> tuple[np.ndarray, NodeStats]:
    """The entries of a binned attribute, and the node as seen through them."""
    amounts = histogram.amounts
    return histogram.entries[histogram.starts[at] : histogram.starts[at + 1]], NodeStats(
        stats.criterion,
        stats.weight,
        stats.size,
        False,
        stats.whole,
        stats.classes,
        amounts[_WEIGHT],
        amounts[_SIZE][: amounts.shape[1] * (len(stats.sizes) > 0)],
        amounts[_RESIDUAL],
        stats.logs,
    )
