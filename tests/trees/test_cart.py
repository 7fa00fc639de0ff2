from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification, make_friedman1
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support.tables import same_partition

from occamtree import CARTClassifier, CARTRegressor
from occamtree.data.splitter import Splitter
from occamtree.estimators.inputs import training_data


def tie_free(criterion, seed, n_classes=3):
    """Single-precision values, which is all that scikit-learn sees, and weights that never tie."""
    if criterion == "squared_error":
        X, y = make_friedman1(600, 6, noise=1, random_state=seed)
    else:
        X, y = make_classification(600, 6, n_informative=4, n_classes=n_classes, random_state=seed)
    # Their sums are exact; given rounding noise, scikit-learn goes on to split pure nodes.
    weights = 1 + np.random.default_rng(seed).permutation(4096)[:600] / 4096
    return X.astype(np.float32).astype(float), y, weights


def both(criterion, **options):
    if criterion == "squared_error":
        return CARTRegressor(threshold="midpoint", **options), DecisionTreeRegressor(
            **options, random_state=0
        )
    ours = CARTClassifier(criterion, threshold="midpoint", **options)
    return ours, DecisionTreeClassifier(criterion=criterion, **options, random_state=0)


CRITERIA = pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])


@CRITERIA
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("options", [{}, {"max_depth": 3}, {"ccp_alpha": 0.01}])
def test_partition_and_predictions_equal_scikit_learns(criterion, seed, options):
    X, y, weights = tie_free(criterion, seed, n_classes=2 + seed % 2)
    ours, theirs = (model.fit(X, y, sample_weight=weights) for model in both(criterion, **options))
    assert same_partition(ours.apply(X), theirs.apply(X))
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X))


@CRITERIA
def test_new_rows_and_importances_equal_scikit_learns_where_leaves_are_large(criterion):
    X, y, _ = tie_free(criterion, 5)
    new = tie_free(criterion, 6)[0]
    ours, theirs = (model.fit(X, y) for model in both(criterion, min_samples_leaf=30, max_depth=3))
    np.testing.assert_allclose(ours.predict(new), theirs.predict(new))
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_)


@CRITERIA
@pytest.mark.parametrize("seed", range(3))
def test_pruning_path_equals_scikit_learns(criterion, seed):
    ours, theirs = (
        model.cost_complexity_pruning_path(*tie_free(criterion, seed)) for model in both(criterion)
    )
    np.testing.assert_allclose(ours.ccp_alphas, theirs.ccp_alphas, atol=1e-10)
    np.testing.assert_allclose(ours.impurities, theirs.impurities, atol=1e-10)


@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
def test_cv_takes_the_smallest_tree_within_one_standard_error(criterion):
    X, y = (each[:120] for each in tie_free(criterion, 0)[:2])
    model = both(criterion)[0]
    steps = np.unique(model.cost_complexity_pruning_path(X, y).ccp_alphas)
    alphas = [1e-300, *np.sqrt(steps[1:-1] * steps[2:]), 1e300]
    losses = np.empty((len(alphas), len(y)))
    splitter = Splitter(training_data(X, y, criterion == "gini").table)
    for held in (splitter.fold(0, number, 10) for number in range(10)):
        for at, alpha in enumerate(alphas):
            predicted = model.set_params(ccp_alpha=alpha).fit(X[~held], y[~held]).predict(X[held])
            losses[at, held] = (
                predicted != y[held] if criterion == "gini" else (predicted - y[held]) ** 2
            )
    best = losses[losses.mean(axis=1).argmin()]
    allowed = best.mean() + best.std() / np.sqrt(len(y))
    expected = alphas[np.flatnonzero(losses.mean(axis=1) <= allowed)[-1]]
    assert model.set_params(ccp_alpha="cv").fit(X, y).ccp_alpha_ == pytest.approx(expected)


def impurity(y, criterion):
    if criterion == "squared_error":
        return y.var() * len(y)
    shares = np.unique(y, return_counts=True)[1] / len(y)
    by_name = {
        "gini": 1 - shares @ shares,
        "entropy": -shares @ np.log2(shares),
        "misclassification": 1 - shares.max(),
    }
    return len(y) * by_name[criterion]


