"""A model that adds up the outputs of several trees."""

import math

import numpy as np
import pytest
from support.tables import literal_leaf, random_table

from occamtree.models.file import load_model, save_model
from occamtree.models.fit import fit_model
from occamtree.models.model import Model
from occamtree.trees.outputs import ScoredTree

NEW = random_table(9, 200, missing=0.1).X


def sum_of_trees(estimator, n_classes, link, n_trees):
    """Trees of different tables, with outputs that have nothing to do with their counts."""
    random, trees = np.random.default_rng(0), []
    for seed in range(n_trees):
        table = random_table(seed, 200, n_classes, missing=0.1)
        tree = fit_model(estimator, {"max_depth": 2 + seed}, table).tree
        trees.append(ScoredTree(tree, outputs=random.normal(size=(len(tree.nodes), 1))))
    return Model(schema=table.schema, trees=tuple(trees), link=link, estimator=estimator)


def literal_sums(model):
    sums = np.zeros(len(NEW))
    for at, row in enumerate(NEW):
        for scored in model.trees:
            sums[at] += scored.outputs[literal_leaf(scored.tree, row), 0]
    return sums


def saved_and_loaded(model, folder):
    save_model(model, folder / "model.json")
    return load_model(folder / "model.json")


@pytest.mark.parametrize("n_trees", [2, 3])
def test_the_identity_link_gives_the_sum(n_trees, tmp_path):
    model = sum_of_trees("CARTRegressor", 0, "identity", n_trees)
    for each in model, saved_and_loaded(model, tmp_path):
        assert each.predictions(NEW).tolist() == literal_sums(model).tolist()


@pytest.mark.parametrize("n_trees", [2, 3])
def test_the_logistic_link_takes_the_sum_for_the_log_odds(n_trees, tmp_path):
    model = sum_of_trees("CARTClassifier", 2, "logistic", n_trees)
    loaded, sums = saved_and_loaded(model, tmp_path), literal_sums(model)
    expected = [[1 / (1 + math.exp(each)), 1 / (1 + math.exp(-each))] for each in sums]
    np.testing.assert_allclose(model.expected(NEW), expected, rtol=1e-12)
    np.testing.assert_array_equal(loaded.expected(NEW), model.expected(NEW))
    assert sums.min() < 0 < sums.max()
    for each in model, loaded:
        assert each.predict(NEW).tolist() == np.where(sums > 0, "B", "A").tolist()
