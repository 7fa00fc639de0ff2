"""Sending weighted rows down a finished tree, depth first, within one array.

At a test the rows are ordered [unknown | branch 0 | branch 1 | ...]. To visit a branch, the unknown
rows are scaled to its share of the weight. Afterwards they are moved in front of the next branch.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, int64, routine
from occamtree.trees.branches import EVERY_BRANCH, branch_of, branch_of_missing
from occamtree.trees.matrix import Matrix, cell
from occamtree.trees.presort import row_of
from occamtree.trees.tree import CUT, Tree

FRAME = np.dtype(
    [
        ("node", "i8"),
        ("start", "i8"),  # the node's rows
        ("end", "i8"),
        ("child", "i8"),  # the child being visited; 0 until the node has been entered
        ("unknown_start", "i8"),
        ("n_unknown", "i8"),
        ("known_weight", "f8"),
    ]
)


class Walk(NamedTuple):
    matrix: Matrix
    rows: np.ndarray  # entries without rank
    weights: np.ndarray  # beside them
    frames: np.ndarray  # the path from the root
    counts: np.ndarray  # by node, the known rows that its parent sent
    masses: np.ndarray  # and their weight
    values: np.ndarray  # scratch, like the next two
    spare_rows: np.ndarray
    spare_weights: np.ndarray


def new_walk(tree: Tree, matrix: Matrix, rows: np.ndarray, weights: np.ndarray) -> Walk:
    n_nodes, n_rows = len(tree.nodes), len(rows)
    by_node = np.empty(n_nodes + 1, FRAME), np.empty(n_nodes, np.int64), np.empty(n_nodes)
    scratch = np.empty(n_rows), np.empty(n_rows, np.int64), np.empty(n_rows)
    return Walk(matrix, rows, weights.copy(), *by_node, *scratch)


@routine
def begin(frame: Record, node: int, start: int, end: int) -> None:
    frame.node, frame.start, frame.end, frame.child = node, start, end, 0


@routine
def visit_next(tree: Tree, walk: Walk, top: int) -> bool:
    """Begin the frame above `top` with the next child that has known rows, if any is left."""
    frame = walk.frames[top]
    node = tree.nodes[frame.node]
    if frame.child == 0:
        _order_by_branch(tree, walk, frame)
        frame.child = node.child
    else:
        _take_back_unknown(walk, frame, node.attribute)
        frame.child += 1
    while frame.child < node.child + node.arity and walk.counts[frame.child] == 0:
        frame.child += 1
    if frame.child == node.child + node.arity:
        return False
    start = frame.unknown_start
    for i in range(start, start + frame.n_unknown):
        walk.weights[i] *= walk.masses[frame.child] / frame.known_weight
    begin(
        walk.frames[top + 1], frame.child, start, start + frame.n_unknown + walk.counts[frame.child]
    )
    return True


@routine
def _order_by_branch(tree: Tree, walk: Walk, frame: Record) -> None:
    node = tree.nodes[frame.node]
    rows, weights = walk.rows[frame.start : frame.end], walk.weights[frame.start : frame.end]
    counts = walk.counts[node.child : node.child + node.arity]
    masses = walk.masses[node.child : node.child + node.arity]
    values, n_unknown = walk.values[: len(rows)], 0
    attribute, threshold = node.attribute, node.threshold
    for i in range(len(rows)):  # a loop of its own lets many reads from memory overlap
        values[i] = cell(walk.matrix, row_of(rows[i]), attribute)
        n_unknown += np.isnan(values[i])
    if node.kind == CUT and n_unknown == 0:
        counts[0], masses[0], masses[1] = _partition(walk, rows, weights, threshold)
        counts[1] = len(rows) - counts[0]
    else:
        if branch_of_missing(node) != EVERY_BRANCH:
            n_unknown = 0
        for i in range(len(rows)):
            values[i] = branch_of(node, tree.subsets, values[i])
        _counting_sort(walk, rows, weights, n_unknown, counts, masses)
    frame.unknown_start, frame.n_unknown, frame.known_weight = frame.start, n_unknown, 0.0
    for mass in masses:
        frame.known_weight += mass


@inline
def _partition(
    walk: Walk, rows: np.ndarray, weights: np.ndarray, threshold: float
) -> tuple[int, float, float]:
    """A branch-free path for a cut on complete data. Returns the left count and both weights."""
    below = above = np.uint64(0)
    weight_below = weight_above = 0.0
    for i in range(len(rows)):
        row, weight, is_above = rows[i], weights[i], walk.values[i] > threshold
        rows[below] = walk.spare_rows[above] = row
        weights[below] = walk.spare_weights[above] = weight
        above, below = above + np.uint64(is_above), below + np.uint64(not is_above)
        weight_above += weight * is_above
        weight_below += weight - weight * is_above
    for moved in range(above):
        rows[below + moved], weights[below + moved] = (
            walk.spare_rows[moved],
            walk.spare_weights[moved],
        )
    return int64(below), weight_below, weight_above


@inline
def _counting_sort(
    walk: Walk,
    rows: np.ndarray,
    weights: np.ndarray,
    n_unknown: int,
    counts: np.ndarray,
    masses: np.ndarray,
) -> None:
    """By the branch numbers in `walk.values`."""
    for branch in range(len(counts)):
        counts[branch], masses[branch] = 0, 0.0
    for i in range(len(rows)):
        walk.spare_rows[i], walk.spare_weights[i] = rows[i], weights[i]
        branch = int(walk.values[i])
        if branch >= 0:
            counts[branch] += 1
            masses[branch] += weights[i]
    next_unknown, offset = 0, n_unknown
    for branch in range(len(counts)):  # for now, counts say where each branch's next row goes
        counts[branch], offset = offset, offset + counts[branch]
    for i in range(len(rows)):
        branch = int(walk.values[i])
        if branch < 0:
            place, next_unknown = next_unknown, next_unknown + 1
        else:
            place = counts[branch]
            counts[branch] += 1
        rows[place], weights[place] = walk.spare_rows[i], walk.spare_weights[i]
    offset = n_unknown
    for branch in range(len(counts)):
        counts[branch], offset = counts[branch] - offset, counts[branch]


@routine
def _take_back_unknown(walk: Walk, frame: Record, attribute: int) -> None:
    """Move the unknown rows to the end of the child's rows, and restore their weight."""
    start = frame.unknown_start
    frame.unknown_start += walk.counts[frame.child]
    place = frame.unknown_start + frame.n_unknown - 1
    for i in range(place, start - 1, -1):
        if place < frame.unknown_start:
            break
        if np.isnan(cell(walk.matrix, row_of(walk.rows[i]), attribute)):
            swap_rows(walk, i, place)
            walk.weights[place] *= frame.known_weight / walk.masses[frame.child]
            place -= 1


@routine
def swap_rows(walk: Walk, one: int, other: int) -> None:
    walk.rows[one], walk.rows[other] = walk.rows[other], walk.rows[one]
    walk.weights[one], walk.weights[other] = walk.weights[other], walk.weights[one]
