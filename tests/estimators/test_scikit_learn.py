import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks
from support.tables import reference_frame

from occamtree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompressionClassifier,
    OccamClassifier,
    OccamRegressor,
)


@parametrize_with_checks(
    [
        C45Classifier(),
        C45Classifier(graft="c45x"),
        C45Classifier(graft="atbop"),
        CARTClassifier(),
        CARTRegressor(),
        CompressionClassifier(),
        OccamClassifier(),
        OccamRegressor(),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("model", "grid", "target", "least"),
    [
        (C45Classifier(), {"graft": [None, "atbop"]}, "class", 0.65),
        (CARTClassifier(), {"ccp_alpha": [0.005, "cv"]}, "class", 0.65),
        (CARTRegressor(), {"max_depth": [2, 3]}, "a4", 0.3),
    ],
)
def test_pipelines_and_searches_take_text_columns(shared, model, grid, target, least):
    X = reference_frame(shared, "credit-g")
    y = X.pop(target)
    best = GridSearchCV(model, grid, cv=3, error_score="raise").fit(X, y).best_estimator_
    scores = cross_val_score(make_pipeline(FunctionTransformer(), best), X, y, n_jobs=2)
    assert scores.mean() > least
    assert (pickle.loads(pickle.dumps(best)).predict(X) == clone(best).fit(X, y).predict(X)).all()


def test_boosting_and_bagging_get_real_trees():
    X, y = load_breast_cancer(return_X_y=True)
    for ensemble in AdaBoostClassifier, BaggingClassifier:
        model = ensemble(C45Classifier(min_cases=10), n_estimators=5, random_state=0).fit(X, y)
        assert min(tree.get_n_nodes() for tree in model.estimators_) > 1
    summing_to_one = C45Classifier().fit(X, y, np.full(len(y), 1 / len(y)))
    assert summing_to_one.export_text() == C45Classifier().fit(X, y).export_text()
