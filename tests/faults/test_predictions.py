"""Predictions must not mislead."""

import datetime
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.ensemble import BaggingClassifier
from sklearn.metrics import log_loss
from support.rules import apply_rules
from support.tables import random_table, weighted_tables

from occamtree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    OccamClassifier,
    k_complexity,
    load,
)

X, Y = make_classification(3000, 8, n_informative=4, flip_y=0.15, weights=[0.85], random_state=0)
TRAIN, TEST = slice(2000), slice(2000, None)
CLASSIFIERS = [C45Classifier(), CARTClassifier(ccp_alpha="cv")]


def predictions(output):
    return pd.read_csv(io.StringIO(output.out)).prediction.tolist()


@pytest.mark.parametrize("model", [C45Classifier(), CARTClassifier()], ids=repr)
def test_probabilities_are_shrunk_unless_raw_ones_are_asked_for(model):
    shrunk, raw = (
        each.fit(X[TRAIN], Y[TRAIN]).predict_proba(X[TEST])
        for each in (clone(model), clone(model).set_params(smoothing=0))
    )
    assert shrunk.min() > 0.001 and raw.min() == 0
    assert log_loss(Y[TEST], shrunk) < 0.6 * log_loss(Y[TEST], raw)


@given(weighted_tables(), st.sampled_from([C45Classifier(graft="atbop"), CARTClassifier()]))
def test_shrinking_changes_no_class_and_that_class_stays_the_most_probable(data, model):
    (table, weights), new = data, random_table(0, 100, missing=0.2).X
    raw = clone(model).set_params(smoothing=0).fit(table.X, table.y, weights)
    probabilities = model.fit(table.X, table.y, weights).predict_proba(new)
    assert (model.classes_[probabilities.argmax(axis=1)] == raw.predict(new)).all()
    assert (model.predict(new) == raw.predict(new)).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_equal_weights_are_no_weights(model):
    plain = clone(model).fit(X, Y).export_text()
    assert clone(model).set_params(class_weight={0: 10, 1: 10}).fit(X, Y).export_text() == plain
    for weight in 100, 0.001, 2.5:
        assert clone(model).fit(X, Y, np.full(len(Y), weight)).export_text() == plain


def test_the_scale_of_fractions_does_not_matter_and_leaves_show_their_rows():
    amounts = np.random.default_rng(0).uniform(500, 9000, len(Y))
    small, large = (C45Classifier().fit(X, Y, each) for each in (amounts / 1e9, amounts))
    assert small.export_text() == large.export_text()
    assert large.get_n_leaves() < 2 * C45Classifier().fit(X, Y).get_n_leaves()
    rows = [int(part.split()[-1]) for part in large.export_text().split(" rows)")[:-1]]
    assert sum(rows) == len(Y)


def test_other_whole_weights_are_ambiguous_until_a_parameter_says(occamtree):
    amounts = np.random.default_rng(0).integers(2, 6, len(Y))
    with pytest.raises(ValueError, match="weight_type"):
        C45Classifier().fit(X, Y, amounts)
    counted = C45Classifier(weight_type="counts").fit(X, Y, amounts)
    repeated = C45Classifier().fit(X.repeat(amounts, axis=0), Y.repeat(amounts))
    assert counted.export_text() == repeated.export_text()
    pd.DataFrame(X).add_prefix("v").assign(k=Y, w=amounts).to_csv("data.csv", index=False)
    assert "--weight-type" in occamtree("fit data.csv --target k --weight w", 1).err
    text = occamtree("fit data.csv --target k --weight w --weight-type relative").out
    relative = OccamClassifier(weight_type="relative").fit(X, Y, amounts)
    assert text == relative.export_text().replace("x", "v")


@pytest.mark.parametrize("seed", range(3))
def test_leaves_keep_their_rows_under_class_weights(seed):
    table = random_table(seed, 1000, 8, missing=0.1)
    rows, y = pd.DataFrame(table.X).astype({3: "category", 4: "category"}), table.y == 0
    model = CARTClassifier(class_weight="balanced", min_samples_leaf=10).fit(rows, y)
    assert np.unique(model.apply(rows), return_counts=True)[1].min() == 10


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_costs_move_decisions_and_pruning_but_leave_probabilities_true(model):
    plain = clone(model).fit(X[TRAIN], Y[TRAIN])
    costly = clone(model).set_params(costs={(1, 0): 4}).fit(X[TRAIN], Y[TRAIN])
    costs, probabilities = np.array([[0, 1], [4, 0]]), costly.predict_proba(X[TEST])
    paid = [costs[Y[TEST], each.predict(X[TEST])].mean() for each in (plain, costly)]
    assert paid[1] < paid[0]
    assert (costly.predict(X[TEST]) == (probabilities[:, 1] > 0.2)).all()
    assert costly.get_n_leaves() != plain.get_n_leaves()
    assert probabilities[:, 1].mean() == pytest.approx(Y.mean(), abs=0.03)
    equal = clone(model).set_params(costs=[[0, 7], [7, 0]]).fit(X[TRAIN], Y[TRAIN])
    assert equal.export_text() == plain.export_text()


