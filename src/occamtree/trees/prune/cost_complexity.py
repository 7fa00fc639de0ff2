"""CART's pruning: cut the weakest link, again and again."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from occamtree.data.splitter import Splitter, unfolded
from occamtree.data.table import Table
from occamtree.jit import inline, kernel
from occamtree.trees.route import apply
from occamtree.trees.tree import LEAF, TOLERANCE, Tree, compact, parents

FOLDS = 10


class PruningPath(NamedTuple):
    alphas: np.ndarray  # the price of a leaf at which each step pays off; it starts at 0
    impurities: np.ndarray  # of all leaves together, after each step
    leaf_from: np.ndarray  # by node, the alpha from which it is a leaf or gone


class _Subtrees(NamedTuple):
    costs: np.ndarray  # by node, as a leaf
    below: np.ndarray  # the cost of its leaves
    leaves: np.ndarray
    link: np.ndarray  # the cost saved for each extra leaf
    weakest: np.ndarray  # the least link in its subtree


def pruning_path(tree: Tree, impurities: np.ndarray) -> PruningPath:
    weights, size = tree.nodes["weight"], len(tree.nodes)
    subtrees = _Subtrees(impurities * (weights / weights[0]), *np.empty((4, size)))
    leaf_from = np.where(tree.nodes["kind"] == LEAF, -np.inf, np.inf)
    path = PruningPath(np.empty(size), np.empty(size), leaf_from)
    steps = _cut_weakest_links(tree.nodes, parents(tree), subtrees, path)
    return PruningPath(path.alphas[:steps], path.impurities[:steps], leaf_from)


def prune_at(tree: Tree, path: PruningPath, alpha: float) -> Tree:
    nodes = tree.nodes.copy()
    nodes["kind"][path.leaf_from <= alpha] = LEAF
    return compact(tree._replace(nodes=nodes))


def cross_validated_alpha(
    table: Table,
    weights: np.ndarray,
    path: PruningPath,
    learner: Callable[[Table], Callable[[np.ndarray], tuple[Tree, PruningPath]]],
    seed: int,
    costs: np.ndarray | None = None,
) -> float:
    """The largest alpha whose held-out loss is within one standard error of the least.

    The `learner` of a table takes weights, of which those held out are 0.
    """
    steps = np.unique(path.alphas)
    if len(steps) == 1:
        return float(steps[-1])
    table, weights = unfolded(table, weights) or (table, weights)
    if (splitter := Splitter(table, weights)).n_units < 2:
        return float(steps[-1])
    typical = np.append(np.sqrt(steps[:-1]) * np.sqrt(steps[1:]), np.finfo(float).max)
    folds, sums = min(FOLDS, splitter.n_units), np.zeros((2, len(steps)))
    unit = float(np.ptp(table.y))  # keeps the fourth powers of errors within range
    learn = learner(table)
    for number in range(folds):
        held = splitter.fold(seed, number, folds)
        tree, own_path = learn(weights * ~held)
        losses = partial(_losses, tree, table.schema.target.discrete, costs, unit)
        sums += _losses_by_alpha(tree, own_path, table.take(held), weights[held], typical, losses)
    loss, squared = sums.clip(0) / weights.sum()
    best = np.argmin(loss)
    error = np.sqrt(max(squared[best] - loss[best] ** 2, 0) / weights.sum())
    chosen = np.flatnonzero(loss <= (loss[best] + error) * (1 + TOLERANCE))[-1]
    return float(min(typical[chosen], steps[-1]))


def _losses(
    tree: Tree,
    classify: bool,
    costs: np.ndarray | None,
    unit: float,
    nodes: np.ndarray,
    y: np.ndarray,
) -> np.ndarray:
    if not classify:
        return ((tree.values[nodes, 0] - y) / unit) ** 2
    if costs is None:
        return 1.0 * (tree.nodes["label"][nodes] != y)
    return costs[y, (tree.values[nodes] @ costs).argmin(axis=1)]


def _losses_by_alpha(
    tree: Tree,
    path: PruningPath,
    held: Table,
    weights: np.ndarray,
    alphas: np.ndarray,
    losses: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> np.ndarray:
    """The sums of the rows' losses and of their squares, for each alpha.

    Each node on a row's path is its leaf over one range of alphas, so one climb serves them all.
    """
    above, changes = parents(tree), np.zeros((2, len(alphas) + 1))
    first = np.searchsorted(alphas, path.leaf_from)
    past = np.append(len(alphas), first[above[1:]])
    skipped = first == past  # never a leaf, so the climb goes straight to an ancestor that is
    while (to_skip := skipped[above] & (above > 0)).any():
        above[to_skip] = above[above[to_skip]]
    nodes, y = apply(tree, held.X), held.y
    while len(nodes):
        loss = losses(nodes, y)
        for change, amount in zip(changes, (weights * loss, weights * loss**2), strict=True):
            np.add.at(change, first[nodes], amount)
            np.add.at(change, past[nodes], -amount)
        climbing = nodes > 0
        nodes, y, weights = above[nodes[climbing]], y[climbing], weights[climbing]
    return changes.cumsum(axis=1)[:, :-1]


@kernel
def _cut_weakest_links(
    nodes: np.ndarray, above: np.ndarray, subtrees: _Subtrees, path: PruningPath
) -> int:
    for index in range(len(nodes) - 1, -1, -1):
        _refresh(nodes, subtrees, path, index)
    path.alphas[0], path.impurities[0], steps = 0.0, subtrees.below[0], 1
    while subtrees.leaves[0] > 1:
        index = 0
        while subtrees.link[index] > subtrees.weakest[index]:
            weakest, index = subtrees.weakest[index], nodes[index].child
            while subtrees.weakest[index] > weakest:
                index += 1
        path.alphas[steps] = path.leaf_from[index] = max(
            subtrees.link[index], path.alphas[steps - 1]
        )
        while index >= 0:
            _refresh(nodes, subtrees, path, index)
            index = above[index]
        path.impurities[steps] = subtrees.below[0]
        steps += 1
    for index in range(1, len(nodes)):
        path.leaf_from[index] = min(path.leaf_from[index], path.leaf_from[above[index]])
    return steps


@inline
def _refresh(nodes: np.ndarray, subtrees: _Subtrees, path: PruningPath, index: int) -> None:
    costs, below, leaves, link, weakest = subtrees
    if path.leaf_from[index] < np.inf:
        below[index], leaves[index], link[index], weakest[index] = costs[index], 1, np.inf, np.inf
        return
    below[index], leaves[index], weakest[index] = 0.0, 0, np.inf
    for child in range(nodes[index].child, nodes[index].child + nodes[index].arity):
        below[index] += below[child]
        leaves[index] += leaves[child]
        weakest[index] = min(weakest[index], weakest[child])
    link[index] = (costs[index] - below[index]) / (leaves[index] - 1)
    weakest[index] = min(weakest[index], link[index])
