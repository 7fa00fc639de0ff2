"""The Occam tree's parts against brute force, and what the whole promises."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, make_friedman1
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier
from support.loans import loans
from support.tables import random_table, same_tree

from occamtree import CARTClassifier, CARTRegressor, OccamClassifier, OccamRegressor, load, progress
from occamtree.data.table import Attribute
from occamtree.models.fit import fit_model
from occamtree.trees.occam.loss import Loss
from occamtree.trees.occam.refine import Refiner
from occamtree.trees.occam.thresholds import roundest
from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.route import apply
from occamtree.trees.teaching.lesson import Lesson
from occamtree.trees.teaching.totals import label_matrix
from occamtree.trees.tree import CUT, LEAF, n_leaves


def grown(seed, n_classes, depth, missing=0.1):
    table = random_table(seed, 60, n_classes, missing)
    kind = "CARTClassifier" if n_classes else "CARTRegressor"
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(table))
    lesson = Lesson(table.schema, table.X, label_matrix(table), weights, np.ones(len(table)))
    return fit_model(kind, {"max_depth": depth}, table).tree, Loss(lesson, costs=None)


def all_prunings(tree, losses, node=0):
    yield 1, losses[node]
    if tree.nodes["kind"][node] != LEAF:
        sides = (all_prunings(tree, losses, tree.nodes["child"][node] + k) for k in (0, 1))
        yield from ((a + b, x + y) for (a, x), (b, y) in itertools.product(*sides))


@given(st.integers(0, 999), st.sampled_from([0, 2, 3]), st.integers(1, 12))
def test_the_pruning_is_the_best_of_all(seed, n_classes, size):
    tree, loss = grown(seed, n_classes, 4)
    losses = loss.of_nodes(tree)
    best = min(each for leaves, each in all_prunings(tree, losses) if leaves <= size)
    pruned = (prunings := Prunings(tree, losses, 12)).tree(size)
    assert n_leaves(pruned) <= size
    assert prunings.least(size) == pytest.approx(best)
    assert loss.of_tree(pruned) == pytest.approx(best)


@given(st.integers(0, 999), st.sampled_from([0, 2, 3]), st.integers(1, 4))
def test_refining_is_at_least_as_good_as_any_other_test_at_the_root(seed, n_classes, depth):
    tree, _ = grown(seed, n_classes, depth)
    _, loss = grown(seed + 1, n_classes, depth)  # other rows, so that there is much to gain
    lesson, prices = loss.lesson, loss.prices(loss.node_means(tree))
    left, right = (
        loss.of_rows(prices[apply(tree, lesson.cells, np.full(60, child))]) for child in (1, 2)
    )
    best = np.inf
    for column, levels in zip(lesson.cells.T, lesson.schema.level_counts, strict=True):
        values = np.unique(column[column == column])
        sets = itertools.product([False, True], repeat=levels)
        sides = [np.isin(column, np.flatnonzero(each)) for each in sets] if levels else []
        sides += [] if levels else [f(column, x) for x in values for f in (np.less, np.greater)]
        for side, gaps in itertools.product(sides, [False, True]):
            goes_left = np.where(np.isnan(column), gaps, side)
            if len(set(goes_left[left != right])) == 2:
                best = min(best, np.where(goes_left, left, right).sum())
    # The bound that keeps a log loss finite leaves a node's mean just short of its best prediction.
    at_old_prices = loss.of_rows(prices[apply(tree, lesson.cells)]).sum()
    slack = 2e-3 * lesson.weights.sum() if n_classes else 1e-6
    assert loss.of_tree(Refiner(loss).refined(tree)) <= min(best, at_old_prices) + slack


@pytest.mark.parametrize(
    ("kind", "low", "high", "text"),
    [
        ("number", 41.37440109514032, 41.46, "41.4"),
        ("number", 41, 42, "41"),
        ("number", 87, 230, "200"),
        ("number", -3.2, 0.1, "0"),
        ("number", -3.2, 0, "-2"),
        ("number", 1.1e-300, 2.9e-300, "2e-300"),
        ("number", 0.1 + 0.2, np.nextafter(0.1 + 0.2, 1), "0.30000000000000004"),
        ("date", 86_400 * 25.5, 86_400 * 40, "1970-02-01"),
        ("date", 86_400 * 3, 86_400 * 4, "1970-01-04"),
        ("time", 3_500, 4_700, "01:00"),
    ],
)
def test_the_roundest_threshold(kind, low, high, text):
    attribute = Attribute("x", kind)
    assert attribute.text(roundest(attribute, low, high, (low + high) / 2)) == text


@pytest.fixture(scope="module")
def cancer():
    X, y = load_breast_cancer(return_X_y=True)
    return X, y, OccamClassifier(max_leaves=16).fit(X, y)


def test_no_threshold_could_be_rounder_and_every_leaf_holds_its_real_rows(cancer):
    X, y, model = cancer
    tree = model.cut(16).model_.tree
    pending = [(0, np.arange(len(X)))]
    for index, rows in pending:
        node = tree.nodes[index]
        assert tree.values[index].tolist() == np.bincount(y[rows], minlength=2).tolist() != [0, 0]
        if node["kind"] == CUT:
            values, cut = X[rows, node["attribute"]], node["threshold"]
            low, high = values[values <= cut].max(), values[values > cut].min()
            digits = next(d for d in range(-5, 17) if round(cut, d) == cut)
            step = 10.0 ** (1 - digits)
            assert not low <= round(np.ceil(low / step - 1e-9) * step, 12) < high
            pending += [
                (node["child"], rows[values <= cut]),
                (node["child"] + 1, rows[values > cut]),
            ]
    assert len(pending) > 20


def test_single_precision_thresholds_print_round(cancer):
    X, y, _ = cancer
    text = OccamClassifier().fit(X.astype(np.float32), y).export_text()
    assert max(len(line.split()[-3 if "(" in line else -1]) for line in text.splitlines()) <= 8


def test_a_model_is_cut_to_each_listed_size_even_after_loading(cancer, tmp_path):
    X, _, model = cancer
    model.save(tmp_path / "model.json")
    loaded, before = load(tmp_path / "model.json"), model.export_text()
    pd.testing.assert_frame_equal(loaded.sizes_, model.sizes_)
    assert model.sizes_.error[0] == pytest.approx(100 * 212 / 569)
    assert [model.cut(n).get_n_leaves() for n in model.sizes_.leaves] == list(model.sizes_.leaves)
    for size in 1, 5, 7, 999:
        assert same_tree(loaded.cut(size).model_.tree, model.cut(size).model_.tree)
        assert model.cut(size).get_n_leaves() <= size
        np.testing.assert_allclose(model.cut(size).predict_proba(X).sum(axis=1), 1)
    assert model.export_text() == before


def test_threads_and_row_order_change_nothing_and_the_seed_does(cancer):
    X, y, model = cancer
    again = OccamClassifier(max_leaves=16, n_jobs=3).fit(X[::-1], y[::-1])
    assert same_tree(again.model_.tree, model.model_.tree)
    assert not OccamClassifier(max_leaves=16, random_state=1).fit(X, y).sizes_.equals(model.sizes_)


@pytest.mark.parametrize("kind", [OccamClassifier, OccamRegressor])
def test_random_labels_give_one_leaf(kind):
    random = np.random.default_rng(0)
    fits = (kind().fit(random.random((200, 5)), random.integers(2, size=200)) for _ in range(20))
    single_leaves = [model for model in fits if model.get_n_leaves() == 1]
    assert len(single_leaves) >= 18
    assert "no better than a constant" in single_leaves[0].export_text()


def test_a_planted_tree_is_found_among_gaps_levels_and_noise():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((2000, 4)).round(2), columns=list("abcd"))
    X["size"] = pd.Categorical.from_codes(random.integers(4, size=2000), list("SMLX"), True)
    X["town"] = pd.Categorical(random.integers(300, size=2000))
    X["a"] = X.a.mask(random.random(2000) < 0.3)
    y = (X.a.isna() | (X["size"] > "L")) ^ (random.random(2000) < 0.15)
    model = OccamClassifier().fit(X, y)
    assert model.get_n_leaves() == 3
    assert "size <= L" in model.export_text() and "a is missing" in model.export_text()


def test_a_rare_class_is_ranked_and_costs_make_it_predicted():
    random = np.random.default_rng(0)
    X = random.normal(size=(12_000, 6))
    y = random.random(12_000) < 1 / (1 + np.exp(3.4 - X[:, 0] - X[:, 1] / 2))
    train, test = (X[:4000], y[:4000]), (X[4000:], y[4000:])
    plain, costly = OccamClassifier().fit(*train), OccamClassifier(costs={True: 15}).fit(*train)
    assert roc_auc_score(test[1], plain.predict_proba(test[0])[:, 1]) > 0.7
    cost = [np.mean((m.predict(test[0]) != test[1]) * (1 + 14 * test[1])) for m in (plain, costly)]
    assert cost[1] < 0.8 * cost[0]


def test_groups_keep_a_memorised_column_from_looking_useful():
    random = np.random.default_rng(0)
    groups = np.arange(600) // 10
    X = random.random((60, 3))[groups] + random.normal(0, 1e-4, (600, 3))
    y = random.integers(2, size=60)[groups]
    assert OccamClassifier().fit(X, y).get_n_leaves() > 5
    assert OccamClassifier().fit(X, y, groups=groups).sizes_.error.min() > 30


def test_regression_beats_cart_at_the_same_size_on_average():
    gains = []
    for seed in range(6):
        X, y = make_friedman1(2500, noise=1, random_state=seed)
        cart = CARTRegressor(ccp_alpha="cv").fit(X[:500], y[:500])
        occam = OccamRegressor(max_leaves=cart.get_n_leaves()).fit(X[:500], y[:500])
        gains.append(occam.score(X[500:], y[500:]) - cart.score(X[500:], y[500:]))
    assert np.mean(gains) > 0


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 40), st.sampled_from([0, 2, 4]), st.floats(0, 0.9))
def test_any_small_table_gives_a_sound_tree(seed, n_rows, n_classes, missing):
    table = random_table(seed, n_rows, n_classes, missing)
    weights = np.random.default_rng(seed).lognormal(0, 3, n_rows)
    kind = "OccamClassifier" if n_classes else "OccamRegressor"
    model = fit_model(kind, {"max_leaves": 9}, table, weights).cut(9)
    assert len(np.unique(model.leaves(table.X))) == model.get_n_leaves()
    assert np.isfinite(model.tree.values).all()


def test_importances_do_not_depend_on_the_classes_names():
    X = np.random.default_rng(0).random((300, 2))
    y = np.where(X[:, 0] < 0.5, 0, np.where(X[:, 1] < 0.5, 1, 2))
    for labels in y, np.array([1, 0, 2])[y]:
        found = OccamClassifier().fit(X, labels).feature_importances_
        np.testing.assert_allclose(found, CARTClassifier("entropy").fit(X, y).feature_importances_)


def test_progress_is_reported():
    X, steps = loans().drop(columns="customer"), []
    token = progress.listener.set(lambda *step: steps.append(step))
    OccamClassifier().fit(X, X.pop("repaid"))
    progress.listener.reset(token)
    assert [done for done, _ in steps] == list(range(1, len(steps) + 1)) and len(steps) > 6


@pytest.mark.parametrize("size", [1, 2, 5, 11])
def test_carts_budget_fits_at_least_as_well_as_best_first_growth(cancer, size):
    X, y, _ = cancer
    ours = CARTClassifier(max_leaves=size, smoothing=0).fit(X, y)
    theirs = DecisionTreeClassifier(max_leaf_nodes=max(size, 2), random_state=0).fit(X, y)
    gini = [np.mean((each.predict_proba(X)[:, 1] - y) ** 2) for each in (ours, theirs)]
    assert ours.get_n_leaves() == size
    assert size == 1 or gini[0] <= gini[1] + 1e-12


def business(n_rows, seed=0):
    """Noisy labels whose true probabilities are known."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(n_rows, 5)), columns=list("abcde"))
    X["kind"] = pd.Categorical(random.choice(list("vwxyz"), n_rows))
    chance = 1 / (1 + np.exp(1.5 - X.a - 0.7 * X.b - 0.6 * X.kind.isin(["v", "y"])))
    return X, random.random(n_rows) < chance, chance


