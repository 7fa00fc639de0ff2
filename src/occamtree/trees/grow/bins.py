"""Columns with few distinct values are not sorted. Each value and class has a bin of its own."""

import math
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import kernel
from occamtree.trees.matrix import Matrix, cell
from occamtree.trees.presort import BLOCK_ROWS, LABEL_SHIFT, MISSING, RANK_SHIFT, Ranking

MOST_BINS = 4096  # of one column
FEWEST_ROWS = 1000  # fewer are sorted sooner than binned
_ROWS_PER_BIN = 16  # at least, so that the bins take little memory beside the table


class Bins(NamedTuple):
    attributes: np.ndarray  # those that are binned
    starts: np.ndarray  # the first bin of each, and the end of the last
    codes: np.ndarray  # by row and binned attribute: its bin, counted from that start
    entries: np.ndarray  # by bin, its rank and class; they rise within an attribute


class _Distinct(NamedTuple):
    """Each column's values, numbered in the order of their first rows."""

    counts: np.ndarray  # past `values`' width, the column was given up
    values: np.ndarray  # infinity stands for a missing one
    rows: np.ndarray
    slots: np.ndarray  # a hash table of the numbers; -1 is free
    numbers: np.ndarray  # by attribute and row


def binned(table: Table, ranking: Ranking) -> Bins:
    """Bin the columns that have few values, and fill in their part of `ranking`."""
    (n_rows, n_attributes), n_classes = table.X.shape, len(table.schema.target.levels) or 1
    # Past this many values, sorting is faster. Regression has more small nodes, which favour it.
    most = math.isqrt(n_rows) // (1 if table.schema.target.discrete else 8)
    most = min(most, min(MOST_BINS, n_rows // _ROWS_PER_BIN) // n_classes)
    if n_rows < FEWEST_ROWS or most == 0:
        return no_bins()
    found = _Distinct(
        np.zeros(n_attributes, np.int64),
        np.full((n_attributes, most), np.nan),
        np.zeros((n_attributes, most), np.int32),
        np.full((n_attributes, 4 << most.bit_length()), -1, np.int16),
        np.empty((n_attributes, n_rows), np.uint16),
    )
    _number_values(ranking.matrix, found)
    attributes = np.flatnonzero(found.counts <= most)
    counts = found.counts[attributes]
    width = counts.max(initial=0)
    order = found.values[attributes, :width].argsort()
    values, rows = (each[attributes[:, None], order] for each in (found.values, found.rows))
    ranking.examples[attributes, :width] = rows
    ranking.rank_counts[attributes] = np.isfinite(values).sum(axis=1)
    ranks = np.where(ranking.nominal[attributes, None], values, np.arange(width))
    ranks = np.where(values == np.inf, MISSING, ranks)[~np.isnan(values)].astype(np.int64)
    bins = Bins(
        attributes,
        np.append(0, n_classes * counts.cumsum()).astype(np.uint32),
        np.empty((n_rows, len(attributes)), np.uint16),
        (ranks[:, None] << RANK_SHIFT | np.arange(n_classes) << LABEL_SHIFT).ravel(),
    )
    labels = table.y.astype(np.uint16) if n_classes > 1 else np.zeros(n_rows, np.uint16)
    _write_codes(found.numbers, n_classes * order.argsort(), labels, attributes, bins.codes)
    return bins


def no_bins() -> Bins:
    nothing = np.empty(0, np.int64)
    return Bins(nothing, np.zeros(1, np.uint32), np.empty((0, 0), np.uint16), nothing)


@kernel
def _number_values(matrix: Matrix, found: _Distinct) -> None:
    (n_attributes, n_rows), most = found.numbers.shape, found.values.shape[1]
    mask = found.slots.shape[1] - 1
    for start in range(0, n_rows, BLOCK_ROWS):
        for attribute in range(n_attributes):
            slots, values = found.slots[attribute], found.values[attribute]
            row, count = start, found.counts[attribute]
            while row < min(start + BLOCK_ROWS, n_rows) and count <= most:
                value = cell(matrix, row, attribute) + 0.0  # makes -0.0 into 0.0
                value = value if value < np.inf else np.inf
                bits = np.float64(value).view(np.int64)
                slot = ((bits ^ bits >> 32) * 0x2545F4914F6CDD1D >> 40) & mask
                number = slots[np.uint64(slot)]
                while number >= 0 and values[number] != value:
                    slot = (slot + 1) & mask
                    number = slots[slot]
                if number < 0:
                    if count < most:
                        slots[slot], values[count], found.rows[attribute, count] = count, value, row
                    number, count = count, count + 1
                found.numbers[attribute, np.uint64(row)] = number
                row += 1
            found.counts[attribute] = count


@kernel
def _write_codes(
    numbers: np.ndarray,
    firsts: np.ndarray,
    labels: np.ndarray,
    attributes: np.ndarray,
    codes: np.ndarray,
) -> None:
    """`firsts` has the first bin of each numbered value."""
    for start in range(0, len(codes), BLOCK_ROWS):
        for at in range(len(attributes)):
            for row in range(start, min(start + BLOCK_ROWS, len(codes))):
                own = np.uint64(row)
                codes[own, at] = firsts[at, numbers[attributes[at], own]] + labels[own]
