"""C4.5X (Webb, 1996): at most one new cut for each leaf, on the evidence of its ancestors' rows.

The tree's divisions are replayed on the sorted columns, and each node in turn offers its rows to
all the leaves below it.
"""

from typing import Any, NamedTuple, cast

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import WORK_PER_CALL, Record, inline, kernel
from occamtree.trees.graft.attach import ABOVE, BELOW, GRAFT
from occamtree.trees.graft.evidence import (
    Evidence,
    best_region,
    most_gain,
    set_checkpoints,
    support,
)
from occamtree.trees.graft.regions import Regions, regions_of
from occamtree.trees.grow.columns import columns_of
from occamtree.trees.grow.partition import Slices, Stack, descend, halve, is_constant
from occamtree.trees.presort import (
    MISSING,
    RANK_SHIFT,
    Ranking,
    count_below,
    rank_of,
    row_of,
    value_at,
)
from occamtree.trees.tree import LEAF, TOLERANCE, Tree, classes_of

_MANY_CLASSES = 8  # with fewer, `most_gain` is too large to end a search early


class Search(NamedTuple):
    best: np.ndarray  # a GRAFT for each leaf; at first the leaf's own class and support
    hopeless: np.ndarray  # by attribute, leaf and side: too few rows remain to beat `best`
    weights: np.ndarray  # the remaining fields are scratch for `Evidence`
    class_counts: np.ndarray
    checkpoints: np.ndarray
    shift: int
    lowest: np.ndarray


def c45x_grafts(tree: Tree, table: Table, weights: np.ndarray) -> np.ndarray:
    columns = columns_of(table, shares=True, binning=False)
    stack, ranking = Stack.of(table, weights, columns), columns.ranking
    del columns
    regions = regions_of(tree, stack.slices.entries, ranking)
    leaves, n_classes = regions.leaves, tree.values.shape[1]
    best, own = np.zeros(len(leaves), GRAFT), classes_of(tree, leaves)
    best["leaf"], best["label"] = leaves, own
    best["support"] = cast(Any, support).py_func(
        tree.values[leaves, own], tree.nodes["weight"][leaves]
    )
    shift = max(3, (n_classes - 1).bit_length())
    search = Search(
        best,
        np.zeros((table.X.shape[1], len(leaves), 2), bool),
        np.empty(len(table)),
        np.empty(n_classes),
        np.empty(((len(table) >> shift) + 1, n_classes)),
        shift,
        np.empty(n_classes),
    )
    while stack.height:
        stack.height, needs_room = _replay(
            tree, ranking, regions, stack.slices, stack.height, search
        )
        if needs_room:
            stack.make_room()
    return best[best["label"] != own]


@kernel
def _replay(
    tree: Tree, ranking: Ranking, regions: Regions, slices: Slices, height: int, search: Search
) -> tuple[int, bool]:
    """Go on for a while. Returns the height of the stack, and whether it needs more room."""
    done = 0
    while height and done < WORK_PER_CALL:
        task = slices.tasks[height - 1]
        done += (task.end - task.start) * len(slices.entries)
        if task.count > 1:
            halved = halve(tree, slices, height, True)
            if halved == 0:
                return height, True
            height = halved
        elif tree.nodes[task.node].kind != LEAF and _can_help(tree, regions, search, task.node):
            _offer_rows(ranking, regions, slices, search, task)
            descend(task, tree.nodes[task.node], regions.cuts[task.node])
        else:
            height -= 1
    return height, False


@inline
def _can_help(tree: Tree, regions: Regions, search: Search, index: int) -> bool:
    """Whether any leaf below has less support than the node's commonest class alone would give."""
    most = 0.0
    for weight in tree.values[index]:
        most = max(most, weight)
    first = regions.first_leaf[index]
    for position in range(first, first + regions.leaf_counts[index]):
        if search.best[position].support < support(most, most) + TOLERANCE:
            return True
    return False


@inline
def _offer_rows(
    ranking: Ranking, regions: Regions, slices: Slices, search: Search, task: Record
) -> None:
    rows, most_weight = slices.rows[task.start : task.end], 0.0
    for i in range(len(rows)):
        search.weights[row_of(rows[i])] = slices.weights[task.start + i]
        most_weight = max(most_weight, slices.weights[task.start + i])
    first, least_support = regions.first_leaf[task.node], 1.0
    for position in range(first, first + regions.leaf_counts[task.node]):
        least_support = min(least_support, search.best[position].support - TOLERANCE)
    for attribute in range(len(slices.entries)):
        if ranking.nominal[attribute]:
            continue
        column = slices.entries[attribute, task.start : task.end]
        if is_constant(column):
            rank = rank_of(column[0])
            for i in range(len(rows)):
                column[i] = rows[i] | rank << RANK_SHIFT
        column = column[: count_below(column, MISSING)]
        scratch = search.weights, search.class_counts, search.checkpoints, search.shift
        evidence = Evidence(column, *scratch, most_weight, np.inf)
        if len(search.class_counts) >= _MANY_CLASSES:
            gain = most_gain(evidence, least_support, search.lowest)
            evidence = Evidence(column, *scratch, most_weight, gain)
        set_checkpoints(evidence)
        for position in range(first, first + regions.leaf_counts[task.node]):
            for side in range(2):
                if not search.hopeless[attribute, position, side]:
                    span, best = regions.spans[position, attribute], search.best[position]
                    hopeful = _try_side(ranking, evidence, attribute, span, side, best)
                    search.hopeless[attribute, position, side] = not hopeful


@inline
def _try_side(
    ranking: Ranking, evidence: Evidence, attribute: int, span: Record, side: int, best: Record
) -> bool:
    """Improve a leaf's best graft; False if no deeper ancestor has the rows to do so here."""
    column = evidence.column
    if side == BELOW:
        start, stop = count_below(column, span.low), count_below(column, span.own_low)
        size = stop - start
    else:
        start, stop = count_below(column, span.high), count_below(column, span.own_high)
        size = start - stop
        if stop == 0 and size > 0:  # the least value leaves no threshold under it
            stop = count_below(column, rank_of(column[0]) + 1)
    most = size * evidence.most_weight
    if size <= 0 or support(most, most) < best.support - TOLERANCE:
        return False
    wins_ties = side == BELOW and best.side == ABOVE
    region = best_region(
        evidence, start, stop, best.support + (-TOLERANCE if wins_ties else TOLERANCE)
    )
    if region.support:
        best.support, best.label = region.support, region.label
        best.attribute, best.side = attribute, side
        best.value = value_at(ranking, attribute, rank_of(column[region.edge - 1])) + 0.0
    return True
