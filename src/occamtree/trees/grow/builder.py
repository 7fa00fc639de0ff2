"""Runs the grower: gives it memory, and hands large subtrees to other threads.

A *piece* is what one thread grows from one slice: a subtree, numbered from its own root. Each node
that the thread handed off is a blank leaf in it, and the root of another piece. At the end the
pieces are stitched together and renumbered, so the tree does not depend on who grew what.

A *slice* is the rows of a node that is still to be grown, and its *task* says which node that is
(see `partition.py`). The *kernel* is the compiled loop in `nodes.py`.
"""

import sys
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.limits import check_limit
from occamtree.trees.grow.bins import Bins, no_bins
from occamtree.trees.grow.columns import Columns, columns_of, of_rows
from occamtree.trees.grow.criteria import ENTROPY, log_table
from occamtree.trees.grow.describe import StatsArrays
from occamtree.trees.grow.histogram import new_histogram
from occamtree.trees.grow.nodes import (
    CAN_HAND_OFF,
    DONE,
    NEEDS_NODES,
    NEEDS_ROOM,
    USED,
    GrowingTree,
    grow_nodes,
)
from occamtree.trees.grow.partition import Stack, widened
from occamtree.trees.grow.splitter import Candidates, GrowthParams, new_candidates
from occamtree.trees.grow.subsets import SubsetScratch, new_subset_scratch
from occamtree.trees.grow.thresholds import CUT_RANKS, place_thresholds
from occamtree.trees.presort import Mapper, blank_ranking
from occamtree.trees.threads import CELLS_PER_THREAD, thread_count
from occamtree.trees.tree import Tree, blank_tree, compact, enlarged

_PIECES_PER_THREAD = 16  # subtrees differ in size, and many small ones keep all threads busy
_FIRST_NODES = 256  # that a new piece has room for, besides its widest tests
_GROWTH_FACTOR = 3  # of a piece's arrays when they are full


class _Piece(NamedTuple):
    tree: Tree
    handed_off: list[tuple[int, "Future[_Piece]"]]  # a node, and the piece that grows from it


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
    n_threads = thread_count(n_jobs, table.X.size)
    if n_threads == 1:
        grower, stack = _prepare(table, weights, params, whole=whole, mapper=map)
        tree = grower.grow_piece(stack).tree
        del grower, stack  # frees the columns before the tree is copied
        return compact(tree)

    with ThreadPoolExecutor(n_threads) as pool:
        grower, stack = _prepare(table, weights, params, whole=whole, mapper=pool.map)
        grower.use_threads(pool, n_threads)
        root = pool.submit(grower.grow_piece, stack)
        del stack  # so that the columns are freed once the threads are done with them
        try:
            return compact(_stitch(root))
        finally:
            grower.stopped = True  # after Ctrl-C, the pool waits for its threads


def load_grower(table: Table, binary: bool) -> None:
    """Load or compile the kernel that will grow a tree on this table, by giving it no work."""
    one_row = table.take(np.arange(1))
    weights = np.ones(1)
    no_columns = Columns(
        ranking=blank_ranking(one_row),
        entries=np.empty((0, 1), np.int64),
        bins=no_bins(),
        places=np.empty(0, np.int64),
        present=np.empty((0, 0), bool),
        has_shared_rows=False,
    )
    params = GrowthParams(
        criterion=ENTROPY, gain_ratio=False, min_leaf_size=1.0, midpoints=False, binary=binary
    )
    empty_stack = Stack.of(one_row, weights, no_columns)
    empty_stack.height = 0
    _Grower(one_row, weights, params, no_columns).grow_piece(empty_stack)


def _prepare(
    table: Table, weights: np.ndarray, params: GrowthParams, whole: Columns | None, mapper: Mapper
) -> tuple["_Grower", Stack]:
    """Sort or bin the columns, and return a grower and a stack that holds the root's slice."""
    if whole is None:
        columns = columns_of(table, share_missing=params.share_missing, mapper=mapper)
    else:
        columns = of_rows(whole, kept=weights > 0)
    return _Grower(table, weights, params, columns), Stack.of(table, weights, columns)


