import base64
import json
import pickle
import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import is_classifier
from support.tables import random_table, same_tree, weighted_tables

from occamtree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    OccamClassifier,
    OccamRegressor,
    load,
)
from occamtree.errors import InputError

EXPECTED = Path(__file__).parents[1] / "expected"
TABLE = random_table(2, 150, 3, missing=0.05)
FRAME = pd.DataFrame(TABLE.X, columns=list("abcde")).astype({"d": "category", "e": "category"})
MODELS = {
    "c45": C45Classifier(graft="atbop", prune=False, class_weight={0: 2}),
    "cart": CARTClassifier(max_depth=4),
    "regression": CARTRegressor(ccp_alpha="cv"),
}
OCCAM = {"occam": OccamClassifier(class_weight={0: 2}), "occam-regression": OccamRegressor()}
COSTS = [{0: 3}, {(0, 1): 3}, {0: {1: 3}}, [[0, 3, 1], [1, 0, 1], [1, 1, 0]]]


@pytest.mark.parametrize("model", (MODELS | OCCAM).values(), ids=MODELS | OCCAM)
def test_a_saved_model_comes_back_whole(model, tmp_path):
    model.fit(FRAME, TABLE.y).save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    assert same_tree(loaded.model_.tree, model.model_.tree)
    assert list(loaded.feature_names_in_) == list(FRAME)
    assert (loaded.predict(FRAME) == model.predict(FRAME)).all()


@given(
    weighted_tables(most_rows=300),
    st.sampled_from([*MODELS.values(), *OCCAM.values(), C45Classifier(graft="c45x")]),
)
def test_whatever_is_fitted_passes_the_checks_on_loading(tmp_path_factory, data, model):
    (table, weights), path = data, tmp_path_factory.getbasetemp() / "fitted.json"
    X = pd.DataFrame(table.X).astype({3: "category", 4: "category"})
    X[5] = np.where(table.y == 0, "only level", None)
    model.fit(X, table.y, weights).save(path)
    assert same_tree(load(path).model_.tree, model.model_.tree)


@pytest.mark.parametrize(
    ("version", "name"),
    [*product([1, 2], MODELS), *product([3], [*OCCAM, "c45-costs", "cart-costs"])],
)
def test_models_of_every_format_open_and_predict_exactly_what_they_did(name, version, tmp_path):
    """The expected figures were written by the release that saved each model."""
    stem = EXPECTED / f"model-v{version}-{name}"
    load(stem.with_suffix(".json")).save(tmp_path / "again.json")
    expected = json.loads(stem.with_suffix(".predictions.json").read_text())
    for model in load(stem.with_suffix(".json")), load(tmp_path / "again.json"):
        assert model.export_text() == stem.with_suffix(".txt").read_text()
        for method, values in expected.items():
            assert getattr(model, method)(FRAME[:60]).tolist() == values


@pytest.mark.parametrize("costs", COSTS, ids=str)
def test_costs_are_saved_in_any_form(costs, tmp_path):
    model = C45Classifier(costs=costs).fit(FRAME, TABLE.y)
    model.save(tmp_path / "model.json")
    assert load(tmp_path / "model.json").costs == costs
    assert (load(tmp_path / "model.json").predict(FRAME) == model.predict(FRAME)).all()


def test_a_tree_5000_levels_deep_needs_no_recursion(tmp_path):
    X, y = np.arange(5001.0)[:, None], np.arange(5001) % 2
    CARTClassifier().fit(X, y).save(tmp_path / "deep.json")
    model = pickle.loads(pickle.dumps(load(tmp_path / "deep.json")))
    assert model.get_depth() == 5000
    assert (model.predict(X) == y).all()
    assert model.export_text().count("x0 ") == model.export_dot().count("->") == 10_000
    assert len(model.export_rules().splitlines()) == len(model.explain(X[-1]).splitlines()) == 5001
    assert "leaves summarised" in model.export_svg()


