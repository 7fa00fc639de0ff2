"""Give each node the test that is best with both its subtrees held fixed.

This is tree alternating optimisation (Carreira-Perpiñán and Tavallali, 2018). Nodes of one depth
share no rows, so one sweep of each sorted column serves them all.
"""

import math

import numpy as np

from occamtree.jit import Record, inline, int64, kernel
from occamtree.trees.occam.loss import Loss
from occamtree.trees.occam.rows import Rows
from occamtree.trees.presort import (
    MISSING,
    Ranking,
    count_below,
    presort,
    rank_of,
    row_of,
)
from occamtree.trees.route import apply
from occamtree.trees.tree import (
    ANY_VALUE,
    CUT,
    LEAF,
    SUBSET,
    TOLERANCE,
    Tree,
    compact,
)

MOST_LEVELS = 12  # an attribute with more would win by chance, so only the grower may choose it

_SWEEP = np.dtype(
    [
        ("best", "f8"),  # the least sum of `extra` over the rows that go left
        ("total", "f8"),  # of all the node's rows
        ("sum", "f8"),  # of the rows swept so far, or of those of the current level
        ("gaps", "f8"),  # of the rows that lack the attribute
        ("chosen", "f8"),  # of the levels that go left
        ("levels", "i8"),  # those levels, as bits
        ("last", "i8"),  # the rank swept last
        ("attribute", "i8"),  # from here on, the best test; -1 if the node's own is
        ("low", "i8"),  # the ranks on both sides of its cut, or its levels
        ("high", "i8"),
        ("swapped", "?"),  # its first branch leads to the right subtree
        ("gaps_left", "?"),  # missing values lead to the left subtree
    ],
    align=True,
)


class Refiner:
    def __init__(self, rows: Rows, loss: Loss) -> None:
        self.rows, self.loss = rows, loss
        self._entries, self._ranking = presort(rows.table)

    def loss_of(self, tree: Tree) -> float:
        return float(self.loss.of_nodes(self.rows.totals(tree))[tree.nodes["kind"] == LEAF].sum())

    def refined(self, tree: Tree, passes: int) -> Tree:
        """No pass raises the loss. One that changes nothing is the last."""
        for _ in range(passes):
            tree, before = self._passed(tree), tree
            if tree.nodes.tobytes() == before.nodes.tobytes():
                break
        return tree

    def _passed(self, tree: Tree) -> Tree:
        (table, weights), loss = self.rows, self.loss
        rule = loss.rule(self.rows.totals(tree))
        tree, depths = tree._replace(nodes=tree.nodes.copy()), 1 + tree.nodes["arity"].cumsum()
        at, first, last = np.zeros(len(table), np.int64), 0, 1
        while depths[last - 1] > last:
            lefts = np.where(tree.nodes["kind"][at] == LEAF, at, tree.nodes["child"][at])
            left, right = (
                loss.of_rows(rule, apply(tree, table.X, starts), table.y)
                for starts in (lefts, lefts + (lefts > at))
            )
            extra, sweeps = weights * (left - right), np.zeros(last, _SWEEP)
            goes_left = _step(tree, table.X, at, last) == lefts
            sweeps["total"], sweeps["attribute"] = np.bincount(at, extra, last), -1
            sweeps["best"] = np.bincount(at, extra * goes_left, last) - TOLERANCE * weights.sum()
            _sweep(self._ranking, self._entries, at, extra, sweeps, first, np.empty_like(at))
            tree = self._adopted(tree, sweeps, rule)
            at, first, last = _step(tree, table.X, at, last), last, depths[last - 1]
        return compact(tree)

    def _adopted(self, tree: Tree, sweeps: np.ndarray, rule: np.ndarray) -> Tree:
        """Write the better tests into the nodes. Where subtrees swap, so do the rows of `rule`."""
        nodes, subsets, examples = tree.nodes, [tree.subsets], self._ranking.examples
        X, used = self.rows.table.X, len(tree.subsets)
        for index in np.flatnonzero(sweeps["attribute"] >= 0):
            *_, attribute, low, high, swapped, gaps_left = sweeps[index].item()
            node = nodes[index]
            if self._ranking.nominal[attribute]:
                subsets.append(np.flatnonzero(low >> np.arange(MOST_LEVELS) & 1).astype(np.int32))
                node["kind"], node["subset"], node["subset_size"] = SUBSET, used, len(subsets[-1])
                used += len(subsets[-1])
            else:
                below, above = X[examples[attribute, [low, max(high, 0)]], attribute].tolist()
                middle = min(below / 2 + above / 2, math.nextafter(above, below))
                node["kind"], node["subset_size"] = CUT, 0
                node["threshold"] = ANY_VALUE if high < 0 else middle
            node["attribute"], node["missing"] = attribute, gaps_left == swapped
            if swapped:
                pair = [node["child"], node["child"] + 1]
                nodes[pair], rule[pair] = nodes[pair[::-1]], rule[pair[::-1]]
        return Tree(nodes, tree.values, np.concatenate(subsets))


