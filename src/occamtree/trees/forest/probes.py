"""Probes: made-up rows that lie among the real ones."""

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import kernel

_MOST_ROWS = 2_000  # that probes are made from, since finding neighbours is quadratic


def probes(
    table: Table, weights: np.ndarray, count: int, neighbours: int, random: np.random.Generator
) -> np.ndarray:
    """Each cell comes from a training row or from one of its neighbours.

    A number is then jittered by half the distance between the two, and stays whole if all are.
    The training rows must be in a random order.
    """
    X, weights = table.X[:_MOST_ROWS], weights[:_MOST_ROWS]
    near = _nearest(X, table.schema.nominal, min(neighbours + 1, len(X)))
    rows = np.searchsorted(weights.cumsum(), (np.arange(count) + 0.5) * (weights.sum() / count))
    others = near[rows, random.integers(near.shape[1], size=count)]
    cells = np.empty((count, X.shape[1]), order="F")
    for attribute, column, made in zip(table.schema.attributes, X.T, cells.T, strict=True):
        own, other = column[rows], column[others]
        made[:] = np.where(random.random(count) < 0.5, own, other)
        if attribute.kind == "number":
            made += np.nan_to_num(own / 2 - other / 2) * random.standard_normal(count)
            made.clip(np.fmin.reduce(column), np.fmax.reduce(column), out=made)
            if not (column % 1 > 0).any():
                made.round(out=made)
    return cells


def _nearest(X: np.ndarray, nominal: np.ndarray, count: int) -> np.ndarray:
    """By Euclidean distance. Two levels, a range, and a value and a gap, are each 1 apart."""
    low, high = np.fmin.reduce(X) / 2, np.fmax.reduce(X) / 2
    scaled = np.where(nominal, X, (X / 2 - low) / np.where(high > low, high - low, 1))
    distances = np.zeros((len(X), len(X)), np.float32)
    _add_distances(np.array(np.nan_to_num(scaled, nan=-1).T, np.float32, order="C"), distances)
    # With the row's number in the lowest bits there are no ties, which machines break differently.
    keys = distances.view(np.int32) >> 11 << 11 | np.arange(len(X), dtype=np.int32)
    keys.partition(count - 1)
    return np.sort(keys[:, :count]) & 2047


@kernel
def _add_distances(columns: np.ndarray, distances: np.ndarray) -> None:
    for row in range(len(distances)):
        own = distances[row]
        for attribute in range(len(columns)):
            column, value = columns[attribute], columns[attribute, row]
            for other in range(len(own)):
                own[other] += min((column[other] - value) ** 2, np.float32(1))