def test_costs_on_the_command_line_equal_the_librarys(occamtree):
    rows = pd.DataFrame(X).add_prefix("v")
    rows.assign(k=Y).to_csv("data.csv", index=False)
    expected = OccamClassifier(costs={1: 4}).fit(rows, Y).predict(rows).tolist()
    for costs in "1=4", "1:0=4":
        occamtree(f"fit data.csv --target k --costs {costs} -o model.json")
        assert predictions(occamtree("predict model.json data.csv")) == expected
    assert "Cost per row" in occamtree("evaluate data.csv --target k --costs 1=4").out
    assert "no class 'one'" in occamtree("fit data.csv --target k --costs one=4", 1).err


@pytest.mark.parametrize("kind", [C45Classifier, CARTClassifier])
def test_ordered_levels_are_cut_in_order(kind, tmp_path):
    sizes = pd.CategoricalDtype(["s", "m", "l", "xl"], ordered=True)
    rows = pd.DataFrame({"size": pd.Series(["s", "m", "l"] * 10, dtype=sizes)})
    kind().fit(rows, rows["size"] == "l").save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    assert model.export_text() == "size <= m: False (20)\nsize > m: True (10)\n"
    assert model.predict(pd.DataFrame({"size": ["xl", "s"]})).tolist() == [True, False]


def test_times_of_day_are_cut_and_printed_as_times():
    rows = pd.DataFrame({"at": [datetime.time(hour, 15) for hour in range(24)]})
    model = C45Classifier().fit(rows, np.arange(24) > 8)
    assert model.export_text() == "at <= 08:15: False (9)\nat > 08:15: True (15)\n"
    assert model.predict(pd.DataFrame({"at": ["8:15", "8:16"]})).tolist() == [False, True]


def test_cart_learns_what_a_missing_value_means():
    income = np.where(np.arange(400) % 4, np.arange(400.0), np.nan)
    model = CARTClassifier().fit(pd.DataFrame({"income": income}), np.isnan(income))
    assert model.export_text() == "income is known: False (300)\nincome is missing: True (100)\n"


@pytest.mark.filterwarnings("ignore:In .* the model never saw")
@given(st.integers(0, 1000), st.sampled_from([0, 0.2]))
def test_carts_printed_rules_give_predict_for_missing_and_unseen_values(seed, missing):
    old, new = random_table(seed, 80, 3, missing), random_table(0, 40, 3, 0.3, (-1, -1, -1, 6, 9))
    old_rows, new_rows = (
        pd.DataFrame(each.X, columns=list("vwxyz")).astype({"y": "category", "z": "category"})
        for each in (old, new)
    )
    model = CARTClassifier().fit(old_rows, old.y)
    assert apply_rules(model.export_rules(), new_rows) == [
        [str(k)] for k in model.predict(new_rows)
    ]


def test_the_rules_of_a_tree_that_shares_rows_say_so():
    for model in C45Classifier(), CARTClassifier(max_depth=2, share_missing=True):
        assert "missing or unseen value is shared" in model.fit(X, Y).export_rules()


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_a_column_cannot_win_by_its_number_of_levels(model):
    rows = pd.DataFrame(X).add_prefix("v")
    tickets = rows.assign(ticket=np.random.default_rng(0).integers(3000, size=3000).astype(str))
    with pytest.warns(UserWarning, match="never saw"):
        scores = [model.fit(r[TRAIN], Y[TRAIN]).score(r[TEST], Y[TEST]) for r in (rows, tickets)]
    assert scores[0] - scores[1] < 0.02


@pytest.mark.parametrize("decimals", [1, 15])
@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
@pytest.mark.parametrize(("fitted", "given"), [("f4", "f8"), ("f8", "f4")])
def test_precision_moves_no_row_across_a_threshold(fitted, given, wrap, decimals):
    rows = X.round(decimals)
    old, new = wrap(rows.astype(fitted)), wrap(rows.astype(given))
    model = CARTClassifier().fit(old, Y)
    assert (model.apply(new) == model.apply(old)).all()
    assert (model.apply(np.asarray(old, "f8")) == model.apply(old)).all()
    if decimals == 1:
        assert k_complexity(model, new, Y) == k_complexity(model, old, Y)
        assert model.export_text() == CARTClassifier().fit(new, Y).export_text()


