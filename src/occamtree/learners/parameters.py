"""How a learner declares a parameter, and the parameters that several learners have."""

import math
from collections.abc import Collection
from dataclasses import field
from typing import Any, NamedTuple

from occamtree.checks import Allowed, Estimator


class Parameter(NamedTuple):
    default: Any
    help: str
    allowed: Allowed
    is_object: bool = False  # only Python can give it, and a fitted model does not keep it


def parameter(default: Any, help: str, choices: Collection[object] = (), **numbers: Any) -> Any:
    """A field of a learner. The estimator, config and command line all take it from here.

    Its value is one of the `choices`, or of the `type` and within the bounds that `numbers` give.
    """
    declared = Parameter(default, help, Allowed(choices, **numbers))
    return field(default=default, metadata={"parameter": declared})


def teacher() -> Any:
    help = "A scikit-learn estimator to imitate. One that is fitted already is used as it is."
    declared = Parameter(None, help, Allowed([None], type=Estimator), is_object=True)
    return field(default=None, metadata={"parameter": declared})


def monotonic_cst() -> Any:
    help = "1 or -1 where the prediction must rise or fall with a column, by name or position."
    return parameter(None, help, choices=[None], type=Collection)


def flag(default: bool, help: str) -> Any:
    return parameter(default, help, choices=[True, False])


def criterion(default: str) -> Any:
    choices = ["gain_ratio", "entropy", "gini", "misclassification"]
    return parameter(default, "How tests are scored.", choices)


def threshold() -> Any:
    help = "Cut at a training value, or halfway between two."
    return parameter("observed", help, choices=["observed", "midpoint"])


def max_depth() -> Any:
    return parameter(None, "The most tests on a path.", choices=[None], type=int)


def max_leaves() -> Any:
    help = "The most leaves that the tree may have."
    return parameter(None, help, choices=[None], type=int, minimum=1)


def random_state() -> Any:
    help = "Fixes the inner folds."
    return parameter(0, help, choices=[None], type=int)


def n_jobs() -> Any:
    help = "Threads, or -1 for all cores. The tree is the same for any number."
    return parameter(None, help, choices=[None], type=int, minimum=-math.inf)


def class_weight() -> Any:
    help = "A weight for each label, or equal totals for all."
    return parameter(None, help, choices=[None, "balanced"], type=dict)


def weight_type() -> Any:
    help = "Whether sample weights count rows or are relative. Needed only if that is unclear."
    return parameter(None, help, choices=[None, "counts", "relative"])


def costs() -> Any:
    help = "The cost of each mistake: {true: cost}, {(true, predicted): cost}, or a matrix."
    return parameter(None, help, choices=[None], type=Collection)


def smoothing() -> Any:
    help = "How many rows' worth of its parent's probabilities a node takes; 0 for raw frequencies."
    return parameter(6.0, help, type=float)
