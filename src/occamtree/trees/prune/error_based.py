"""C4.5's pruning: collapsing tests that save no errors, and error-based pruning."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import WORK_PER_CALL, inline, kernel, routine
from occamtree.trees.matrix import as_matrix
from occamtree.trees.presort import label_of, unranked_entries
from occamtree.trees.prune.walk import Walk, begin, new_walk, swap_rows, visit_next
from occamtree.trees.route import apply
from occamtree.trees.threads import thread_count
from occamtree.trees.tree import LEAF, TOLERANCE, Tree, clear, compact, majority_class

_CONFIDENCES = (0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1)
_DEVIATES = (4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0)
_FAVOUR_SIMPLER = 0.1
_LEAST_SAVING = 0.001
_ROWS_FOR_THREADS = 20_000


class Pruning(NamedTuple):
    confidence: float
    z: float  # the normal deviate for that confidence
    costs: np.ndarray  # by true and predicted class; empty if all errors cost the same
    mean_costs: np.ndarray  # by predicted class, what an error costs on average
    complete: bool  # no value is missing, so new rows in a subtree leave its old rows in place
    subtree_errors: np.ndarray  # by node, the estimated errors of its pruned subtree
    pruned_with: np.ndarray  # by node, how many rows it had when it was last pruned
    class_counts: np.ndarray  # scratch


def collapse(tree: Tree, costs: np.ndarray | None = None) -> Tree:
    """Make a leaf of every test whose subtree saves no training errors. Changes `tree`."""
    if costs is None:
        errors = tree.nodes["weight"] - tree.values[np.arange(len(tree.nodes)), tree.nodes["label"]]
    else:
        errors = (tree.values @ costs).min(axis=1)
    _collapse(tree, errors)
    return compact(tree)


def prune(
    tree: Tree,
    table: Table,
    weights: np.ndarray,
    confidence: float,
    costs: np.ndarray | None = None,
    n_jobs: int | None = None,
) -> Tree:
    """Replace each subtree by a leaf, or by its heaviest branch, if that promises fewer errors."""
    tree, threads = compact(tree), thread_count(n_jobs, table.X.size)  # a copy to work on
    n_nodes, n_classes = tree.values.shape
    pruning = Pruning(
        float(confidence),
        float(np.interp(confidence, _CONFIDENCES, _DEVIATES)),
        np.empty((0, 0)) if costs is None else costs,
        np.empty(0) if costs is None else _mean_costs(costs, tree.values[0]),
        not np.isnan(table.X).any(),
        np.zeros(n_nodes),
        np.zeros(n_nodes, np.int64),
        np.empty(0),
    )
    matrix, entries = as_matrix(table.X), unranked_entries(table)

    def prune_subtree(root: int, rows: np.ndarray | slice) -> None:
        walk = new_walk(tree, matrix, entries[rows], weights[rows])
        own, top = pruning._replace(class_counts=np.empty(n_classes)), 0
        walk.frames[top] = (root, 0, len(walk.rows), 0, 0, 0, 0.0)
        while top >= 0:
            top = _prune(tree, walk, own, top)

    if threads > 1 and pruning.complete and _can_share(weights):
        roots = _subtree_roots(tree, table.X, share=1 / (2 * threads))
        sizes = np.bincount(roots, minlength=n_nodes) * (tree.nodes["kind"] != LEAF)
        largest = np.argsort(-sizes)[: min(np.count_nonzero(sizes), 16 * threads)]
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda root: prune_subtree(root, roots == root), largest.tolist()))
    prune_subtree(0, slice(None))  # skips the subtrees that threads have pruned
    return compact(tree)


def _mean_costs(costs: np.ndarray, class_counts: np.ndarray) -> np.ndarray:
    counts = class_counts + 1  # so that there is always another class to mistake
    return counts @ costs / (counts @ (1 - np.eye(len(counts))))


def _can_share(weights: np.ndarray) -> bool:
    """Whole weights add up alike in any order, so threads cannot change a bit of the result."""
    whole = np.array_equal(weights, np.rint(weights)) and weights.sum() < 2**53
    return bool(whole) and len(weights) >= _ROWS_FOR_THREADS


def _subtree_roots(tree: Tree, X: np.ndarray, share: float) -> np.ndarray:
    """For each row, the first node on its path that has at most this share of the weight."""
    top = tree.nodes.copy()
    top["kind"][top["weight"] <= share * top["weight"][0]] = LEAF
    return apply(tree._replace(nodes=top), X)


@kernel
def _collapse(tree: Tree, errors: np.ndarray) -> None:
    """`errors` are each node's as a leaf, and become those of its subtree."""
    for index in range(len(tree.nodes) - 1, -1, -1):
        node, below = tree.nodes[index], 0.0
        for child in range(node.child, node.child + node.arity):
            below += errors[child]
        if node.kind == LEAF or below >= errors[index] - _LEAST_SAVING:
            node.kind = LEAF
        else:
            errors[index] = below


