"""Each column sorted once, as integers that hold a row's rank, class and number side by side."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import inline, int64, kernel, routine
from occamtree.trees.matrix import Matrix, as_matrix, cell
from occamtree.trees.sorting import sort_together

# An entry is rank << RANK_SHIFT | class << LABEL_SHIFT | row. A level's rank is its position.
LABEL_SHIFT, RANK_SHIFT = 25, 37
MISSING = (1 << 25) - 1  # the rank of a missing value, so those come last
BLOCK_ROWS = 256  # that stay in the cache while one column after another is read
_CELLS_PER_JOB = 50_000
_LARGEST_KEY = (1 << 63) - 1

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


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
    return (entry >> LABEL_SHIFT) & ((1 << (RANK_SHIFT - LABEL_SHIFT)) - 1)


@inline
def row_of(entry: int) -> int:
    return entry & ((1 << LABEL_SHIFT) - 1)


@inline
def count_below(column: np.ndarray, rank: int) -> int:
    """How many entries of a sorted column have a lower rank."""
    size = len(column)
    if size == 0 or rank_of(column[size - 1]) < rank:
        return size
    base = 0
    while size > 1:
        half = size >> 1
        base += half * (rank_of(column[np.uint64(base + half - 1)]) < rank)
        size -= half
    return base


@inline
def value_at(ranking: Ranking, attribute: int, rank: int) -> float:
    return cell(ranking.matrix, ranking.examples[attribute, rank], attribute)


@routine
def rank_at_most(ranking: Ranking, attribute: int, value: float, low: int, high: int) -> int:
    """The greatest rank from `low` up to but without `high` that is not above `value`."""
    while high - low > 1:
        middle = (low + high) >> 1
        if value_at(ranking, attribute, middle) <= value:
            low = middle
        else:
            high = middle
    return low


@inline
def midpoint(low: float, high: float) -> float:
    """Halfway, without overflow, and always on the low side of `high`."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


def unranked_entries(table: Table) -> np.ndarray:
    """An entry for each row, with its class and number alone."""
    rows = np.arange(len(table))
    return rows | table.y.astype(np.int64) << LABEL_SHIFT if table.schema.target.discrete else rows


def blank_ranking(table: Table) -> Ranking:
    schema, (n_rows, n_attributes) = table.schema, table.X.shape
    by_rank = np.zeros(n_attributes, np.int64), np.empty((n_attributes, n_rows), np.int32)
    return Ranking(as_matrix(table.X), schema.nominal, schema.level_counts, *by_rank)


def presort(table: Table) -> tuple[np.ndarray, Ranking]:
    ranking = blank_ranking(table)
    return sort_columns(table, ranking, np.arange(table.X.shape[1]), len(table)), ranking


def sort_columns(
    table: Table, ranking: Ranking, attributes: np.ndarray, room: int, each: Mapper = map
) -> np.ndarray:
    """Sort each attribute into the start of a row of `room` entries, and fill in its `ranking`.

    `each` may use threads.
    """
    n_rows, entries = len(table), np.empty((len(attributes), room), np.int64)
    label_bits = max(0, len(table.schema.target.levels) - 1).bit_length()
    tails = np.arange(n_rows) << label_bits | (table.y if label_bits else 0)
    tail_mask = (1 << n_rows.bit_length() + label_bits) - 1
    n_columns, n_keys = max(1, _CELLS_PER_JOB // n_rows), max(_CELLS_PER_JOB // 4, n_rows // 16)

    def write_keys(first: int) -> None:
        own = tails[first : first + n_keys]
        _write_keys(ranking.matrix, attributes, entries, first, own, tail_mask)

    def sort(first: int) -> None:
        some, own = attributes[first : first + n_columns], entries[first : first + n_columns]
        own[:, :n_rows].sort()
        _write_ranks(ranking, some, own, label_bits, tail_mask, np.empty(n_rows))

    list(each(write_keys, range(0, n_rows, n_keys)))
    list(each(sort, range(0, len(attributes), n_columns)))
    return entries


@kernel
def _write_keys(
    matrix: Matrix,
    attributes: np.ndarray,
    entries: np.ndarray,
    first: int,
    tails: np.ndarray,
    tail_mask: int,
) -> None:
    """Integers that sort nearly as the values do, with row and class in place of the lowest bits.

    NumPy sorts plain integers several times as fast as it finds the order of doubles.
    """
    for done in range(0, len(tails), BLOCK_ROWS):
        start, own = first + done, tails[done : done + BLOCK_ROWS]
        for at in range(len(attributes)):
            attribute, keys = attributes[at], entries[at, start : start + len(own)]
            for offset in range(len(keys)):
                value = cell(matrix, start + offset, attribute) + 0.0  # makes -0.0 into 0.0
                bits = np.float64(value).view(np.int64)
                key = bits ^ ((bits >> 63) & _LARGEST_KEY) if value == value else _LARGEST_KEY
                keys[offset] = (key & ~tail_mask) | own[offset]


@kernel
def _write_ranks(
    ranking: Ranking,
    attributes: np.ndarray,
    entries: np.ndarray,
    label_bits: int,
    tail_mask: int,
    values: np.ndarray,
) -> None:
    """Turn sorted keys into entries. Only a run of equal keys needs its true values."""
    size, one = np.uint64(len(values)), np.uint64(1)  # unsigned indices need no check of the sign
    for at in range(len(attributes)):
        attribute, column = attributes[at], entries[at]
        discrete, examples = ranking.nominal[attribute], ranking.examples[attribute]
        start = count = np.uint64(0)
        rank = 0
        while start < size:
            key, end = column[start] | tail_mask, start + one
            while end < size and column[end] | tail_mask == key:
                end += one
            if key != _LARGEST_KEY and (discrete or end - start > one):
                run, in_order = column[start:end], True
                for i in range(len(run)):
                    values[i] = cell(ranking.matrix, (run[i] & tail_mask) >> label_bits, attribute)
                    in_order &= i == 0 or values[i - 1] <= values[i]
                if not in_order:
                    sort_together(values[: len(run)], run)
            for i in range(end - start):
                row, label = (
                    (column[start + i] & tail_mask) >> label_bits,
                    column[start + i] & ~(-1 << label_bits),
                )
                if key == _LARGEST_KEY:
                    rank = MISSING
                elif i == 0 or values[i] != values[i - one]:
                    rank = int(values[i]) if discrete else int64(count)
                    examples[count] = row
                    count += one
                column[start + i] = rank << RANK_SHIFT | label << LABEL_SHIFT | row
            start = end
        ranking.rank_counts[attribute] = count
