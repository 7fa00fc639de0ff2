"""What all learners share, and the parameters that several have."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from occamtree.checks import Allowed

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Table
    from occamtree.trees.occam.sizes import Sizes
    from occamtree.trees.tree import Tree

SMOOTHING = 6.0


class Parameter(NamedTuple):
    default: Any
    help: str
    allowed: Allowed


class Learned(NamedTuple):
    tree: "Tree"
    ccp_alpha: float = 0.0  # what CART pruned with
    sizes: "Sizes | None" = None  # the Occam tree's alternatives


def parameter(default: Any, help: str, *choices: object, **bounds: Any) -> Any:
    """A field of a learner. The estimator, config and command line all take it from here."""
    about = Parameter(default, help, Allowed(choices, **bounds))
    return field(default=default, metadata={"parameter": about})


def criterion(default: str) -> Any:
    choices = "gain_ratio", "entropy", "gini", "misclassification"
    return parameter(default, "How tests are scored.", *choices)


def threshold() -> Any:
    about = "Cut at a training value, or halfway between two."
    return parameter("observed", about, "observed", "midpoint")


def max_leaves() -> Any:
    return parameter(None, "The most leaves that the tree may have.", None, type=int, minimum=1)


def random_state() -> Any:
    return parameter(0, "Fixes the inner folds, and all else that is random.", None, type=int)


def n_jobs() -> Any:
    about = "Threads, or -1 for all cores. The tree is the same for any number."
    return parameter(None, about, None, type=int, minimum=-math.inf)


def class_weight() -> Any:
    about = "A weight for each label, or equal totals for all."
    return parameter(None, about, None, "balanced", type=dict)


def weight_type() -> Any:
    about = "Whether sample weights count rows or are relative. Needed only if that is unclear."
    return parameter(None, about, None, "counts", "relative")


def costs() -> Any:
    about = "The cost of each mistake: {true: cost}, {(true, predicted): cost}, or a matrix."
    return parameter(None, about, None, type=Collection)


def smoothing() -> Any:
    about = (
        "How many rows' worth of its parent's probabilities a node takes; 0 for raw frequencies."
    )
    return parameter(SMOOTHING, about, type=float)


@dataclass(eq=False, repr=False)
class Learner:
    estimator_name: ClassVar[str]  # in Python, in a config and in a saved model
    family: ClassVar[str]  # the value of --learner
    task: ClassVar[str] = "classification"

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {each.name: each.metadata["parameter"] for each in fields(cls)}

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        """Learn from rows whose weights `weights.weigh` has settled."""
        raise NotImplementedError

    def _costs(self, table: "Table") -> "np.ndarray | None":
        from occamtree.learners.costs import cost_matrix

        return cost_matrix(getattr(self, "costs", None), table.schema.target.levels, relative=True)
