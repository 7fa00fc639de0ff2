"""C4.5's error-based pruning, with subtree raising.

The training rows are sent down the tree again, depth first. Once a test's branches are pruned, it
becomes whichever of these has the fewest estimated errors (see `pessimism.py`):

    a leaf
    its heaviest branch, *raised* to take all the test's rows, and then pruned again
    itself

The recursion is a stack of frames in a `Walk`, and `top` is the frame in hand.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import WORK_PER_CALL, inline, kernel, routine
from occamtree.trees.matrix import as_matrix
from occamtree.trees.outputs import OutputRule, shrink
from occamtree.trees.presort import label_of, unranked_entries
from occamtree.trees.prune.pessimism import Pessimism, estimated_errors, pessimism_for
from occamtree.trees.prune.walk import Walk, begin_frame, new_walk, swap_rows, visit_next
from occamtree.trees.route import apply
from occamtree.trees.threads import thread_count
from occamtree.trees.tree import (
    LEAF,
    TOLERANCE,
    Tree,
    clear,
    compact,
    majority_class,
    with_leaves_at,
)

_FAVOUR_SIMPLER = 0.1  # errors; C4.5 takes the simpler choice unless it is worse by more
_ROWS_FOR_THREADS = 20_000
_SUBTREES_PER_THREAD = 16
_WORK_PER_ROW = 4  # a visit reads each row about this often


class _Pruning(NamedTuple):
    pessimism: Pessimism
    smoothing: float
    # Whether a subtree's estimate stands for as long as it keeps its rows. It does not if rows
    # are shared, since their weights change, or with costs, since ancestors sway a decision.
    estimates_stand: bool
    subtree_errors: np.ndarray  # by node, the estimated errors of its pruned subtree
    pruned_with: np.ndarray  # by node, how many rows it had when it was last pruned
    probabilities: np.ndarray  # by frame and class; filled in only with costs
    class_weights: np.ndarray  # scratch


def prune(
    tree: Tree,
    table: Table,
    weights: np.ndarray,
    confidence: float,
    rule: OutputRule,
    n_jobs: int | None = None,
) -> Tree:
    """Replace each subtree by a leaf, or by its heaviest branch, if that promises fewer errors."""
    tree = compact(tree)  # a copy to work on
    n_nodes, n_classes = tree.values.shape
    pruning = _Pruning(
        pessimism=pessimism_for(confidence, rule.costs, class_weights=tree.values[0]),
        smoothing=float(rule.smoothing),
        estimates_stand=rule.costs is None and not np.isnan(table.X).any(),
        subtree_errors=np.zeros(n_nodes),
        pruned_with=np.zeros(n_nodes, np.int64),
        probabilities=np.empty((n_nodes + 1, 0 if rule.costs is None else n_classes)),
        class_weights=np.empty(0),
    )
    matrix = as_matrix(table.X)
    entries = unranked_entries(table)

    def prune_subtree(root: int, rows: np.ndarray | slice) -> None:
        walk = new_walk(tree, matrix, entries[rows], weights[rows])
        walk.frames[0] = 0
        walk.frames["node"][0] = root
        walk.frames["end"][0] = len(walk.rows)
        with_scratch = pruning._replace(class_weights=np.empty(n_classes))
        top = 0
        while top >= 0:
            top = _prune(tree, walk, with_scratch, top)

    n_threads = thread_count(n_jobs, table.X.size)
    if n_threads > 1 and pruning.estimates_stand and _suits_threads(weights):
        root_of_row, roots = _subtrees_for_threads(tree, table.X, n_threads)
        with ThreadPoolExecutor(n_threads) as pool:
            list(pool.map(lambda root: prune_subtree(root, root_of_row == root), roots))
    prune_subtree(root=0, rows=slice(None))  # skips the subtrees that threads have pruned
    return compact(tree)


def _suits_threads(weights: np.ndarray) -> bool:
    """Whether the rows are many, and their weights whole, so that any order of adding agrees."""
    # Below 2**53 a double holds every whole number, so no sum is rounded.
    are_whole = np.array_equal(weights, np.rint(weights)) and weights.sum() < 2**53
    return bool(are_whole) and len(weights) >= _ROWS_FOR_THREADS


def _subtrees_for_threads(
    tree: Tree, X: np.ndarray, n_threads: int
) -> tuple[np.ndarray, list[int]]:
    """Cut the tree into subtrees of at most half a thread's share of the weight.

    Return the root of each row's subtree, and the roots of the largest, largest first.
    """
    weights = tree.nodes["weight"]
    is_light = weights <= weights[0] / (2 * n_threads)
    root_of_row = apply(with_leaves_at(tree, is_light), X)
    n_rows = np.bincount(root_of_row, minlength=len(weights))
    n_rows[tree.nodes["kind"] == LEAF] = 0  # nothing to prune
    n_roots = min(np.count_nonzero(n_rows), _SUBTREES_PER_THREAD * n_threads)
    return root_of_row, np.argsort(-n_rows)[:n_roots].tolist()


@kernel
def _prune(tree: Tree, walk: Walk, pruning: _Pruning, top: int) -> int:
    """Go on from the frame `top` for a while, and return the new top; -1 when done."""
    work = 0
    while top >= 0 and work < WORK_PER_CALL:
        frame = walk.frames[top]
        node = tree.nodes[frame.node]
        n_rows = frame.end - frame.start
        work += _WORK_PER_ROW * n_rows

        is_first_visit = frame.child == 0
        if is_first_visit:
            if pruning.estimates_stand and pruning.pruned_with[frame.node] == n_rows:
                top -= 1
                continue
            class_weights = tree.values[frame.node]
            node.weight = _count_rows(walk, pruning, top, top - 1, class_weights)
            majority = majority_class(class_weights)
            if class_weights[majority] > class_weights[node.label] + TOLERANCE:
                node.label = majority

        if node.kind != LEAF and visit_next(tree, walk, top):
            top += 1
        elif _settle(tree, walk, pruning, top):
            pruning.pruned_with[frame.node] = n_rows
            top -= 1
        else:  # a branch was raised into the node's place, so the frame starts again
            pruning.pruned_with[frame.node] = 0
            frame.child = 0
    return top


@routine
def _count_rows(
    walk: Walk, pruning: _Pruning, top: int, parent: int, class_weights: np.ndarray
) -> float:
    """Add up a frame's rows into `class_weights`, and return their total.

    With costs, also work out the frame's probabilities. `parent` is the frame above, or -1.
    """
    frame = walk.frames[top]
    total = 0.0
    clear(class_weights)
    for i in range(frame.start, frame.end):
        class_weights[label_of(walk.rows[i])] += walk.weights[i]
        total += walk.weights[i]

    probabilities = pruning.probabilities
    if parent < 0:
        for label in range(probabilities.shape[1]):
            probabilities[top, label] = class_weights[label] / total
    else:
        shrink(
            class_weights=class_weights,
            weight=total,
            smoothing=pruning.smoothing,
            of_parent=probabilities[parent],
            of_root=probabilities[0],
            probabilities=probabilities[top],
        )
    return total


@inline
def _settle(tree: Tree, walk: Walk, pruning: _Pruning, top: int) -> bool:
    """Make a node, whose branches are pruned, the best of the module's three choices.

    Returns False if a branch was raised: it has more rows now, so the caller prunes it again.
    """
    index = walk.frames[top].node
    node = tree.nodes[index]
    as_leaf = estimated_errors(pruning.pessimism, tree.values[index], pruning.probabilities[top])
    pruning.subtree_errors[index] = as_leaf
    if node.kind == LEAF:
        return True

    as_it_is = 0.0
    heaviest = 0
    heaviest_weight = 0.0
    for child in range(node.child, node.child + node.arity):
        if walk.known_counts[child]:
            as_it_is += pruning.subtree_errors[child]
            if walk.known_weights[child] >= heaviest_weight - TOLERANCE:
                heaviest = child
                heaviest_weight = walk.known_weights[child]
    as_branch = as_leaf
    if tree.nodes[heaviest].kind != LEAF:
        as_branch = _errors_if_raised(tree, walk, pruning, top, heaviest)

    if as_leaf <= min(as_branch, as_it_is) + _FAVOUR_SIMPLER:
        node.kind = LEAF
        return True
    if as_branch <= as_it_is + _FAVOUR_SIMPLER:
        tree.nodes[index] = tree.nodes[heaviest]
        return False
    pruning.subtree_errors[index] = as_it_is
    return True


@inline
def _errors_if_raised(tree: Tree, walk: Walk, pruning: _Pruning, top: int, branch: int) -> float:
    """The estimated errors if one branch took all of the node's rows. The tree is not changed.

    Where estimates stand, only the other branches' rows are sent. They join the rows that each
    leaf has, and only the leaves that they reach are estimated again.
    """
    frame = walk.frames[top]
    end = frame.end
    errors = 0.0
    if pruning.estimates_stand:
        branch_start = frame.start
        for earlier in range(tree.nodes[frame.node].child, branch):
            branch_start += walk.known_counts[earlier]
        n_in_branch = walk.known_counts[branch]
        n_after_branch = end - branch_start - n_in_branch
        for i in range(min(n_in_branch, n_after_branch)):  # move the branch's rows to the end
            swap_rows(walk, branch_start + i, end - 1 - i)
        end -= n_in_branch
        errors = pruning.subtree_errors[branch]

    class_weights = pruning.class_weights
    has_costs = len(pruning.pessimism.costs) > 0
    raised = top + 1  # the branch's frame, which stands in for the node's
    begin_frame(walk.frames[raised], branch, frame.start, end)
    current = raised
    while current >= raised:
        index = walk.frames[current].node
        is_leaf = tree.nodes[index].kind == LEAF
        is_first_visit = walk.frames[current].child == 0
        if is_leaf or (has_costs and is_first_visit):  # a test passes its probabilities down
            parent = top - 1 if current == raised else current - 1
            _count_rows(walk, pruning, current, parent, class_weights)
        if not is_leaf:
            current += 1 if visit_next(tree, walk, current) else -1
            continue
        if pruning.estimates_stand:
            errors -= pruning.subtree_errors[index]
            for label in range(len(class_weights)):
                class_weights[label] += tree.values[index, label]
        errors += estimated_errors(pruning.pessimism, class_weights, pruning.probabilities[current])
        current -= 1
    return errors