def test_the_same_table_gives_the_same_tree_however_it_is_saved():
    X, y, _ = business(700)
    random = np.random.default_rng(1)
    weights, order = random.uniform(0.2, 3, len(X)), random.permutation(len(X))
    other = X[X.columns[::-1]].assign(remarks="none", blank=np.nan).iloc[order]
    first = OccamClassifier().fit(X, y, weights)
    second = OccamClassifier().fit(other, y.iloc[order], 100 * weights[order])
    assert first.get_n_leaves() > 2
    assert first.export_rules() == second.export_rules()
    np.testing.assert_allclose(first.predict_proba(X.iloc[order]), second.predict_proba(other))


def test_the_table_of_sizes_shows_the_figure_that_chose_and_the_ceiling():
    X, y, _ = business(1500)
    model = OccamClassifier(costs={True: 4}).fit(X, y)
    sizes = model.sizes_
    assert sizes.leaves[sizes.priced_loss.idxmin()] == model.get_n_leaves() > 1
    assert sizes.auc[0] == 0.5
    assert sizes.cost[0] == pytest.approx(min(4 * y.mean(), 1 - y.mean()), abs=0.02)
    assert sizes.teacher_auc[0] > sizes.auc[1]
    assert {"rmse", "teacher_rmse"} <= set(OccamRegressor().fit(X, X.a).sizes_)