@routine
def pessimistic_errors(pruning: Pruning, class_counts: np.ndarray) -> float:
    """The upper confidence limit on the errors of a leaf, or on their cost."""
    n = right = 0.0
    for weight in class_counts:
        n, right = n + weight, max(right, weight)
    cost, error_cost = (np.inf if len(pruning.costs) else n - right), 1.0
    for label in range(len(pruning.costs)):
        total = 0.0
        for true in range(len(class_counts)):
            total += class_counts[true] * pruning.costs[true, label]
        if total < cost:
            cost, error_cost, right = total, pruning.mean_costs[label], class_counts[label]
    errors = n - right
    if errors >= 0.9999:
        return cost + error_cost * _extra_errors(n, errors, pruning.z)
    if_none = n * (1 - pruning.confidence ** (1 / n))
    if errors < 1e-6:
        return cost + error_cost * if_none
    if_one = _extra_errors(n, 1.0, pruning.z)
    return cost + error_cost * if_none + error_cost * errors * (if_one - if_none)


@inline
def _extra_errors(n: float, errors: float, z: float) -> float:
    f = errors + 0.5
    if f >= n:
        return 0.67 * (n - errors)
    return n * (f + z * z / 2 + z * math.sqrt(f * (1 - f / n) + z * z / 4)) / (n + z * z) - errors


@routine
def _count_classes(walk: Walk, top: int, class_counts: np.ndarray) -> float:
    frame, total = walk.frames[top], 0.0
    clear(class_counts)
    for i in range(frame.start, frame.end):
        class_counts[label_of(walk.rows[i])] += walk.weights[i]
        total += walk.weights[i]
    return total


@kernel
def _prune(tree: Tree, walk: Walk, pruning: Pruning, top: int) -> int:
    """Go on from the frame `top` for a while, and return the new top; -1 when done."""
    done = 0
    while top >= 0 and done < WORK_PER_CALL:
        frame = walk.frames[top]
        done += 4 * (frame.end - frame.start)
        node, class_counts = tree.nodes[frame.node], tree.values[frame.node]
        if frame.child == 0:
            if pruning.complete and pruning.pruned_with[frame.node] == frame.end - frame.start:
                top -= 1
                continue
            node.weight = _count_classes(walk, top, class_counts)
            if class_counts[majority_class(class_counts)] > class_counts[node.label] + TOLERANCE:
                node.label = majority_class(class_counts)
        if node.kind != LEAF and visit_next(tree, walk, top):
            top += 1
        elif _prune_node(tree, walk, pruning, top):
            pruning.pruned_with[frame.node] = frame.end - frame.start
            top -= 1
        else:
            pruning.pruned_with[frame.node] = frame.child = 0
    return top


@inline
def _prune_node(tree: Tree, walk: Walk, pruning: Pruning, top: int) -> bool:
    """Keep a node whose branches are pruned, or make it a leaf; False if a branch was raised."""
    index = walk.frames[top].node
    node = tree.nodes[index]
    as_leaf = pruning.subtree_errors[index] = pessimistic_errors(pruning, tree.values[index])
    if node.kind == LEAF:
        return True
    as_tree, largest, most = 0.0, 0, 0.0
    for child in range(node.child, node.child + node.arity):
        if walk.counts[child]:
            as_tree += pruning.subtree_errors[child]
            if walk.masses[child] >= most - TOLERANCE:
                largest, most = child, walk.masses[child]
    is_leaf = tree.nodes[largest].kind == LEAF
    as_branch = as_leaf if is_leaf else _errors_if_raised(tree, walk, pruning, top, largest)
    if as_leaf <= min(as_branch, as_tree) + _FAVOUR_SIMPLER:
        node.kind = LEAF
    elif as_branch <= as_tree + _FAVOUR_SIMPLER:
        tree.nodes[index] = tree.nodes[largest]
        return False
    else:
        pruning.subtree_errors[index] = as_tree
    return True


@inline
def _errors_if_raised(tree: Tree, walk: Walk, pruning: Pruning, top: int, branch: int) -> float:
    """The estimated errors if one branch took all of the node's rows. The tree is not changed.

    On complete data only the other branches' rows are sent, and leaves keep what they have.
    """
    start, end, errors = walk.frames[top].start, walk.frames[top].end, 0.0
    if pruning.complete:
        own_start, own = start, walk.counts[branch]
        for earlier in range(tree.nodes[walk.frames[top].node].child, branch):
            own_start += walk.counts[earlier]
        for i in range(min(own, end - own_start - own)):
            swap_rows(walk, own_start + i, end - 1 - i)
        end, errors = end - own, pruning.subtree_errors[branch]
    at = top + 1
    begin(walk.frames[at], branch, start, end)
    while at > top:
        index = walk.frames[at].node
        if tree.nodes[index].kind != LEAF:
            at += 1 if visit_next(tree, walk, at) else -1
            continue
        _count_classes(walk, at, pruning.class_counts)
        if pruning.complete:
            errors -= pruning.subtree_errors[index]
            for label in range(len(pruning.class_counts)):
                pruning.class_counts[label] += tree.values[index, label]
        errors += pessimistic_errors(pruning, pruning.class_counts)
        at -= 1
    return errors
