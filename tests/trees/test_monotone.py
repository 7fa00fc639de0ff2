"""Monotone constraints are a guarantee, for rows that training never saw and at every size."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.isotonic import isotonic_regression
from support.tables import random_table

from occamtree import OccamClassifier, OccamRegressor, load
from occamtree.data.table import Attribute, Schema, Table
from occamtree.models.fit import fit_model
from occamtree.trees.monotone import monotone_values
from occamtree.trees.route import apply


@given(st.integers(0, 999), st.sampled_from([1, -1]))
def test_on_one_column_it_is_isotonic_regression(seed, direction):
    random = np.random.default_rng(seed)
    X, y, weights = np.arange(30.0)[:, None], random.normal(size=30), random.uniform(1, 9, 30)
    table = Table(Schema((Attribute("x"),), Attribute("y")), X, y)
    tree = fit_model("CARTRegressor", {}, table, weights).tree
    means, directions = tree.values[:, 0], np.array([direction])
    values = monotone_values(tree, table.schema, means, tree.nodes["weight"], directions)
    expected = isotonic_regression(y, sample_weight=weights, increasing=direction > 0)
    np.testing.assert_allclose(values[apply(tree, X)], expected, atol=1e-8)


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from([0, 2]), st.sampled_from([0, 0.2]))
def test_no_row_can_break_the_order_at_any_size(seed, n_classes, missing):
    """The directions are random, so the data often speak against them."""
    table, new = (random_table(seed + k, 500, n_classes, missing) for k in (0, 1))
    directions = [*np.random.default_rng(seed).choice([-1, 1], 2), 0, 0, 0]
    kind = "OccamClassifier" if n_classes else "OccamRegressor"
    model = fit_model(kind, {"monotonic_cst": directions, "max_leaves": 40}, table)
    for size in 3, 7, 18, 35, 40:
        cut = model.cut(size)
        for column, step in (0, 0.1), (0, 1), (1, 0.1), (1, 3):
            moved = new.X.copy()
            moved[:, column] += step * directions[column]
            assert (cut.expected(moved)[:, -1] >= cut.expected(new.X)[:, -1]).all()


def test_a_constraint_by_name_keeps_what_agrees_with_it_even_after_loading(tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).uniform(-2, 2, (1000, 2)), columns=["dose", "age"])
    line = pd.DataFrame({"dose": np.linspace(-2, 2, 200), "age": 0.0})
    y = X.dose**2 + X.dose
    assert np.diff(OccamRegressor().fit(X, y).predict(line)).min() < 0
    OccamRegressor(monotonic_cst={"dose": 1}).fit(X, y).save(tmp_path / "model.json")
    predictions = load(tmp_path / "model.json").cut(5).predict(line)
    assert np.diff(predictions).min() >= 0
    assert predictions[-1] - predictions[0] > 3


@pytest.mark.parametrize(
    ("constraint", "n_classes", "message"),
    [
        ({"agee": 1}, 2, "did you mean 'age'"),
        ({"age": 2}, 2, "must be 1, 0 or -1"),
        ([1], 2, "1 values for 2 columns"),
        ({"town": 1}, 2, "have no order"),
        ({"age": 1}, 3, "a number or two classes"),
    ],
)
def test_a_constraint_without_meaning_is_refused(constraint, n_classes, message):
    X = pd.DataFrame({"age": range(12), "town": list("ab") * 6})
    with pytest.raises(ValueError, match=message):
        OccamClassifier(monotonic_cst=constraint).fit(X, np.arange(12) % n_classes)


def test_limits_on_the_command_line_keep_the_occam_tree(occamtree):
    limits = "--max-depth 2 --min-samples-leaf 20 --increasing INCOME"
    said = occamtree(f"fit loans.csv --target repaid {limits} -o model.json").err
    assert "OccamClassifier" in said and "teacher" in said and "never falls as 'income'" in said
    assert load("model.json").monotonic_cst == {"income": 1}
    both = "fit loans.csv --target repaid --increasing income --decreasing income"
    assert "cannot be both" in occamtree(both, status=1).err