def test_probabilities_are_near_the_true_ones_and_no_leaf_is_tiny():
    X, y, _ = business(3000)
    model, (new, _, chance) = OccamClassifier(max_leaves=40).fit(X, y), business(20_000, seed=1)
    by_leaf = pd.DataFrame({"said": model.predict_proba(new)[:, 1], "true": chance})
    by_leaf = by_leaf.groupby(model.apply(new)).transform("mean")
    assert (by_leaf.said - by_leaf.true).abs().mean() < 0.03
    assert np.unique(model.apply(X), return_counts=True)[1].min() >= 10


def test_limits_on_rows_and_depth_hold_at_every_size():
    X, y, _ = business(1500)
    model = OccamClassifier(max_leaves=30, min_samples_leaf=70, max_depth=4).fit(X, y)
    assert model.get_n_leaves() > 6
    for size in range(1, 17):
        assert model.cut(size).get_depth() <= 4
        assert np.unique(model.cut(size).apply(X), return_counts=True)[1].min() >= 70


def test_a_sharp_rule_for_a_rare_class_is_one_test():
    X = np.random.default_rng(0).normal(size=(2000, 4))
    model = OccamClassifier().fit(X, X[:, 0] > 2.2)
    assert model.get_n_leaves() == 2
    assert model.score(X, X[:, 0] > 2.2) == 1


def test_a_wild_target_hides_nothing_and_a_long_tail_keeps_its_mean():
    X = np.random.default_rng(0).normal(size=(800, 3))
    steps = np.where(X[:, 0] > 0, 300, 100) + 20 * X[:, 1]
    wild = OccamRegressor().fit(X, np.append(30_000, steps[1:]))
    assert np.corrcoef(wild.predict(X), steps)[0, 1] > 0.95
    skewed = np.exp(2.5 * X[:, 0])
    model = OccamRegressor().fit(X, skewed)
    assert model.get_n_leaves() > 3
    assert model.predict(X).mean() == pytest.approx(skewed.mean())


def test_a_counted_row_is_parted_only_on_the_users_word():
    X = pd.MultiIndex.from_product([range(4)] * 3).to_frame(index=False)
    random = np.random.default_rng(0)
    y, exposure = random.normal(size=64), np.append(1, random.integers(20, 200, 63))
    unsaid = OccamRegressor().fit(X, y, exposure)
    assert unsaid.get_n_leaves() == 1
    assert "weight_type" in unsaid.export_text()
    assert OccamRegressor(weight_type="counts").fit(X, y, exposure).get_n_leaves() > 10
