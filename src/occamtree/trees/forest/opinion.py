"""A forest's class shares, or its mean, for new rows."""

import math
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.forest.random_trees import Sample, add_votes

_ROWS_PER_TREE = 60_000  # a longer table is dealt out among the trees
_CELLS_PER_CALL = 20_000_000  # queries times trees; then Python can see Ctrl-C


class ForestParams(NamedTuple):
    trees: int
    tries: float  # random tests at each node, as a multiple of the root of the attributes
    leaf_weight: float  # a node of at most this weight is a leaf


def opinion(
    table: Table, weights: np.ndarray, cells: np.ndarray, params: ForestParams, seed: int = 0
) -> np.ndarray:
    """By row of `cells`, the probability of each class, or one column of means.

    The training rows must be in a random order, and their weights positive.
    """
    n_classes, nominal = len(table.schema.target.levels), table.schema.nominal
    targets, labels, amounts = table.y.astype(float), np.zeros(len(table), np.uint16), weights
    if n_classes:
        labels[:] = table.y
    else:  # from 1 to 2, since amounts must be positive
        low, spread = targets.min(), np.ptp(targets) or 1.0
        amounts = weights * (1 + (targets - low) / spread)
    tries = max(1, round(params.tries * math.sqrt(len(nominal))))
    parts = min(math.ceil(len(table) / _ROWS_PER_TREE), params.trees)
    queries, votes = np.array(cells.T, order="C"), np.zeros((len(cells), n_classes or 1))
    for part in range(parts):
        own = slice(part, None, parts)
        columns = np.array(table.X[own].T, order="C")
        sample = Sample(
            columns, nominal, *(each[own].copy() for each in (targets, labels, amounts, weights))
        )
        first, last = (seed * params.trees + at * params.trees // parts for at in (part, part + 1))
        step = max(1, _CELLS_PER_CALL // (len(cells) + columns.size))
        for start in range(first, last, step):
            seeds = range(start, min(start + step, last))
            add_votes(sample, queries, seeds, tries, float(params.leaf_weight), votes)
    votes /= params.trees
    return votes if n_classes else low + (votes - 1) * spread
