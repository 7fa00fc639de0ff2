"""Grafting from the all-tests-but-one partition (Webb, 1999), as in Weka's J48graft.

A leaf's evidence is its *nearby* rows: the training rows that fail at most one of the tests on its
path. This module finds them, and `offers` turns them into grafts.

It walks the tree depth first with a list of each node's nearby rows. A row has two weights there:
`inside`, with which it has passed every test so far, and `beside`, with which it has failed
exactly one. If a share p of the row passes the next test, they become

    inside' = inside p
    beside' = beside p + inside (1 - p).

For a known value p is 0 or 1, and for a missing one `branches` decides it. A row leaves the list
when both weights are 0.
"""

from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import WORK_PER_CALL, Record, inline, kernel
from occamtree.trees.branches import branch_of_known, share_of_missing
from occamtree.trees.graft.attach import GRAFT
from occamtree.trees.graft.nearby import NEARBY_ROW
from occamtree.trees.graft.offers import Scratch, graft_leaf, new_scratch
from occamtree.trees.graft.regions import Regions, regions_of
from occamtree.trees.presort import MISSING, Ranking, presort, row_of, unranked_entries
from occamtree.trees.tree import LEAF, Tree

# Under a test with this many branches, nearby rows are so plentiful that picking them out of the
# table's sorted columns beats sorting them. Only then are those columns worth their memory.
_WIDE_ARITY = 50

_ROOM_FACTOR = 8  # the first try has this many places for each row and leaf; then it multiplies
_OUT_OF_ROOM = -1

_FRAME = np.dtype(
    [
        ("node", "i8"),  # a test that has children left to visit
        ("start", "i8"),  # its part of `Descent.nearby`
        ("end", "i8"),
        ("n_visited", "i8"),  # of its children
    ]
)


class Descent(NamedTuple):
    """The state of the walk, which lasts from one call of the kernel to the next."""

    frames: np.ndarray  # a stack
    nearby: np.ndarray  # the frames' lists of nearby rows, one after another
    grafts: np.ndarray  # the result


def atbop_grafts(tree: Tree, table: Table, weights: np.ndarray) -> np.ndarray:
    """Return the GRAFTs of all leaves. Those of one leaf are adjacent, with the best first."""
    if len(tree.nodes) == 1:  # a lone leaf has no neighbours
        return np.empty(0, GRAFT)

    sorted_columns, ranking = presort(table)
    regions = regions_of(tree, sorted_columns, ranking)
    if tree.nodes["arity"].max() < _WIDE_ARITY:
        sorted_columns = np.empty((0, 0), np.int64)
    scratch = new_scratch(table, tree, sorted_columns)

    # How much memory the walk needs is not known in advance. If it runs out, it starts again.
    room = _ROOM_FACTOR
    while True:
        descent = Descent(
            frames=np.empty(len(tree.nodes), _FRAME),
            nearby=np.empty(room * len(table), NEARBY_ROW),
            grafts=np.empty(room * len(regions.leaves) + len(scratch.offers), GRAFT),
        )
        _start_at_root(descent, table, weights)
        top = 0
        n_grafts = 0
        while top >= 0:
            top, n_grafts = _visit_leaves(tree, ranking, regions, descent, scratch, top, n_grafts)
        if n_grafts != _OUT_OF_ROOM:
            return descent.grafts[:n_grafts]
        room *= _ROOM_FACTOR


def _start_at_root(descent: Descent, table: Table, weights: np.ndarray) -> None:
    """Write the first frame: the root, where no row has failed a test."""
    rows = descent.nearby[: len(table)]
    rows["entry"] = unranked_entries(table)
    rows["inside"] = weights
    rows["beside"] = 0
    root = descent.frames[0]
    root["node"] = 0
    root["start"] = 0
    root["end"] = len(table)
    root["n_visited"] = 0


@kernel
def _visit_leaves(
    tree: Tree,
    ranking: Ranking,
    regions: Regions,
    descent: Descent,
    scratch: Scratch,
    top: int,
    n_grafts: int,
) -> tuple[int, int]:
    """Walk on from the frame `top`, and add the grafts of each leaf on the way.

    It pauses after a while. Returns the new `top`, which is -1 when the walk is over, and the new
    `n_grafts`, which is `_OUT_OF_ROOM` if the walk had to be given up.
    """
    nearby = descent.nearby
    work = 0
    while top >= 0 and work < WORK_PER_CALL:
        frame = descent.frames[top]
        parent = frame.node
        parent_rows = nearby[frame.start : frame.end]
        child = _next_child(tree.nodes[parent], regions.leaf_counts, frame.n_visited)
        frame.n_visited += 1

        start = frame.end
        if frame.n_visited == tree.nodes[parent].arity:  # the last child takes its parent's place
            start = frame.start
            top -= 1
        rows_fit = start + len(parent_rows) <= len(nearby)
        grafts_fit = n_grafts + len(scratch.offers) <= len(descent.grafts)
        if not (rows_fit and grafts_fit):
            return -1, _OUT_OF_ROOM

        work += len(parent_rows) * len(ranking.nominal)
        end = start + _pass_test(tree, regions, parent, child, parent_rows, nearby[start:])
        if tree.nodes[child].kind == LEAF:
            n_grafts += graft_leaf(
                tree,
                ranking,
                regions,
                leaf=child,
                parent=parent,
                rows=nearby[start:end],
                scratch=scratch,
                grafts=descent.grafts[n_grafts:],
            )
        else:
            top += 1
            frame = descent.frames[top]
            frame.node = child
            frame.start = start
            frame.end = end
            frame.n_visited = 0
    return top, n_grafts


@inline
def _next_child(test: Record, leaf_counts: np.ndarray, n_visited: int) -> int:
    """Return the child to visit after `n_visited` others.

    The last child overwrites its parent's rows. So of two children the one with more leaves goes
    last, and few lists of rows are held at once.
    """
    first_is_larger = leaf_counts[test.child] > leaf_counts[test.child + 1]
    if first_is_larger:
        return test.child + test.arity - 1 - n_visited
    return test.child + n_visited


@inline
def _pass_test(
    tree: Tree,
    regions: Regions,
    parent: int,
    child: int,
    parent_rows: np.ndarray,
    child_rows: np.ndarray,
) -> int:
    """Write the child's nearby rows, given its parent's, and return how many they are.

    The two lists may begin at the same place in memory.
    """
    test = tree.nodes[parent]
    cut_rank = float(regions.cut_ranks[parent])
    passing_if_missing = share_of_missing(tree.nodes, test, child)
    n_kept = 0
    for i in range(len(parent_rows)):
        entry = parent_rows[i].entry
        inside = parent_rows[i].inside
        beside = parent_rows[i].beside
        rank = regions.ranks[test.attribute, row_of(entry)]
        passing = passing_if_missing
        if rank != MISSING:
            branch = branch_of_known(test, tree.subsets, float(rank), cut_rank)
            passing = np.float64(test.child + branch == child)

        # Branch-free, as the outcome cannot be guessed: a row with no weight left is overwritten.
        row = child_rows[n_kept]
        row.entry = entry
        row.inside = inside * passing
        row.beside = beside * passing + inside * (1.0 - passing)
        n_kept += row.inside + row.beside > 0
    return n_kept
