"""A property test that test_crashes.py runs in a process with Numba's bounds checking on."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.base import clone, is_classifier
from support.tables import random_table

from occamtree import C45Classifier, CARTClassifier, CARTRegressor, load
from occamtree.trees.grow.bins import FEWEST_ROWS

MODELS = [
    C45Classifier(),
    C45Classifier(graft="c45x", prune=False, min_cases=1),
    C45Classifier(graft="c45x", max_levels=2),
    C45Classifier(graft="atbop", class_weight="balanced"),
    C45Classifier(graft="atbop", max_levels=2, costs={0: 9}),
    CARTClassifier(),
    CARTClassifier("gain_ratio", share_missing=True),
    CARTClassifier("entropy", ccp_alpha="cv", costs={0: 9}),
    CARTRegressor(),
    CARTRegressor(share_missing=True, ccp_alpha="cv"),
]
EXPONENTS = st.sampled_from([-300, -100, -20, -1, 0, 1, 10, 30, 50])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("model", MODELS, ids=repr)
@settings(
    max_examples=300,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
@given(
    seed=st.integers(0, 10**6),
    exponents=st.lists(EXPONENTS, min_size=2, max_size=4),
    missing=st.sampled_from([0, 0.3, 0.7]),
    weight_type=st.sampled_from(["relative", "counts"]),
    smooth=st.booleans(),
)
def test_a_tree_is_sound(tmp_path_factory, model, seed, exponents, missing, weight_type, smooth):
    random, classify = np.random.default_rng(seed), is_classifier(model)
    binned = random.random() < 0.2
    n_rows = int(random.integers(5, 300)) + FEWEST_ROWS * binned
    table = random_table(seed, n_rows, 3 * classify, missing)
    X = pd.DataFrame(table.X).astype({3: "category", 4: "category"})
    X[0] = np.sign(X[0]) if binned else X[0]
    powers = random.uniform(min(exponents), max(exponents), len(X))
    weights = 10.0 ** (powers if smooth else random.choice(exponents, len(X)))
    model = clone(model).set_params(weight_type=weight_type).fit(X, table.y, weights.clip(0, 1e50))
    tree = model.model_.tree
    assert np.isfinite(tree.values).all() and np.isfinite(tree.nodes["weight"]).all()
    assert np.isfinite(model.predict(X)).all()
    if classify:
        assert (model.predict_proba(X) >= 0).all()
        np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    model.save(path := tmp_path_factory.getbasetemp() / "model.json")
    assert (load(path).predict(X) == model.predict(X)).all()
