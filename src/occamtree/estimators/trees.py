"""The learners as scikit-learn estimators. Each takes its parameters from its learner."""

from copy import copy
from typing import Any, Self, cast

import pandas as pd
from sklearn.base import RegressorMixin
from sklearn.utils import Bunch

from occamtree.estimators.base import TreeClassifier, TreeEstimator
from occamtree.files import PathLike
from occamtree.learners import learner_for
from occamtree.learners.c45 import C45
from occamtree.learners.cart import CART, CartLearner, RegressionCART
from occamtree.learners.occam import Occam, RegressionOccam
from occamtree.learners.weights import weigh
from occamtree.models.file import load_model
from occamtree.trees.sizes import Sizes


class C45Classifier(TreeClassifier, C45):
    """Quinlan's C4.5 Release 8, with Webb's grafting."""


class _CostComplexity(TreeEstimator):
    """What the two CART estimators share."""

    @property
    def ccp_alpha_(self) -> float:
        """The alpha that the tree was pruned with: the chosen one, for ccp_alpha="cv"."""
        return self._model.findings["ccp_alpha"]

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """Return the `ccp_alphas` at which the full tree loses a subtree, and its `impurities`."""
        data = self._training_data(X, y, sample_weight)
        settings = self.settings()
        learner = cast(CartLearner, learner_for(self.estimator_name, settings))
        method = learner.method(data.table.schema)
        table, weights = weigh(data.table, data.weights, settings)
        _, path = method.full_tree(table, weights)
        return Bunch(ccp_alphas=path.alphas, impurities=path.impurities)


class CARTClassifier(_CostComplexity, TreeClassifier, CART):
    """A binary classification tree, after Breiman, Friedman, Olshen and Stone."""


class CARTRegressor(RegressorMixin, _CostComplexity, RegressionCART):
    """A binary regression tree on squared error."""


class _Occam(TreeEstimator):
    """What the two Occam estimators share."""

    @property
    def sizes_(self) -> pd.DataFrame:
        """Each size's figures on held-out rows, beside the teacher's, which are the ceiling.

        Unless `max_leaves` is given, the size of least `priced_loss` is the chosen one.
        """
        sizes = cast(Sizes, self._model.sizes)
        of_teacher = {f"teacher_{name}": figure for name, figure in sizes.ceiling.items()}
        return pd.DataFrame(sizes.table).assign(**of_teacher)

    def cut(self, max_leaves: int) -> Self:
        """Return a copy with the tree that the search found for this size. Nothing is refitted."""
        model = self._model.cut(max_leaves)
        return copy(self)._adopt(model)


class OccamClassifier(_Occam, TreeClassifier, Occam):
    """A small, accurate classification tree that chooses its own size."""


class OccamRegressor(RegressorMixin, _Occam, RegressionOccam):
    """A small, accurate regression tree that chooses its own size."""


_ESTIMATORS: dict[str, type[TreeEstimator]] = {
    estimator.estimator_name: estimator
    for estimator in (C45Classifier, CARTClassifier, CARTRegressor, OccamClassifier, OccamRegressor)
}


def load(path: PathLike) -> TreeEstimator:
    """Read what `save` or `occamtree fit` wrote. The file is checked, and no code in it is run."""
    model = load_model(path)
    estimator = _ESTIMATORS[model.estimator](**model.parameters)
    return estimator._adopt(model)
