"""C4.5X (Webb, 1996): at most one new cut for each leaf, on the evidence of its ancestors' rows.

Along each continuous attribute a leaf has an open range below its rows and another above them
(see `regions`). A candidate region begins at the outer end of such a range and reaches some way
toward the leaf's rows. Its support (see `evidence`) comes from the training rows of one ancestor.
The best candidate over all ancestors, attributes, sides and classes is grafted, if it has more
support than the leaf has and is of another class. The leaf's class competes too, and so can keep
a graft out.

Ties go to a region below the rows, then to the ancestor nearest the root, then to the first
attribute, and then to the smaller region.

Rather than collect the ancestors' rows for each leaf, the search replays the tree's divisions on
the sorted columns, from the root down. Each node in turn offers its rows to all leaves under it.
For the *slices* and *tasks* of that replay, see `grow/partition.py`.
"""

from typing import Any, NamedTuple, cast

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import WORK_PER_CALL, Record, inline, kernel
from occamtree.trees.graft.attach import ABOVE, BELOW, GRAFT
from occamtree.trees.graft.evidence import (
    LEAST_CHECKPOINT_SHIFT,
    Evidence,
    best_region,
    max_gain_of,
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

_MANY_CLASSES = 8  # with fewer, `max_gain_of` is too large to end a search early


class Scratch(NamedTuple):
    """The memory for one `Evidence` after another."""

    weights: np.ndarray  # by row, its weight in the ancestor at hand
    class_weights: np.ndarray
    lowest_gains: np.ndarray  # by class
    checkpoints: np.ndarray
    checkpoint_shift: int


class Search(NamedTuple):
    """What the ancestors so far have shown. Leaves are in the order of `Regions.leaves`."""

    best: np.ndarray  # a GRAFT for each leaf; at first the leaf's own class and support
    hopeless: np.ndarray  # by attribute, leaf and side: too few rows remain to beat `best`
    scratch: Scratch


def c45x_grafts(tree: Tree, table: Table, weights: np.ndarray) -> np.ndarray:
    """Return a GRAFT for each leaf that gets one."""
    columns = columns_of(table, share_missing=True, most_binned_values=0)
    stack = Stack.of(table, weights, columns)
    ranking = columns.ranking
    del columns  # so that the sorted columns are freed when the stack outgrows them
    regions = regions_of(tree, stack.slices.entries, ranking)

    leaf_classes = classes_of(tree, regions.leaves)
    n_rows, n_attributes = table.X.shape
    search = Search(
        best=_grafts_to_beat(tree, regions.leaves, leaf_classes),
        hopeless=np.zeros((n_attributes, len(regions.leaves), 2), bool),
        scratch=_new_scratch(n_rows, n_classes=tree.values.shape[1]),
    )
    while stack.height:
        stack.height, needs_room = _replay(
            tree, ranking, regions, stack.slices, stack.height, search
        )
        if needs_room:
            stack.make_room()
    return search.best[search.best["label"] != leaf_classes]


def _grafts_to_beat(tree: Tree, leaves: np.ndarray, leaf_classes: np.ndarray) -> np.ndarray:
    """Return a GRAFT for each leaf that stands for leaving it as it is."""
    support_of_arrays = cast(Any, support).py_func  # Python cannot call the compiled one
    hits = tree.values[leaves, leaf_classes]
    grafts = np.zeros(len(leaves), GRAFT)
    grafts["leaf"] = leaves
    grafts["label"] = leaf_classes
    grafts["support"] = support_of_arrays(hits, tree.nodes["weight"][leaves])
    return grafts


def _new_scratch(n_rows: int, n_classes: int) -> Scratch:
    # Checkpoints are at least `n_classes` rows apart, so they take about one number for each row.
    shift = max(LEAST_CHECKPOINT_SHIFT, (n_classes - 1).bit_length())
    n_checkpoints = (n_rows >> shift) + 1
    return Scratch(
        weights=np.empty(n_rows),
        class_weights=np.empty(n_classes),
        lowest_gains=np.empty(n_classes),
        checkpoints=np.empty((n_checkpoints, n_classes)),
        checkpoint_shift=shift,
    )


@kernel
def _replay(
    tree: Tree, ranking: Ranking, regions: Regions, slices: Slices, height: int, search: Search
) -> tuple[int, bool]:
    """Divide the rows as the tree does, and let each test offer its rows to the leaves under it.

    It pauses after a while. Returns the height of the stack, and whether that needs more room.
    """
    work = 0
    while height and work < WORK_PER_CALL:
        task = slices.tasks[height - 1]
        work += (task.end - task.start) * len(slices.entries)
        if task.count > 1:  # several siblings still share the slice
            with_columns = True
            new_height = halve(tree, slices, height, with_columns)
            if new_height == 0:
                return height, True
            height = new_height
            continue

        node = tree.nodes[task.node]
        least_support = _least_support(regions, search.best, task.node)
        if node.kind != LEAF and _can_reach(tree.values[task.node], least_support):
            _offer_rows(ranking, regions, slices, search, task, least_support)
            descend(task, node, regions.cut_ranks[task.node])
        else:
            height -= 1
    return height, False


@inline
def _least_support(regions: Regions, best: np.ndarray, node: int) -> float:
    """Return the lowest support among the best grafts so far of the leaves under a node.

    Rows that cannot reach this support improve no leaf's graft, so the search may skip them.
    """
    first_leaf = regions.first_leaf[node]
    least = np.inf
    for position in range(first_leaf, first_leaf + regions.leaf_counts[node]):
        least = min(least, best[position].support)
    return least


@inline
def _can_reach(class_weights: np.ndarray, needed_support: float) -> bool:
    """Return whether any of a node's rows could have this support, even if only in a tie.

    At best, a region holds all of the node's heaviest class and nothing else.
    """
    heaviest = 0.0
    for weight in class_weights:
        heaviest = max(heaviest, weight)
    return needed_support < support(heaviest, heaviest) + TOLERANCE


@inline
def _offer_rows(
    ranking: Ranking,
    regions: Regions,
    slices: Slices,
    search: Search,
    task: Record,
    least_support: float,
) -> None:
    """Improve the best grafts of all leaves under the task's node, on the evidence of its rows."""
    rows = slices.rows[task.start : task.end]
    max_weight = 0.0
    for i in range(len(rows)):
        weight = slices.weights[task.start + i]
        search.scratch.weights[row_of(rows[i])] = weight
        max_weight = max(max_weight, weight)

    first_leaf = regions.first_leaf[task.node]
    stop_leaf = first_leaf + regions.leaf_counts[task.node]
    for attribute in range(len(slices.entries)):
        if ranking.nominal[attribute]:
            continue
        column = slices.entries[attribute, task.start : task.end]
        if is_constant(column):  # dividing skips such a column, and leaves the wrong rows in it
            rank = rank_of(column[0])
            for i in range(len(rows)):
                column[i] = rows[i] | (rank << RANK_SHIFT)
        known = column[: count_below(column, MISSING)]
        evidence = _evidence_of(known, search.scratch, max_weight, least_support - TOLERANCE)

        for position in range(first_leaf, stop_leaf):
            span = regions.spans[position, attribute]
            best = search.best[position]
            for side in range(BELOW, ABOVE + 1):
                if not search.hopeless[attribute, position, side]:
                    has_hope = _try_side(ranking, evidence, attribute, span, side, best)
                    search.hopeless[attribute, position, side] = not has_hope


@inline
def _evidence_of(
    column: np.ndarray, scratch: Scratch, max_weight: float, least_support: float
) -> Evidence:
    """Prepare a column for many searches, none of which has less than `least_support` to beat."""
    max_gain = np.inf
    if len(scratch.class_weights) >= _MANY_CLASSES:
        max_gain = max_gain_of(
            column, scratch.weights, least_support, scratch.class_weights, scratch.lowest_gains
        )
    evidence = Evidence(
        column=column,
        weights=scratch.weights,
        class_weights=scratch.class_weights,
        checkpoints=scratch.checkpoints,
        checkpoint_shift=scratch.checkpoint_shift,
        max_weight=max_weight,
        max_gain=max_gain,
    )
    set_checkpoints(evidence)
    return evidence


@inline
def _try_side(
    ranking: Ranking, evidence: Evidence, attribute: int, span: Record, side: int, best: Record
) -> bool:
    """Replace a leaf's `best` graft if the open range on one side of its rows has a better one.

    Returns False if that range holds too few rows to do so. A deeper ancestor has no more rows
    there, and need not try.
    """
    column = evidence.column
    if side == BELOW:
        start = count_below(column, span.path_low)
        stop = count_below(column, span.rows_low)
        n_open_rows = stop - start
    else:
        start = count_below(column, span.path_high)
        stop = count_below(column, span.rows_high)
        n_open_rows = start - stop
        if stop == 0 and n_open_rows > 0:  # leave out the least value: it has no threshold under it
            stop = count_below(column, rank_of(column[0]) + 1)

    max_hits = n_open_rows * evidence.max_weight
    if n_open_rows <= 0 or support(max_hits, max_hits) < best.support - TOLERANCE:
        return False

    wins_ties = side == BELOW and best.side == ABOVE
    support_to_beat = best.support - TOLERANCE if wins_ties else best.support + TOLERANCE
    region = best_region(evidence, start, stop, support_to_beat)
    if region.support > 0:
        # On either side, the threshold is the greatest value under the region's edge.
        threshold = value_at(ranking, attribute, rank_of(column[region.edge - 1]))
        best.attribute = attribute
        best.side = side
        best.value = threshold + 0.0  # makes -0.0 into 0.0
        best.label = region.label
        best.support = region.support
    return True