def _step(tree: Tree, X: np.ndarray, at: np.ndarray, last: int) -> np.ndarray:
    """Move each row down to the nodes from `last` on."""
    nodes = tree.nodes.copy()
    nodes["kind"][last:] = LEAF
    return apply(tree._replace(nodes=nodes), X, at)


@kernel
def _sweep(
    ranking: Ranking,
    entries: np.ndarray,
    at: np.ndarray,
    extra: np.ndarray,
    sweeps: np.ndarray,
    first: int,
    caring: np.ndarray,
) -> None:
    """`extra` is what a row loses in the left subtree of its node, beyond the right one."""
    for attribute in range(len(entries)):
        column, nominal = entries[attribute], ranking.nominal[attribute]
        if ranking.level_counts[attribute] > MOST_LEVELS:
            continue
        for index in range(first, len(sweeps)):
            own = sweeps[index]
            own.sum, own.gaps, own.chosen, own.levels, own.last = 0.0, 0.0, 0.0, 0, -1
        known = count_below(column, MISSING)
        for entry in column[known:]:
            sweeps[at[row_of(entry)]].gaps += extra[row_of(entry)]
        count = 0
        for entry in column[:known]:  # without branching, leave out the rows that do not care
            caring[count] = entry
            count += extra[row_of(entry)] != 0
        for entry in caring[:count]:
            amount, rank = extra[row_of(entry)], rank_of(entry)
            own = sweeps[at[row_of(entry)]]
            if rank != own.last and own.last >= 0:
                if nominal:
                    _place_level(own)
                else:
                    _try_cut(own, attribute, rank)
            own.sum, own.last = own.sum + amount, rank
        for index in range(first, len(sweeps)):
            own = sweeps[index]
            if own.last >= 0 and nominal:
                _place_level(own)
                _try_subset(own, attribute)
            elif own.last >= 0 and own.gaps != 0:
                _try_cut(own, attribute, int64(-1))


@inline
def _try_cut(own: Record, attribute: int, above: int) -> None:
    high = own.total - own.gaps - own.sum
    loss = min(own.sum, high) + min(own.gaps, 0.0)
    if loss < own.best:
        own.best, own.attribute, own.low, own.high = loss, attribute, own.last, above
        own.swapped, own.gaps_left = high < own.sum, own.gaps < 0


@inline
def _place_level(own: Record) -> None:
    if own.sum < 0:
        own.chosen, own.levels = own.chosen + own.sum, own.levels | 1 << own.last
    own.sum = 0.0


@inline
def _try_subset(own: Record, attribute: int) -> None:
    loss = own.chosen + min(own.gaps, 0.0)
    if own.levels and loss < own.best:
        own.best, own.attribute, own.low = loss, attribute, own.levels
        own.swapped, own.gaps_left = False, own.gaps < 0
