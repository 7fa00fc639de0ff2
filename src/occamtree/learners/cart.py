"""CART, after Breiman, Friedman, Olshen and Stone. The method is in `trees/cart.py`."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from occamtree.learners import parameters
from occamtree.learners.base import Learned, Learner
from occamtree.learners.parameters import flag, parameter

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Schema, Table
    from occamtree.trees.cart import Cart


def _min_samples_leaf() -> Any:
    return parameter(1, "The fewest rows on each side of a test.", type=float, minimum=1)


def _ccp_alpha() -> Any:
    help = "The price of a leaf, or cv to choose it by ten folds."
    return parameter(0.0, help, choices=["cv"], type=float)


def _share_missing() -> Any:
    return flag(False, "Share a row with a missing value among the branches, as C4.5 does.")


class CartLearner(Learner):
    """How the classification and the regression tree learn."""

    family = "cart"
    command_line_defaults: ClassVar[Mapping[str, Any]] = {"ccp_alpha": "cv", "n_jobs": -1}
    without_pruning: ClassVar[Mapping[str, Any]] = {"ccp_alpha": 0.0}

    criterion: str
    max_depth: int | None
    min_samples_leaf: float
    ccp_alpha: float | str
    threshold: str
    n_jobs: int | None
    random_state: int | None
    share_missing: bool
    max_leaves: int | None

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        cart = self.method(table.schema)
        tree, alpha = cart.learn(table, weights, self.ccp_alpha, seed=self.random_state or 0)
        return Learned(trees=(cart.rule.scored(tree),), findings={"ccp_alpha": alpha})

    def method(self, schema: "Schema") -> "Cart":
        """The algorithm, set up with these parameters."""
        from occamtree.trees.cart import Cart
        from occamtree.trees.grow.criteria import CRITERIA
        from occamtree.trees.grow.splitter import GrowthParams

        max_depth = sys.maxsize if self.max_depth is None else int(self.max_depth)
        growth = GrowthParams(
            criterion=CRITERIA[self.criterion],
            gain_ratio=self.criterion == "gain_ratio",
            min_leaf_size=float(self.min_samples_leaf),
            midpoints=self.threshold == "midpoint",
            max_depth=min(max_depth, sys.maxsize),  # compiled code takes 64 bits
            share_missing=bool(self.share_missing),
        )
        return Cart(
            growth=growth,
            criterion=self.criterion,
            rule=self.output_rule(schema),
            max_leaves=self.max_leaves,
            n_jobs=self.n_jobs,
        )


@dataclass(eq=False, repr=False)
class CART(CartLearner):
    estimator_name = "CARTClassifier"

    criterion: str = parameters.criterion("gini")
    max_depth: int | None = parameters.max_depth()
    min_samples_leaf: float = _min_samples_leaf()
    ccp_alpha: float | str = _ccp_alpha()
    threshold: str = parameters.threshold()
    n_jobs: int | None = parameters.n_jobs()
    random_state: int | None = parameters.random_state()
    weight_type: str | None = parameters.weight_type()
    share_missing: bool = _share_missing()
    max_leaves: int | None = parameters.max_leaves()
    class_weight: Any = parameters.class_weight()
    costs: Any = parameters.costs()
    smoothing: float = parameters.smoothing()


@dataclass(eq=False, repr=False)
class RegressionCART(CartLearner):
    estimator_name = "CARTRegressor"
    task = "regression"
    criterion = "squared_error"

    max_depth: int | None = parameters.max_depth()
    min_samples_leaf: float = _min_samples_leaf()
    ccp_alpha: float | str = _ccp_alpha()
    threshold: str = parameters.threshold()
    n_jobs: int | None = parameters.n_jobs()
    random_state: int | None = parameters.random_state()
    weight_type: str | None = parameters.weight_type()
    share_missing: bool = _share_missing()
    max_leaves: int | None = parameters.max_leaves()
