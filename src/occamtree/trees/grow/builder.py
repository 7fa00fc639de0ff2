"""Runs the grower: gives it memory, and shares large subtrees out among threads."""

import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from occamtree.data.table import Table
from occamtree.limits import check_limit
from occamtree.trees.grow.bins import Bins, no_bins
from occamtree.trees.grow.columns import Columns, columns_of, of_rows
from occamtree.trees.grow.criteria import ENTROPY, log_table
from occamtree.trees.grow.cuts import cut_scratch
from occamtree.trees.grow.histogram import new_histogram
from occamtree.trees.grow.multiway import level_scratch
from occamtree.trees.grow.nodes import (
    CAN_SHARE,
    DONE,
    NEEDS_NODES,
    NEEDS_ROOM,
    Workspace,
    grow_nodes,
)
from occamtree.trees.grow.partition import Stack
from occamtree.trees.grow.splitter import Candidates, GrowthParams
from occamtree.trees.grow.subsets import SubsetScratch, new_subset_scratch
from occamtree.trees.grow.thresholds import place_thresholds
from occamtree.trees.presort import Mapper, Ranking, blank_ranking
from occamtree.trees.threads import CELLS_PER_THREAD, thread_count
from occamtree.trees.tree import Tree, blank_tree, compact, enlarged

_SHARES_PER_THREAD = 16

Piece = tuple[Tree, list[tuple[int, "Future[Piece]"]]]  # a subtree, and its parts on other threads


