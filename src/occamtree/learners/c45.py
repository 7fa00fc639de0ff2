"""Quinlan's C4.5 Release 8, with Webb's grafting: grow, collapse, prune, and graft."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from occamtree.learners import parameters
from occamtree.learners.base import Learned, Learner
from occamtree.learners.parameters import flag, parameter

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Table
    from occamtree.trees.grow.splitter import GrowthParams

# With this many levels for each row, C4.5 leaves an attribute out of the average gain.
_MANY_LEVELS_PER_ROW = 0.3


@dataclass(eq=False, repr=False)
class C45(Learner):
    estimator_name = "C45Classifier"
    family = "c45"
    is_binary = False
    without_pruning: ClassVar[Mapping[str, Any]] = {"prune": False}

    criterion: str = parameters.criterion("gain_ratio")
    min_cases: float = parameter(
        2, "The rows that at least two branches of a test must have.", type=float, minimum=1
    )
    prune: bool = flag(True, "Prune by estimated errors, with subtree raising.")
    confidence: float = parameter(0.25, "A lower one prunes more.", type=float, maximum=1)
    graft: str | None = parameter(
        None,
        "Webb's grafting of 1996, or of 1999 as in Weka's J48graft.",
        choices=[None, "c45x", "atbop"],
    )
    threshold: str = parameters.threshold()
    n_jobs: int | None = parameters.n_jobs()
    class_weight: Any = parameters.class_weight()
    weight_type: str | None = parameters.weight_type()
    costs: Any = parameters.costs()
    smoothing: float = parameters.smoothing()
    max_levels: int | None = parameter(
        100,
        "Past this many levels, missing values get a branch of their own, and a pruned tree "
        "discounts the gain that comes by chance.",
        choices=[None],
        type=int,
    )

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        from occamtree.trees.grow.builder import grow
        from occamtree.trees.prune.collapse import collapse
        from occamtree.trees.prune.error_based import prune

        rule = self.output_rule(table.schema)
        tree = grow(table, weights, self._growth(table, weights), self.n_jobs)
        tree = collapse(tree, rule)
        if self.prune:
            tree = prune(
                tree, table, weights, confidence=self.confidence, rule=rule, n_jobs=self.n_jobs
            )
        if self.graft:
            from occamtree.trees.graft import graft

            tree = graft(tree, table, weights, self.graft)
        return Learned(trees=(rule.scored(tree),))

    def _growth(self, table: "Table", weights: "np.ndarray") -> "GrowthParams":
        """Translate C4.5's parameters into the settings of the shared grower."""
        from occamtree.trees.grow.criteria import CRITERIA, ENTROPY
        from occamtree.trees.grow.splitter import GrowthParams

        many_levels = _MANY_LEVELS_PER_ROW * float(weights.sum())
        if (table.schema.level_counts >= many_levels).all():  # none would be left to average
            many_levels = math.inf
        return GrowthParams(
            criterion=CRITERIA[self.criterion],
            gain_ratio=self.criterion == "gain_ratio",
            min_leaf_size=float(self.min_cases),
            midpoints=self.threshold == "midpoint",
            binary=self.is_binary,
            mdl_penalty=CRITERIA[self.criterion] == ENTROPY,
            c45_min_split=True,
            many_levels=many_levels,
            max_levels=sys.maxsize if self.max_levels is None else int(self.max_levels),
            level_penalty=bool(self.prune),
        )
