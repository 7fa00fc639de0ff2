"""Predict each split's test rows by compression, beside three plain ways."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from occamtree.complexity.nearest_block import NearestBlock
from occamtree.data.table import Table
from occamtree.models.predictor import Predictor
from occamtree.study.files import read_splits, write_json
from occamtree.study.tree_archive import read_models

Predicted = dict[str, tuple[np.ndarray, np.ndarray | None]]  # classes, and which were ties


def run(
    table: str,
    splits: str,
    trees: str,
    scores: str,
    dataset: str,
    distances: list[str],
    compressor: str,
    encoding: str,
) -> None:
    data, records = Table.load(table), []
    for split, tree in zip(read_splits(splits), read_models(trees, data.schema), strict=True):
        training, new = data.take(split.train), data.X[split.test]
        found = predict_all(tree, training, new, distances, compressor, encoding)
        records += [
            {
                "dataset": dataset,
                "method": method,
                "split": split.number,
                "accuracy": 100 * np.mean(classes == data.y[split.test]),
                "tie_rate": None if tied is None else 100 * np.mean(tied),
            }
            for method, (classes, tied) in found.items()
        ]
    write_json(scores, records)


def predict_all(
    tree: Predictor,
    training: Table,
    X: np.ndarray,
    distances: list[str],
    compressor: str,
    encoding: str,
) -> Predicted:
    """Every method's predictions. The test labels never come in here."""
    blocks = NearestBlock(training, tree.leaves(training.X), compressor, encoding)
    choices, majorities = blocks.choose(X, distances), blocks.class_counts.argmax(axis=1)
    found: Predicted = {name: (majorities[c.blocks], c.tied) for name, c in choices.items()}
    return found | {
        "tree": (tree.predictions(X), None),
        "majority": (np.full(len(X), np.bincount(training.y).argmax()), None),
        "nearest_neighbour": (training.y[_nearest_rows(training, X)], None),
    }


def _nearest_rows(training: Table, X: np.ndarray) -> np.ndarray:
    """By the sum of differences, each scaled to 1 at most. A missing number is mid-range."""
    both, n_train, columns = np.vstack([training.X, X]), len(training), []
    for column, levels in zip(both.T, training.schema.level_counts, strict=True):
        if levels:
            columns.append((column[:, None] == np.arange(levels)) / 2)
        else:
            low, high = np.fmin.reduce(column[:n_train]), np.fmax.reduce(column[:n_train])
            columns.append(np.nan_to_num((column - low) / (high - low or 1), nan=0.5))
    points = np.column_stack(columns)
    search = NearestNeighbors(n_neighbors=1, metric="manhattan", algorithm="kd_tree")
    return search.fit(points[:n_train]).kneighbors(points[n_train:], return_distance=False)[:, 0]
