"""The compiled loop of the grower: split the node on top of the stack until none is left."""

import math
from typing import NamedTuple

import numpy as np

from occamtree.jit import WORK_PER_CALL, inline, int64, kernel
from occamtree.trees.grow.criteria import SQUARED_ERROR, NodeStats
from occamtree.trees.grow.cuts import count_two_classes
from occamtree.trees.grow.histogram import fill
from occamtree.trees.grow.partition import Slices, descend, halve
from occamtree.trees.grow.splitter import (
    Candidates,
    GrowthParams,
    choose_attribute,
    column_at,
    tested_rows,
)
from occamtree.trees.grow.subsets import SubsetScratch, write_subset
from occamtree.trees.presort import (
    MISSING,
    label_of,
    rank_of,
    row_of,
)
from occamtree.trees.tree import (
    CUT,
    HEAVIER,
    LEARNED,
    LEVELS,
    SUBSET,
    TOLERANCE,
    Tree,
    majority_class,
)

DONE, PAUSED, NEEDS_ROOM, NEEDS_NODES, CAN_SHARE = range(5)

_NEGLIGIBLE = 1e-4  # of an average row's weight; lighter rows do not make a node impure


class Workspace(NamedTuple):
    targets: np.ndarray  # by row, for regression
    sizes: np.ndarray  # see `NodeStats`
    logs: np.ndarray
    weights: np.ndarray  # by row; the fields from here on are one thread's scratch
    residuals: np.ndarray
    classes: np.ndarray
    residual_sum: np.ndarray  # stands in for the class counts in regression
    found: Candidates


@kernel
def grow_nodes(
    params: GrowthParams,
    level_counts: np.ndarray,
    slices: Slices,
    work: Workspace,
    subset_scratch: SubsetScratch | None,
    tree: Tree,
    used: np.ndarray,
    height: int,
    share_from: int,
) -> tuple[int, int]:
    """Grow until done or until Python is needed; return why, and the height of the stack.

    `used` counts the nodes and subset levels taken in `tree`. A pending node of `share_from` rows
    or more is offered to other threads. Subset tests are compiled only given their scratch.
    """
    widest, done = len(work.found.levels.codes), 0
    while height:
        if done > WORK_PER_CALL:
            return PAUSED, height
        task, bottom = slices.tasks[height - 1], slices.tasks[0]
        done += (task.end - task.start + tree.values.shape[1]) * len(slices.places)
        if height > 1 and bottom.count == 1 and bottom.end - bottom.start >= share_from:
            return CAN_SHARE, height
        if task.count > 1:
            may_split = task.depth < params.max_depth and task.end - task.start > 2
            halved = halve(tree, slices, height, task.count > 2 or may_split)
            if halved == 0:
                return NEEDS_ROOM, height
            height = halved
        elif used[0] + widest > len(tree.nodes) or used[1] + widest > len(tree.subsets):
            return NEEDS_NODES, height
        elif not _split(params, level_counts, slices, work, subset_scratch, tree, used, height - 1):
            height -= 1
    return DONE, height


