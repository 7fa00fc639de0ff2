"""The learners as scikit-learn estimators. Each takes its parameters from its learner."""

from dataclasses import replace
from typing import Any, cast

from sklearn.base import RegressorMixin
from sklearn.utils import Bunch

from occamtree.estimators.base import TreeClassifier, TreeEstimator
from occamtree.files import PathLike
from occamtree.learners import learner_for
from occamtree.learners.c45 import C45
from occamtree.learners.cart import CART, BinaryTree, RegressionCART
from occamtree.models.file import load_model


class C45Classifier(TreeClassifier, C45):
    """Quinlan's C4.5 Release 8, with Webb's grafting."""


class _CostComplexity(TreeEstimator):
    @property
    def ccp_alpha_(self) -> float:
        """The alpha that the tree was pruned with: the chosen one, for ccp_alpha="cv"."""
        return self._model.ccp_alpha

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """The `ccp_alphas` at which the full tree loses a subtree, and its `impurities` then."""
        data = self._training_data(X, y, sample_weight)
        learner = cast(BinaryTree, learner_for(self.estimator_name, self._own_parameters()))
        _, path = learner._full_tree(*learner._weighed(data.table, data.weights))
        return Bunch(ccp_alphas=path.alphas, impurities=path.impurities)


class CARTClassifier(_CostComplexity, TreeClassifier, CART):
    """A binary classification tree, after Breiman, Friedman, Olshen and Stone."""


class CARTRegressor(RegressorMixin, _CostComplexity, RegressionCART):
    """A binary regression tree on squared error."""


def load(path: PathLike) -> TreeEstimator:
    """Read what `save` or `occamtree fit` wrote. The file is checked, and no code in it is run."""
    model = load_model(path)
    estimators = {each.__name__: each for each in (C45Classifier, CARTClassifier, CARTRegressor)}
    estimator = estimators[model.estimator](**model.parameters)
    return estimator._adopt(replace(model, parameters=estimator.get_params()))
