"""Each step of the Occam tree earns its keep, and a user's own model can teach."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_friedman1
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

from occamtree import OccamClassifier, OccamRegressor, load
from occamtree.estimators.inputs import training_data
from occamtree.models.model import Model
from occamtree.trees.occam.search import search
from occamtree.trees.occam.task import Task
from occamtree.trees.teaching.booster import Boosting
from occamtree.trees.teaching.canonical import canonical
from occamtree.trees.teaching.sample import search_sample
from occamtree.trees.teaching.settings import Settings


def noisy(seed, n_rows):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, 6))
    truth = X[:, 0] + X[:, 1]
    return X, truth + 3 * random.normal(size=n_rows), truth


def sharp(seed, n_rows):
    X = np.random.default_rng(seed).normal(size=(n_rows, 4))
    truth = 1.0 * (X[:, 0] > 2.2)
    return X, truth, truth


def slope(seed, n_rows):
    X = np.random.default_rng(seed).normal(size=(n_rows, 3))
    return X, X.sum(axis=1), X.sum(axis=1)


def chequered(seed, n_rows):
    """Greedy growth misplaces the first cut, which alone gains next to nothing."""
    X = np.random.default_rng(seed).uniform(-1, 1, size=(n_rows, 2))
    truth = np.sign(X[:, 0] - 0.2) * np.sign(X[:, 1]) + 0.4 * X[:, 0]
    return X, truth, truth


def one_wild(seed, n_rows):
    X, y, truth = slope(seed, n_rows)
    return X, np.append(100, y[1:]), truth


def distance(problem, n_rows, task, cut=None):
    """The mean squared distance of the tree from the truth, over some samples."""
    new, _, truth = problem(99, 20_000)
    distances = []
    for seed in range(5):
        table = training_data(*problem(seed, n_rows)[:2], classify=False).table
        trees, sizes = search(table, np.ones(n_rows), task)
        model = Model(schema=table.schema, trees=trees, sizes=sizes)
        distances.append(np.mean(((model.cut(cut) if cut else model).predict(new) - truth) ** 2))
    return np.mean(distances)


class RawLabels:
    is_held_out = False

    def soft_labels(self, data, cells):
        return [data.table.y[:, None]] * len(data.training_sets)


def test_the_teacher_is_better_than_the_labels():
    untaught = Task(max_leaves=24, teacher=RawLabels(), settings=Settings(lesson_rows=0))
    taught = replace(untaught, teacher=None)
    assert distance(noisy, 800, taught) < 0.8 * distance(noisy, 800, untaught)


@pytest.mark.parametrize(
    ("switched_off", "problem", "n_rows", "leaves"),
    [
        ({"booster_classes": -1}, noisy, 800, 24),
        ({"teacher_rows": 0}, noisy, 800, 24),
        ({"lesson_rows": 0}, slope, 100, 24),
        ({"forest_trees": 0}, sharp, 1500, 2),
        ({"trusts_clean_labels": False}, chequered, 600, 8),
        ({"refined_up_to": 0}, chequered, 600, 4),
        ({"clipped_share": 0}, one_wild, 400, 8),
    ],
    ids=["booster", "say in leaves", "probes", "forest", "clean labels", "refining", "clipping"],
)
def test_a_step_brings_the_tree_nearer_the_truth(switched_off, problem, n_rows, leaves):
    with_step, without = (
        distance(problem, n_rows, Task(max_leaves=leaves, settings=Settings(**changes)))
        for changes in ({}, switched_off)
    )
    assert with_step < 0.95 * without


def prepared(X, y, classify, settings):
    table = training_data(X, y, classify).table
    return canonical(table, np.ones(len(y)), part_counts=False, seed=0, settings=settings)


def test_the_booster_is_about_as_good_as_scikit_learns():
    X, y = make_friedman1(7000, noise=1, random_state=0)
    data = prepared(X[:4000], y[:4000], False, Settings())
    ours = Boosting(data, Settings()).on_all_rows().expected(X[4000:, data.columns])
    theirs = HistGradientBoostingRegressor(random_state=0).fit(X[:4000], y[:4000])
    squared_error = np.mean((data.in_users_units(ours[:, 0]) - y[4000:]) ** 2)
    assert squared_error < 1.2 * np.mean((theirs.predict(X[4000:]) - y[4000:]) ** 2)


def test_a_long_tables_sample_keeps_the_rare_class_and_every_rate():
    """Rows of few patterns, of which the sample must not take whole sets."""
    random = np.random.default_rng(0)
    X = random.integers(2, size=(20_000, 2)).astype(float)
    y = random.random(len(X)) < 0.01 + 0.04 * X[:, 0]
    settings = Settings(search_rows=4000)
    sample = search_sample(prepared(X, y, True, settings), settings)
    assert (len(sample.table), sample.table.y.sum()) == (4000, y.sum())
    column = sample.table.X[:, list(sample.columns).index(0)]
    for value in 0, 1:
        rate = np.average(sample.table.y[column == value], weights=sample.weights[column == value])
        assert rate == pytest.approx(y[X[:, 0] == value].mean(), rel=0.1)


@pytest.fixture(scope="module")
def customers():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(600, 2)), columns=["age", "debt"])
    X = X.assign(plan=random.choice(["basic", "gold"], 600), office="Pune")
    return X, np.where(X.age + X.debt + random.normal(size=600) > 0, "stays", "leaves")


def on_columns(model, *columns):
    parts = ("passthrough", list(columns)), (OneHotEncoder(), ["plan", "office"])
    return make_pipeline(make_column_transformer(*parts), model)


@pytest.mark.parametrize("model", [LogisticRegression(), LinearSVC()], ids=str)
@pytest.mark.parametrize("is_fitted", [True, False])
def test_the_tree_explains_a_users_model_and_does_not_keep_it(
    customers, model, is_fitted, tmp_path
):
    X, y = customers
    teacher = on_columns(clone(model), "age")
    tree = OccamClassifier(max_leaves=2, teacher=teacher.fit(X, y) if is_fitted else teacher)
    tree.fit(X, y).save(tmp_path / "tree.json")
    assert tree.export_text().startswith("age")
    assert np.mean(tree.predict(X) == teacher.fit(X, y).predict(X)) > 0.97
    assert ("teacher_auc" in tree.sizes_) != is_fitted  # a fitted one may have seen every row
    assert load(tmp_path / "tree.json").teacher is None
    assert b"sklearn" not in pickle.dumps(tree.model_)


def test_a_regression_teacher_is_imitated_in_the_users_units(customers):
    X, _ = customers
    y = 1000 + 50 * X.debt + 50 * X.age
    tree = OccamRegressor(teacher=on_columns(LinearRegression(), "debt")).fit(X, y)
    assert "age" not in tree.export_text()
    assert np.corrcoef(tree.predict(X), X.debt)[0, 1] > 0.9
    assert tree.predict(X).mean() == pytest.approx(y.mean())


def test_a_teacher_of_other_classes_or_of_no_kind_is_refused(customers):
    X, y = customers
    with pytest.raises(ValueError, match="the teacher predicts False, True"):
        OccamClassifier(teacher=on_columns(LogisticRegression(), "age").fit(X, X.age > 0)).fit(X, y)
    with pytest.raises(ValueError, match="teacher must be None or an estimator"):
        OccamClassifier(teacher="booster").fit(X, y)


def test_a_fold_with_one_class_does_not_stop_a_users_teacher():
    X = np.arange(30.0)[:, None]
    tree = OccamClassifier(teacher=LogisticRegression()).fit(X, X[:, 0] == 29)
    assert tree.classes_.tolist() == [False, True]


def test_a_long_table_of_few_groups_is_scored_on_all_its_folds():
    X = np.random.default_rng(0).random((1000, 2))
    settings = Settings(enough_held_out=100)
    for groups, n_folds in (None, 1), (np.arange(1000) % 5, 5):
        table = training_data(X, X[:, 0], classify=False, groups=groups).table
        data = canonical(table, np.ones(1000), part_counts=False, seed=0, settings=settings)
        assert len(search_sample(data, settings).folds) == n_folds
