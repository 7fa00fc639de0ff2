"""The Occam tree: a small tree that imitates an accurate teacher. See `trees/occam/search.py`."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from occamtree.learners import parameters
from occamtree.learners.base import Learned, Learner
from occamtree.learners.parameters import parameter

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Table


def _min_samples_leaf() -> Any:
    help = "The fewest rows in a leaf; by default 10, or fewer in a small table."
    return parameter(None, help, choices=[None], type=float, minimum=1)


class OccamLearner(Learner):
    """How the classification and the regression tree learn."""

    family = "occam"
    has_sizes = True

    max_leaves: int | None
    random_state: int | None
    n_jobs: int | None
    weight_type: str | None
    min_samples_leaf: float | None
    max_depth: int | None
    monotonic_cst: Any
    teacher: Any

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        from occamtree.learners.constraints import directions
        from occamtree.learners.costs import cost_matrix
        from occamtree.trees.occam.search import search
        from occamtree.trees.occam.task import Task

        max_depth = sys.maxsize if self.max_depth is None else int(self.max_depth)
        task = Task(
            max_leaves=None if self.max_leaves is None else int(self.max_leaves),
            min_leaf_rows=self.min_samples_leaf,
            max_depth=min(max_depth, sys.maxsize),  # compiled code takes 64 bits
            directions=directions(self.monotonic_cst, table.schema),
            costs=cost_matrix(self.costs, table.schema.target.levels),
            relative_costs=self.relative_costs(table.schema),
            teacher=self.teacher,
            teacher_rows=self.smoothing if table.schema.target.discrete else None,
            part_counts=self.weight_type == "counts",
            seed=int(self.random_state or 0),
            n_jobs=self.n_jobs,
        )
        trees, sizes = search(table, weights, task)
        return Learned(trees=trees, sizes=sizes)


@dataclass(eq=False, repr=False)
class Occam(OccamLearner):
    estimator_name = "OccamClassifier"

    max_leaves: int | None = parameters.max_leaves()
    costs: Any = parameters.costs()
    random_state: int | None = parameters.random_state()
    n_jobs: int | None = parameters.n_jobs()
    weight_type: str | None = parameters.weight_type()
    class_weight: Any = parameters.class_weight()
    smoothing: Any = parameter(
        None,
        "How many rows' worth of the teacher's probabilities a leaf takes; by default up to 150.",
        choices=[None],
        type=float,
    )
    min_samples_leaf: float | None = _min_samples_leaf()
    max_depth: int | None = parameters.max_depth()
    monotonic_cst: Any = parameters.monotonic_cst()
    teacher: Any = parameters.teacher()


@dataclass(eq=False, repr=False)
class RegressionOccam(OccamLearner):
    estimator_name = "OccamRegressor"
    task = "regression"

    max_leaves: int | None = parameters.max_leaves()
    random_state: int | None = parameters.random_state()
    n_jobs: int | None = parameters.n_jobs()
    weight_type: str | None = parameters.weight_type()
    min_samples_leaf: float | None = _min_samples_leaf()
    max_depth: int | None = parameters.max_depth()
    monotonic_cst: Any = parameters.monotonic_cst()
    teacher: Any = parameters.teacher()