def _sizes_per_weight(table: Table, weights: np.ndarray) -> np.ndarray:
    """Each row's size per unit of its weight; empty if the weights are the sizes."""
    if table.sizes is None:
        return np.empty(0)
    # Adding the condition is several times as quick as `np.where`, which counts in a booster.
    return table.sizes / (weights + (weights == 0))  # a row of no weight is never read


class _Grower:
    """What all the pieces of one tree have in common."""

    def __init__(
        self, table: Table, weights: np.ndarray, params: GrowthParams, columns: Columns
    ) -> None:
        self.table = table
        self.params = params
        # The sorted entries are not kept here, so that they are freed if the stack outgrows them.
        self.ranking = columns.ranking
        self.present = columns.present
        self.has_shared_rows = columns.has_shared_rows

        target = table.schema.target
        if target.discrete:
            self.n_classes = len(target.levels)
            self.values_per_node = self.n_classes
            self.targets = np.empty(0)
        else:
            self.n_classes = 1
            self.values_per_node = 2  # mean and variance
            self.targets = np.array(table.y, np.float64)
        self.sizes = _sizes_per_weight(table, weights)

        # The missing value may count as one more level, and a cut has two branches.
        self.most_levels = max(2, int(self.ranking.level_counts.max(initial=0)) + 1)
        n_level_weights = self.most_levels * self.values_per_node
        check_limit("class weights", n_level_weights, "an attribute's levels")
        self.spare_nodes = _FIRST_NODES + 2 * self.most_levels

        # A multiway test computes its split information whatever the criterion is.
        needs_logs = params.criterion == ENTROPY or not params.binary
        self.logs = log_table(len(table) + 1 if needs_logs else 1)

        self.pool: ThreadPoolExecutor | None = None
        self.hand_off_rows = sys.maxsize
        self.stopped = False

    def use_threads(self, pool: ThreadPoolExecutor, n_threads: int) -> None:
        """From now on, hand each pending node that has enough rows to the `pool`."""
        n_rows, n_attributes = self.table.X.shape
        rows_per_piece = n_rows // (n_threads * _PIECES_PER_THREAD)
        rows_worth_a_thread = CELLS_PER_THREAD // n_attributes
        self.pool = pool
        self.hand_off_rows = max(rows_per_piece, rows_worth_a_thread)

    def grow_piece(self, stack: Stack) -> _Piece:
        """Grow the subtree of the one slice on `stack`, giving the kernel whatever it asks for."""
        stack.slices.tasks["node"][0] = 0  # the root of this piece
        growing = self._new_tree()
        arrays = self._new_stats_arrays()
        candidates = self._new_candidates(stack.slices.bins)
        subset_scratch = self._new_subset_scratch()
        handed_off: list[tuple[int, Future[_Piece]]] = []
        while True:
            status, stack.height = grow_nodes(
                params=self.params,
                level_counts=self.ranking.level_counts,
                slices=stack.slices,
                arrays=arrays,
                candidates=candidates,
                subset_scratch=subset_scratch,
                growing=growing,
                height=stack.height,
                hand_off_rows=self.hand_off_rows,
            )
            if status == DONE or self.stopped:
                return _Piece(self._finished(growing), handed_off)
            if status == NEEDS_ROOM:
                stack.make_room()
            elif status == NEEDS_NODES:
                growing = self._enlarged(growing)
            elif status == CAN_HAND_OFF and self.pool:
                # Task 0 is the bottom of the stack, which this thread would come to last.
                node = int(stack.slices.tasks["node"][0])
                piece = self.pool.submit(self.grow_piece, stack.split_off_bottom())
                handed_off.append((node, piece))

    def _new_tree(self) -> GrowingTree:
        """A blank tree in which only the root is taken."""
        used = np.zeros(1, USED)
        used["n_nodes"] = 1
        return GrowingTree(
            tree=blank_tree(self.spare_nodes, self.values_per_node, self.spare_nodes),
            cut_ranks=np.empty(self.spare_nodes, CUT_RANKS),
            used=used,
        )

    def _enlarged(self, growing: GrowingTree) -> GrowingTree:
        """A copy with room for more nodes and subset levels."""
        n_nodes, n_subset_levels = growing.used.item()
        check_limit("class weights", n_nodes * self.values_per_node, "the tree's nodes")
        node_room = _GROWTH_FACTOR * n_nodes + self.spare_nodes
        subset_room = _GROWTH_FACTOR * n_subset_levels + self.spare_nodes
        return GrowingTree(
            tree=enlarged(growing.tree, node_room, subset_room),
            cut_ranks=widened(growing.cut_ranks, node_room),
            used=growing.used,
        )

    def _finished(self, growing: GrowingTree) -> Tree:
        """The part of the tree that is taken, with a threshold for each cut."""
        n_nodes, n_subset_levels = growing.used.item()
        tree = Tree(
            nodes=growing.tree.nodes[:n_nodes],
            values=growing.tree.values[:n_nodes],
            subsets=growing.tree.subsets[:n_subset_levels],
        )
        place_thresholds(
            nodes=tree.nodes,
            cut_ranks=growing.cut_ranks,
            schema=self.table.schema,
            ranking=self.ranking,
            present=self.present,
            midpoints=self.params.midpoints,
        )
        return tree

    def _new_stats_arrays(self) -> StatsArrays:
        return StatsArrays(
            targets=self.targets,
            sizes=self.sizes,
            logs=self.logs,
            weights=np.empty(len(self.table)),
            residuals=np.empty(len(self.targets)),
            classes=np.zeros(self.n_classes, np.uint32),
            residual_sum=np.empty(1),
        )

    def _new_candidates(self, bins: Bins) -> Candidates:
        n_rows, n_attributes = self.table.X.shape
        return new_candidates(
            n_rows=n_rows,
            n_attributes=n_attributes,
            n_classes=self.n_classes,
            n_levels=self.most_levels,
            histogram=new_histogram(bins, self.has_shared_rows),
        )

    def _new_subset_scratch(self) -> SubsetScratch | None:
        """Scratch for subset tests, or None if this tree can have none."""
        if self.params.binary and self.ranking.nominal.any():
            return new_subset_scratch(self.most_levels, self.n_classes)
        return None


