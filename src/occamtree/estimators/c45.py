"""C4.5 as a scikit-learn estimator."""

from typing import Any

from occamtree.estimators.base import TreeClassifier


class C45Classifier(TreeClassifier):
    """Quinlan's C4.5 Release 8, with Webb's grafting.

    Parameters
    ----------
    criterion : "gain_ratio", "entropy", "gini" or "misclassification"
    min_cases : the weight that at least two branches of a test must have
    prune : whether to prune by estimated errors, with subtree raising
    confidence : between 0 and 1; a lower one prunes more
    graft : None, "c45x" (Webb 1996) or "atbop" (Webb 1999, Weka's J48graft)
    threshold : "observed" cuts at a training value, "midpoint" between two
    class_weight : None, "balanced" or a dict from label to weight
    n_jobs : threads; the tree is the same for any number
    """

    _kind = "C45Classifier"

    def __init__(
        self,
        criterion: str = "gain_ratio",
        min_cases: float = 2,
        prune: bool = True,
        confidence: float = 0.25,
        graft: str | None = None,
        threshold: str = "observed",
        n_jobs: int | None = None,
        class_weight: Any = None,
    ) -> None:
        self.criterion = criterion
        self.min_cases = min_cases
        self.prune = prune
        self.confidence = confidence
        self.graft = graft
        self.threshold = threshold
        self.n_jobs = n_jobs
        self.class_weight = class_weight
