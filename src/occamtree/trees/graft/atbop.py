"""Grafting from the all-tests-but-one partition (Webb, 1999), as in Weka's J48graft.

A leaf's evidence is the rows that fail at most one test on its path. A row that lacks a tested
attribute passes with the branch's share of its weight, and fails with the rest.
"""

from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import WORK_PER_CALL, Record, inline, kernel
from occamtree.trees.branches import branch_of_known, share_of_missing
from occamtree.trees.graft.attach import GRAFT
from occamtree.trees.graft.offers import NEARBY, Scratch, offer_grafts, offer_scratch
from occamtree.trees.graft.regions import Regions, regions_of
from occamtree.trees.presort import MISSING, Ranking, presort, row_of, unranked_entries
from occamtree.trees.tree import LEAF, Tree

# Under a test with this many branches, evidence is so plentiful that the sorted columns are kept.
_WIDE = 50
_FRAME = np.dtype([("node", "i8"), ("start", "i8"), ("end", "i8"), ("visited", "i8")])


class Descent(NamedTuple):
    nearby: np.ndarray  # the evidence rows of the nodes on the current path, concatenated
    frames: np.ndarray
    grafts: np.ndarray


def atbop_grafts(tree: Tree, table: Table, weights: np.ndarray) -> np.ndarray:
    sorted_columns, ranking = presort(table)
    regions = regions_of(tree, sorted_columns, ranking)
    if tree.nodes["arity"].max() < _WIDE:
        sorted_columns = np.empty((0, 0), np.int64)
    scratch = offer_scratch(table, tree, sorted_columns)
    room, count = 8, -1  # buffers are this multiple of the rows and leaves, and grow on demand
    while count < 0:
        descent = Descent(
            np.empty(room * len(table), NEARBY),
            np.empty(len(tree.nodes), _FRAME),
            np.empty(room * len(regions.leaves) + len(scratch.offers), GRAFT),
        )
        everything = descent.nearby[: len(table)]
        everything["entry"], everything["inside"] = unranked_entries(table), weights
        everything["beside"] = 0
        descent.frames[0] = (0, 0, len(table), 0)
        top, count, room = 0 if len(tree.nodes) > 1 else -1, 0, 8 * room
        while top >= 0:
            top, count = _visit_leaves(tree, ranking, regions, descent, scratch, top, count)
    return descent.grafts[:count]


@kernel
def _visit_leaves(
    tree: Tree,
    ranking: Ranking,
    regions: Regions,
    descent: Descent,
    scratch: Scratch,
    top: int,
    count: int,
) -> tuple[int, int]:
    """Go on for a while. Returns the top frame and the count of grafts; -1 if room ran out."""
    nearby, frames, grafts = descent
    done = 0
    while top >= 0 and done < WORK_PER_CALL:
        frame = frames[top]
        parent, rows = frame.node, nearby[frame.start : frame.end]
        child = _next_child(tree.nodes[parent], regions, frame.visited)
        frame.visited += 1
        start = frame.end
        if frame.visited == tree.nodes[parent].arity:  # the last child takes its parent's place
            start, top = frame.start, top - 1
        if start + len(rows) > len(nearby) or count + len(scratch.offers) > len(grafts):
            return -1, -1
        done += len(rows) * len(ranking.nominal)
        end = start + _pass_test(tree, regions, parent, child, rows, nearby[start:])
        if tree.nodes[child].kind == LEAF:
            own = nearby[start:end]
            count += offer_grafts(
                tree, ranking, regions, child, parent, own, scratch, grafts[count:]
            )
        else:
            top += 1
            frame = frames[top]
            frame.node, frame.start, frame.end, frame.visited = child, start, end, 0
    return top, count


@inline
def _next_child(node: Record, regions: Regions, visited: int) -> int:
    """Of two children the one with more leaves goes last, so that few lists of rows are held."""
    larger_first = regions.leaf_counts[node.child] > regions.leaf_counts[node.child + 1]
    return node.child + (node.arity - 1 - visited if larger_first else visited)


@inline
def _pass_test(
    tree: Tree, regions: Regions, parent: int, child: int, rows: np.ndarray, kept: np.ndarray
) -> int:
    node, count = tree.nodes[parent], 0
    share, cut = share_of_missing(tree.nodes, node, child), float(regions.cuts[parent])
    for i in range(len(rows)):
        entry, inside, beside = rows[i].entry, rows[i].inside, rows[i].beside
        rank = regions.ranks[node.attribute, row_of(entry)]
        passing = share
        if rank != MISSING:
            passing = 1.0 * (
                node.child + branch_of_known(node, tree.subsets, float(rank), cut) == child
            )
        row = kept[count]
        row.entry, row.inside = entry, inside * passing
        row.beside = beside * passing + inside * (1.0 - passing)
        count += row.inside + row.beside > 0
    return count
