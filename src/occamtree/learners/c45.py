"""Quinlan's C4.5 Release 8, with Webb's grafting."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from occamtree.learners import base
from occamtree.learners.base import Learned, Learner, parameter

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Table


@dataclass(eq=False, repr=False)
class C45(Learner):
    estimator_name, family = "C45Classifier", "c45"

    criterion: str = base.criterion("gain_ratio")
    min_cases: float = parameter(
        2, "The rows that at least two branches of a test must have.", type=float, minimum=1
    )
    prune: bool = parameter(True, "Prune by estimated errors, with subtree raising.", True, False)
    confidence: float = parameter(0.25, "A lower one prunes more.", type=float, maximum=1)
    graft: str | None = parameter(
        None, "Webb's grafting of 1996, or of 1999 as in Weka's J48graft.", None, "c45x", "atbop"
    )
    threshold: str = base.threshold()
    n_jobs: int | None = base.n_jobs()
    class_weight: Any = base.class_weight()
    weight_type: str | None = base.weight_type()
    costs: Any = base.costs()
    smoothing: float = base.smoothing()
    max_levels: int | None = parameter(
        100,
        "Past this many levels, missing values get a branch of their own, and a pruned tree "
        "discounts the gain that comes by chance.",
        None,
        type=int,
    )

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        from occamtree.trees.grow.builder import grow
        from occamtree.trees.grow.criteria import CRITERIA, ENTROPY
        from occamtree.trees.grow.splitter import GrowthParams
        from occamtree.trees.prune.error_based import collapse, prune

        costs = self._costs(table)
        many_levels = 0.3 * float(weights.sum())
        all_have_many = (table.schema.level_counts >= many_levels).all()
        params = GrowthParams(
            criterion=CRITERIA[self.criterion],
            gain_ratio=self.criterion == "gain_ratio",
            min_leaf_size=float(self.min_cases),
            midpoints=self.threshold == "midpoint",
            binary=False,
            mdl_penalty=CRITERIA[self.criterion] == ENTROPY,
            c45_min_split=True,
            many_levels=float("inf") if all_have_many else many_levels,
            max_levels=sys.maxsize if self.max_levels is None else int(self.max_levels),
            level_penalty=bool(self.prune),
        )
        tree = collapse(grow(table, weights, params, self.n_jobs), costs)
        if self.prune:
            tree = prune(tree, table, weights, self.confidence, costs, self.n_jobs)
        if self.graft:
            from occamtree.trees.graft import graft

            tree = graft(tree, table, weights, self.graft)
        return Learned(tree)
