"""The one rule from class probabilities and costs to a decision. Pruning and prediction share it.

`costs[true, predicted]` is what a mistake costs. None means that all mistakes are alike, and
compiled code gets `NO_COSTS` in its place.
"""

import numpy as np

from occamtree.jit import inline, kernel
from occamtree.jit.intrinsics import multiply_add

NO_COSTS = np.empty((0, 0))
ROUNDING = 1e-12  # probabilities that differ by less than this are a tie


@inline
def decision(probabilities: np.ndarray, costs: np.ndarray) -> int:
    """The class of least expected cost, or without costs the likeliest. The first wins a tie."""
    best = 0
    if len(costs) == 0:
        for label in range(1, len(probabilities)):
            if probabilities[label] > probabilities[best] + ROUNDING:
                best = label
        return best
    least_cost = np.inf
    for label in range(len(probabilities)):
        cost = cost_of(label, probabilities, costs)
        if cost < least_cost:
            best = label
            least_cost = cost
    return best


@inline
def cost_of(label: int, class_weights: np.ndarray, costs: np.ndarray) -> float:
    """What it costs to predict `label` for rows with these class weights or probabilities.

    It rounds as a matrix product does, so a tie breaks as in `predict_proba(X) @ costs`.
    """
    total = 0.0
    for true in range(len(class_weights)):
        total = multiply_add(class_weights[true], costs[true, label], total)
    return total


def decisions(probabilities: np.ndarray, costs: np.ndarray | None) -> np.ndarray:
    """The `decision` for each row of probabilities."""
    labels = np.empty(len(probabilities), np.int64)
    compiled_costs = NO_COSTS if costs is None else np.ascontiguousarray(costs)
    _decide_rows(np.ascontiguousarray(probabilities), compiled_costs, labels)
    return labels


@kernel
def _decide_rows(probabilities: np.ndarray, costs: np.ndarray, labels: np.ndarray) -> None:
    for row in range(len(labels)):
        labels[row] = decision(probabilities[row], costs)
