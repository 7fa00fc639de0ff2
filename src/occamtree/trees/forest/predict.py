"""A forest's class shares, or its mean, for new rows.

There is no fitted forest to keep: one call grows the trees (see `random_trees`) and averages their
votes. A long table is dealt out into parts, and each tree is grown on only one of them.
"""

import math
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.forest.random_splits import Sample
from occamtree.trees.forest.random_trees import add_votes

_ROWS_PER_TREE = 60_000  # bounds the time for a tree; a longer table is dealt out among the trees
_CELLS_PER_CALL = 20_000_000  # summed over trees; then the kernel returns, so that Ctrl-C is seen


class ForestParams(NamedTuple):
    trees: int
    tries: float  # random splits at each node, as a multiple of the root of the attributes
    leaf_weight: float  # a node of at most this weight is a leaf


def forest_predictions(
    table: Table, weights: np.ndarray, cells: np.ndarray, params: ForestParams, seed: int = 0
) -> np.ndarray:
    """Return, for each row of `cells`, the probability of each class, or one column of means.

    The training rows must be in a random order, and their weights positive.
    """
    n_classes = len(table.schema.target.levels)
    targets = table.y.astype(float)
    if n_classes:
        labels = table.y.astype(np.uint16)
        amounts = weights
    else:
        # Amounts must be positive, so the targets are scaled to lie from 1 to 2.
        lowest = targets.min()
        spread = np.ptp(targets) or 1.0  # any spread will do for a constant target
        labels = np.zeros(len(table), np.uint16)
        amounts = weights * (1 + (targets - lowest) / spread)

    sample = Sample(
        columns=table.X.T,
        nominal=table.schema.nominal,
        targets=targets,
        labels=labels,
        amounts=amounts,
        weights=weights,
    )
    votes = _mean_votes(sample, cells, params, seed, n_labels=max(n_classes, 1))
    if n_classes:
        return votes
    return lowest + (votes - 1) * spread


def _mean_votes(
    sample: Sample, cells: np.ndarray, params: ForestParams, seed: int, n_labels: int
) -> np.ndarray:
    """Return the trees' mean vote, by row of `cells` and label."""
    n_attributes, n_rows = sample.columns.shape
    tries = max(1, round(params.tries * math.sqrt(n_attributes)))
    n_parts = min(math.ceil(n_rows / _ROWS_PER_TREE), params.trees)
    first_seed = seed * params.trees  # forests of different seeds have no tree in common
    queries = np.array(cells.T, order="C")

    votes = np.zeros((len(cells), n_labels))
    for part in range(n_parts):
        part_sample = _take_rows(sample, slice(part, None, n_parts))
        first_tree = part * params.trees // n_parts
        stop_tree = (part + 1) * params.trees // n_parts
        seeds = range(first_seed + first_tree, first_seed + stop_tree)
        trees_per_call = max(1, _CELLS_PER_CALL // (len(cells) + part_sample.columns.size))
        for start in range(0, len(seeds), trees_per_call):
            add_votes(
                part_sample,
                queries,
                seeds=seeds[start : start + trees_per_call],
                tries=tries,
                leaf_weight=float(params.leaf_weight),
                votes=votes,
            )
    votes /= params.trees
    return votes


def _take_rows(sample: Sample, rows: slice) -> Sample:
    """Copy some rows of a sample into contiguous arrays, as the kernel is compiled for those."""
    return Sample(
        columns=np.array(sample.columns[:, rows], order="C"),
        nominal=sample.nominal,
        targets=sample.targets[rows].copy(),
        labels=sample.labels[rows].copy(),
        amounts=sample.amounts[rows].copy(),
        weights=sample.weights[rows].copy(),
    )
