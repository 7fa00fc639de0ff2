"""Stratified splits that keep copies and groups whole, whatever the order of the rows.

What is split is not rows but *units*: a group, a row with its copies, or a single row. Units are
numbered by a hash of their content, so the order of the file plays no part. Each belongs to a
*stratum*, which is the rarest class among its rows; regression has just one stratum.

For a split, the units are shuffled and then lined up stratum by stratum. A unit's *place* is its
position in that line. Folds are dealt from the line like cards, and a holdout takes the first
places of each stratum, so every class is spread evenly.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from occamtree.data.copies import find_copies
from occamtree.data.groupings import joined, numbered
from occamtree.data.hashing import hashed
from occamtree.data.splits import shuffled
from occamtree.data.table import Table
from occamtree.errors import InputError

_MOST_UNFOLDED_CELLS = 50_000_000  # 400 MB
_LATER_ROWS_PER_NEW = 10  # new units make a test set if they have over one in this many later rows


class _Deal(NamedTuple):
    """The shuffle that all the folds of one repeat of a cross-validation share."""

    seed: int
    repeat: int
    row_places: np.ndarray  # the place of each row's unit


class Splitter:
    """Makes splits of one table. A split depends only on the table, a seed and its number."""

    def __init__(self, table: Table, weights: np.ndarray | None = None) -> None:
        patterns = hashed(*table.X.T)
        self.is_copy = find_copies(table, patterns)
        units = _find_units(table, patterns, self.is_copy)
        row_hashes = patterns + hashed(table.y, 1 if weights is None else weights)
        self.units = _numbered_by_content(units, row_hashes)  # the unit of each row
        self.n_units = int(units.max()) + 1
        self._strata = _find_strata(table, self.units, self.n_units)
        self._last_deal: _Deal | None = None

    def fold(self, seed: int, number: int, folds: int) -> np.ndarray:
        """Mark the test rows of one fold. Each run of `folds` numbers covers every row once."""
        if not 2 <= folds <= self.n_units:
            raise InputError(f"{self._size_text()} cannot be cut into {folds} folds")
        repeat, fold_in_repeat = divmod(number, folds)
        deal = self._last_deal
        if deal is None or (deal.seed, deal.repeat) != (seed, repeat):
            deal = _Deal(seed, repeat, row_places=self._places(seed, repeat)[self.units])
            self._last_deal = deal
        return deal.row_places % folds == fold_in_repeat

    def holdout(self, seed: int, number: int, train_fraction: float) -> np.ndarray:
        """Mark the test rows of one split. A class with two units or more is on both sides."""
        stratum_sizes = np.bincount(self._strata)
        stratum_starts = stratum_sizes.cumsum() - stratum_sizes
        n_test = np.rint((1 - train_fraction) * stratum_sizes)
        n_test = np.maximum(n_test, 1)
        n_test = np.minimum(n_test, stratum_sizes - 1)  # last, so that a lone unit trains
        test_ends = stratum_starts + n_test
        is_test_unit = self._places(seed, number) < test_ends[self._strata]

        if not (0 < train_fraction < 1 and is_test_unit.any()):
            empty_side = "train" if train_fraction == 0 else "test"
            raise InputError(
                f"training on {train_fraction:.0%} of {self._size_text()} leaves none to "
                f"{empty_side} on; give more rows or another share"
            )
        return is_test_unit[self.units]

    def by_time(self, times: np.ndarray, train_fraction: float) -> tuple[np.ndarray, np.ndarray]:
        """Mark earlier rows to train on, and later ones to test on. No unit is on both sides.

        The test rows are those of the units that first appear later. If these are too few,
        because nearly all units go on throughout, the units are split at random as well. A row
        without a time is on neither side.
        """
        cutoff = _last_training_time(times, train_fraction)
        is_earlier = times <= cutoff
        is_later = times > cutoff
        is_new = is_later & ~np.isin(self.units, self.units[is_earlier])
        if is_new.sum() > is_later.sum() / _LATER_ROWS_PER_NEW:
            return is_earlier, is_new

        is_held_out = self.holdout(seed=0, number=0, train_fraction=train_fraction)
        is_train = is_earlier & ~is_held_out
        is_test = is_later & is_held_out
        if not is_train.any() or not is_test.any():
            raise InputError("too few groups go on through time to test on later rows of new ones")
        return is_train, is_test

    def _places(self, seed: int, number: int) -> np.ndarray:
        """Return each unit's place in a random order in which the strata follow each other."""
        random_order = shuffled(self.n_units, seed, number)
        line = random_order[self._strata[random_order].argsort(kind="stable")]
        places = np.empty(self.n_units, np.int64)
        places[line] = np.arange(self.n_units)
        return places

    def _size_text(self) -> str:
        n_rows = len(self.units)
        if self.n_units < n_rows:
            return f"{n_rows} rows in {self.n_units} groups"
        return f"{n_rows} rows"


def _find_units(table: Table, patterns: np.ndarray, is_copy: np.ndarray) -> np.ndarray:
    """Return each row's unit, numbered from 0. Copies share one, and so do the rows of a group."""
    single_row_units = len(table) + np.arange(len(table))  # beyond the number of any pattern
    units = np.where(is_copy, numbered(patterns), single_row_units)
    if table.groups is not None:
        units = joined(units, table.groups)
    return numbered(units)


def _numbered_by_content(units: np.ndarray, row_hashes: np.ndarray) -> np.ndarray:
    """Renumber the units by the sum of their rows' hashes, which no order of the rows changes."""
    unit_hashes = np.zeros(units.max() + 1, np.uint64)
    np.add.at(unit_hashes, units, row_hashes)
    units_by_hash = unit_hashes.argsort()
    rank_of_unit = units_by_hash.argsort()
    return rank_of_unit[units]


def _find_strata(table: Table, units: np.ndarray, n_units: int) -> np.ndarray:
    """Return each unit's stratum: the rank of its rarest class, where the commonest has rank 0."""
    strata = np.zeros(n_units, np.int64)
    if table.schema.target.discrete:
        commonest_first = np.argsort(-np.bincount(table.y), kind="stable")
        rank_of_class = commonest_first.argsort()
        np.maximum.at(strata, units, rank_of_class[table.y])
    return strata


def _last_training_time(times: np.ndarray, train_fraction: float) -> float:
    """Return the time up to which about `train_fraction` of the rows lie, but never the latest."""
    known_times = times[~np.isnan(times)]
    distinct_times = np.unique(known_times)
    if len(distinct_times) < 2 or not 0 < train_fraction < 1:
        raise InputError("ordering by time needs two different times, and a share for each side")
    quantile = np.quantile(known_times, train_fraction, method="lower")
    return min(quantile, distinct_times[-2])


def unfolded(table: Table, weights: np.ndarray) -> tuple[Table, np.ndarray] | None:
    """Repeat each row as often as it counts, so that a split can part the rows it stands for.

    The counts are the table's sizes, or else the weights. Return the new table and its weights;
    the old ones if the counts are not whole numbers; or None if the table would be too large.
    """
    counts = weights if table.sizes is None else table.sizes
    if counts.max() == 1 or not np.array_equal(counts, np.rint(counts)):
        return table, weights
    if counts.sum() * table.X.shape[1] > _MOST_UNFOLDED_CELLS:
        return None

    rows = np.repeat(np.arange(len(table)), counts.astype(np.int64))
    repeated = table.take(rows)
    if table.sizes is not None:
        repeated = replace(repeated, sizes=np.ones(len(rows)))
    weight_per_repeat = weights / counts
    return repeated, weight_per_repeat[rows]
