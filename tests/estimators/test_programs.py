"""SQL, Python and SHAP give the model's own answers."""

import ast
import datetime
import re
import sqlite3
import sys
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occamtree import C45Classifier, CARTClassifier, CARTRegressor, OccamClassifier, OccamRegressor

pytestmark = pytest.mark.filterwarnings("ignore:.*never saw")

TABLE = 'lo"ans; DROP TABLE x --'
LEVELS = ["it's", 'say "no"', "a;b", "x\n'); --", "é\\", "", "NULL"]
COSTS = {(0, 1): 3.1, (2, 0): 1.7}
MODELS = {
    "occam": lambda: OccamClassifier(max_leaves=12, costs=COSTS),
    "occam regression": lambda: OccamRegressor(max_leaves=12),
    "cart": CARTClassifier,
    "cart sharing": lambda: CARTClassifier(share_missing=True, threshold="midpoint"),
    "regression sharing": lambda: CARTRegressor(share_missing=True, max_depth=5),
    "c45": lambda: C45Classifier(prune=False),
    "c45 with many levels": lambda: C45Classifier(prune=False, max_levels=3),
    "c45 with costs": lambda: C45Classifier(prune=False, costs=COSTS, graft="c45x"),
    "c45 grafted": lambda: C45Classifier(graft="atbop"),
}


def frame(seed, n_rows, missing, unseen=()):
    random = np.random.default_rng(seed)
    moments = pd.Timestamp("2024-01-01") + pd.to_timedelta(
        random.integers(99, size=n_rows) * 9, "h"
    )
    X = pd.DataFrame(
        {
            "it's; x": random.normal(size=n_rows).round(1),
            'the "kind"': random.choice(np.array([*LEVELS, *unseen], object), n_rows),
            "node": random.random(n_rows),
            "single": random.random(n_rows).round(1).astype(np.float32),
            "size": pd.Categorical.from_codes(random.integers(4, size=n_rows), list("SMLX"), True),
            "code": pd.Categorical(random.integers(3, size=n_rows)),
            "flag": pd.array(random.random(n_rows) < 0.5, "boolean"),
            "when": moments,
            "zoned": moments[::-1].tz_localize("UTC"),
            "hour": [datetime.time(each, 30) for each in random.integers(24, size=n_rows)],
        }
    )
    return X.mask(random.random(X.shape) < missing)


def fitted(name, seed, missing):
    X = frame(seed, 150, missing)
    pair = X.iloc[:, np.random.default_rng(seed).choice(X.shape[1], 3, replace=False)]
    y = sum(
        pd.factorize(column, sort=True)[0] * 3 // column.nunique() for _, column in pair.items()
    )
    return MODELS[name]().fit(X, (y + (np.arange(150) % 9 == 0)) % 3)


def in_sqlite(sql, X):
    with sqlite3.connect(":memory:") as connection:
        X.to_sql("rows", connection, index=False)
        connection.execute(f'ALTER TABLE rows RENAME TO "{TABLE.replace(chr(34), 2 * chr(34))}"')
        return pd.read_sql(sql, connection).prediction.tolist()


def in_duckdb(sql, X):
    with duckdb.connect() as connection:
        return connection.register(TABLE, X).sql(sql).select("prediction").df().prediction.tolist()


def in_python(source, X):
    exec(source, module := {})
    return [module["predict"](row) for row in X.to_dict("records")]


def assert_all_agree(model, X):
    sql, expected = model.export_sql(table=TABLE), model.predict(X).tolist()
    for found in in_sqlite(sql, X), in_duckdb(sql, X), in_python(model.export_python(), X):
        assert found == expected or found == pytest.approx(expected)


@pytest.mark.parametrize("name", MODELS)
@settings(max_examples=3, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.15]))
def test_sql_and_python_predict_as_the_model_does(name, seed, missing):
    new = pd.concat([frame(seed, 150, missing)[:40], frame(seed + 1, 60, 0.2, ["unseen"])])
    assert_all_agree(fitted(name, seed, missing), new.reset_index(drop=True))


@pytest.mark.parametrize("labels", [["o'k", '"; --'], [True, False], [1.0, 2.0], ["one", "one"]])
@pytest.mark.parametrize("kind", [C45Classifier, CARTClassifier])
def test_labels_keep_their_type_and_text(kind, labels):
    X = pd.DataFrame({"x": [*range(9), np.nan]})
    assert_all_agree(kind().fit(X, np.repeat(labels, 5)), X)


@pytest.mark.parametrize(
    ("kind", "outputs", "expected"),
    [
        (C45Classifier, [[0.5, 0.5], [0.25, 0.75], [0.875, 0.125]], [2, 1]),
        (CARTClassifier, [[0.5, 0.5], [0.25, 0.75], [0.875, 0.125]], [2, 1]),
        (CARTRegressor, [[1.5], [7.25], [-3.5]], [7.25, -3.5]),
    ],
)
def test_outputs_decide_where_they_differ_from_the_training_counts(kind, outputs, expected):
    X = pd.DataFrame({"x": np.arange(20.0)})
    model = kind().fit(X, np.repeat([1, 2], 10))
    assert model.predict(X[::10]).tolist() == [1, 2]
    moved = model.model_.scored_tree._replace(outputs=np.array(outputs))
    model.model_ = replace(model.model_, trees=(moved,))
    assert model.predict(X).tolist() == np.repeat(expected, 10).tolist()
    assert re.findall(r": (\S+) \(", model.export_text()) == list(map(str, expected))
    assert_all_agree(model, X)
    if kind is not CARTRegressor:
        assert model.predict_proba(X[::10]).tolist() == outputs[1:]


def test_a_deep_tree_gives_shallow_sql_of_linear_size():
    lengths = []
    for size in 150, 1500:
        X = pd.DataFrame({"x": np.arange(size, dtype=float)})
        model = CARTClassifier().fit(X, np.arange(size) % 2)
        assert model.get_depth() == size - 1
        assert_all_agree(model, X[::50])
        lengths.append(len(model.export_sql()) / model.get_n_nodes())
    assert lengths[1] < 1.1 * lengths[0]


def test_the_source_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(fitted("c45", 0, 0).export_python())))
    modules = {each.module for each in nodes if isinstance(each, ast.ImportFrom)}
    modules |= {n.name for each in nodes if isinstance(each, ast.Import) for n in each.names}
    assert modules and modules <= sys.stdlib_module_names


@pytest.mark.parametrize("name", ["occam", "occam regression", "cart"])
@pytest.mark.parametrize("seed", range(3))
def test_shap_values_sum_to_the_prediction(name, seed):
    shap = pytest.importorskip("shap")
    model, X = fitted(name, seed, 0.1), frame(9, 80, 0.2, ["unseen"])
    tree, rows = model.for_shap(X)
    explainer = shap.TreeExplainer(tree)
    total = explainer.shap_values(rows).sum(axis=1) + explainer.expected_value
    expected = getattr(model, "predict_proba", model.predict)(X)
    np.testing.assert_allclose(total, expected, atol=1e-9)


def test_shap_refuses_a_tree_that_is_not_binary():
    X = pd.DataFrame({"level": list("abc") * 4})
    with pytest.raises(ValueError, match="needs a binary tree"):
        C45Classifier().fit(X, X.level).for_shap(X)
