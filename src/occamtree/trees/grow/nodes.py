"""The compiled loop of the grower: split the node on top of the stack until none is left.

The loop can neither allocate nor start a thread. When it needs either, it returns with a status
that says so, and `builder.py` does that and calls it again. For the stack's *slices* and *tasks*,
see `partition.py`.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import WORK_PER_CALL, inline, kernel
from occamtree.trees.grow.criteria import RIGHT, NodeStats
from occamtree.trees.grow.describe import StatsArrays, describe_node
from occamtree.trees.grow.histogram import fill_histogram
from occamtree.trees.grow.partition import Slices, descend, halve
from occamtree.trees.grow.splitter import (
    NO_ATTRIBUTE,
    Candidates,
    GrowthParams,
    choose_attribute,
    column_at,
    tested_rows,
)
from occamtree.trees.grow.subsets import SubsetScratch, write_subset
from occamtree.trees.presort import MISSING, rank_of
from occamtree.trees.tree import CUT, HEAVIER, LEARNED, LEVELS, SUBSET, TOLERANCE, Tree

DONE = 0
PAUSED = 1  # so that Python can see Ctrl-C
NEEDS_ROOM = 2  # on the stack
NEEDS_NODES = 3  # or subset levels, in the tree
CAN_HAND_OFF = 4  # the lowest slice is worth a thread of its own

USED = np.dtype([("n_nodes", "i8"), ("n_subset_levels", "i8")])


class GrowingTree(NamedTuple):
    """A tree with blank room at its end, whose cuts have no thresholds yet."""

    tree: Tree
    cut_ranks: np.ndarray  # of CUT_RANKS, beside the nodes; they become the thresholds
    used: np.ndarray  # one USED: how much of the tree's arrays is taken


@kernel
def grow_nodes(
    params: GrowthParams,
    level_counts: np.ndarray,
    slices: Slices,
    arrays: StatsArrays,
    candidates: Candidates,
    subset_scratch: SubsetScratch | None,
    growing: GrowingTree,
    height: int,
    hand_off_rows: int,
) -> tuple[int, int]:
    """Grow until done or until Python is needed. Return the status, and the height of the stack.

    A pending node of `hand_off_rows` rows or more is offered to other threads. Given
    `subset_scratch`, nominal attributes get subset tests. Given None they get multiway tests, and
    the code for subsets is not even compiled.
    """
    tree = growing.tree
    used = growing.used[0]
    most_levels = len(candidates.levels.ranks)  # no test takes more nodes or subset levels
    work_done = 0
    while height:
        if work_done > WORK_PER_CALL:
            return PAUSED, height
        bottom = slices.tasks[0]
        if height > 1 and bottom.count == 1 and bottom.end - bottom.start >= hand_off_rows:
            return CAN_HAND_OFF, height
        task = slices.tasks[height - 1]
        n_rows = task.end - task.start
        work_done += (n_rows + tree.values.shape[1]) * len(slices.places)

        if task.count > 1:  # siblings still share the slice
            may_split_again = task.depth < params.max_depth and n_rows > 2
            with_columns = task.count > 2 or may_split_again
            new_height = halve(tree, slices, height, with_columns)
            if new_height == 0:
                return NEEDS_ROOM, height
            height = new_height
            continue

        free_nodes = len(tree.nodes) - used.n_nodes
        free_subset_levels = len(tree.subsets) - used.n_subset_levels
        if free_nodes < most_levels or free_subset_levels < most_levels:
            return NEEDS_NODES, height
        was_split = _split_node(
            params, level_counts, slices, arrays, candidates, subset_scratch, growing, height - 1
        )
        if not was_split:
            height -= 1
    return DONE, height


@inline
def _split_node(
    params: GrowthParams,
    level_counts: np.ndarray,
    slices: Slices,
    arrays: StatsArrays,
    candidates: Candidates,
    subset_scratch: SubsetScratch | None,
    growing: GrowingTree,
    level: int,
) -> bool:
    """Describe the node on this level of the stack, and give it a test and children.

    Returns False if it stays a leaf.
    """
    task = slices.tasks[level]
    nodes = growing.tree.nodes
    node = nodes[task.node]
    node_stats, class_counts, is_impure = describe_node(
        node=node,
        values=growing.tree.values[task.node],
        rows=slices.rows[task.start : task.end],
        weights=slices.weights[task.start : task.end],
        criterion=params.criterion,
        arrays=arrays,
    )
    is_too_small = node_stats.size < 2 * params.min_leaf_size - TOLERANCE
    if not is_impure or is_too_small or task.depth >= params.max_depth:
        return False

    if len(slices.bins.attributes):
        fill_histogram(node_stats, slices, level, candidates.histogram)
    attribute = choose_attribute(
        params, node_stats, class_counts, slices, task, level_counts, candidates, subset_scratch
    )
    if attribute == NO_ATTRIBUTE:
        return False
    node.attribute = attribute
    column, stats = column_at(node_stats, slices, task, candidates.histogram, attribute)
    _write_test(
        params,
        stats,
        class_counts,
        column,
        candidates,
        subset_scratch,
        growing,
        index=task.node,
        n_levels=level_counts[attribute],
    )

    used = growing.used[0]
    node.child = used.n_nodes
    used.n_nodes += node.arity
    for child in range(node.child, used.n_nodes):
        nodes[child].label = node.label  # an empty branch keeps its parent's class
    cut_rank = growing.cut_ranks[task.node].left if node.kind == CUT else 0
    descend(task, node, cut_rank)
    return True


@inline
def _write_test(
    params: GrowthParams,
    stats: NodeStats,
    class_counts: np.ndarray,
    column: np.ndarray,
    candidates: Candidates,
    subset_scratch: SubsetScratch | None,
    growing: GrowingTree,
    index: int,
    n_levels: int,
) -> None:
    """Give the node at `index` the best test of its attribute, whose entries are `column`.

    `n_levels` is the attribute's number of levels, and 0 if it is continuous.
    """
    node = growing.tree.nodes[index]
    has_missing = rank_of(column[len(column) - 1]) == MISSING
    shares_missing = params.share_missing
    if n_levels == 0:
        node.kind = CUT
        node.arity = 2
        cut = candidates.cuts[node.attribute]
        ranks = growing.cut_ranks[index]
        ranks.left = rank_of(column[cut - 1])
        ranks.right = rank_of(column[cut])
        missing_branch = candidates.missing_branches[node.attribute]
    elif subset_scratch is not None:
        node.kind = SUBSET
        node.arity = 2
        used = growing.used[0]
        node.subset = used.n_subset_levels
        node.subset_size = write_subset(
            stats=stats,
            tested=tested_rows(params, stats, class_counts, column, candidates.known_counts),
            levels=candidates.levels,
            scratch=subset_scratch,
            min_leaf_size=params.min_leaf_size,
            subset=growing.tree.subsets[used.n_subset_levels :],
        )
        used.n_subset_levels += node.subset_size
        missing_branch = RIGHT  # that of the levels which are not listed
    else:
        node.kind = LEVELS
        node.arity = n_levels
        missing_branch = n_levels
        if has_missing and n_levels > params.max_levels:  # they get a last branch of their own
            node.arity += 1
            shares_missing = False
    if not shares_missing:  # a blank node shares them
        node.on_missing = LEARNED if has_missing else HEAVIER
        node.missing = missing_branch
