"""Columns with few distinct values are not sorted. Each value and class has a bin of its own.

Nothing is rounded, so a binned column gives the same tree as a sorted one. An attribute's bins are
in the order of its values, with the missing value last, and within a value in that of the classes.
A row's *code* says which of the attribute's bins it is in:

    code = position of the row's value * number of classes + the row's class
"""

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
_REGRESSION_DIVISOR = 8  # regression has more small nodes, which favour sorting

_FREE_SLOT = -1
_SLOTS_PER_VALUE = 4  # at least, so that few values collide in the hash table
_HASH_MULTIPLIER = 0x2545F4914F6CDD1D  # odd, and with bits that look random


class Bins(NamedTuple):
    attributes: np.ndarray  # those that are binned
    starts: np.ndarray  # the first bin of each, and the end of the last
    codes: np.ndarray  # by row and binned attribute: its bin, counted from that start
    entries: np.ndarray  # by bin, its rank and class; they rise within an attribute


class _DistinctValues(NamedTuple):
    """Each column's values, numbered in the order of their first rows."""

    counts: np.ndarray  # by attribute; more than `values` has room for if there are too many
    values: np.ndarray  # by attribute and number; infinity is the missing value, NaN is unused
    first_rows: np.ndarray  # beside `values`
    slots: np.ndarray  # by attribute, a hash table from a value to its number
    numbers: np.ndarray  # by attribute and row


def binned(table: Table, ranking: Ranking, most_values: int | None = None) -> Bins:
    """Bin the columns that have few values, and fill in their part of `ranking`.

    By default `most_values` is as many as repay binning for a single full tree.
    """
    n_rows = len(table)
    n_classes = max(1, len(table.schema.target.levels))  # regression counts as one class
    if most_values is None:
        most_values = _most_values(table, n_classes)
    if most_values == 0:
        return no_bins()
    distinct = _distinct_values(table, ranking.matrix, most_values)
    attributes = np.flatnonzero(distinct.counts <= most_values)
    counts = distinct.counts[attributes]
    width = counts.max(initial=0)

    # Sorting puts the missing value after the known ones, and the unused places last.
    order = distinct.values[attributes, :width].argsort()
    values = distinct.values[attributes[:, None], order]
    ranking.examples[attributes, :width] = distinct.first_rows[attributes[:, None], order]
    ranking.rank_counts[attributes] = np.isfinite(values).sum(axis=1)

    bins = Bins(
        attributes=attributes,
        starts=np.append(0, n_classes * counts.cumsum()).astype(np.uint32),
        codes=np.empty((n_rows, len(attributes)), np.uint16),
        entries=_bin_entries(values, ranking.nominal[attributes], n_classes),
    )
    labels = table.y.astype(np.uint16) if n_classes > 1 else np.zeros(n_rows, np.uint16)
    positions = order.argsort()  # by a value's number
    _write_codes(
        numbers=distinct.numbers,
        first_codes=n_classes * positions,
        labels=labels,
        attributes=attributes,
        codes=bins.codes,
    )
    return bins


def no_bins() -> Bins:
    """The bins of a table whose columns are all sorted."""
    return Bins(
        attributes=np.empty(0, np.int64),
        starts=np.zeros(1, np.uint32),
        codes=np.empty((0, 0), np.uint16),
        entries=np.empty(0, np.int64),
    )


def _most_values(table: Table, n_classes: int) -> int:
    """How many distinct values a column may have and still be binned."""
    if len(table) < FEWEST_ROWS:
        return 0
    faster_than_sorting = math.isqrt(len(table))
    if not table.schema.target.discrete:
        faster_than_sorting //= _REGRESSION_DIVISOR
    most_bins = min(MOST_BINS, len(table) // _ROWS_PER_BIN)
    return min(faster_than_sorting, most_bins // n_classes)


def _distinct_values(table: Table, matrix: Matrix, most_values: int) -> _DistinctValues:
    """Find and number each attribute's distinct values, giving up on one past `most_values`."""
    n_rows, n_attributes = table.X.shape
    n_slots = _SLOTS_PER_VALUE << most_values.bit_length()  # a power of two
    distinct = _DistinctValues(
        counts=np.zeros(n_attributes, np.int64),
        values=np.full((n_attributes, most_values), np.nan),
        first_rows=np.zeros((n_attributes, most_values), np.int32),
        slots=np.full((n_attributes, n_slots), _FREE_SLOT, np.int16),
        numbers=np.empty((n_attributes, n_rows), np.uint16),
    )
    _number_values(matrix, distinct)
    return distinct


def _bin_entries(values: np.ndarray, nominal: np.ndarray, n_classes: int) -> np.ndarray:
    """The entry of every bin, given each binned attribute's `values` in rising order."""
    ranks = np.where(nominal[:, None], values, np.arange(values.shape[1]))
    ranks = np.where(values == np.inf, MISSING, ranks)
    used_ranks = ranks[~np.isnan(values)].astype(np.int64)
    labels = np.arange(n_classes)
    return ((used_ranks[:, None] << RANK_SHIFT) | (labels << LABEL_SHIFT)).ravel()


@kernel
def _number_values(matrix: Matrix, distinct: _DistinctValues) -> None:
    """Fill in `distinct`, giving a column up as soon as it has too many values."""
    n_attributes, n_rows = distinct.numbers.shape
    most_values = distinct.values.shape[1]
    slot_mask = distinct.slots.shape[1] - 1
    for start in range(0, n_rows, BLOCK_ROWS):
        end = min(start + BLOCK_ROWS, n_rows)
        for attribute in range(n_attributes):
            slots = distinct.slots[attribute]
            values = distinct.values[attribute]
            count = distinct.counts[attribute]
            row = start
            while row < end and count <= most_values:
                value = cell(matrix, row, attribute) + 0.0  # makes -0.0 into 0.0
                value = value if value < np.inf else np.inf  # NaN would not equal itself

                # Probe from the value's hash until the value or a free slot (negative) turns up.
                bits = np.float64(value).view(np.int64)
                # Round numbers differ only in their high half, so that is folded into the low one.
                mixed_bits = (bits ^ (bits >> 32)) * _HASH_MULTIPLIER
                slot = (mixed_bits >> 40) & slot_mask  # a product's high bits are mixed best
                number = slots[np.uint64(slot)]
                while number >= 0 and values[number] != value:
                    slot = (slot + 1) & slot_mask
                    number = slots[slot]

                if number < 0:
                    if count < most_values:
                        slots[slot] = count
                        values[count] = value
                        distinct.first_rows[attribute, count] = row
                    number = count
                    count += 1
                distinct.numbers[attribute, np.uint64(row)] = number
                row += 1
            distinct.counts[attribute] = count


@kernel
def _write_codes(
    numbers: np.ndarray,
    first_codes: np.ndarray,
    labels: np.ndarray,
    attributes: np.ndarray,
    codes: np.ndarray,
) -> None:
    """Fill in `codes`. The grower can then find a row's bins without looking at its values.

    `numbers` says, by attribute and row, which of the column's distinct values the row has.
    `first_codes` has, by place in `attributes` and by that number, the value's code with class 0.
    """
    # `numbers` lies by column and `codes` by row. Blocks of rows keep both in the cache.
    for start in range(0, len(codes), BLOCK_ROWS):
        end = min(start + BLOCK_ROWS, len(codes))
        for place in range(len(attributes)):
            for signed_row in range(start, end):
                row = np.uint64(signed_row)  # spares Numba's check for a negative index
                number = numbers[attributes[place], row]
                codes[row, place] = first_codes[place, number] + labels[row]