def grow(
    table: Table,
    weights: np.ndarray,
    params: GrowthParams,
    n_jobs: int | None = None,
    whole: Columns | None = None,
) -> Tree:
    """Grow a tree. It is the same for any number of threads.

    Trees on parts of one table can share the columns of the `whole`. Only then may a weight be 0.
    """

    def started(each: Mapper) -> tuple[_Grower, Stack]:
        if whole is None:
            columns = columns_of(table, params.share_missing, each)
        else:
            columns = of_rows(whole, weights > 0)
        grower = _Grower(table, sizes, params, columns.ranking, columns.present, columns.shares)
        return grower, Stack.of(table, weights, columns)

    sizes = np.empty(0) if table.sizes is None else table.sizes / np.where(weights, weights, 1)
    if (threads := thread_count(n_jobs, table.X.size)) == 1:
        return compact(_Grower.piece(*started(map))[0])
    least = max(len(table) // (threads * _SHARES_PER_THREAD), CELLS_PER_THREAD // table.X.shape[1])
    with ThreadPoolExecutor(threads) as pool:
        grower, stack = started(pool.map)
        grower.pool, grower.share_from = pool, least
        root = pool.submit(grower.piece, stack)
        del stack
        try:
            return compact(_stitch(root))
        finally:
            grower.stopped = True  # after Ctrl-C, the pool waits for its threads


def load_grower(table: Table, binary: bool) -> None:
    """Load or compile the kernel that will grow a tree on this table, by giving it no work."""
    table, no_sizes = table.take(np.arange(1)), np.empty(0)
    entries, places = np.empty((0, 1), np.int64), np.empty(0, np.int64)
    columns = Columns(
        blank_ranking(table), entries, no_bins(), places, np.empty((0, 0), bool), False
    )
    stack = replace(Stack.of(table, np.ones(1), columns), height=0)
    params = GrowthParams(ENTROPY, False, 1.0, False, binary=binary)
    _Grower(table, no_sizes, params, columns.ranking, columns.present, columns.shares).piece(stack)


@dataclass
class _Grower:
    table: Table
    sizes: np.ndarray
    params: GrowthParams
    ranking: Ranking
    present: np.ndarray
    shares: bool
    pool: ThreadPoolExecutor | None = None
    share_from: int = sys.maxsize
    stopped: bool = False

    def __post_init__(self) -> None:
        target = self.table.schema.target
        self.n_classes = len(target.levels) if target.discrete else 1
        self.width = self.n_classes if target.discrete else 2
        self.most_levels = max(2, int(self.ranking.level_counts.max(initial=0)) + 1)  # and missing
        check_limit("class weights", self.most_levels * self.width, "an attribute's levels")
        self.targets = np.empty(0) if target.discrete else np.array(self.table.y, np.float64)
        needs_logs = self.params.criterion == ENTROPY or not self.params.binary
        self.logs = log_table(len(self.table) + 1 if needs_logs else 1)

    def piece(self, stack: Stack) -> Piece:
        """Grow the subtree of the one slice on `stack`."""
        room = 256 + 2 * self.most_levels
        tree, used = blank_tree(room, self.width, room), np.array([1, 0])
        given: list[tuple[int, Future[Piece]]] = []
        stack.slices.tasks["node"][0] = 0
        work, subset_scratch = self._workspace(stack.slices.bins), self._subset_scratch()
        while True:
            status, stack.height = grow_nodes(
                self.params,
                self.ranking.level_counts,
                stack.slices,
                work,
                subset_scratch,
                tree,
                used,
                stack.height,
                self.share_from,
            )
            if status == DONE or self.stopped:
                nodes, values, subsets = tree
                schema, midpoints = self.table.schema, self.params.midpoints
                place_thresholds(nodes[: used[0]], schema, self.ranking, self.present, midpoints)
                return Tree(nodes[: used[0]], values[: used[0]], subsets[: used[1]]), given
            if status == NEEDS_ROOM:
                stack.make_room()
            elif status == CAN_SHARE and self.pool:
                node = int(stack.slices.tasks["node"][0])
                given.append((node, self.pool.submit(self.piece, stack.split_off_bottom())))
            elif status == NEEDS_NODES:
                check_limit("class weights", int(used[0]) * self.width, "the tree's nodes")
                tree = enlarged(tree, *(3 * used + room))

    def _subset_scratch(self) -> SubsetScratch | None:
        needed = self.params.binary and self.ranking.nominal.any()
        return new_subset_scratch(self.most_levels, self.n_classes) if needed else None

    def _workspace(self, bins: Bins) -> Workspace:
        n_rows, n_attributes = self.table.X.shape
        found = Candidates(
            np.empty(n_attributes),
            np.empty(n_attributes),
            np.empty(n_attributes, np.int64),
            np.empty(n_attributes, np.int64),
            np.empty(n_rows, np.int64),
            np.empty(self.n_classes),
            cut_scratch(n_rows, self.n_classes),
            level_scratch(self.most_levels, self.n_classes),
            new_histogram(bins, self.shares),
        )
        by_row = np.empty(n_rows), np.empty(len(self.targets))
        classes = np.zeros(self.n_classes, np.uint32)
        shared = self.targets, self.sizes, self.logs
        return Workspace(*shared, *by_row, classes, np.empty(1), found)


def _stitch(root: "Future[Piece]") -> Tree:
    """Lay the pieces end to end, and copy each one's root over the node that it stands for."""
    pieces: list[Tree] = []
    pending, roots, n_nodes, n_subset_levels = [(0, root)], {}, 0, 0
    while pending:
        place, future = pending.pop()
        piece, given = future.result()
        piece.nodes["child"] += n_nodes
        piece.nodes["subset"] += n_subset_levels
        pending += [(n_nodes + node, subtree) for node, subtree in given]
        roots[place] = n_nodes
        pieces.append(piece)
        n_nodes, n_subset_levels = n_nodes + len(piece.nodes), n_subset_levels + len(piece.subsets)
    tree = blank_tree(n_nodes, pieces[0].values.shape[1], n_subset_levels)
    for whole, parts in zip(tree, zip(*pieces, strict=True), strict=True):
        np.concatenate([part.view(np.uint8) for part in parts], out=whole.view(np.uint8))
    for array in tree.nodes, tree.values:
        array[list(roots)] = array[list(roots.values())]
    return tree
