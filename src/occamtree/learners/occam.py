"""The Occam tree: the smallest binary tree that says what the data supports."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from occamtree.learners import parameters
from occamtree.learners.base import Learned, Learner

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Table


class OccamLearner(Learner):
    """How the classification and the regression tree learn."""

    family = "occam"
    has_sizes = True

    max_leaves: int | None
    random_state: int | None
    n_jobs: int | None

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        from occamtree.trees.occam.search import search

        trees, sizes = search(
            table,
            weights,
            max_leaves=None if self.max_leaves is None else int(self.max_leaves),
            rule=self.output_rule(table.schema),
            seed=int(self.random_state or 0),
            n_jobs=self.n_jobs,
        )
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
    smoothing: float = parameters.smoothing()


@dataclass(eq=False, repr=False)
class RegressionOccam(OccamLearner):
    estimator_name = "OccamRegressor"
    task = "regression"

    max_leaves: int | None = parameters.max_leaves()
    random_state: int | None = parameters.random_state()
    n_jobs: int | None = parameters.n_jobs()
    weight_type: str | None = parameters.weight_type()
