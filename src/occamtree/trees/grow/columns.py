"""A table's columns as the grower reads them: each one either sorted or binned."""

from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import kernel
from occamtree.trees.grow.bins import Bins, binned, no_bins
from occamtree.trees.presort import Mapper, Ranking, blank_ranking, rank_of, row_of, sort_columns


class Columns(NamedTuple):
    ranking: Ranking
    entries: np.ndarray  # by sorted attribute; growing reorders them
    bins: Bins
    places: np.ndarray  # by attribute: its position in `entries`, or ~ its position in `bins`
    present: np.ndarray  # by attribute and rank, whether a row is left; empty if all rows are
    shares: bool  # some rows may go down several branches


def columns_of(table: Table, shares: bool, each: Mapper = map, binning: bool = True) -> Columns:
    """A tree that `shares` rows among branches needs room for more entries than rows."""
    ranking, n_rows, places = blank_ranking(table), len(table), np.arange(table.X.shape[1])
    bins = binned(table, ranking) if binning else no_bins()
    others = np.delete(places, bins.attributes)
    places[others], places[bins.attributes] = range(len(others)), ~np.arange(len(bins.attributes))
    missing = np.isnan(table.X[: None if shares else 0])
    room = n_rows + (min(3 * int(missing.sum(0).max()), n_rows) if missing.any() else 0)
    del missing
    entries = sort_columns(table, ranking, others, room, each)
    return Columns(ranking, entries, bins, places, np.empty((0, 0), bool), room > n_rows)


def of_rows(columns: Columns, kept: np.ndarray) -> Columns:
    """A copy for the rows that are `kept`, without sorting. Rows and ranks keep their numbers."""
    n_sorted, room = columns.entries.shape
    part = columns._replace(
        entries=np.empty((n_sorted, room + 1 - np.count_nonzero(~kept)), np.int64),
        present=np.zeros((len(columns.places), len(kept) + 1), bool),
    )
    _copy_kept(columns.entries, kept, part.entries, part.bins, part.places, part.present)
    return part


@kernel
def _copy_kept(
    entries: np.ndarray,
    kept: np.ndarray,
    copies: np.ndarray,
    bins: Bins,
    places: np.ndarray,
    present: np.ndarray,
) -> None:
    """The last column of `present` takes the missing values, and is never read."""
    n_rows = len(kept)
    for attribute in range(len(places)):
        place, count = places[attribute], np.uint64(0)
        if place >= 0:
            for entry in entries[place, :n_rows]:
                copies[place, count] = entry
                count += np.uint64(kept[row_of(entry)])
            for entry in copies[place, :count]:
                present[attribute, np.uint64(min(rank_of(entry), n_rows))] = True
    for row in range(n_rows):
        for at in range(len(bins.attributes) * kept[row]):
            rank = rank_of(bins.entries[bins.starts[at] + bins.codes[row, at]])
            present[np.uint64(bins.attributes[at]), np.uint64(min(rank, n_rows))] = True
