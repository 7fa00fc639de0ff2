"""The compressor `table`, against the sequential code that it is the closed form of."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import load_wine
from support.loans import loans

from occamtree import C45Classifier, CompressionClassifier, k_complexity
from occamtree.complexity.table_code import Levels, Numbers, TableCode
from occamtree.data.table import Attribute

NUMBER, LETTER = Attribute("x"), Attribute("a", "discrete", ("a", "b"))


def test_numbers_cost_a_product_of_students_densities():
    values = np.random.default_rng(0).normal(5, 2, 30).round(6)
    z, nats = (values - values.mean()) / values.std(), 0.0
    mean, weight, shape, rate = 0.0, 0.1, 1.5, 0.15
    for each in z[:20]:
        scale = np.sqrt(rate * (weight + 1) / (shape * weight))
        nats -= stats.t.logpdf(each, 2 * shape, mean, scale) + np.log(1e-6 / values.std())
        rate += weight * (each - mean) ** 2 / (2 * (weight + 1))
        mean, weight, shape = (weight * mean + each) / (weight + 1), weight + 1, shape + 0.5
    assert Numbers(values, np.arange(30) // 20, False).nats()[0] == pytest.approx(nats)


def test_levels_worked_by_hand():
    code = Levels(np.array([0.0, 0, 1, 0]), np.array([0, 0, 0, 1]), "ab")
    assert np.exp(-code.nats()) == pytest.approx([1.5 / 2 * 2.5 / 3 * 0.5 / 4, 1.5 / 2])
    assert np.exp(-code.added(np.array([1.0]), np.arange(3)))[:, 0] == pytest.approx(
        [1.5 / 5, 0.5 / 3, 0.5 / 2]
    )


@pytest.mark.parametrize("training", [[0, 1, 1, 1], [0] * 200 + [1], list(range(9))])
def test_krafts_sum_over_all_pairs_of_numbers_is_at_most_one(training):
    """The prior is fixed here, so the sum is not hidden by what the prior costs."""
    code = Numbers(np.array(training, float), np.zeros(len(training), int), False)
    z = code._standardised(np.arange(-150.0, 150))
    total = np.exp(-code._nats(2, np.add.outer(z, z), np.add.outer(z * z, z * z))).sum()
    assert 0.001 < total <= 1


def test_krafts_sum_over_all_small_tables_and_partitions_is_at_most_one():
    partitions, total = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1], [0, 1, 2]], 0.0
    for blocks, letters, numbers in itertools.product(
        partitions,
        itertools.product([0.0, 1], repeat=3),
        itertools.product([0.0, 1, np.nan], repeat=3),
    ):
        columns = [(LETTER, np.array(letters)), (NUMBER, np.array(numbers))]
        total += 256 ** -TableCode(columns, np.array(blocks)).size()
    assert 0 < total <= 1


@pytest.fixture(scope="module")
def fitted():
    X = loans(300)
    y = X.pop("repaid")
    return C45Classifier().fit(X, y), X, y


@given(st.integers(0, 1000))
def test_row_order_plays_no_part(fitted, seed):
    model, X, y = fitted
    order = np.random.default_rng(seed).permutation(len(X))
    size = k_complexity(model, X, y, "table")
    assert k_complexity(model, X.iloc[order], y.iloc[order], "table") == size != round(size)


def test_it_is_the_default_and_predicts_as_well_as_the_tree():
    X, y = load_wine(return_X_y=True)
    model = CompressionClassifier().fit(X[::2], y[::2])
    assert model.score(X[1::2], y[1::2]) >= model.estimator_.score(X[1::2], y[1::2]) > 0.8


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:.*never saw")
@pytest.mark.parametrize("measure", ["difference", "ratio"])
def test_gaps_constants_and_extremes_are_coded(measure):
    X = pd.DataFrame({"x": [1e300, 2e300, -1e300, np.nan] * 5, "same": 1.0, "none": np.nan})
    X = X.assign(tiny=[1e-310, 0] * 10, word=["a", "a", "b", None] * 5)
    model = CompressionClassifier(measure=measure).fit(X, [0, 0, 1, 1] * 5)
    assert np.isfinite(k_complexity(model.estimator_, X, compressor="table"))
    assert model.predict(X[:3].assign(same=7.0, none=1.0)).tolist() == [0, 0, 1]
    assert len(model.predict(X.assign(word="new", tiny=1e300))) == 20