def _stitch(root: "Future[_Piece]") -> Tree:
    """Wait for all the pieces, and join them into one tree.

    They are laid end to end, and each one's root is copied over the node that it stands for.
    """
    trees: list[Tree] = []
    replaced_nodes: list[int] = []
    piece_roots: list[int] = []
    n_nodes = n_subset_levels = 0
    pending = [(0, root)]
    while pending:
        replaced_node, future = pending.pop()
        piece = future.result()
        piece.tree.nodes["child"] += n_nodes
        piece.tree.nodes["subset"] += n_subset_levels
        pending += [(n_nodes + node, later_piece) for node, later_piece in piece.handed_off]
        trees.append(piece.tree)
        replaced_nodes.append(replaced_node)
        piece_roots.append(n_nodes)
        n_nodes += len(piece.tree.nodes)
        n_subset_levels += len(piece.tree.subsets)

    joined = blank_tree(n_nodes, trees[0].values.shape[1], n_subset_levels)
    node_bytes = [tree.nodes.view(np.uint8) for tree in trees]  # far faster than field by field
    np.concatenate(node_bytes, out=joined.nodes.view(np.uint8))
    np.concatenate([tree.values for tree in trees], out=joined.values)
    np.concatenate([tree.subsets for tree in trees], out=joined.subsets)
    joined.nodes[replaced_nodes] = joined.nodes[piece_roots]
    joined.values[replaced_nodes] = joined.values[piece_roots]
    return joined
