"""A node's rows, added up by bin.

Each bin that is not empty then passes for one heavy row. That makes a *short column* of each
binned attribute, which is sorted, and is scored like any other column.

Adding up is most of the work, and a large node can often skip it. Each level of the stack keeps the
counts of the last node that was counted there, and the span of rows that they cover. When a node is
divided, its larger child stays on its level and the smaller one goes on top. The smaller one is
counted first and subtracted from the level below, which leaves there the counts of the larger.
Only whole numbers subtract exactly, so this is for rows of weight 1.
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

_N_QUANTITIES = 3
_WEIGHT, _SIZE, _RESIDUAL = range(_N_QUANTITIES)
_SPAN = np.dtype([("start", "i8"), ("end", "i8")])  # of `Slices.rows`
_KEPT_LEVELS = 40  # of the stack, whose height is about the logarithm of the rows
_WORD_BITS = 64


class Histogram(NamedTuple):
    sums: np.ndarray  # by quantity and bin; all 0 between nodes
    occupied: np.ndarray  # a bit for each bin that has rows; likewise
    short_entries: np.ndarray  # the short columns, end to end; an entry's row is its position
    short_starts: np.ndarray  # of each short column, and the end of the last
    short_sums: np.ndarray  # by quantity and position; a size is per unit of weight
    kept_counts: np.ndarray  # by level of the stack and bin
    kept_spans: np.ndarray  # by level, the rows in those counts


def new_histogram(bins: Bins, has_shared_rows: bool) -> Histogram:
    """An empty histogram. With shared rows it keeps no counts, as slices then overwrite others."""
    n_words = len(bins.entries) // _WORD_BITS + 1
    n_bins = n_words * _WORD_BITS
    n_levels = 0 if has_shared_rows else _KEPT_LEVELS
    return Histogram(
        sums=np.zeros((_N_QUANTITIES, n_bins)),
        occupied=np.zeros(n_words, np.int64),
        short_entries=np.empty(n_bins, np.int64),
        short_starts=np.zeros(len(bins.starts), np.int64),
        short_sums=np.empty((_N_QUANTITIES, n_bins)),
        kept_counts=np.empty((n_levels, n_bins)),
        kept_spans=np.full(n_levels, -1, _SPAN),
    )


@inline
def fill_histogram(stats: NodeStats, slices: Slices, level: int, histogram: Histogram) -> None:
    """Make the short columns of the node at this level of the stack."""
    bins = slices.bins
    task = slices.tasks[level]
    rows = slices.rows[task.start : task.end]
    # For a large node it is quicker to visit every bin than every cell of its rows.
    is_large = len(rows) * len(bins.attributes) > len(bins.entries) // 2
    has_sizes = len(stats.sizes) > 0
    has_residuals = stats.criterion == SQUARED_ERROR

    weights = histogram.sums[_WEIGHT]
    if is_large and stats.has_unit_weights and level < len(histogram.kept_counts):
        _count_by_subtraction(
            stats, slices, level, counts=histogram.kept_counts, spans=histogram.kept_spans
        )
        copy(histogram.kept_counts[level], weights)
    else:
        _add(stats, rows, bins, quantity=int64(_WEIGHT), sign=1.0, sums=weights)
    if has_sizes:
        _add(stats, rows, bins, quantity=int64(_SIZE), sign=1.0, sums=histogram.sums[_SIZE])
    if has_residuals:
        _add(stats, rows, bins, quantity=int64(_RESIDUAL), sign=1.0, sums=histogram.sums[_RESIDUAL])

    if is_large:
        for word in range(len(histogram.occupied)):
            bits = 0
            for bit in range(_WORD_BITS):
                has_rows = weights[np.uint64(word * _WORD_BITS + bit)] != 0
                bits |= int64(has_rows) << bit
            histogram.occupied[word] = bits
    else:
        for entry in rows:
            for place in range(len(bins.attributes)):
                bin_index = int64(bins.starts[place] + bins.codes[row_of(entry), place])
                histogram.occupied[bin_index // _WORD_BITS] |= 1 << (bin_index % _WORD_BITS)
    _write_short_columns(bins, histogram, has_sizes or has_residuals)


@inline
def _count_by_subtraction(
    stats: NodeStats, slices: Slices, level: int, counts: np.ndarray, spans: np.ndarray
) -> None:
    """Make `counts[level]` those of the node on this level, and take them from the level below."""
    task = slices.tasks[level]
    span = spans[level]
    node_counts = counts[level]

    # The counts kept here may be of this node's rows, and of a few after them that no smaller
    # sibling has taken away because it was never counted.
    n_surplus = span.end - task.end
    is_larger_sibling = span.start == task.start and 0 <= n_surplus < task.end - task.start
    if is_larger_sibling:
        rows = slices.rows[task.end : span.end]
        sign = -1.0
    else:
        clear(node_counts)
        rows = slices.rows[task.start : task.end]
        sign = 1.0
    _add(stats, rows, slices.bins, quantity=int64(_WEIGHT), sign=sign, sums=node_counts)
    span.start = task.start
    span.end = task.end

    if level == 0:
        return
    parent_span = spans[level - 1]
    is_smaller_sibling = parent_span.end == task.end and parent_span.start < task.start
    if is_smaller_sibling:
        parent_span.end = task.start
        parent_counts = counts[level - 1]
        for bin_index in range(len(node_counts)):
            parent_counts[bin_index] -= node_counts[bin_index]


@routine
def _add(
    stats: NodeStats, rows: np.ndarray, bins: Bins, quantity: int, sign: float, sums: np.ndarray
) -> None:
    """Add one quantity of each row to the `sums` of its bins. A `sign` of -1 subtracts weights."""
    codes = bins.codes
    starts = bins.starts
    n_binned = codes.shape[1]
    for i in range(len(rows)):
        entry = rows[i]
        # A row's codes may lie in two cache lines, so ask for its first and its last.
        row_ahead = row_of(rows[np.uint64(min(i + AHEAD, len(rows) - 1))])
        prefetch(codes, row_ahead * n_binned)
        prefetch(codes, (row_ahead + 1) * n_binned - 1)
        row = row_of(entry)
        if quantity == _WEIGHT:
            amount = sign * weight_of(stats, entry)
        elif quantity == _SIZE:
            amount = size_of(stats, entry)
        else:
            amount = stats.residuals[row]
        for place in range(n_binned):
            sums[starts[place] + codes[row, place]] += amount


@inline
def _write_short_columns(bins: Bins, histogram: Histogram, has_other_sums: bool) -> None:
    """Move the sums of the occupied bins into the short columns, and leave the bins empty.

    Unless `has_other_sums`, only weights were added up.
    """
    sums = histogram.sums
    short_sums = histogram.short_sums
    n_entries = 0
    next_place = 0  # of the first attribute whose short column has not begun
    for word in range(len(histogram.occupied)):
        bits = histogram.occupied[word]
        histogram.occupied[word] = 0
        while bits:
            bin_index = np.uint64(word * _WORD_BITS + lowest_bit(bits))
            bits &= bits - 1  # clears that bit
            weight = sums[_WEIGHT, bin_index]
            if weight == 0:
                continue
            while bin_index >= bins.starts[next_place]:
                histogram.short_starts[next_place] = n_entries
                next_place += 1
            position = np.uint64(n_entries)
            histogram.short_entries[position] = bins.entries[bin_index] | n_entries
            short_sums[_WEIGHT, position] = weight
            sums[_WEIGHT, bin_index] = 0.0
            if has_other_sums:
                short_sums[_SIZE, position] = sums[_SIZE, bin_index] / weight
                short_sums[_RESIDUAL, position] = sums[_RESIDUAL, bin_index]
                sums[_SIZE, bin_index] = 0.0
                sums[_RESIDUAL, bin_index] = 0.0
            n_entries += 1
    histogram.short_starts[next_place] = n_entries


@inline
def short_column(
    stats: NodeStats, histogram: Histogram, place: int
) -> tuple[np.ndarray, NodeStats]:
    """Return a binned attribute's short column, and the node's statistics with bins for rows."""
    start = histogram.short_starts[place]
    end = histogram.short_starts[place + 1]
    short_sums = histogram.short_sums
    stats_of_bins = NodeStats(
        criterion=stats.criterion,
        weight=stats.weight,
        size=stats.size,
        has_unit_weights=False,
        has_whole_weights=stats.has_whole_weights,
        classes=stats.classes,
        weights=short_sums[_WEIGHT],
        sizes=short_sums[_SIZE] if len(stats.sizes) else stats.sizes,
        residuals=short_sums[_RESIDUAL],
        logs=stats.logs,
    )
    return histogram.short_entries[start:end], stats_of_bins
