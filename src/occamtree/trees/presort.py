"""Each column sorted once, as integers that hold a row's rank, class and number side by side.

Such an integer is an *entry*:

    rank << RANK_SHIFT | class << LABEL_SHIFT | row

A number's *rank* is its position among its column's distinct values, and a level's is its position
among the attribute's levels. A sweep along a sorted column therefore reads nothing but entries.

NumPy sorts plain integers several times as fast as it finds the order of doubles. So each cell
first becomes a *key*: the bits of its double, arranged to compare as the double does, with the
lowest bits replaced by a *tail* that holds the row and its class. The keys are sorted, and then
turned into entries. Values that differ only in the bits that the tail took are put right then.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import inline, int64, kernel, routine
from occamtree.trees.matrix import Matrix, as_matrix, cell
from occamtree.trees.sorting import sort_together

LABEL_SHIFT = 25
RANK_SHIFT = 37
MISSING = (1 << 25) - 1  # the rank of a missing value; the greatest, so that those come last
BLOCK_ROWS = 256  # that stay in the cache while one column after another is read

_ROW_MASK = (1 << LABEL_SHIFT) - 1
_LABEL_MASK = (1 << (RANK_SHIFT - LABEL_SHIFT)) - 1
_ALL_BUT_SIGN = (1 << 63) - 1
_MISSING_KEY = (1 << 63) - 1  # above the key of any number
_CELLS_PER_JOB = 50_000  # enough to be worth a call from Python
_MOST_KEY_JOBS = 16

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # `map`, or a pool's


class Ranking(NamedTuple):
    """What it takes to turn a rank back into a value."""

    matrix: Matrix
    nominal: np.ndarray  # by attribute: its levels have no order, so it is not cut
    level_counts: np.ndarray  # of a nominal attribute; 0 for any other
    rank_counts: np.ndarray  # how many distinct values a continuous attribute has
    examples: np.ndarray  # by attribute and rank, a row that has that value


@inline
def rank_of(entry: int) -> int:
    return entry >> RANK_SHIFT


@inline
def label_of(entry: int) -> int:
    return (entry >> LABEL_SHIFT) & _LABEL_MASK


@inline
def row_of(entry: int) -> int:
    return entry & _ROW_MASK


@inline
def is_cut(column: np.ndarray, position: int) -> bool:
    """Whether a threshold can part a column's entry at `position` from the one before it."""
    return rank_of(column[np.uint64(position - 1)]) != rank_of(column[np.uint64(position)])


@inline
def count_below(column: np.ndarray, rank: int) -> int:
    """How many entries of a sorted column have a lower rank."""
    size = len(column)
    if size == 0 or rank_of(column[size - 1]) < rank:
        return size
    # A binary search. It multiplies where it could branch, because the processor cannot guess
    # such a branch.
    count = 0
    while size > 1:
        half = size >> 1
        half_is_below = rank_of(column[np.uint64(count + half - 1)]) < rank
        count += half * half_is_below
        size -= half
    return count


@inline
def value_at(ranking: Ranking, attribute: int, rank: int) -> float:
    """The value of a continuous attribute that has this rank."""
    return cell(ranking.matrix, ranking.examples[attribute, rank], attribute)


@routine
def rank_at_most(ranking: Ranking, attribute: int, value: float, low: int, high: int) -> int:
    """The greatest rank in `range(low, high)` whose value is at most `value`, or else `low`."""
    while high - low > 1:
        middle = (low + high) >> 1
        if value_at(ranking, attribute, middle) <= value:
            low = middle
        else:
            high = middle
    return low


@inline
def midpoint(low: float, high: float) -> float:
    """The number halfway between two, or `low` if rounding would not keep that below `high`."""
    middle = low / 2 + high / 2  # their sum could overflow
    return middle if low <= middle < high else low


def unranked_entries(table: Table) -> np.ndarray:
    """An entry for each row, with its class and number alone."""
    rows = np.arange(len(table))
    if not table.schema.target.discrete:
        return rows
    return (table.y.astype(np.int64) << LABEL_SHIFT) | rows


def blank_ranking(table: Table) -> Ranking:
    """A ranking whose counts and examples are still to be filled in, by sorting or binning."""
    n_rows, n_attributes = table.X.shape
    return Ranking(
        matrix=as_matrix(table.X),
        nominal=table.schema.nominal,
        level_counts=table.schema.level_counts,
        rank_counts=np.zeros(n_attributes, np.int64),
        examples=np.empty((n_attributes, n_rows), np.int32),
    )


def presort(table: Table) -> tuple[np.ndarray, Ranking]:
    """Return the sorted entries of every attribute, and the ranking that they refer to."""
    ranking = blank_ranking(table)
    attributes = np.arange(table.X.shape[1])
    return sort_columns(table, ranking, attributes, room=len(table)), ranking


