"""The Occam tree: the smallest binary tree that says what the data supports."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from occamtree.learners import base
from occamtree.learners.base import Learned, Learner

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Table


@dataclass(eq=False, repr=False)
class OccamTree(Learner):
    """What the classification and the regression tree share."""

    family = "occam"

    max_leaves: int | None = base.max_leaves()
    random_state: int | None = base.random_state()
    n_jobs: int | None = base.n_jobs()
    weight_type: str | None = base.weight_type()

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        from occamtree.trees.occam.search import search

        budget = None if self.max_leaves is None else int(self.max_leaves)
        seed, costs = int(self.random_state or 0), self._costs(table)
        tree, sizes = search(table, weights, budget, costs, seed, self.n_jobs)
        return Learned(tree, sizes=sizes)


@dataclass(eq=False, repr=False)
class _First:
    """A base of its own puts `costs` second among the arguments."""

    max_leaves: int | None = base.max_leaves()
    costs: Any = base.costs()


@dataclass(eq=False, repr=False)
class Occam(OccamTree, _First):
    estimator_name = "OccamClassifier"

    class_weight: Any = base.class_weight()
    smoothing: float = base.smoothing()


class RegressionOccam(OccamTree):
    estimator_name, task = "OccamRegressor", "regression"
