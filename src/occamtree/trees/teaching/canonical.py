"""A table in a form that does not depend on how it was saved, so that neither does a model.

Constant columns go. The other columns, and then the rows, are put in an order that their content
decides. Weights get a mean of 1. Copies of a row become one heavier row, as if a weight had
counted them. A numeric target is scaled, and its few wildest values are clipped: a squared error
would otherwise care for nothing else.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from occamtree.data.groupings import joined, numbered
from occamtree.data.hashing import hashed
from occamtree.data.splits import shuffled
from occamtree.data.splitter import Splitter, unfolded
from occamtree.data.table import Table
from occamtree.trees.teaching.settings import Settings
from occamtree.trees.tree import Tree, compact

_LARGEST_COUNT = 2.0**53  # that a double holds exactly


class Canonical(NamedTuple):
    """The table in that form, with its folds, and what leads back to the user's table."""

    table: Table  # its `sizes` are the numbers of the user's rows that each row stands for
    weights: np.ndarray
    units: np.ndarray  # by row; rows with one number are not independent of each other
    folds: list[np.ndarray]  # each marks the rows that it holds out; none if there is one unit
    columns: np.ndarray  # each column's position in the user's table
    origin: float  # the user's numeric target is `origin + scale * y`
    scale: float
    users_y: np.ndarray  # by row, neither scaled nor clipped
    users_weights: np.ndarray

    @property
    def row_counts(self) -> np.ndarray:
        assert self.table.sizes is not None
        return self.table.sizes

    @property
    def training_sets(self) -> list[np.ndarray]:
        """The rows that each fold trains on, and lastly all the rows, as masks."""
        return [*(~is_held_out for is_held_out in self.folds), np.ones(len(self.table), bool)]

    def in_users_units(self, labels: np.ndarray) -> np.ndarray:
        """Scaled numbers as the user's. Probabilities stay as they are."""
        return self.origin + self.scale * labels

    def in_users_columns(self, tree: Tree) -> Tree:
        """A tree on this table as the same tree on the user's."""
        nodes = tree.nodes.copy()
        nodes["attribute"] = self.columns[nodes["attribute"]]
        return compact(tree._replace(nodes=nodes))


def canonical(
    table: Table, weights: np.ndarray, *, part_counts: bool, seed: int, settings: Settings
) -> Canonical:
    """Put a table in canonical form, and draw its folds from `seed`.

    `part_counts` lets a fold hold out some of the rows that one weight counts. Only the user can
    allow that: if the weight were an amount, one row would be both trained and tested on.
    """
    counts = weights if table.sizes is None else table.sizes
    columns = _column_order(table, counts)
    schema = replace(table.schema, attributes=tuple(table.schema.attributes[i] for i in columns))
    table = replace(table, schema=schema, X=table.X.take(columns, axis=1), sizes=counts)
    if part_counts:
        table, weights = unfolded(table, weights) or (table, weights)

    splitter = _splitter(table, weights)
    if splitter.is_copy.any():
        table, weights = _merge_copies(table, weights, splitter)
        splitter = _splitter(table, weights)
    relative_weights = _relative(weights)
    by_content = np.lexsort([splitter.units, hashed(*table.X.T, table.y, relative_weights)])
    order = by_content[shuffled(len(table), 0)]  # so that equal rows do not lie together
    folds = [is_held_out[order] for is_held_out in _folds(splitter, seed, settings.folds)]
    table = table.take(order)
    relative_weights = relative_weights[order]
    users_y = table.y

    origin = 0.0
    scale = 1.0
    if not schema.target.discrete:
        # In a long table the outer half percent is a tail of many rows, which can be learned.
        share = settings.clipped_share * min(1, (settings.clipped_share_up_to / len(table)) ** 0.5)
        low, origin, high = _bulk_of(table.y, relative_weights, share)
        scale = (high - low) or 1.0  # any will do for a constant
        table = replace(table, y=(table.y.clip(low, high) - origin) / scale)
    return Canonical(
        table=table,
        weights=relative_weights,
        units=splitter.units[order],
        folds=folds,
        columns=columns,
        origin=origin,
        scale=scale,
        users_y=users_y,
        users_weights=weights[order],
    )


def _column_order(table: Table, counts: np.ndarray) -> np.ndarray:
    """The columns that vary, by a hash of their content; on a tie, by name.

    The hash is a sum over the rows, so their order plays no part. A row that counts several is
    added as often, so that it hashes as its copies would.
    """
    repeats = np.ceil(counts.clip(max=_LARGEST_COUNT)).astype(np.uint64)
    target_factors = hashed(table.y) | np.uint64(1)  # an odd factor loses no bit of the product
    row_factors = repeats * target_factors
    keys = []
    for position, attribute in enumerate(table.schema.attributes):
        cell_hashes = hashed(table.X[:, position])
        varies = (cell_hashes != cell_hashes[0]).any()
        if varies:
            content = int((cell_hashes * row_factors).sum())
            keys.append((content, attribute.name, position))
    positions = [position for _, _, position in sorted(keys)]
    return np.array(positions or [0])  # the kernels need a column, even one of no use


def _relative(weights: np.ndarray) -> np.ndarray:
    """Weights with a mean of 1, rounded so that no trace of their former scale is left."""
    return (weights / weights.mean()).astype(np.float32).astype(float).clip(min=1e-30)


def _splitter(table: Table, weights: np.ndarray) -> Splitter:
    """A row that counts several stays with all the rows that have the same cells.

    Otherwise a fold would learn of some cells from their count of one class, and be tested on their
    count of the other.
    """
    assert table.sizes is not None
    if table.sizes.max() > 1:
        patterns = numbered(hashed(*table.X.T))
        is_counted = np.isin(patterns, patterns[table.sizes > 1])
        groups = numbered(np.where(is_counted, patterns, len(table) + np.arange(len(table))))
        if table.groups is not None:
            groups = joined(groups, table.groups)
        table = replace(table, groups=groups)
    return Splitter(table, _relative(weights))


def _merge_copies(
    table: Table, weights: np.ndarray, splitter: Splitter
) -> tuple[Table, np.ndarray]:
    """One row for each set of copies with one target, which has their weights and counts."""
    own_number = np.where(splitter.is_copy, -1, np.arange(len(table)))
    keys = hashed(*table.X.T, table.y, own_number)
    _, first_rows, merged = np.unique(keys, return_index=True, return_inverse=True)
    groups = splitter.units[first_rows]  # which keep all that the user's groups linked
    counts = np.bincount(merged, weights=table.sizes)
    return replace(table.take(first_rows), groups=groups, sizes=counts), np.bincount(
        merged, weights
    )


def _folds(splitter: Splitter, seed: int, n_folds: int) -> list[np.ndarray]:
    """The folds of a cross-validation; fewer if there are too few units."""
    n_folds = min(n_folds, splitter.n_units)
    if n_folds < 2:
        return []
    return [splitter.fold(seed, number, n_folds) for number in range(n_folds)]


def _bulk_of(y: np.ndarray, weights: np.ndarray, share: float) -> tuple[float, float, float]:
    """The median, between the bounds that leave out this share of the weight at each end."""
    quantiles = [share, 0.5, 1 - share]
    low, median, high = np.quantile(y, quantiles, weights=weights, method="inverted_cdf").tolist()
    if low == high:  # the few other values are all that there is to learn
        return float(y.min()), median, float(y.max())
    return low, median, high
