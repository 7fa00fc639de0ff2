"""Scoring predictions on labelled rows. The library, the commands and the workflow all do so here.

The *error* is the percentage of rows misclassified, or for a number the root of the mean squared
error. The *baseline* is what a tree of one leaf would say.
"""

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.decision import decisions


def row_losses(predictions: np.ndarray, table: Table) -> np.ndarray:
    """For each row whether it is misclassified, or its squared error."""
    if table.schema.target.discrete:
        return predictions != table.y
    return (predictions - table.y) ** 2


def error_of(losses: np.ndarray, weights: np.ndarray | None = None) -> float:
    """The error of rows with these `row_losses`.

    Wrong rows are counted before dividing, so whole weights give the same figure in any order.
    """
    is_classification = losses.dtype == bool
    if not is_classification:
        return float(np.sqrt(np.average(losses, weights=weights)))
    if weights is None:
        return 100 * int(np.count_nonzero(losses)) / len(losses)
    return float(100 * weights[losses].sum() / weights.sum())


def baseline_of(training: Table, weights: np.ndarray | None = None) -> np.ndarray:
    """The class shares of the training rows, or their mean as an array of one."""
    target = training.schema.target
    if not target.discrete:
        return np.array([np.average(training.y, weights=weights)])
    class_weights = np.bincount(training.y, weights=weights, minlength=len(target.levels))
    return class_weights / class_weights.sum()


def baseline_losses(baseline: np.ndarray, test: Table) -> np.ndarray:
    """The `row_losses` of always predicting the baseline's commonest class, or its mean."""
    if test.schema.target.discrete:
        return row_losses(decisions(baseline[None, :], costs=None), test)
    return row_losses(baseline, test)


def auc(score: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> float:
    """The chance that a positive row outscores a negative one. A tie counts half."""
    ranks = np.unique(score, return_inverse=True)[1]
    positive_by_rank = np.bincount(ranks, weights=np.where(positive, weights, 0))
    negative_by_rank = np.bincount(ranks, weights=np.where(positive, 0, weights))
    outscored = negative_by_rank.cumsum() - negative_by_rank / 2
    return float(np.average(outscored, weights=positive_by_rank) / negative_by_rank.sum())


def mean_auc(probabilities: np.ndarray, y: np.ndarray, weights: np.ndarray) -> float | None:
    """The mean, over the classes present, of each one's AUC against the rest. None for one."""
    present = np.unique(y)
    if len(present) < 2:
        return None
    return float(np.mean([auc(probabilities[:, label], y == label, weights) for label in present]))
