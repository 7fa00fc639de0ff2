from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import load_iris
from support.tables import random_table, same_tree

from occamtree import C45Classifier
from occamtree.data.table import Attribute, Schema, Table
from occamtree.learners.c45 import C45
from occamtree.learners.cart import CART, RegressionCART
from occamtree.learners.weights import weigh
from occamtree.trees.grow import bins
from occamtree.trees.grow.builder import grow
from occamtree.trees.grow.columns import columns_of
from occamtree.trees.grow.criteria import GINI, SQUARED_ERROR
from occamtree.trees.grow.splitter import GrowthParams
from occamtree.trees.presort import LABEL_SHIFT, MISSING, RANK_SHIFT, presort

CLOSE = st.integers(0, 40).map(lambda steps: 1 + steps * 2.0**-52)


@given(
    arrays(
        float,
        st.tuples(st.integers(1, 60), st.just(2)),
        elements=st.floats(allow_infinity=False) | CLOSE | st.just(np.nan),
    )
)
def test_presorting_ranks_any_doubles_exactly(X):
    table = Table(Schema((Attribute("a"), Attribute("b")), Attribute("y")), X, np.zeros(len(X)))
    for entries, column in zip(presort(table)[0], X.T, strict=True):
        expected = np.where(np.isnan(column), MISSING, np.unique(column, return_inverse=True)[1])
        rows = entries & ((1 << LABEL_SHIFT) - 1)
        assert rows.tolist() == expected.argsort(kind="stable").tolist()
        assert (entries >> RANK_SHIFT).tolist() == expected[rows].tolist()


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize(("learner", "n_classes"), [(C45(), 3), (CART(), 2), (RegressionCART(), 0)])
def test_threads_give_the_same_tree_byte_for_byte(learner, n_classes, missing):
    table = random_table(0, 60_000, n_classes, missing, level_counts=(-1,) * 8 + (3, 20))
    one, *others = (
        replace(learner, n_jobs=threads).learn(table, np.ones(len(table))).trees[0].tree
        for threads in (1, 2, 5)
    )
    assert len(one.nodes) > 500
    assert all(same_tree(one, other) for other in others)


def test_information_gain_falls_for_a_serial_number_and_gain_ratio_does_not():
    X, y = load_iris(return_X_y=True, as_frame=True)
    X.insert(0, "serial", [f"no. {number}" for number in range(len(X))])
    roots = {
        criterion: C45Classifier(criterion, min_cases=1, prune=False)
        .fit(X, y)
        .export_text()
        .split()[0]
        for criterion in ("entropy", "gain_ratio")
    }
    assert roots == {"entropy": "serial", "gain_ratio": "petal"}


@pytest.mark.parametrize(
    ("criterion", "root"), [("gini", "pure"), ("entropy", "pure"), ("misclassification", "even")]
)
def test_criteria_differ_as_in_the_textbook(criterion, root):
    """Splits of (300, 100 | 100, 300) and (200, 400 | 200, 0) tie on errors alone."""
    even, pure = (
        np.repeat(list("lrlr"), [300, 100, 100, 300]),
        np.repeat(list("lrl"), [200, 200, 400]),
    )
    model = C45Classifier(criterion, prune=False)
    text = model.fit(
        pd.DataFrame({"even": even, "pure": pure}), np.repeat([0, 1], 400)
    ).export_text()
    assert text.split()[0] == root


@pytest.mark.parametrize(("style", "threshold"), [("observed", "2"), ("midpoint", "5")])
def test_threshold_styles(style, threshold):
    model = C45Classifier(threshold=style).fit([[1], [2], [8], [9]], list("aabb"))
    assert model.export_text() == f"x0 <= {threshold}: a (2)\nx0 > {threshold}: b (2)\n"


BINNED_LEARNERS = [
    (C45(prune=False), 3),
    (C45(criterion="entropy", max_levels=4), 2),
    (CART(), 2),
    (CART(criterion="gain_ratio", min_samples_leaf=7, share_missing=True), 4),
    (CART(criterion="misclassification", max_depth=4), 3),
    (CART(class_weight="balanced", threshold="midpoint"), 2),
    (RegressionCART(), 0),
    (RegressionCART(share_missing=True, min_samples_leaf=3), 0),
]


def coarse_table(seed, n_classes, missing):
    """Columns of 2 to 25 values, beside one of many."""
    table = random_table(seed, 4000, n_classes, missing, level_counts=(-1,) * 4 + (2, 6, 20))
    table.X[:, 1:4] = np.rint(table.X[:, 1:4] / np.nanstd(table.X[:, 1:4], axis=0) * [0.5, 1, 3])
    return table


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize(("learner", "n_classes"), BINNED_LEARNERS)
def test_binned_columns_give_the_tree_of_sorted_ones(
    learner, n_classes, missing, weighted, monkeypatch
):
    table = coarse_table(1, n_classes, missing)
    weights = np.random.default_rng(0).uniform(0.2, 3, len(table)) if weighted else None
    table, weights = weigh(table, weights, asdict(learner))
    assert 3 <= len(columns_of(table, False).bins.attributes) < table.X.shape[1]
    binned = learner.learn(table, weights).trees[0].tree
    monkeypatch.setattr(bins, "FEWEST_ROWS", len(table) + 1)
    assert len(binned.nodes) > 5
    assert same_tree(binned, learner.learn(table, weights).trees[0].tree)


@pytest.mark.parametrize("shares", [False, True])
@pytest.mark.parametrize(("criterion", "n_classes"), [(GINI, 3), (SQUARED_ERROR, 0)])
def test_a_part_of_sorted_columns_gives_the_tree_of_that_part(criterion, n_classes, shares):
    table = coarse_table(2, n_classes, 0.1)
    kept = (np.random.default_rng(0).random(len(table)) < 0.7) & (table.X[:, 3] != 1)
    params = GrowthParams(criterion, False, 2.0, midpoints=False, share_missing=shares)
    shared = grow(table, 1.0 * kept, params, whole=columns_of(table, shares))
    assert same_tree(shared, grow(table.take(kept), np.ones(kept.sum()), params))