def sort_columns(
    table: Table, ranking: Ranking, attributes: np.ndarray, room: int, mapper: Mapper = map
) -> np.ndarray:
    """Return a sorted column for each of `attributes`, and fill in their part of `ranking`.

    Each column has `room` places, and its entries come first. `mapper` may use threads.
    """
    n_rows = len(table)
    entries = np.empty((len(attributes), room), np.int64)
    label_bits = max(0, len(table.schema.target.levels) - 1).bit_length()
    tail_mask = (1 << (n_rows.bit_length() + label_bits)) - 1
    tails = np.arange(n_rows) << label_bits
    if label_bits:
        tails |= table.y
    rows_per_job = max(_CELLS_PER_JOB // 4, n_rows // _MOST_KEY_JOBS)
    columns_per_job = max(1, _CELLS_PER_JOB // n_rows)

    def write_keys(first_row: int) -> None:
        _write_keys(
            matrix=ranking.matrix,
            attributes=attributes,
            keys=entries,
            first_row=first_row,
            tails=tails[first_row : first_row + rows_per_job],
            tail_mask=tail_mask,
        )

    def sort_and_rank(first_column: int) -> None:
        columns = slice(first_column, first_column + columns_per_job)
        entries[columns, :n_rows].sort()
        _write_entries(
            ranking=ranking,
            attributes=attributes[columns],
            columns=entries[columns],
            label_bits=label_bits,
            tail_mask=tail_mask,
            run_values=np.empty(n_rows),
        )

    # A mapper is lazy: `list` waits until all its jobs are done.
    list(mapper(write_keys, range(0, n_rows, rows_per_job)))
    list(mapper(sort_and_rank, range(0, len(attributes), columns_per_job)))
    return entries


@kernel
def _write_keys(
    matrix: Matrix,
    attributes: np.ndarray,
    keys: np.ndarray,
    first_row: int,
    tails: np.ndarray,
    tail_mask: int,
) -> None:
    """Write the keys of as many rows as there are `tails`, from `first_row` on."""
    for n_done in range(0, len(tails), BLOCK_ROWS):
        start = first_row + n_done
        block_tails = tails[n_done : n_done + BLOCK_ROWS]
        for place in range(len(attributes)):
            attribute = attributes[place]
            block_keys = keys[place, start : start + len(block_tails)]
            for i in range(len(block_keys)):
                value = cell(matrix, start + i, attribute) + 0.0  # makes -0.0 into 0.0
                bits = np.float64(value).view(np.int64)
                # The bits of a negative double rise as it falls, so they are inverted.
                ones_if_negative = bits >> 63  # copies the sign into all 64 bits
                key = bits ^ (ones_if_negative & _ALL_BUT_SIGN)
                if np.isnan(value):
                    key = int64(_MISSING_KEY)
                block_keys[i] = (key & ~tail_mask) | block_tails[i]


@kernel
def _write_entries(
    ranking: Ranking,
    attributes: np.ndarray,
    columns: np.ndarray,
    label_bits: int,
    tail_mask: int,
    run_values: np.ndarray,
) -> None:
    """Turn columns of sorted keys into entries, and fill in their part of `ranking`.

    A *run* is a stretch of keys that differ in their tails alone. Reading the table is slow, so
    only two kinds of run look up their true values: one of several keys, whose values may differ,
    and one of a nominal attribute, whose value is its rank.

    `columns` holds the keys of `attributes`. A tail is the bits of `tail_mask`, of which the lowest
    `label_bits` are the class. `run_values` is scratch for one run's values, as long as a column.
    """
    n_rows = np.uint64(len(run_values))  # unsigned indices need no check of the sign
    one = np.uint64(1)
    label_mask = (1 << label_bits) - 1
    for place in range(len(attributes)):
        attribute = attributes[place]
        column = columns[place]
        is_nominal = ranking.nominal[attribute]
        row_with_rank = ranking.examples[attribute]
        start = n_distinct = np.uint64(0)
        rank = 0
        while start < n_rows:
            key = column[start] | tail_mask
            end = start + one
            while end < n_rows and (column[end] | tail_mask) == key:
                end += one

            if key != _MISSING_KEY and (is_nominal or end - start > one):
                run = column[start:end]
                in_order = True
                for i in range(len(run)):
                    row = (run[i] & tail_mask) >> label_bits
                    run_values[i] = cell(ranking.matrix, row, attribute)
                    in_order &= i == 0 or run_values[i - 1] <= run_values[i]
                if not in_order:
                    sort_together(run_values[: len(run)], run)

            for i in range(end - start):
                row = (column[start + i] & tail_mask) >> label_bits
                label = column[start + i] & label_mask
                if key == _MISSING_KEY:
                    rank = MISSING
                elif i == 0 or run_values[i] != run_values[i - one]:
                    rank = int(run_values[i]) if is_nominal else int64(n_distinct)
                    row_with_rank[n_distinct] = row
                    n_distinct += one
                column[start + i] = (rank << RANK_SHIFT) | (label << LABEL_SHIFT) | row
            start = end
        ranking.rank_counts[attribute] = n_distinct
