import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, make_friedman1
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from support.loans import loans
from support.tables import random_table

from occamtree import C45Classifier, CARTClassifier, CARTRegressor, k_conditional, select_tree
from occamtree.complexity.conditional import Code, stand_ins
from occamtree.errors import InputError
from occamtree.estimators.inputs import training_data
from occamtree.trees.forest import predict


class Copy:
    """Another way to write the same predictions."""

    def __init__(self, model):
        self.predict = model.predict


@pytest.fixture(scope="module")
def data():
    X = loans(600)
    y = X.pop("repaid")
    return X[:400], y[:400], X[400:]


def test_bits_worked_by_hand():
    code = Code(np.array([[1.0, 0], [0.5, 0.5]]), 0.0)
    assert code.bits(np.array([1, 0])) == pytest.approx(-np.log2(0.05) + 1)


def test_the_code_for_numbers_meets_krafts_inequality():
    code = Code(np.array([[3.0]]), 2.0)
    total = sum(2 ** -code.bits(np.array([each])) for each in np.arange(-20, 20, 0.02))
    assert 0.999 < total <= 1


@pytest.mark.parametrize("rows_per_tree", [60_000, 150])
def test_the_forest_predicts_about_as_well_as_scikit_learns(monkeypatch, rows_per_tree):
    monkeypatch.setattr(predict, "_ROWS_PER_TREE", rows_per_tree)
    X, y = load_breast_cancer(return_X_y=True)
    ours = Code.of(training_data(X[::2], y[::2], True).table, X[1::2])
    theirs = ExtraTreesClassifier(min_samples_split=11, random_state=0).fit(X[::2], y[::2])
    assert np.abs(ours.expected - theirs.predict_proba(X[1::2])).mean() < 0.05
    X, y = make_friedman1(600, random_state=0)
    ours = Code.of(training_data(X[::2], y[::2], False).table, X[1::2])
    theirs = ExtraTreesRegressor(max_features=3, min_samples_split=11, random_state=0)
    assert np.corrcoef(ours.outputs, theirs.fit(X[::2], y[::2]).predict(X[1::2]))[0, 1] > 0.93


@pytest.mark.parametrize("n_classes", [0, 3])
def test_a_rows_code_depends_on_neither_the_other_rows_nor_the_training_order(n_classes):
    table, new = random_table(0, 300, n_classes), random_table(1, 50, n_classes).X
    whole = Code.of(table, new).expected
    np.testing.assert_array_equal(
        Code.of(table.take(np.arange(300)[::-1]), new[7:9])[0], whole[7:9]
    )


@pytest.mark.parametrize("kind", ["gap", "level"])
def test_the_forest_learns_from_gaps_and_levels(kind):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"x": random.random(600), "level": pd.Categorical(np.arange(600) % 30)})
    y = np.arange(600) % 2 if kind == "level" else random.integers(2, size=600)
    table = training_data(X.assign(x=X.x.mask((y == 1) & (kind == "gap"))), y, True).table
    code = Code.of(table.take(np.arange(400)), table.X[400:])
    assert np.mean(code.outputs == y[400:]) > 0.97


def test_probes_stay_within_each_columns_values(data):
    table = training_data(*data[:2], True).table
    cells = stand_ins(table)
    assert len(np.unique(np.nan_to_num(cells), axis=0)) > 1500
    for attribute, made, real in zip(table.schema.attributes, cells.T, table.X.T, strict=True):
        assert np.nanmin(real) <= np.nanmin(made) and np.nanmax(made) <= np.nanmax(real)
        assert not attribute.discrete or np.isin(made[made == made], real).all()


@pytest.mark.filterwarnings("ignore:.*never saw")
@pytest.mark.parametrize("with_rows", [True, False])
def test_models_that_predict_alike_get_the_same_bits(data, with_rows):
    X, y, new = data
    tree, new = C45Classifier().fit(X, y), new if with_rows else None
    assert k_conditional(tree, X, y, new) == k_conditional(Copy(tree), X, y, new)
    leaf, guess = CARTClassifier(max_depth=0).fit(X, y), DummyClassifier().fit(X, y)
    assert k_conditional(leaf, X, y, new) == k_conditional(guess, X, y, new)
    assert k_conditional(leaf, X, y, new) != k_conditional(tree, X, y, new)


def test_a_pipeline_gets_probes_in_the_types_that_it_was_fitted_on():
    X = pd.DataFrame({"word": list("abc") * 40, "flag": [True, False] * 60, "n": range(120)})
    encoder = make_column_transformer((OneHotEncoder(), ["word", "flag", "n"]))
    good, bad = (
        make_pipeline(encoder, LogisticRegression()).fit(X, X.word == each) for each in "ab"
    )
    assert select_tree([bad, good], X, X.word == "a") is good


@pytest.mark.parametrize("with_rows", [True, False])
def test_selection_finds_the_depth_between_too_little_and_too_much(with_rows):
    random = np.random.default_rng(0)
    X = random.random((1500, 4))
    truth = (X[:, 0] > 0.5) ^ (X[:, 1] > 0.8)
    for kind, y in [
        (CARTClassifier, truth ^ (random.random(1500) < 0.2)),
        (CARTRegressor, truth + random.normal(size=1500)),
    ]:
        trees = [kind(max_depth=depth).fit(X[:1000], y[:1000]) for depth in (0, 2, None)]
        new = X[1000:] if with_rows else None
        assert select_tree(trees, X[:1000], y[:1000], unlabelled=new) is trees[1]


def test_labels_that_the_model_was_not_trained_on_are_refused(data):
    X, y, _ = data
    with pytest.raises(InputError, match="which y_train lacks"):
        k_conditional(C45Classifier().fit(X, y), X, np.arange(len(y)) % 2)


@pytest.mark.parametrize("measure", ["k_conditional", "mdl", "partition_code"])
def test_candidates_of_another_library_may_use_other_columns_and_booleans(measure):
    X = pd.DataFrame(np.random.default_rng(0).random((200, 3)), columns=list("abc"))
    y = ((X := X.assign(c=X.c > 0.5)).a > 0.5) & X.c
    bad, good = (
        DecisionTreeClassifier(random_state=0).fit(X[list(names)], y) for names in ("ab", "ca")
    )
    assert select_tree([bad, good], X, y, measure, unlabelled=X.assign(b=1 - X.b)) is good