@inline
def _split(
    params: GrowthParams,
    level_counts: np.ndarray,
    slices: Slices,
    work: Workspace,
    subset_scratch: SubsetScratch | None,
    tree: Tree,
    used: np.ndarray,
    level: int,
) -> bool:
    """Describe a node and give it a test; False if it stays a leaf."""
    task = slices.tasks[level]
    node, class_counts = tree.nodes[task.node], tree.values[task.node]
    start, end = task.start, task.end
    rows, weights = slices.rows[start:end], slices.weights[start:end]
    node.weight, unit = _weigh(rows, weights, work.weights)
    if params.criterion == SQUARED_ERROR:
        mixed, n_classes = _describe_targets(rows, weights, node.weight, work, class_counts), 1
        class_counts = work.residual_sum
    else:
        n_classes = _describe_classes(rows, weights, unit, work.classes, class_counts)
        mixed, node.label = n_classes > 1, majority_class(class_counts)
        if len(work.sizes) and node.weight - class_counts[node.label] < _NEGLIGIBLE:
            mixed = False
    size = 0.0 if len(work.sizes) else node.weight
    for i in range(len(rows) if len(work.sizes) else 0):
        size += weights[i] * work.sizes[row_of(rows[i])]
    if not mixed or size < 2 * params.min_leaf_size - TOLERANCE or task.depth >= params.max_depth:
        return False
    classes, found = work.classes[:n_classes], work.found
    stats = NodeStats(
        params.criterion,
        node.weight,
        size,
        unit,
        unit,
        classes,
        work.weights,
        work.sizes,
        work.residuals,
        work.logs,
    )
    if len(slices.bins.attributes):
        fill(stats, slices, level, found.histogram)
    best = choose_attribute(
        params, stats, class_counts, slices, task, level_counts, found, subset_scratch
    )
    if best < 0:
        return False
    (column, stats), cut = column_at(stats, slices, task, found.histogram, best), 0
    has_missing = rank_of(column[len(column) - 1]) == MISSING
    if not level_counts[best]:
        cut = rank_of(column[found.cuts[best] - 1])
        node.kind, node.arity, missing = CUT, 2, found.missing[best]
        node.threshold, node.subset = cut, rank_of(column[found.cuts[best]])  # see `thresholds`
    elif subset_scratch is not None:
        known = tested_rows(params, stats, class_counts, column, found.known_counts)
        node.kind, node.arity, node.subset, missing = SUBSET, 2, used[1], 1
        free = tree.subsets[used[1] :]
        node.subset_size = write_subset(
            stats, known, found.levels, subset_scratch, params.min_leaf_size, free
        )
        used[1] += node.subset_size
    else:
        missing = level_counts[best]
        node.kind, node.arity = LEVELS, missing + (has_missing and missing > params.max_levels)
    if not params.share_missing or (node.kind == LEVELS and node.arity > missing):
        node.on_missing, node.missing = LEARNED if has_missing else HEAVIER, missing
    node.attribute, node.child = best, used[0]
    used[0] += node.arity
    for child in range(node.child, used[0]):
        tree.nodes[child].label = node.label  # an empty branch keeps its parent's class
    descend(task, node, cut)
    return True


@inline
def _weigh(rows: np.ndarray, weights: np.ndarray, by_row: np.ndarray) -> tuple[float, bool]:
    others = 0
    for i in range(len(weights)):
        others += weights[i] != 1.0
    total = 0.0 if others else float(len(rows))
    for i in range(len(rows) if others else 0):
        total += weights[i]
        by_row[row_of(rows[i])] = weights[i]
    return total, others == 0


@inline
def _describe_classes(
    rows: np.ndarray, weights: np.ndarray, unit: bool, classes: np.ndarray, class_counts: np.ndarray
) -> int:
    """Fill in the class weights, list the classes present, and return how many they are."""
    if unit and len(class_counts) == 2:
        class_counts[0], class_counts[1] = count_two_classes(rows, int64(1))
    else:
        for i in range(len(rows)):
            class_counts[label_of(rows[i])] += weights[i]
    count = 0
    for label in range(len(class_counts)):
        if class_counts[label] > 0:
            classes[count] = label
            count += 1
    return count


@inline
def _describe_targets(
    rows: np.ndarray, weights: np.ndarray, total: float, work: Workspace, moments: np.ndarray
) -> bool:
    """Fill in the mean, the variance and the residuals; False if all targets are equal.

    Residuals are standardised, so that gains and their ties do not depend on the target's unit.
    """
    origin, offset, reach = work.targets[row_of(rows[0])], 0.0, 0.0
    for i in range(len(rows)):
        distance = work.targets[row_of(rows[i])] - origin
        offset += weights[i] * distance
        reach = max(reach, abs(distance))
    offset /= total
    moments[0] = origin + offset
    if reach == 0:
        return False
    squares = 0.0
    for i in range(len(rows)):
        squares += weights[i] * ((work.targets[row_of(rows[i])] - origin - offset) / reach) ** 2
    deviation = reach * math.sqrt(squares / total)
    moments[1], work.residual_sum[0] = deviation * deviation, 0.0
    for i in range(len(rows)):
        residual = weights[i] * (work.targets[row_of(rows[i])] - origin - offset) / deviation
        work.residuals[row_of(rows[i])] = residual
        work.residual_sum[0] += residual
    return True
