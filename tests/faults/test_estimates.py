"""Estimates must not flatter."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from support.pipeline import Folder, read_csv
from support.pipeline import occamtree as command
from support.tables import random_table, table_of

from occamtree import CARTClassifier, load
from occamtree.data.identifiers import CATEGORY, GROUP, ROW, identifies
from occamtree.data.splitter import Splitter


@pytest.fixture
def evaluate(occamtree):
    def run(frame, options=""):
        frame.to_csv("data.csv", index=False)
        return json.loads(occamtree(f"evaluate data.csv --target k --json {options}").out)

    return run


def noise(n_rows, n_columns=4, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.random((n_rows, n_columns)).round(3)).add_prefix("v")
    return frame.assign(k=random.choice(["p", "q"], n_rows))


def copied():
    return pd.concat([noise(300)] * 4).sample(frac=1, random_state=0)


def visits(name="patient_id"):
    """Each patient has a random class, and measurements that barely change."""
    rows = noise(200).assign(**{name: np.arange(200) * 3 + 100}).loc[np.arange(1200) // 6]
    return rows.assign(day=np.tile(np.arange(6) * 30.5, 200))


def test_copies_of_random_rows_score_like_chance(evaluate):
    assert 42 < evaluate(copied(), "--folds")["error"] < 58


def test_copies_do_not_keep_cross_validation_from_pruning():
    rows = copied()
    assert CARTClassifier(ccp_alpha="cv").fit(rows.iloc[:, :4], rows.k).get_n_leaves() < 10


def test_a_study_keeps_copies_whole_and_the_papers_protocol_reports_them(tmp_path):
    copied().to_csv(tmp_path / "c.csv", index=False)
    config = {"study": "s", "splits": 5, "datasets": ["c"]}
    folder = Folder(tmp_path, config | {"catalogue": {"c": {"path": "c.csv", "target": "k"}}})
    assert "100.0% of the rows of c" in " ".join(folder.run().stdout.split())
    folder.succeed(command("study", "c.csv", "--target", "k", "--splits", 5, "--name", "own"))
    errors = [float(row["test_error"]) for row in read_csv(tmp_path / "results/own/splits.csv")]
    assert folder.means()["c", "c45", "test_error"] < 30 < 42 < np.mean(errors)


@pytest.mark.parametrize("n_rows", [40, 300, 5000])
@pytest.mark.parametrize("agreement", [0, 0.7])
def test_rows_that_agree_by_chance_are_not_copies(n_rows, agreement):
    random = np.random.default_rng(0)
    answers = random.choice(["yes", "no"], (n_rows, 4))
    answers = np.where(random.random(answers.shape) < agreement, answers[:, :1], answers)
    table = table_of(pd.DataFrame(answers, columns=["a", "b", "c", "class"]))
    assert Splitter(table).n_units == n_rows


def test_copies_are_found_though_some_were_relabelled():
    rows = copied().reset_index(drop=True)
    rows.loc[::10, "k"] = "p"
    assert Splitter(table_of(rows, "k")).is_copy.all()


def test_copies_are_found_among_levels_too():
    rows = pd.DataFrame(np.random.default_rng(0).choice(list("abc"), (300, 7))).add_prefix("v")
    assert Splitter(table_of(pd.concat([rows] * 4), "v6")).is_copy.all()


def test_a_repeating_identifier_is_a_group_that_keep_undoes(evaluate, occamtree):
    assert evaluate(visits(), "--folds -o model.json")["error"] > 40
    assert "patient_id" not in load("model.json").feature_names_in_
    assert evaluate(visits(), "--folds --keep patient_id")["error"] < 15
    assert evaluate(visits("family"), "--folds --group family")["error"] > 40


def test_an_ignored_identifier_is_still_a_group_and_so_is_a_second_one(evaluate, occamtree):
    assert evaluate(visits(), "--folds --ignore patient_id")["error"] > 40
    rows = visits()
    rows.insert(0, "doctor_id", np.arange(1200) // 12)
    assert evaluate(rows, "--folds")["error"] > 40
    rows.assign(doctor_id=np.arange(1200) % 97).to_csv("data.csv", index=False)
    assert "set group" in occamtree("evaluate data.csv --target k", 1).err


def test_an_identifier_that_cannot_be_read_can_be_ignored(evaluate):
    rows = pd.concat([visits(), visits().patient_id], axis=1)
    assert "error" in evaluate(rows, "--ignore patient_id")


def test_in_order_of_time_no_patient_is_on_both_sides(evaluate):
    assert evaluate(visits(), "--time day")["error"] > 35


@pytest.mark.parametrize("flipped", [0, 0.05])
@pytest.mark.parametrize("n_products", [30, 200])
def test_related_columns_do_not_make_copies(n_products, flipped):
    random = np.random.default_rng(0)
    product, member = random.integers(n_products, size=3000), random.integers(2, size=3000)
    rows = pd.DataFrame({"product": product.astype(str), "price": product * 1.5, "member": member})
    rows["class"] = ((product % 3 == 0) ^ (random.random(3000) < flipped)).astype(str)
    assert not Splitter(table_of(rows)).is_copy.any()


def test_a_table_of_counts_scores_as_its_rows_do(evaluate):
    rows = (noise(2000, 3).iloc[:, :3] > 0.5).assign(
        k=lambda r: r.v0 ^ (noise(2000, 1, 1).v0 < 0.1)
    )
    counted = rows.value_counts().reset_index()
    found = evaluate(counted, "--folds --learner cart --weight count --weight-type counts")
    assert found["error"] == evaluate(rows, "--folds --learner cart")["error"] < 12


def test_groups_keep_cross_validation_from_fitting_each_patient():
    rows = visits()
    X = rows.drop(columns=["k", "patient_id"])
    leaves = [
        CARTClassifier(ccp_alpha="cv").fit(X, rows.k, groups=groups).get_n_leaves()
        for groups in (rows.patient_id, None)
    ]
    assert leaves[0] < 10 < leaves[1]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("n", range(1, 51), ROW),
        ("n", np.random.default_rng(0).permutation(50), ROW),
        ("name", pd.Categorical(map(str, range(50))), ROW),
        ("CUSTID", np.arange(50) * 37 + 1000, ROW),
        ("storeid", np.arange(50) * 37 + 1000, ROW),
        ("Order Number", np.arange(50) * 37 + 1000, ROW),
        ("CustomerID", [*range(0, 4000, 100), *[0] * 10], GROUP),
        ("subject", np.arange(200) // 5, GROUP),
        ("shop_id", np.arange(500) % 10, CATEGORY),
        ("store_id", np.arange(3000) % 20, CATEGORY),
        ("patient_identifier", np.arange(500) % 10, GROUP),
        ("custno", np.arange(200) // 5, GROUP),
        ("chart", pd.Categorical([f"P{n // 6:04}" for n in range(600)]), GROUP),
        ("VIDEOID", np.arange(50) * 37, ROW),
        ("LOAN", np.arange(200) // 5 * 100, None),
        ("NO", np.arange(200) % 37, None),
        ("MAXBID", np.arange(50) * 37, None),
        ("rpm", range(1, 51), None),
        ("humidity", range(50), None),
        ("paid", np.arange(50) * 37, None),
        ("AMOUNT PAID", np.arange(50) * 37, None),
        ("uric_acid", np.arange(50) * 37, None),
        ("Reynolds number", np.arange(50) * 97 + 300, None),
        ("temperature", range(-10, 40), None),
        ("dose_mg", range(50), None),
        ("year", range(1970, 2020), None),
        ("voltage", range(200, 250), None),
        ("weight", np.arange(50) + 0.5, None),
        ("day", pd.date_range("2024-01-01", periods=50), None),
    ],
)
def test_what_a_column_identifies(name, values, expected):
    assert identifies(name, pd.Series(values)) == expected


def test_dated_rows_get_both_estimates_and_time_gives_only_the_second(evaluate, occamtree):
    walk = np.random.default_rng(0).normal(size=600).cumsum()
    series = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=600), "k": walk})
    both = evaluate(series)
    born = series.date.sample(frac=1, random_state=0).to_numpy() - np.timedelta64(9000, "D")
    assert (
        "'date'"
        in evaluate(pd.concat([pd.Series(born, name="born"), series], axis=1))["time_ordered"][
            "method"
        ]
    )
    assert both["r2"] > 0.8 > 0 > both["time_ordered"]["r2"]
    assert evaluate(series.iloc[::-1], "--time date") == pytest.approx(both["time_ordered"])
    text = occamtree("evaluate data.csv --target k").out
    assert "shuffled" in text and "In order of 'date'" in text


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_class_is_always_tested(evaluate, seed):
    rows = noise(400).assign(k=["rare"] * 4 + ["common"] * 396)
    assert evaluate(rows, f"--seed {seed}")["recall"]["rare"] is not None


def test_a_tree_that_does_not_beat_the_baseline_says_so(occamtree):
    noise(1000).assign(k=["bad"] * 50 + ["good"] * 950).to_csv("data.csv", index=False)
    text = occamtree("evaluate data.csv --target k").out
    assert "Baseline: 5.00%" in text and "does not beat the baseline" in text


def test_the_order_of_the_rows_changes_nothing(evaluate):
    rows = pd.concat([visits(), visits()[:100]])
    one, other = (evaluate(each, "--folds --learner cart") for each in (rows, rows.iloc[::-1]))
    assert (one["confusion"], one["leaves"]) == (other["confusion"], other["leaves"])


@given(st.integers(0, 1000), st.integers(20, 200), st.integers(2, 10))
def test_folds_cover_each_row_once_and_share_out_each_class(seed, n_rows, folds):
    table = random_table(seed, n_rows, 3)
    splitter = Splitter(table)
    tests = np.array([splitter.fold(seed, number, folds) for number in range(folds)])
    assert (tests.sum(axis=0) == 1).all()
    if splitter.n_units == n_rows:
        assert all(np.ptp(tests[:, table.y == label].sum(axis=1)) <= 1 for label in range(3))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_saved_models_figures_equal_scikit_learns(occamtree, n_classes):
    table = random_table(0, 800, n_classes, missing=0.05)
    rows = pd.DataFrame(table.X).add_prefix("v").assign(k=table.y, w=noise(800).v0 + 0.1)
    rows[:500].to_csv("old.csv", index=False)
    (new := rows[500:]).to_csv("new.csv", index=False)
    occamtree("fit old.csv --target k --weight w -o model.json")
    found = json.loads(occamtree("evaluate new.csv --model model.json --weight w --json").out)
    model, weighted = load("model.json"), {"sample_weight": new.w}
    predicted, probabilities = model.predict(new), model.predict_proba(new)
    areas = [
        metrics.roc_auc_score(new.k == k, p, **weighted) for k, p in enumerate(probabilities.T)
    ]
    recalls = metrics.recall_score(new.k, predicted, average=None, **weighted)
    assert found["error"] == pytest.approx(
        100 * metrics.zero_one_loss(new.k, predicted, **weighted)
    )
    assert found["auc"] == pytest.approx(np.mean(areas))
    assert found["log_loss"] == pytest.approx(metrics.log_loss(new.k, probabilities, **weighted))
    assert list(found["recall"].values()) == pytest.approx(100 * recalls)
    assert found["leaves"] == model.get_n_leaves()


def test_whole_numbers_that_could_be_counts_need_a_task(occamtree, evaluate):
    counts = noise(300).assign(k=np.random.default_rng(0).poisson(5, 300))
    assert "r2" in evaluate(counts, "--task regression")
    assert re.search("classes or counts; set --task", occamtree("fit data.csv --target k", 1).err)
    assert "error" in evaluate(counts.assign(k=counts.k % 4))
    assert "error" in evaluate(counts.assign(k=np.arange(300) % 10))
