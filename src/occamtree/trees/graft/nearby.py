"""Picking out those of a leaf's nearby rows (see `atbop`) that lie where a graft could go.

Such a row's value is *open*. For a continuous attribute, it lies in one of the open ranges of the
leaf's span (see `regions`). For a nominal attribute that the path does not test, it is a level
that no row of the leaf has. A missing value is never open.

These loops run for every leaf, attribute and nearby row, and their conditions cannot be guessed.
So they do not branch: they write each entry, and step past it only if it is to be kept.
"""

from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import Record, inline, int64, routine
from occamtree.trees.presort import MISSING, RANK_SHIFT, count_below, rank_of, row_of

NEARBY_ROW = np.dtype(
    [
        ("entry", "i8"),  # its class and number, without a rank
        ("inside", "f8"),  # the weight with which it has passed every test
        ("beside", "f8"),  # the weight with which it has failed exactly one
    ]
)

_SCANS_PER_SORT = 2  # gathering and sorting one row costs about as much as scanning this many
_TOO_SLOW = -1


class Projection(NamedTuple):
    """A leaf and its nearby rows, seen along one attribute."""

    attribute: int
    is_nominal: bool
    span: Record
    rows: np.ndarray  # of NEARBY_ROW
    ranks: np.ndarray  # by row of the table


class Gathering(NamedTuple):
    """What it takes to gather open entries."""

    column: np.ndarray  # the result
    weights: np.ndarray  # by row of the table; 0 unless it is near the leaf at hand
    sorted_columns: np.ndarray  # of the whole table; empty if they are not kept
    leaf_has_level: np.ndarray  # scratch


def new_gathering(table: Table, sorted_columns: np.ndarray) -> Gathering:
    return Gathering(
        column=np.empty(len(table), np.int64),
        weights=np.zeros(len(table)),
        sorted_columns=sorted_columns,
        leaf_has_level=np.zeros(table.schema.level_counts.max(initial=0), bool),
    )


@inline
def gather_open_entries(projection: Projection, gathering: Gathering) -> tuple[int, bool]:
    """Write the entries of the nearby rows with open values to the start of `gathering.column`.

    Returns how many they are, and whether they are already sorted.
    """
    if len(gathering.sorted_columns) and not projection.is_nominal:
        size = _pick_from_sorted_column(projection, gathering)
        if size != _TOO_SLOW:
            return size, True

    size = _gather_from_rows(projection, gathering.column)
    if projection.is_nominal and size > 0:
        size = _drop_levels_of_leaf(projection, gathering.column[:size], gathering.leaf_has_level)
    return size, False


@inline
def _pick_from_sorted_column(projection: Projection, gathering: Gathering) -> int:
    """Copy the nearby rows from the open ranges of the table's sorted column, and count them.

    Returns `_TOO_SLOW` instead if those ranges are so long that sorting would be faster.
    """
    span = projection.span
    column = gathering.sorted_columns[projection.attribute]
    below = column[count_below(column, span.path_low) : count_below(column, span.rows_low)]
    above_low = max(span.rows_low, span.rows_high)  # the ranges overlap if the leaf has no values
    above = column[count_below(column, above_low) : count_below(column, span.path_high)]
    if len(below) + len(above) > _SCANS_PER_SORT * len(projection.rows):
        return _TOO_SLOW

    size = 0
    for open_range in (below, above):
        for entry in open_range:
            gathering.column[size] = entry
            size += gathering.weights[row_of(entry)] > 0
    return size


@routine
def _gather_from_rows(projection: Projection, column: np.ndarray) -> int:
    """Write the entries of the nearby rows in the open ranges to `column`, and count them.

    Levels have no order, so for a nominal attribute all that the path allows are written.
    """
    span = projection.span
    path_low = span.path_low
    path_high = span.path_high
    rows_low = path_high if projection.is_nominal else span.rows_low
    rows_high = path_low if projection.is_nominal else span.rows_high
    size = 0
    for row in projection.rows:
        rank = int64(projection.ranks[row_of(row.entry)])
        is_allowed = (path_low <= rank) & (rank < path_high)
        is_uncovered = (rank < rows_low) | (rows_high <= rank)
        column[size] = row.entry | (rank << RANK_SHIFT)
        size += is_allowed & is_uncovered
    return size


@routine
def _drop_levels_of_leaf(
    projection: Projection, column: np.ndarray, leaf_has_level: np.ndarray
) -> int:
    """Move the entries whose level no row of the leaf has to the front, and count them."""
    for entry in column:  # only these levels are read, and there may be very many others
        leaf_has_level[rank_of(entry)] = False
    for row in projection.rows:
        if row.inside > 0:
            level = projection.ranks[row_of(row.entry)]
            if level != MISSING:
                leaf_has_level[level] = True

    size = 0
    for entry in column:
        column[size] = entry
        size += not leaf_has_level[rank_of(entry)]
    return size
