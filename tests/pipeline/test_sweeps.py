"""Lists of settings, and pools of trees."""

import pandas as pd
import pytest
from scipy import stats
from support.pipeline import CHECKOUT

from occamtree.errors import InputError
from occamtree.study.plan import Plan

SHALLOW = {"estimator": "CARTClassifier", "max_depth": [1, None]}


def test_a_sweep_gets_columns_and_a_curve_and_equals_the_plain_runs(finished, small):
    swept = {"models": ["c45", "c45x", "shallow"], "learners": {"shallow": SHALLOW}}
    assert "clean" not in finished.run(train_fraction=[0.5, 0.8], **swept).rules
    summary = pd.read_csv(finished.results / "summary.csv", keep_default_na=False)
    plain = pd.read_csv(small.results / "summary.csv")
    same = summary.query("train_fraction == 0.8 and model != 'shallow'")[plain.columns]
    assert same.to_numpy().tolist() == plain.to_numpy().tolist()
    nodes = summary.query("model == 'shallow' and metric == 'nodes'").groupby("max_depth")["mean"]
    assert nodes.max()["1"] == 3 < nodes.min()["None"]
    assert len(pd.read_csv(finished.results / "across.csv")) == 2 * 3 * 3
    curves = (finished.results / "figures/curves.svg").read_text()
    assert ">max_depth<" in curves and ">share of the rows that train<" in curves
    finished.run()
    assert finished.final_files() == small.final_files()


def test_a_grafted_learner_is_swept_with_its_base_and_compared_at_equal_values():
    plan = Plan({"datasets": ["iris"], "learners": {"c45": {"min_cases": [2, 5]}}}, [], CHECKOUT)
    assert plan.questions()["iris"]["comparisons"] == [
        [f"c45+min_cases={each}", f"c45x+min_cases={each}"] for each in (2, 5)
    ]
    assert plan.whole_learner("c45x+min_cases=5")["min_cases"] == 5


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"learners": {"c45": {"min_cases": []}}}, "c45: min_cases: a list to sweep needs"),
        ({"learners": {"c45": {"min_cases": [2, 0]}}}, "min_cases must be"),
        ({"train_fraction": [0.5, 0.5]}, "all different"),
        ({"train_fraction": [0.5, 2]}, "train_fraction: 1: 2 is greater"),
        ({"pool": 5}, "leave out grafting"),
    ],
)
def test_a_bad_sweep_or_pool_is_explained(config, message):
    with pytest.raises(InputError, match=message):
        Plan(config, [], CHECKOUT)


def test_a_pools_trees_differ_and_fit_alike(empty):
    empty.run(datasets=["glass"], models=["cart-full"], pool=12, splits=3, chunk=20)
    trees = pd.read_csv(empty.results / "splits.csv")
    assert (len(trees), trees.train_error.max(), trees.partition.nunique()) == (36, 0, 36)
    assert (trees.groupby("split").code_error.nunique() == 1).all()
    for row in pd.read_csv(empty.results / "pool.csv").itertuples():
        taus = [
            stats.kendalltau(t[row.measure], t.test_error)[0] for _, t in trees.groupby("split")
        ]
        assert row.tau == pytest.approx(sum(taus) / 3)


def test_one_swept_learner_is_reported_by_its_errors(empty):
    said = empty.run(models=["shallow"], learners={"shallow": SHALLOW}).stdout
    assert "Which learner predicts best?" in said and "compares no pair" in said
    assert ">max_depth<" in (empty.results / "figures/answer.svg").read_text()
