"""Stages called as plain functions."""

from dataclasses import replace

import numpy as np
import pytest
from support.tables import random_table

from occamtree.complexity.measures import MEASURES, TEST_ROWS
from occamtree.models.fit import fit_model
from occamtree.study.files import read_json, read_splits, read_texts, write_texts
from occamtree.study.tree_archive import read_models, write_models
from workflow.scripts import compress, evaluate, forest, predict, serialize, split, train, validate

LEARNER = {"estimator": "C45Classifier"}
DISTANCES = ["difference", "ratio", "relative", "ncd"]


def one_split(folder, table, compressor):
    """Every measure, and every method's predictions."""
    folder.mkdir()
    files = data, splits, trees = folder / "table.npz", folder / "splits.npz", folder / "trees.npz"
    table.save(data)
    split.run(data, splits, "0-0", {"seed": 0, "train_fraction": 0.8})
    train.run(*files, LEARNER)
    measured = [folder / "cv.json"]
    validate.run(data, splits, measured[0], LEARNER | {"graft": "c45x"}, 0)
    for rows in "test", "train", "unlabelled":
        serialize.run(*files, folder / "all.texts", rows, "exact")
        own = {
            k: (m.compressor, m.rewrite)
            for k, m in MEASURES.items()
            if m.compressor and m.sees == rows
        }
        measured.append(folder / rows)
        compress.run(*files, folder / "all.texts", measured[-1], rows, own, "compress", 0)
    forest.run(data, splits, folder / "codes")
    job = {"dataset": "d", "model": "m"}
    evaluate.run(*files, measured, folder / "figures.json", job, list(MEASURES), [folder / "codes"])
    rows, tree = next(read_splits(splits)), next(read_models(trees, table.schema))
    found = predict.predict_all(
        tree, table.take(rows.train), table.X[rows.test], DISTANCES, compressor, "exact"
    )
    predict.run(*files, folder / "scores.json", "data", DISTANCES, compressor, "exact")
    return rows.test, read_json(folder / "figures.json")[0], found


@pytest.mark.parametrize("compressor", ["compress", "table"])
def test_permuting_test_labels_changes_no_selection_and_no_prediction(tmp_path, compressor):
    table = random_table(0, 400, 3)
    test, figures, predicted = one_split(tmp_path / "true", table, compressor)
    y = table.y.copy()
    y[test] = np.random.default_rng(0).permutation(y[test])
    _, permuted, predicted_again = one_split(tmp_path / "permuted", replace(table, y=y), compressor)
    changed = {name for name in MEASURES if figures[name] != permuted[name]}
    assert "k_complexity" in changed
    assert all(MEASURES[name].sees == TEST_ROWS for name in changed)
    np.testing.assert_equal(predicted, predicted_again)
    for score in read_json(tmp_path / "permuted/scores.json"):
        assert score["accuracy"] == pytest.approx(
            100 * np.mean(predicted[score["method"]][0] == y[test])
        )


def test_trees_survive_a_file_of_several_batches(tmp_path):
    table = random_table(0, 20_000, 0, level_counts=(-1, -1, 30))
    depths = None, 3, None, None, 2
    models = [fit_model("CARTRegressor", {"max_depth": depth}, table) for depth in depths]
    write_models(tmp_path / "trees.npz", models)
    assert "nodes_1" in np.load(tmp_path / "trees.npz")
    read = read_models(tmp_path / "trees.npz", table.schema)
    np.testing.assert_equal([each.tree for each in read], [each.tree for each in models])


def test_an_intermediate_appears_only_when_it_is_whole(tmp_path):
    def texts():
        yield 0, b"first"
        assert not (tmp_path / "0-1.texts").exists()
        yield 1, b"second"

    write_texts(tmp_path / "0-1.texts", texts())
    assert [path.name for path in tmp_path.iterdir()] == ["0-1.texts"]
    assert list(read_texts(tmp_path / "0-1.texts")) == [(0, b"first"), (1, b"second")]
