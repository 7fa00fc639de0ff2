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
from occamtree.trees.presort import row_of

_WEIGHT, _SIZE, _RESIDUAL = range(3)


class Histogram(NamedTuple):
    sums: np.ndarray  # by bin: weights, sizes and residuals; all 0 between nodes
    marks: np.ndarray  # a bit for each bin that may have rows; likewise
    entries: np.ndarray  # the short columns, end to end; an entry's row is its position
    starts: np.ndarray  # of each of them
    amounts: np.ndarray  # the `sums` by position


def new_histogram(bins: Bins) -> Histogram:
    size = 64 * (len(bins.entries) // 64 + 1)
    return Histogram(
        np.zeros((3, size)),
        np.zeros(size // 64, np.int64),
        np.empty(size, np.int64),
        np.zeros(len(bins.starts), np.int64),
        np.empty((3, size)),
    )


@routine
def fill(stats: NodeStats, rows: np.ndarray, bins: Bins, histogram: Histogram) -> None:
    codes, starts, sums, marks = bins.codes, bins.starts, histogram.sums, histogram.marks
    sized, regression = len(stats.sizes) > 0, stats.criterion == SQUARED_ERROR
    for kind in range(3):
        if (kind == _SIZE and not sized) or (kind == _RESIDUAL and not regression):
            continue
        own = sums[kind]
        for i in range(len(rows)):
            entry, ahead = rows[i], row_of(rows[np.uint64(min(i + AHEAD, len(rows) - 1))])
            prefetch(codes, ahead * codes.shape[1])
            prefetch(codes, (ahead + 1) * codes.shape[1] - 1)
            row, amount = row_of(entry), weight_of(stats, entry)
            if kind != _WEIGHT:
                amount = size_of(stats, entry) if kind == _SIZE else stats.residuals[row]
            for at in range(codes.shape[1]):
                own[starts[at] + codes[row, at]] += amount
    if len(rows) * codes.shape[1] > 2 * len(bins.entries):  # it is quicker to look at all bins
        for word in range(len(marks)):
            marks[word] = -1
    else:
        for entry in rows:
            for at in range(codes.shape[1]):
                used = int64(starts[at] + codes[row_of(entry), at])
                marks[used >> 6] |= 1 << (used & 63)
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
            if sized or regression:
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