def best_by_brute_force(codes, y, criterion, least):
    levels = np.unique(codes)
    sides = (
        np.isin(codes, some)
        for size in range(1, len(levels))
        for some in combinations(levels[1:], size)
    )
    costs = [
        impurity(y[s], criterion) + impurity(y[~s], criterion)
        for s in sides
        if least <= s.sum() <= len(y) - least
    ]
    return min(costs, default=impurity(y, criterion))


def stump_impurity(codes, y, criterion, least=1):
    X = pd.DataFrame({"level": pd.Categorical(codes)})
    leaves = both(criterion, max_depth=1, min_samples_leaf=least)[0].fit(X, y).apply(X)
    return sum(impurity(y[leaves == leaf], criterion) for leaf in np.unique(leaves))


@given(
    st.integers(0, 10**6),
    st.sampled_from(["gini", "entropy", "misclassification", "squared_error"]),
    st.integers(2, 4),
    st.integers(2, 7),
    st.sampled_from([1, 8, 22]),
)
def test_level_sets_equal_brute_force(seed, criterion, n_classes, n_levels, least):
    random = np.random.default_rng(seed)
    codes = random.integers(n_levels, size=50)
    y = (
        random.normal(size=50)
        if criterion == "squared_error"
        else random.integers(n_classes, size=50)
    )
    expected = best_by_brute_force(codes, y, criterion, least)
    assert stump_impurity(codes, y, criterion, least) == pytest.approx(expected)


@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
def test_ordering_is_exact_for_two_classes_beyond_the_exhaustive_limit(criterion):
    random = np.random.default_rng(0)
    codes, y = random.integers(13, size=200), random.integers(2, size=200)
    assert stump_impurity(codes, y, criterion) == pytest.approx(
        best_by_brute_force(codes, y, criterion, 1)
    )


def test_many_levels_and_many_classes_are_still_separated():
    X = pd.DataFrame({"level": pd.Categorical(np.arange(900) % 90)})
    y = np.arange(900) % 3
    model = CARTClassifier().fit(X, y)
    assert (model.get_n_leaves(), model.score(X, y)) == (3, 1)


def test_a_row_that_lacks_the_attribute_is_shared_between_the_branches():
    X = np.array([[0], [0], [0], [1], [np.nan]])
    model = CARTRegressor(share_missing=True).fit(X, [0, 0, 0, 10, 5])
    left, right = 5 * 0.75 / 3.75, (10 + 5 * 0.25) / 1.25
    np.testing.assert_allclose(model.predict(X[2:]), [left, right, 0.75 * left + 0.25 * right])


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("seed", range(3))
def test_missing_values_take_the_branches_that_scikit_learn_gives_them(criterion, seed):
    pytest.importorskip("sklearn", "1.9")  # 1.6 sometimes misses the best cut
    X, y, weights = tie_free(criterion, seed)
    X = np.where(np.random.default_rng(seed).random(X.shape) < 0.25, np.nan, X)
    ours, theirs = (m.set_params(max_depth=3).fit(X, y, weights) for m in both(criterion))
    assert same_partition(ours.apply(X), theirs.apply(X))


@pytest.mark.parametrize("seed", range(20))
def test_the_missing_level_joins_the_set_that_brute_force_gives_it(seed):
    random = np.random.default_rng(seed)
    codes, y = random.integers(-1, 5, 80), random.normal(size=80)
    X = pd.DataFrame({"level": pd.Categorical.from_codes(codes, list("abcde"))})
    sides = (
        np.isin(codes, np.flatnonzero([n >> bit & 1 for bit in range(5)])) for n in range(1, 32)
    )
    best = min(sides, key=lambda side: y[side].var() * side.sum() + y[~side].var() * (~side).sum())
    assert same_partition(CARTRegressor(max_depth=1).fit(X, y).apply(X), best)
