"""CART as scikit-learn estimators."""

from typing import Any, cast

from sklearn.base import RegressorMixin
from sklearn.utils import Bunch

from occamtree.estimators.base import TreeClassifier, TreeEstimator
from occamtree.trees.learn import CART, learner_for
from occamtree.trees.model import thread_count


class _CostComplexity(TreeEstimator):
    n_jobs: int | None

    @property
    def ccp_alpha_(self) -> float:
        """The alpha that the tree was pruned with: the chosen one, for ccp_alpha="cv"."""
        return self._model.ccp_alpha

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """The `ccp_alphas` at which the full tree loses a subtree, and its `impurities` then."""
        data = self._training_data(X, y, sample_weight)
        learner = cast(CART, learner_for(self._kind, self.get_params()))
        _, path = learner.full_tree(data.table, data.weights, thread_count(self.n_jobs))
        return Bunch(ccp_alphas=path.alphas, impurities=path.impurities)


class CARTClassifier(_CostComplexity, TreeClassifier):
    """A binary classification tree, after Breiman, Friedman, Olshen and Stone.

    Parameters
    ----------
    criterion : "gini", "entropy", "gain_ratio" or "misclassification"
    max_depth : the most tests on a path, or None
    min_samples_leaf : the least weight on each side of a test
    ccp_alpha : the price of a leaf, or "cv" for ten folds and the one-standard-error rule
    threshold : "observed" cuts at a training value, "midpoint" between two
    n_jobs : threads; the tree is the same for any number
    class_weight : None, "balanced" or a dict from label to weight
    random_state : a whole number that fixes the folds of ccp_alpha="cv"
    """

    _kind = "CARTClassifier"

    def __init__(
        self,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: float = 1,
        ccp_alpha: float | str = 0.0,
        threshold: str = "observed",
        n_jobs: int | None = None,
        class_weight: Any = None,
        random_state: int = 0,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.ccp_alpha = ccp_alpha
        self.threshold = threshold
        self.n_jobs = n_jobs
        self.class_weight = class_weight
        self.random_state = random_state


class CARTRegressor(RegressorMixin, _CostComplexity):
    """A binary regression tree on squared error. Parameters are as for `CARTClassifier`."""

    _kind = "CARTRegressor"

    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_leaf: float = 1,
        ccp_alpha: float | str = 0.0,
        threshold: str = "observed",
        n_jobs: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.ccp_alpha = ccp_alpha
        self.threshold = threshold
        self.n_jobs = n_jobs
        self.random_state = random_state
