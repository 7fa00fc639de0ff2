"""Each column sorted once, as integers that hold a row's rank, class and number side by side."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import inline, kernel, routine
from occamtree.trees.matrix import Matrix, as_matrix, cell
from occamtree.trees.sorting import sort_together

# An entry is rank << RANK_SHIFT | class << LABEL_SHIFT | row. A level's rank is its position.
LABEL_SHIFT, RANK_SHIFT = 25, 37
MISSING = (1 << 25) - 1  # the rank of a missing value, so those come last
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


def presort(table: Table, room: int, each: Mapper = map) -> tuple[np.ndarray, Ranking]:
    """Sort every column into the start of a row of `room` entries. `each` may use threads."""
    n_rows, n_attributes = table.X.shape
    entries = np.empty((n_attributes, room), np.int64)
    ranking = Ranking(
        as_matrix(table.X),
        table.schema.nominal,
        table.schema.level_counts,
        np.zeros(n_attributes, np.int64),
        np.empty((n_attributes, n_rows), np.int32),
    )
    classified = table.schema.target.discrete
    labels = table.y.astype(np.int16) if classified else np.zeros(n_rows, np.int16)
    row_mask = (1 << n_rows.bit_length()) - 1
    step = max(5, 50_000 // n_rows)  # several columns at once share the reading of each row

    def sort_columns(first: int) -> None:
        last = min(first + step, n_attributes)
        _write_keys(ranking.matrix, entries, first, last, n_rows, row_mask)
        entries[first:last, :n_rows].sort()
        _write_ranks(ranking, entries, first, last, labels, row_mask, np.empty(n_rows))

    list(each(sort_columns, range(0, n_attributes, step)))
    return entries, ranking


@kernel
def _write_keys(
    matrix: Matrix, entries: np.ndarray, first: int, last: int, n_rows: int, row_mask: int
) -> None:
    """Integers that sort nearly as the values do, with the row in place of the lowest bits.

    NumPy sorts plain integers several times as fast as it finds the order of doubles.
    """
    for start in range(0, n_rows, 512):
        for attribute in range(first, last):
            keys = entries[attribute, start : min(start + 512, n_rows)]
            for offset in range(len(keys)):
                value = cell(matrix, start + offset, attribute) + 0.0  # makes -0.0 into 0.0
                bits = np.float64(value).view(np.int64)
                key = bits ^ ((bits >> 63) & _LARGEST_KEY) if value == value else _LARGEST_KEY
                keys[offset] = (key & ~row_mask) | (start + offset)


@kernel
def _write_ranks(
    ranking: Ranking,
    entries: np.ndarray,
    first: int,
    last: int,
    labels: np.ndarray,
    row_mask: int,
    values: np.ndarray,
) -> None:
    """Turn sorted keys into entries. Only a run of equal keys needs its true values."""
    for attribute in range(first, last):
        column, examples = entries[attribute, : len(labels)], ranking.examples[attribute]
        discrete = ranking.nominal[attribute]
        start, rank = 0, -1
        while start < len(column):
            key, end = column[start] | row_mask, start + 1
            while end < len(column) and column[end] | row_mask == key:
                end += 1
            run = column[start:end]
            if key != _LARGEST_KEY and (discrete or len(run) > 1):
                _sort_run(ranking.matrix, attribute, run, row_mask, values[: len(run)])
            for i in range(len(run)):
                row = run[i] & row_mask
                if key == _LARGEST_KEY:
                    rank = MISSING
                elif i == 0 or values[i] != values[i - 1]:
                    rank = int(values[i]) if discrete else rank + 1
                    examples[ranking.rank_counts[attribute]] = row
                    ranking.rank_counts[attribute] += 1
                run[i] = rank << RANK_SHIFT | np.int64(labels[row]) << LABEL_SHIFT | row
            start = end


@routine
def _sort_run(
    matrix: Matrix, attribute: int, run: np.ndarray, row_mask: int, values: np.ndarray
) -> None:
    in_order = True
    for i in range(len(run)):
        values[i] = cell(matrix, run[i] & row_mask, attribute)
        in_order &= i == 0 or values[i - 1] <= values[i]
    if not in_order:
        sort_together(values, run)
