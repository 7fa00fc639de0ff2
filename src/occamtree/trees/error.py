"""How wrong a tree is."""

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.route import predict_classes, predict_values
from occamtree.trees.tree import Tree


def predictions(tree: Tree, X: np.ndarray, classify: bool) -> np.ndarray:
    return predict_classes(tree, X) if classify else predict_values(tree, X, False)[:, 0]


def losses(tree: Tree, table: Table) -> np.ndarray:
    """For each row 0 or 1, or the squared error."""
    classify = table.schema.target.discrete
    predicted = predictions(tree, table.X, classify)
    return predicted != table.y if classify else (predicted - table.y) ** 2


def error_of(row_losses: np.ndarray) -> float:
    """The percentage misclassified, or the root of the mean squared error."""
    if row_losses.dtype == bool:
        return 100 * int(np.count_nonzero(row_losses)) / len(row_losses)
    return float(np.sqrt(row_losses.mean()))
