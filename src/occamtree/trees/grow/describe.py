"""What a node's rows add up to: its weight, and its class weights or its mean and variance.

In regression each row also gets a *residual*: its weight times its target's distance from the
node's mean, in standard deviations. So gains and their ties do not depend on the target's unit.
"""

import math
from typing import NamedTuple

import numpy as np

from occamtree.jit import Record, inline, int64
from occamtree.trees.grow.criteria import SQUARED_ERROR, NodeStats
from occamtree.trees.grow.two_classes import count_two_classes
from occamtree.trees.presort import label_of, row_of
from occamtree.trees.tree import majority_class

_NEGLIGIBLE = 1e-4  # of an average row's weight; lighter rows do not make a node impure


class StatsArrays(NamedTuple):
    """The arrays from which each node's `NodeStats` are made, and to which they refer."""

    targets: np.ndarray  # by row, for regression
    sizes: np.ndarray
    logs: np.ndarray
    weights: np.ndarray  # the fields from here on are one thread's scratch
    residuals: np.ndarray
    classes: np.ndarray
    residual_sum: np.ndarray  # of one element; it stands in for the class counts in regression


@inline
def describe_node(
    node: Record,
    values: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    criterion: int,
    arrays: StatsArrays,
) -> tuple[NodeStats, np.ndarray, bool]:
    """Fill in a node's weight, label and `values` from its rows and their weights.

    Returns what the search for a test needs: the node's statistics, its class counts, and whether
    it is impure.
    """
    node.weight, has_unit_weights = _weigh(rows, weights, arrays.weights)
    has_sizes = len(arrays.sizes) > 0
    size = node.weight
    if has_sizes:
        size = 0.0
        for i in range(len(rows)):
            size += weights[i] * arrays.sizes[row_of(rows[i])]

    if criterion == SQUARED_ERROR:
        is_impure = _describe_targets(rows, weights, node.weight, arrays, moments=values)
        class_counts = arrays.residual_sum
        n_classes = 1
    else:
        class_counts = values
        n_classes = _describe_classes(rows, weights, has_unit_weights, arrays.classes, class_counts)
        node.label = majority_class(class_counts)
        is_nearly_pure = has_sizes and node.weight - class_counts[node.label] < _NEGLIGIBLE
        is_impure = n_classes > 1 and not is_nearly_pure

    stats = NodeStats(
        criterion=criterion,
        weight=node.weight,
        size=size,
        has_unit_weights=has_unit_weights,
        has_whole_weights=has_unit_weights,
        classes=arrays.classes[:n_classes],
        weights=arrays.weights,
        sizes=arrays.sizes,
        residuals=arrays.residuals,
        logs=arrays.logs,
    )
    return stats, class_counts, is_impure


@inline
def _weigh(rows: np.ndarray, weights: np.ndarray, weights_by_row: np.ndarray) -> tuple[float, bool]:
    """Return the rows' total weight, and whether each weighs 1. If not, fill `weights_by_row`."""
    n_weighted = 0
    for i in range(len(weights)):
        n_weighted += weights[i] != 1.0  # no branch, so it is vectorised
    if n_weighted == 0:
        return float(len(rows)), True
    total = 0.0
    for i in range(len(rows)):
        total += weights[i]
        weights_by_row[row_of(rows[i])] = weights[i]
    return total, False


@inline
def _describe_classes(
    rows: np.ndarray,
    weights: np.ndarray,
    has_unit_weights: bool,
    classes: np.ndarray,
    class_counts: np.ndarray,
) -> int:
    """Fill in the class weights, list the `classes` present, and return how many they are."""
    if has_unit_weights and len(class_counts) == 2:
        class_counts[0], class_counts[1] = count_two_classes(rows, label_b=int64(1))
    else:
        for i in range(len(rows)):
            class_counts[label_of(rows[i])] += weights[i]
    n_present = 0
    for label in range(len(class_counts)):
        if class_counts[label] > 0:
            classes[n_present] = label
            n_present += 1
    return n_present


@inline
def _describe_targets(
    rows: np.ndarray,
    weights: np.ndarray,
    total_weight: float,
    arrays: StatsArrays,
    moments: np.ndarray,
) -> bool:
    """Fill in the residuals, and `moments` with mean and variance. Return whether targets differ.

    Targets are measured from the first one, so that a large common part costs no precision, and
    are scaled by the largest distance before they are squared, so that no square overflows.
    """
    targets = arrays.targets
    origin = targets[row_of(rows[0])]
    mean_offset = largest_offset = 0.0
    for i in range(len(rows)):
        offset = targets[row_of(rows[i])] - origin
        mean_offset += weights[i] * offset
        largest_offset = max(largest_offset, abs(offset))
    mean_offset /= total_weight
    moments[0] = origin + mean_offset
    if largest_offset == 0:
        return False

    scaled_squares = 0.0
    for i in range(len(rows)):
        distance = targets[row_of(rows[i])] - origin - mean_offset
        scaled_squares += weights[i] * (distance / largest_offset) ** 2
    deviation = largest_offset * math.sqrt(scaled_squares / total_weight)
    moments[1] = deviation * deviation

    residual_sum = 0.0
    for i in range(len(rows)):
        row = row_of(rows[i])
        residual = weights[i] * (targets[row] - origin - mean_offset) / deviation
        arrays.residuals[row] = residual
        residual_sum += residual
    arrays.residual_sum[0] = residual_sum
    return True
