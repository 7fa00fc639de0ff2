"""How well a model predicts rows that it has not seen, beside the plainest guess."""

from typing import Any, NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.learners.costs import cost_matrix
from occamtree.models.model import Model

_LEAST_PROBABILITY = 1e-15


class Trial(NamedTuple):
    """A model, its test rows and their weights, and what a tree of one leaf would say."""

    model: Model
    table: Table
    weights: np.ndarray
    baseline: np.ndarray  # the class shares of the training rows, or their mean


def scores(trials: list[Trial], counted: bool) -> dict[str, Any]:
    """Figures over all the trials' rows. `counted` says that a weight is a number of rows."""
    y = np.concatenate([each.table.y for each in trials])
    weights = np.concatenate([each.weights for each in trials])
    shares, target = weights / weights.sum(), trials[0].table.schema.target
    predicted = np.concatenate([each.model.outputs(each.table.X) for each in trials])
    sizes = [len(each.table) for each in trials]
    baselines = np.repeat([each.baseline for each in trials], sizes, axis=0)
    losses = 100.0 * (predicted != y) if target.discrete else (predicted - y) ** 2
    loss = shares @ losses
    sums = np.bincount(trial := np.repeat(np.arange(len(sizes)), sizes), shares * losses)
    by_trial = sums / np.bincount(trial, shares)
    standard_error = (
        _standard_error(losses - loss, weights, counted, trials[0].table.groups)
        if len(trials) == 1
        else 0
    )
    if target.discrete:
        found = {"error": loss, "baseline_error": 100 * shares @ (baselines.argmax(axis=1) != y)}
        found |= _of_classes(trials, y, predicted, weights, baselines)
    else:
        rmse, variance, by_trial = np.sqrt(loss), shares @ (y - shares @ y) ** 2, np.sqrt(by_trial)
        found = {"rmse": rmse, "baseline_rmse": np.sqrt(shares @ (baselines[:, 0] - y) ** 2)}
        found["r2"] = 1 - loss / variance if variance else None
        standard_error /= 2 * rmse or 1  # by the delta method
    return found | {
        "leaves": np.mean([each.model.get_n_leaves() for each in trials]),
        "spread": standard_error if len(trials) == 1 else by_trial.std(ddof=1),
        "splits": len(trials),
        "test_rows": len(y),
    }


def auc(score: np.ndarray, positive: np.ndarray, weights: np.ndarray) -> float:
    """The chance that a positive row outscores a negative one. A tie counts half."""
    ranks = np.unique(score, return_inverse=True)[1]
    above, below = (np.bincount(ranks, weights * side) for side in (positive, ~positive))
    return float((above / above.sum()) @ (below.cumsum() - below / 2) / below.sum())


def _standard_error(
    deviations: np.ndarray, weights: np.ndarray, counted: bool, units: np.ndarray | None
) -> float:
    """Rows of one unit are not independent, so their deviations are added up first."""
    shares = weights / weights.sum()
    if units is not None and len(np.unique(units)) < len(units):
        return float(np.linalg.norm(np.bincount(units, shares * deviations)))
    return float(np.linalg.norm(shares * deviations / (np.sqrt(weights) if counted else 1)))


def _of_classes(
    trials: list[Trial],
    y: np.ndarray,
    predicted: np.ndarray,
    weights: np.ndarray,
    baselines: np.ndarray,
) -> dict[str, Any]:
    classes, shares = trials[0].table.schema.target.levels, weights / weights.sum()
    own, areas = [], []
    for model, table, row_weights, _ in trials:
        probabilities = model.probabilities(table.X)
        unknown = len(classes) - probabilities.shape[1]  # classes that a saved model never saw
        probabilities = np.pad(probabilities, [(0, 0), (0, unknown)])
        own.append(probabilities[np.arange(len(table)), table.y])
        # Within each trial, since pooling would rank the rows of different trees together.
        if len(present := np.unique(table.y)) > 1:
            areas.append(
                np.mean([auc(probabilities[:, k], table.y == k, row_weights) for k in present])
            )
    size = len(classes)
    confusion = np.bincount(y * size + predicted, weights, size**2).reshape(size, size)
    totals = confusion.sum(axis=1)
    found = {
        "auc": np.mean(areas) if areas else None,
        "log_loss": -shares @ np.log(np.concatenate(own).clip(_LEAST_PROBABILITY)),
        "baseline_log_loss": -shares
        @ np.log(baselines[np.arange(len(y)), y].clip(_LEAST_PROBABILITY)),
        "recall": {
            c: 100 * confusion[k, k] / totals[k] if totals[k] else None
            for k, c in enumerate(classes)
        },
        "confusion": confusion.tolist(),
    }
    if (costs := cost_matrix(trials[0].model.parameters.get("costs"), classes)) is not None:
        found["cost"] = shares @ costs[y, predicted]
        found["baseline_cost"] = shares @ costs[y, (baselines @ costs).argmin(axis=1)]
    return found
