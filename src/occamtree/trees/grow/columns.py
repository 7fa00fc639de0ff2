"""A table's columns as the grower reads them: each one either sorted or binned.

An attribute's *place* says where its column is. A place `p` of 0 or more is the sorted column
`entries[p]`, and a negative one is the binned attribute `~p`.
"""

from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import kernel
from occamtree.trees.grow.bins import Bins, binned
from occamtree.trees.presort import Mapper, Ranking, blank_ranking, rank_of, row_of, sort_columns

_ROOM_PER_MISSING = 3  # a first guess at the copies of a shared row; the stack can add more


class Columns(NamedTuple):
    ranking: Ranking
    entries: np.ndarray  # by sorted attribute; growing reorders them
    bins: Bins
    places: np.ndarray  # by attribute
    present: np.ndarray  # by attribute and rank, whether a kept row has it; empty if all are kept
    has_shared_rows: bool  # some rows may go down several branches
    tracks_present: bool = True  # if not, a threshold may be a value of a row that is not kept


def columns_of(
    table: Table, share_missing: bool, mapper: Mapper = map, most_binned_values: int | None = None
) -> Columns:
    """Bin the columns that have few values, and sort the others.

    `share_missing` says whether the tree will send a row that lacks a value down every branch.
    """
    ranking = blank_ranking(table)
    bins = binned(table, ranking, most_binned_values)
    n_attributes = table.X.shape[1]
    sorted_attributes = np.delete(np.arange(n_attributes), bins.attributes)
    places = np.empty(n_attributes, np.int64)
    places[sorted_attributes] = np.arange(len(sorted_attributes))
    places[bins.attributes] = ~np.arange(len(bins.attributes))
    extra_room = _room_for_shared_rows(table) if share_missing else 0
    room = len(table) + extra_room
    return Columns(
        ranking=ranking,
        entries=sort_columns(table, ranking, sorted_attributes, room=room, mapper=mapper),
        bins=bins,
        places=places,
        present=np.empty((0, 0), bool),
        has_shared_rows=extra_room > 0,
    )


def _room_for_shared_rows(table: Table) -> int:
    """How many more entries than rows a column gets, since a shared row has one in each branch."""
    is_missing = np.isnan(table.X)
    if not is_missing.any():
        return 0
    most_missing = int(is_missing.sum(axis=0).max())
    return min(_ROOM_PER_MISSING * most_missing, len(table))


def of_rows(columns: Columns, kept: np.ndarray) -> Columns:
    """A copy for the rows that are `kept`, without sorting. Rows and ranks keep their numbers."""
    n_sorted, room = columns.entries.shape
    n_dropped = np.count_nonzero(~kept)
    kept_entries = np.empty((n_sorted, room - n_dropped + 1), np.int64)
    n_tracked = len(columns.places) if columns.tracks_present else 0
    present = np.zeros((n_tracked, len(kept) + 1), bool)
    _copy_kept(
        entries=columns.entries,
        bins=columns.bins,
        places=columns.places,
        kept=kept,
        kept_entries=kept_entries,
        present=present,
    )
    return columns._replace(entries=kept_entries, present=present)


@kernel
def _copy_kept(
    entries: np.ndarray,
    bins: Bins,
    places: np.ndarray,
    kept: np.ndarray,
    kept_entries: np.ndarray,
    present: np.ndarray,
) -> None:
    """Copy the entries of the rows that are `kept`, and mark their ranks as `present`.

    Both outputs have a last column that is written and never read, which spares the loops a
    branch. That of `kept_entries` takes dropped entries, and that of `present` missing values.
    """
    n_rows = len(kept)
    for attribute in range(len(places)):
        place = places[attribute]
        if place < 0:
            continue
        n_kept = np.uint64(0)
        for entry in entries[place, :n_rows]:
            kept_entries[place, n_kept] = entry  # the next one overwrites it unless it is kept
            n_kept += np.uint64(kept[row_of(entry)])
        if len(present):
            for entry in kept_entries[place, :n_kept]:
                present[attribute, np.uint64(min(rank_of(entry), n_rows))] = True
    if not len(present):
        return
    for row in range(n_rows):
        if not kept[row]:
            continue
        for place in range(len(bins.attributes)):
            rank = rank_of(bins.entries[bins.starts[place] + bins.codes[row, place]])
            present[np.uint64(bins.attributes[place]), np.uint64(min(rank, n_rows))] = True