@pytest.mark.parametrize("graft", ["c45x", "atbop"])
def test_a_deep_tree_is_pruned_and_grafted(graft):
    X, y = np.arange(40_000.0)[:, None] // 40, np.arange(40_000) // 40 % 2
    model = C45Classifier(graft=graft).fit(X, y)
    assert model.get_depth() > 200
    assert (model.predict(X) == C45Classifier().fit(X, y).predict(X)).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Expecting value"),
        ("[" * 100_000, "recursion"),
        ('{"a": 1}', "'format' is missing"),
        ('{"format": "occamtree", "version": 99}', "upgrade"),
    ],
    ids=["empty", "nested", "other JSON", "newer"],
)
def test_other_files_are_refused(text, cause, tmp_path):
    (tmp_path / "m.json").write_text(text)
    with pytest.raises(ValueError, match=f"m.json is not a model.*{cause}"):
        load(tmp_path / "m.json")


def test_a_cycle_is_refused(tmp_path):
    stored = json.loads((EXPECTED / "model-v1-cart.json").read_text())
    for column in stored["tree"].values():
        column.reverse()  # the root becomes a leaf, and the tests could only hang from each other
    (tmp_path / "m.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match="its own ancestor"):
        load(tmp_path / "m.json")


ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    7,
    2**31,
    10**30,
    0.5,
    1e308,
    float("nan"),
    "",
    "cut",
    "levels",
    "subset",
    "leaf",
    "date",
    "discrete",
    [],
    [[1]],
    {},
]


@settings(max_examples=400)
@given(st.sampled_from(list(MODELS)), st.sampled_from([1, 2]), st.data())
def test_a_damaged_model_is_refused_or_works(tmp_path_factory, name, version, data):
    stored = json.loads((EXPECTED / f"model-v{version}-{name}.json").read_text())
    damage(stored, data, mostly=["tree"] * 12)
    assert_refused_or_works(stored, tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module", params=["c45", "cart", "regression", *OCCAM])
def freshly_saved(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("fresh") / "model.json"
    (MODELS | OCCAM)[request.param].fit(FRAME, TABLE.y).save(path)
    return path.read_text()


@settings(max_examples=200)
@given(st.data())
def test_a_damaged_model_of_format_4_is_refused_or_works(tmp_path_factory, freshly_saved, data):
    stored = json.loads(freshly_saved)
    assert stored["version"] == 4
    damage(stored, data, mostly=["trees"] * 12 + ["sizes"] * 12 * bool(stored["sizes"]))
    assert_refused_or_works(stored, tmp_path_factory.getbasetemp())


@pytest.mark.parametrize("value", [np.nan, np.inf, -1.0, 0.0, 7.0])
def test_damaged_outputs_are_refused_or_work(freshly_saved, value, tmp_path):
    """They are packed as text, so `damage` cannot reach a single one."""
    stored = json.loads(freshly_saved)
    outputs = np.frombuffer(base64.b64decode(stored["trees"][0]["outputs"]), "<f8").copy()
    outputs[-1] = value
    stored["trees"][0]["outputs"] = base64.b64encode(outputs.tobytes()).decode()
    assert_refused_or_works(stored, tmp_path)


def damage(stored, data, mostly):
    """Replace or delete one value, at any depth."""
    holder, key = stored, data.draw(st.sampled_from([*stored, *mostly]))
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 9)):
        holder = holder[key]
        key = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
    if data.draw(st.integers(0, 5)):
        holder[key] = data.draw(st.sampled_from(ODD))
    else:
        del holder[key]


def assert_refused_or_works(stored, folder):
    path = folder / "damaged.json"
    path.write_text(json.dumps(stored))
    try:
        model = load(path)
        predicted = model.predict(FRAME)
    except InputError as error:
        assert "damaged.json" in str(error) or "column" in str(error)
        return
    assert len(predicted) == len(FRAME)
    assert model.apply(FRAME).max() < model.get_n_nodes()
    assert len(re.findall("^(if|always) ", model.export_rules(), re.M)) == model.get_n_leaves()
    if is_classifier(model):
        np.testing.assert_allclose(model.predict_proba(FRAME).sum(axis=1), 1, 1e-4)
    else:
        assert np.isfinite(predicted).all()
    if model.model_.sizes is not None:
        for size in 1, 3, 999:
            assert len(model.cut(size).predict(FRAME)) == len(FRAME)
