"""Stages called as plain functions."""

from dataclasses import replace

import numpy as np
import pytest
from occamtree.study.records import read_json, read_splits
from occamtree.study.stages import compress, evaluate, predict, serialize, split, train, validate
from occamtree.trees.learn import CART
from support.tables import random_table

from occamtree.complexity.measures import MEASURES, compression_of, sees_test_labels
from occamtree.study.tree_archive import read_trees, write_trees

LEARNER = {"estimator": "C45Classifier"}
DISTANCES = ["difference", "ratio", "relative", "ncd"]


def one_split(folder, table):
    """Every measure, and every method's predictions."""
    folder.mkdir()
    files = data, splits, trees = folder / "table.npz", folder / "splits.npz", folder / "trees.npz"
    table.save(data)
    split.run(data, splits, "0-0", {"seed": 0, "train_fraction": 0.8})
    train.run(*files, LEARNER)
    measured = [folder / "cv.json"]
    validate.run(data, splits, measured[0], LEARNER, "c45x", 0)
    for rows in "test", "train", "unlabelled":
        (index := folder / rows / "index.json").parent.mkdir()
        serialize.run(*files, index, rows, "exact")
        own = {
            name: c[0]
            for name in MEASURES
            if (c := compression_of(name, "compress")) and c[1] == rows
        }
        measured.append(folder / rows / "sizes.json")
        compress.run(index, measured[-1], own, "compress", 0)
    evaluate.run(*files, measured, folder / "figures.json", "data", "model", list(MEASURES))
    rows, tree = next(read_splits(splits)), next(read_trees(trees))
    found = predict.predict_all(
        tree, table.take(rows.train), table.X[rows.test], DISTANCES, "compress", "exact"
    )
    predict.run(*files, folder / "scores.json", "data", DISTANCES, "compress", "exact")
    return rows.test, read_json(folder / "figures.json")[0], found


def test_permuting_test_labels_changes_no_selection_and_no_prediction(tmp_path):
    table = random_table(0, 400, 3)
    test, figures, predicted = one_split(tmp_path / "true", table)
    y = table.y.copy()
    y[test] = np.random.default_rng(0).permutation(y[test])
    _, permuted, predicted_again = one_split(tmp_path / "permuted", replace(table, y=y))
    changed = {name for name in MEASURES if figures[name] != permuted[name]}
    assert "k_complexity" in changed
    assert all(map(sees_test_labels, changed))
    np.testing.assert_equal(predicted, predicted_again)
    for score in read_json(tmp_path / "permuted/scores.json"):
        assert score["accuracy"] == pytest.approx(
            100 * np.mean(predicted[score["method"]][0] == y[test])
        )


def test_trees_survive_a_file_of_several_batches(tmp_path):
    table = random_table(0, 20_000, 0, level_counts=(-1, -1, 30))
    trees = [
        CART("squared_error", depth).learn(table, np.ones(len(table)))
        for depth in (None, 3, None, None, 2)
    ]
    write_trees(tmp_path / "trees.npz", trees)
    assert "nodes_1" in np.load(tmp_path / "trees.npz")
    np.testing.assert_equal(list(read_trees(tmp_path / "trees.npz")), trees)
