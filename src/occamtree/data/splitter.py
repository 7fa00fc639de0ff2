"""Stratified splits that keep copies and groups whole, whatever the order of the rows."""

from dataclasses import replace

import numpy as np

from occamtree.data.hashing import hashed
from occamtree.data.splits import shuffled
from occamtree.data.table import Table
from occamtree.errors import InputError

_COMMON = 5  # a pattern that chance would repeat this often is no copy
_MOST_UNFOLDED = 50_000_000  # cells


class Splitter:
    """Divides units of rows. A unit is a group, a row with its copies, or a single row."""

    def __init__(self, table: Table, weights: np.ndarray | None = None) -> None:
        patterns = hashed(*table.X.T)
        self.is_copy = _copies(table, patterns)
        units = np.where(self.is_copy, _numbered(patterns), len(table) + np.arange(len(table)))
        if table.groups is not None:
            units = joined(units, table.groups)
        units = _numbered(units)
        # Number the units by their content, so that the file's order plays no part.
        content = np.zeros(units.max() + 1, np.uint64)
        np.add.at(content, units, patterns + hashed(table.y, 1 if weights is None else weights))
        self.units, self.n_units = content.argsort().argsort()[units], len(content)
        self._dealt: tuple[tuple, np.ndarray] = (), units  # the last order, which folds share
        self._strata = np.zeros(self.n_units, np.int64)
        if table.schema.target.discrete:  # a unit belongs with its rarest class
            rarity = (-np.bincount(table.y)).argsort(kind="stable").argsort()
            np.maximum.at(self._strata, self.units, rarity[table.y])

    def fold(self, seed: int, number: int, folds: int) -> np.ndarray:
        """Mark the test rows of one fold. Each run of `folds` numbers covers every row once."""
        if not 2 <= folds <= self.n_units:
            raise InputError(f"{self._described()} cannot be cut into {folds} folds")
        repeat, which = divmod(number, folds)
        if self._dealt[0] != (seed, repeat):
            self._dealt = (seed, repeat), self._places(seed, repeat)[self.units]
        return self._dealt[1] % folds == which

    def holdout(self, seed: int, number: int, train_fraction: float) -> np.ndarray:
        """Mark the test rows of one split. A class with two units or more is on both sides."""
        sizes = np.bincount(self._strata)
        n_test = np.minimum(np.rint((1 - train_fraction) * sizes).clip(1), sizes - 1)
        held = self._places(seed, number) < (sizes.cumsum() - sizes + n_test)[self._strata]
        if not (0 < train_fraction < 1 and held.any()):
            raise InputError(
                f"training on {train_fraction:.0%} of {self._described()} leaves none to "
                f"{'test' if train_fraction else 'train'} on; give more rows or another share"
            )
        return held[self.units]

    def by_time(self, times: np.ndarray, train_fraction: float) -> tuple[np.ndarray, np.ndarray]:
        """Mark the earlier rows, and the later ones. A row without a time is neither.

        No unit is on both sides. Where nearly all go on throughout, they are split as well.
        """
        moments = np.unique(known := times[~np.isnan(times)])
        if len(moments) < 2 or not 0 < train_fraction < 1:
            raise InputError(
                "ordering by time needs two different times, and a share for each side"
            )
        last = min(np.quantile(known, train_fraction, method="lower"), moments[-2])
        earlier, later = times <= last, times > last
        new = later & ~np.isin(self.units, self.units[earlier])
        if new.sum() > later.sum() / 10:
            return earlier, new
        held = self.holdout(0, 0, train_fraction)
        if not ((earlier & ~held).any() and (later & held).any()):
            raise InputError("too few groups go on through time to test on later rows of new ones")
        return earlier & ~held, later & held

    def _places(self, seed: int, number: int) -> np.ndarray:
        """Each unit's place in a random order in which the strata follow each other."""
        order, places = shuffled(self.n_units, seed, number), np.empty(self.n_units, np.int64)
        places[order[self._strata[order].argsort(kind="stable")]] = np.arange(self.n_units)
        return places

    def _described(self) -> str:
        grouped = f" in {self.n_units} groups" * (self.n_units < len(self.units))
        return f"{len(self.units)} rows{grouped}"


def unfolded(table: Table, weights: np.ndarray) -> tuple[Table, np.ndarray] | None:
    """The rows that whole counts stand for, so that a split can part them; None if too many."""
    counts = weights if table.sizes is None else table.sizes
    if counts.max() == 1 or not np.array_equal(counts, np.rint(counts)):
        return table, weights
    if counts.sum() * table.X.shape[1] > _MOST_UNFOLDED:
        return None
    rows = np.repeat(np.arange(len(table)), counts.astype(np.int64))
    sizes = None if table.sizes is None else np.ones(len(rows))
    return replace(table.take(rows), sizes=sizes), (weights / counts)[rows]


def _copies(table: Table, patterns: np.ndarray) -> np.ndarray:
    """Mark the rows that repeat, if rows repeat clearly more than they would by chance."""
    twins = _frequencies(patterns) - 1
    if not twins.any():
        return twins > 0
    n_patterns = len(np.unique(patterns))
    by_chance = _twins_by_chance(table.X, n_patterns)
    rare = (by_chance < _COMMON) & (twins < n_patterns / 2)  # a few large sets are categories
    expected = by_chance[rare].sum()
    most = 1.5 * expected + 4 * np.sqrt(expected)
    # Twins with different targets are no copies. Many suggest that the columns are related.
    unlike = twins - (_frequencies(patterns + hashed(table.y)) - 1)
    alike = twins[rare].sum() - unlike[rare].sum()
    related = unlike[rare].sum() > max(most, alike / 50) and alike < 100 * expected
    return rare & (twins > 0) & (twins[rare].sum() > most and not related)


def _twins_by_chance(X: np.ndarray, n_patterns: int) -> np.ndarray:
    """Were each column shuffled, a row would have (n - 1) Π p(value) twins."""
    columns = sorted((_numbered(hashed(column)) for column in X.T), key=lambda each: -each.max())
    twins, so_far = np.full(len(X), len(X) - 1.0), np.zeros(len(X), np.int64)
    for column in columns:
        if (count := so_far.max() + 1) < n_patterns:
            so_far = _numbered(so_far * len(X) + column)
            if so_far.max() + 1 == count:  # earlier columns fix it, as a product does its price
                continue
        twins *= np.bincount(column)[column] / len(X)
    return twins


def joined(units: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Rows belong together if a chain of units and groups links them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ends, size = (units, units.max() + 1 + groups), units.max() + groups.max() + 2
    links = coo_array((np.ones(len(units)), np.array(ends, np.int32)), (size, size))
    return connected_components(links, directed=False)[1][units]


def _numbered(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1]


def _frequencies(keys: np.ndarray) -> np.ndarray:
    numbers = _numbered(keys)
    return np.bincount(numbers)[numbers]
