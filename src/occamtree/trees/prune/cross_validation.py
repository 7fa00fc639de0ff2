"""Choosing CART's price of a leaf, `alpha`, by ten folds and the one-standard-error rule.

Each step of the full tree's pruning path holds over a range of alphas. The geometric middle of
that range stands for it. Every fold grows a tree of its own, and scores it, pruned at each of
those alphas, on the rows that it held out.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from occamtree.data.splitter import Splitter, unfolded
from occamtree.data.table import Table
from occamtree.trees.outputs import OutputRule
from occamtree.trees.prune.cost_complexity import PruningPath
from occamtree.trees.route import apply
from occamtree.trees.tree import TOLERANCE, Tree, parents

FOLDS = 10


class FullTree(NamedTuple):
    tree: Tree
    path: PruningPath


Grower = Callable[[np.ndarray], FullTree]  # takes a table's weights, with 0 for the rows held out


def cross_validated_alpha(
    table: Table,
    weights: np.ndarray,
    path: PruningPath,
    grower_for: Callable[[Table], Grower],
    rule: OutputRule,
    seed: int,
) -> float:
    """The largest alpha whose held-out loss is within one standard error of the least."""
    steps = np.unique(path.alphas)
    one_leaf_from = float(steps[-1])
    if len(steps) == 1:
        return one_leaf_from
    table, weights = unfolded(table, weights) or (table, weights)
    splitter = Splitter(table, weights)
    if splitter.n_units < 2:  # nothing can be held out
        return one_leaf_from

    middles = np.sqrt(steps[:-1]) * np.sqrt(steps[1:])
    alphas = np.append(middles, np.finfo(float).max)
    n_folds = min(FOLDS, splitter.n_units)
    grow = grower_for(table)
    sums = np.zeros((2, len(alphas)))
    for number in range(n_folds):
        is_held_out = splitter.fold(seed, number, n_folds)
        sums += _held_out_sums(
            full=grow(np.where(is_held_out, 0.0, weights)),
            held_out=table.take(is_held_out),
            weights=weights[is_held_out],
            alphas=alphas,
            rule=rule,
            target_range=float(np.ptp(table.y)),
        )

    mean_loss, mean_square = sums.clip(min=0) / weights.sum()
    best = np.argmin(mean_loss)
    variance = max(mean_square[best] - mean_loss[best] ** 2, 0)
    standard_error = np.sqrt(variance / weights.sum())
    is_good_enough = mean_loss <= (mean_loss[best] + standard_error) * (1 + TOLERANCE)
    return min(float(alphas[is_good_enough][-1]), one_leaf_from)


def _held_out_sums(
    full: FullTree,
    held_out: Table,
    weights: np.ndarray,
    alphas: np.ndarray,
    rule: OutputRule,
    target_range: float,
) -> np.ndarray:
    """For each alpha, the weighted sum of the rows' losses, and that of their squares.

    Each node on a row's path is its leaf over one range of alphas. So the row climbs from its
    leaf to the root once, and each node's loss is added where its range starts and taken away
    where it ends.
    """
    tree, path = full
    parent_of = parents(tree)
    range_start = np.searchsorted(alphas, path.leaf_from)
    range_end = np.append(len(alphas), range_start[parent_of[1:]])
    next_above = _skipping(parent_of, is_skipped=range_start == range_end)

    predictions = rule.predictions(tree)
    nodes = apply(tree, held_out.X)
    y = held_out.y
    changes = np.zeros((2, len(alphas) + 1))
    while len(nodes):
        if not rule.classifies:  # in units of the range, so that fourth powers cannot overflow
            losses = ((predictions[nodes] - y) / target_range) ** 2
        elif rule.costs is None:
            losses = (predictions[nodes] != y).astype(float)
        else:
            losses = rule.costs[y, predictions[nodes]]
        for change, amounts in zip(changes, (weights * losses, weights * losses**2), strict=True):
            np.add.at(change, range_start[nodes], amounts)
            np.add.at(change, range_end[nodes], -amounts)
        is_below_root = nodes > 0
        nodes = next_above[nodes[is_below_root]]
        y = y[is_below_root]
        weights = weights[is_below_root]
    return changes.cumsum(axis=1)[:, :-1]


def _skipping(parent_of: np.ndarray, is_skipped: np.ndarray) -> np.ndarray:
    """For each node, the nearest ancestor that is the root or is not skipped."""
    ancestor = parent_of.copy()
    while True:
        must_climb = is_skipped[ancestor] & (ancestor > 0)
        if not must_climb.any():
            return ancestor
        ancestor[must_climb] = ancestor[ancestor[must_climb]]
