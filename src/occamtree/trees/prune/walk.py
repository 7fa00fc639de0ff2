"""Sending weighted rows down a finished tree, depth first, within one array.

A node's rows are one slice of the array. A row is *unknown* at a test if it lacks the tested value
and `branches` sends it down every branch. On entering a test, its rows are put in the order

    [ unknown | branch 0 | branch 1 | ... ]

so that the unknown rows and those of branch 0 are one slice, which is that child's. For the visit,
the weights of the unknown rows are scaled by the branch's share of the known weight. Afterwards
the weights are restored, and the unknown rows are moved in front of the next branch:

    [ branch 0 | unknown | branch 1 | ... ]

The caller keeps the path from the root as a stack of frames. It calls `begin_frame` on the first,
and then `visit_next` on the top one to go down.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, int64, routine
from occamtree.trees.branches import EVERY_BRANCH, branch_of
from occamtree.trees.matrix import Matrix, cell
from occamtree.trees.presort import row_of
from occamtree.trees.tree import CUT, Tree

FRAME = np.dtype(
    [
        ("node", "i8"),
        ("start", "i8"),  # the slice of the node's rows
        ("end", "i8"),
        ("child", "i8"),  # the child being visited; 0 until the node has been entered
        ("unknown_start", "i8"),  # where the slice of that child begins
        ("n_unknown", "i8"),
        ("known_weight", "f8"),  # of the rows that take a single branch
    ]
)


class Walk(NamedTuple):
    """The rows that are on their way down a tree, and how far they have come."""

    matrix: Matrix
    rows: np.ndarray  # entries without rank
    weights: np.ndarray  # beside `rows`
    frames: np.ndarray  # the path from the root
    known_counts: np.ndarray  # by node, how many known rows its parent sent to it
    known_weights: np.ndarray  # by node, the weight of those rows
    values: np.ndarray  # scratch, for the tested value of each of a node's rows, or its branch
    spare_rows: np.ndarray  # scratch, for reordering
    spare_weights: np.ndarray


def new_walk(tree: Tree, matrix: Matrix, rows: np.ndarray, weights: np.ndarray) -> Walk:
    """Allocate a walk. It will reorder `rows`, but works on a copy of `weights`."""
    n_nodes = len(tree.nodes)
    n_rows = len(rows)
    return Walk(
        matrix=matrix,
        rows=rows,
        weights=weights.copy(),
        frames=np.empty(n_nodes + 1, FRAME),
        known_counts=np.empty(n_nodes, np.int64),
        known_weights=np.empty(n_nodes),
        values=np.empty(n_rows),
        spare_rows=np.empty(n_rows, np.int64),
        spare_weights=np.empty(n_rows),
    )


@routine
def begin_frame(frame: Record, node: int, start: int, end: int) -> None:
    """Set a frame to a node that has the rows from `start` to `end`, and is not yet entered."""
    frame.node = node
    frame.start = start
    frame.end = end
    frame.child = 0


@routine
def visit_next(tree: Tree, walk: Walk, top: int) -> bool:
    """Begin the frame above `top` with the next child that has known rows; False if none is left.

    The node of the frame `top` must be a test.
    """
    frame = walk.frames[top]
    node = tree.nodes[frame.node]
    if frame.child == 0:
        _enter(tree, walk, frame)
        frame.child = node.child
    else:
        _take_back_unknown(walk, frame, node.attribute)
        frame.child += 1

    stop_child = node.child + node.arity
    while frame.child < stop_child and walk.known_counts[frame.child] == 0:
        frame.child += 1
    if frame.child == stop_child:
        return False

    start = frame.unknown_start
    unknown_end = start + frame.n_unknown
    for i in range(start, unknown_end):
        walk.weights[i] *= walk.known_weights[frame.child] / frame.known_weight
    end = unknown_end + walk.known_counts[frame.child]
    begin_frame(walk.frames[top + 1], frame.child, start, end)
    return True


@routine
def _enter(tree: Tree, walk: Walk, frame: Record) -> None:
    """Order a test's rows by branch, fill in its frame, and count and weigh each child's rows."""
    node = tree.nodes[frame.node]
    rows = walk.rows[frame.start : frame.end]
    weights = walk.weights[frame.start : frame.end]
    counts = walk.known_counts[node.child : node.child + node.arity]
    branch_weights = walk.known_weights[node.child : node.child + node.arity]

    values = walk.values
    attribute = node.attribute
    n_missing = 0
    for i in range(len(rows)):  # a loop of its own lets many reads from memory overlap
        values[i] = cell(walk.matrix, row_of(rows[i]), attribute)
        n_missing += np.isnan(values[i])

    if node.kind == CUT and n_missing == 0:
        n_below, weight_below, weight_above = _partition(walk, rows, weights, node.threshold)
        counts[0] = n_below
        counts[1] = len(rows) - n_below
        branch_weights[0] = weight_below
        branch_weights[1] = weight_above
        frame.n_unknown = 0
    else:
        for i in range(len(rows)):
            values[i] = branch_of(node, tree.subsets, values[i])
        frame.n_unknown = _tally_branches(values, weights, counts, branch_weights)
        _sort_by_branch(walk, rows, weights, counts, frame.n_unknown)

    frame.unknown_start = frame.start
    frame.known_weight = 0.0
    for branch_weight in branch_weights:
        frame.known_weight += branch_weight


@inline
def _partition(
    walk: Walk, rows: np.ndarray, weights: np.ndarray, threshold: float
) -> tuple[int, float, float]:
    """Move the rows whose `walk.values` are at most `threshold` to the front, keeping their order.

    Returns how many they are, their weight, and the weight of the others. This is the commonest
    case and a row's side cannot be guessed, so the loop does not branch: it writes each row to
    both sides, and steps on only where the row belongs.
    """
    n_below = np.uint64(0)
    n_above = np.uint64(0)
    weight_below = 0.0
    weight_above = 0.0
    for i in range(len(rows)):
        row = rows[i]
        weight = weights[i]
        is_above = walk.values[i] > threshold
        rows[n_below] = row
        weights[n_below] = weight
        walk.spare_rows[n_above] = row
        walk.spare_weights[n_above] = weight
        n_above += np.uint64(is_above)
        n_below += np.uint64(not is_above)
        weight_above += weight * is_above
        weight_below += weight - weight * is_above

    for moved in range(n_above):
        rows[n_below + moved] = walk.spare_rows[moved]
        weights[n_below + moved] = walk.spare_weights[moved]
    return int64(n_below), weight_below, weight_above


@inline
def _tally_branches(
    branches: np.ndarray, weights: np.ndarray, counts: np.ndarray, branch_weights: np.ndarray
) -> int:
    """Count and weigh the rows of each branch, and return the number of unknown rows."""
    for branch in range(len(counts)):
        counts[branch] = 0
        branch_weights[branch] = 0.0
    n_unknown = 0
    for i in range(len(weights)):
        branch = int(branches[i])
        if branch == EVERY_BRANCH:
            n_unknown += 1
        else:
            counts[branch] += 1
            branch_weights[branch] += weights[i]
    return n_unknown


@inline
def _sort_by_branch(
    walk: Walk, rows: np.ndarray, weights: np.ndarray, counts: np.ndarray, n_unknown: int
) -> None:
    """Sort rows by their branches in `walk.values`, with the unknown ones first.

    This is a stable counting sort. It borrows `counts` for the place of each branch's next row,
    and restores them at the end.
    """
    for i in range(len(rows)):
        walk.spare_rows[i] = rows[i]
        walk.spare_weights[i] = weights[i]

    next_places = counts
    branch_start = n_unknown
    for branch in range(len(counts)):
        count = counts[branch]
        next_places[branch] = branch_start
        branch_start += count

    next_unknown_place = 0
    for i in range(len(rows)):
        branch = int(walk.values[i])
        if branch == EVERY_BRANCH:
            place = next_unknown_place
            next_unknown_place += 1
        else:
            place = next_places[branch]
            next_places[branch] += 1
        rows[place] = walk.spare_rows[i]
        weights[place] = walk.spare_weights[i]

    branch_start = n_unknown
    for branch in range(len(counts)):
        branch_end = next_places[branch]
        counts[branch] = branch_end - branch_start
        branch_start = branch_end


@routine
def _take_back_unknown(walk: Walk, frame: Record, attribute: int) -> None:
    """Move the unknown rows to the end of the visited child's slice, and restore their weights.

    The visit has mixed them with the child's other rows, so they are told by their missing value.
    """
    child_start = frame.unknown_start
    frame.unknown_start += walk.known_counts[frame.child]
    place = frame.unknown_start + frame.n_unknown - 1  # filled from the end
    for i in range(place, child_start - 1, -1):
        if place < frame.unknown_start:  # all have been found
            break
        if np.isnan(cell(walk.matrix, row_of(walk.rows[i]), attribute)):
            swap_rows(walk, i, place)
            walk.weights[place] *= frame.known_weight / walk.known_weights[frame.child]
            place -= 1


@routine
def swap_rows(walk: Walk, one: int, other: int) -> None:
    """Exchange the rows at two places, with their weights."""
    walk.rows[one], walk.rows[other] = walk.rows[other], walk.rows[one]
    walk.weights[one], walk.weights[other] = walk.weights[other], walk.weights[one]