def test_a_recoded_level_gets_a_warning():
    rows = pd.DataFrame({"owner": ["yes", "no"] * 20})
    model = C45Classifier().fit(rows, rows.owner)
    with pytest.warns(UserWarning, match="In 'owner', the model never saw 'Y'"):
        model.predict(rows.replace("yes", "Y"))


@pytest.mark.parametrize("names", [[0, "b"], [0, 1], [10, 5]])
def test_columns_are_matched_by_label_of_any_type(names):
    rows = pd.DataFrame(X[:, :2], columns=names)
    model = CARTClassifier().fit(rows, Y)
    assert (model.predict(rows[names[::-1]]) == Y).all()


def test_times_with_and_without_a_zone_are_not_mixed():
    naive = pd.DataFrame({"at": pd.date_range("2024-06-01", periods=48, freq="h")})
    zoned, y = naive.assign(at=naive["at"].dt.tz_localize("Asia/Tokyo")), np.arange(48) > 20
    model = C45Classifier().fit(zoned, y)
    assert "at <= 2024-06-01 20:00:00+09:00" in model.export_text()
    assert (model.predict(zoned.assign(at=zoned["at"].dt.tz_convert("UTC"))) == y).all()
    with pytest.raises(ValueError, match="zone"):
        model.predict(pd.DataFrame({"at": ["2024-06-01 10:00+09:00", "2024-06-01 11:00"]}))
    for old, new in (zoned, naive), (naive, zoned):
        with pytest.raises(ValueError, match="zone"):
            C45Classifier().fit(old, y).predict(new)


def test_a_model_remembers_how_each_column_was_read(occamtree, tmp_path):
    classes = ["low"] * 50 + ["high"] * 50
    lines = [f"{at // 10 + 1}.{at % 10}00;{at}%;{k}\n" for at, k in enumerate(classes)]
    (tmp_path / "data.csv").write_text("price;rate;k\n" + "".join(lines))
    occamtree("fit data.csv --target k --decimal , --ignore rate -o price.json")
    assert predictions(occamtree("predict price.json data.csv")) == classes
    occamtree("fit data.csv --target k --ignore price -o rate.json")
    (tmp_path / "bare.csv").write_text("rate,other\n5,a\n70,b\n")
    assert "percent" in occamtree("predict rate.json bare.csv", 1).err
    (tmp_path / "bare.csv").write_text(
        "rate;k\n" + "".join(f"{n};{k}\n" for n, k in enumerate(classes))
    )
    occamtree("fit bare.csv --target k -o bare.json")
    assert "percent" in occamtree("predict bare.json data.csv", 1).err


def test_a_column_that_the_tree_never_tests_may_be_absent(occamtree):
    rows = pd.DataFrame({"useful": np.arange(40) / 2, "idle": np.arange(40) % 3})
    rows.assign(k=np.where(rows.useful > 5, "a", "b")).to_csv("data.csv", index=False)
    occamtree("fit data.csv --target k -o model.json")
    rows[["useful"]].to_csv("new.csv", index=False)
    assert predictions(occamtree("predict model.json new.csv")) == ["b"] * 11 + ["a"] * 29
    rows[["idle"]].to_csv("new.csv", index=False)
    assert "'useful'" in occamtree("predict model.json new.csv", 1).err


def test_a_class_of_weight_zero_stays_among_the_classes():
    y = np.where(np.arange(200) < 2, 2, Y[:200])
    bagged = BaggingClassifier(C45Classifier(), 20, max_samples=0.5, oob_score=True, random_state=0)
    assert bagged.fit(X[:200], y).oob_score_ > 0.6
    assert C45Classifier().fit(X[:200], y, y != 2).classes_.tolist() == [0, 1, 2]


def test_a_bootstrap_sample_without_a_single_draw_is_still_counts():
    BaggingClassifier(C45Classifier(), 200, random_state=0).fit(X[:8], np.arange(8) % 2)
    model = C45Classifier().fit(X[:6], [0, 1, 0, 1, 0, 1], [2, 4, 0, 0, 0, 0])
    assert model.model_.tree.nodes["weight"][0] == 6


def test_regression_takes_relative_weights_too():
    weights = np.random.default_rng(0).uniform(1, 2, len(Y))
    model = CARTRegressor(max_depth=0).fit(X, X[:, 0], weights)
    assert model.predict(X[:1]) == pytest.approx(np.average(X[:, 0], weights=weights))
