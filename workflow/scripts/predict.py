"""Predict each split's test rows by compression, beside three plain ways.

By compression, a row takes the commonest class of the block of training rows that is nearest to
it under some distance. The plain ways are the tree itself, the commonest class of all, and the
nearest training row.
"""

from typing import NamedTuple

import numpy as np
from sklearn.neighbors import NearestNeighbors

from occamtree.complexity.nearest_block import NearestBlock
from occamtree.data.table import Table
from occamtree.models.predictor import Predictor
from occamtree.study.files import read_splits, write_json
from occamtree.study.tree_archive import read_models
from occamtree.trees.scoring import row_losses


class Predicted(NamedTuple):
    """One method's predictions, by test row."""

    classes: np.ndarray
    is_tied: np.ndarray | None = None  # whether several blocks were equally near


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
    """Write each method's accuracy and rate of ties in each split to `scores`, in percent."""
    data = Table.load(table)
    records = []
    for split, tree in zip(read_splits(splits), read_models(trees, data.schema), strict=True):
        training = data.take(split.train)
        test = data.take(split.test)
        by_method = predict_all(tree, training, test.X, distances, compressor, encoding)
        for method, (classes, is_tied) in by_method.items():
            is_wrong = row_losses(classes, test)
            records.append(
                {
                    "dataset": dataset,
                    "method": method,
                    "split": split.number,
                    "accuracy": 100 * np.mean(~is_wrong),
                    "tie_rate": None if is_tied is None else 100 * np.mean(is_tied),
                }
            )
    write_json(scores, records)


def predict_all(
    tree: Predictor,
    training: Table,
    X: np.ndarray,
    distances: list[str],
    compressor: str,
    encoding: str,
) -> dict[str, Predicted]:
    """Return every method's predictions for the rows `X`. Their labels never come in here."""
    nearest_block = NearestBlock(training, tree.leaves(training.X), compressor, encoding)
    class_of_block = nearest_block.class_counts.argmax(axis=1)
    by_method = {}
    for distance, choice in nearest_block.choose(X, distances).items():
        by_method[distance] = Predicted(class_of_block[choice.blocks], is_tied=choice.tied)

    commonest_class = np.bincount(training.y).argmax()
    by_method["tree"] = Predicted(tree.predictions(X))
    by_method["majority"] = Predicted(np.full(len(X), commonest_class))
    by_method["nearest_neighbour"] = Predicted(training.y[_nearest_rows(training, X)])
    return by_method


def _nearest_rows(training: Table, X: np.ndarray) -> np.ndarray:
    """For each row of `X`, return the training row with the least sum of scaled differences."""
    n_train = len(training)
    cells = np.vstack([training.X, X])
    coordinates = []
    for column, n_levels in zip(cells.T, training.schema.level_counts, strict=True):
        if n_levels:
            is_level = column[:, None] == np.arange(n_levels)
            coordinates.append(is_level / 2)  # two levels differ in two places, so by 1 in all
        else:
            coordinates.append(_scaled(column, training_values=column[:n_train]))
    points = np.column_stack(coordinates)

    search = NearestNeighbors(n_neighbors=1, metric="manhattan", algorithm="kd_tree")
    search.fit(points[:n_train])
    return search.kneighbors(points[n_train:], return_distance=False)[:, 0]


def _scaled(values: np.ndarray, training_values: np.ndarray) -> np.ndarray:
    """Scale numbers so that the training values span 0 to 1. A missing one is put mid-range."""
    low = np.fmin.reduce(training_values)
    high = np.fmax.reduce(training_values)
    span = 1 if high == low else high - low
    return np.nan_to_num((values - low) / span, nan=0.5)
