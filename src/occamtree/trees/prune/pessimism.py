"""C4.5's estimate of the errors that a leaf will make on new rows.

A leaf with E errors among N training rows is taken for a binomial sample. The estimate is N times
the upper confidence limit of its rate. For E = 0 that limit is exact. From E = 1 it is Wilson's,
with half an error added for continuity. In between, the two are interpolated.

With costs, the training errors count what they cost, and each further error costs the average.
"""

import math
from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.decision import NO_COSTS, cost_of, decision

# C4.5 interpolates the normal deviate in this table.
_CONFIDENCES = (0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1)
_DEVIATES = (4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0)
# Its bounds for "no error" and "one error", which allow for shared rows' rounding.
_NO_ERROR = 1e-6
_ONE_ERROR = 0.9999
_IF_ALL_WRONG = 0.67  # of the right rows count as errors, where nearly all rows are wrong


class Pessimism(NamedTuple):
    confidence: float
    z: float  # the normal deviate for that confidence
    costs: np.ndarray  # by true and predicted class; empty if all errors cost the same
    mean_costs: np.ndarray  # by predicted class, what an error costs on average


def pessimism_for(
    confidence: float, costs: np.ndarray | None, class_weights: np.ndarray
) -> Pessimism:
    """The settings of the estimate, for training rows with these class weights in all."""
    z = float(np.interp(confidence, _CONFIDENCES, _DEVIATES))
    if costs is None:
        return Pessimism(float(confidence), z, costs=NO_COSTS, mean_costs=np.empty(0))
    padded = class_weights + 1  # so that there is always another class to mistake
    weight_of_others = padded @ (1 - np.eye(len(padded)))
    return Pessimism(float(confidence), z, costs, mean_costs=padded @ costs / weight_of_others)


@routine
def estimated_errors(
    pessimism: Pessimism, class_weights: np.ndarray, probabilities: np.ndarray
) -> float:
    """The estimated errors of a leaf, or their cost. Only with costs are `probabilities` read."""
    weight = 0.0
    right = 0.0
    for class_weight in class_weights:
        weight += class_weight
        right = max(right, class_weight)
    observed = weight - right
    error_cost = 1.0
    if len(pessimism.costs):
        label = decision(probabilities, pessimism.costs)
        right = class_weights[label]
        observed = cost_of(label, class_weights, pessimism.costs)
        error_cost = pessimism.mean_costs[label]

    errors = weight - right
    if errors >= _ONE_ERROR:
        return observed + error_cost * _extra_errors(weight, errors, pessimism.z)
    extra_if_none = weight * (1 - pessimism.confidence ** (1 / weight))
    if errors < _NO_ERROR:
        return observed + error_cost * extra_if_none
    slope = _extra_errors(weight, 1.0, pessimism.z) - extra_if_none
    return observed + error_cost * extra_if_none + error_cost * errors * slope


@inline
def _extra_errors(weight: float, errors: float, z: float) -> float:
    """How far Wilson's upper limit on the errors lies above the observed ones.

    `weight` and `errors` are the module's N and E. `z` is the normal deviate for the confidence.
    """
    corrected = errors + 0.5  # for continuity
    if corrected >= weight:  # the formula needs a rate below 1, so a fixed share stands in
        return _IF_ALL_WRONG * (weight - errors)
    margin = z * math.sqrt(corrected * (1 - corrected / weight) + z * z / 4)
    return weight * (corrected + z * z / 2 + margin) / (weight + z * z) - errors
