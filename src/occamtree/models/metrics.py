"""The figures that `evaluate` gives: how well models predict held-out rows, beside a baseline."""

from typing import Any, NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.learners.costs import cost_matrix
from occamtree.models.model import Model
from occamtree.trees.decision import decisions
from occamtree.trees.scoring import baseline_losses, error_of, mean_auc, row_losses

_LEAST_PROBABILITY = 1e-15  # keeps the log loss finite


class Trial(NamedTuple):
    """A model, its test rows and their weights, and what a tree of one leaf would say."""

    model: Model
    table: Table
    weights: np.ndarray
    baseline: np.ndarray  # the class shares of the training rows, or their mean


def scores(trials: list[Trial], counted: bool) -> dict[str, Any]:
    """Figures over all the trials' rows. `counted` says that a weight is a number of rows.

    The `spread` is the error's standard deviation over the trials, or one trial's standard error.
    """
    predictions = []
    losses = []
    of_baseline = []
    for model, table, _, baseline in trials:
        predictions.append(model.predictions(table.X))
        losses.append(row_losses(predictions[-1], table))
        of_baseline.append(baseline_losses(baseline, table))
    y = np.concatenate([trial.table.y for trial in trials])
    weights = np.concatenate([trial.weights for trial in trials])
    error = error_of(np.concatenate(losses), weights)
    baseline_error = error_of(np.concatenate(of_baseline), weights)

    figures: dict[str, Any]
    if trials[0].table.schema.target.discrete:
        figures = {"error": error, "baseline_error": baseline_error}
        figures |= _of_probabilities(trials, weights)
        figures |= _of_decisions(trials, y, np.concatenate(predictions), weights)
    else:
        variance = np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
        r2 = 1 - error**2 / variance if variance else None
        figures = {"rmse": error, "baseline_rmse": baseline_error, "r2": r2}

    if len(trials) == 1:
        spread = _standard_error(losses[0], trials[0], counted)
    else:
        by_trial = zip(losses, trials, strict=True)
        errors = [error_of(trial_losses, trial.weights) for trial_losses, trial in by_trial]
        spread = float(np.std(errors, ddof=1))
    return figures | {
        "leaves": np.mean([trial.model.get_n_leaves() for trial in trials]),
        "spread": spread,
        "splits": len(trials),
        "test_rows": len(y),
    }


def _standard_error(losses: np.ndarray, trial: Trial, counted: bool) -> float:
    """The standard error of one trial's error.

    Rows of one group are not independent, so their deviations are added up before squaring.
    """
    shares = trial.weights / trial.weights.sum()
    mean_loss = np.average(losses, weights=trial.weights)
    deviations = shares * (losses - mean_loss)
    groups = trial.table.groups
    if groups is not None and len(np.unique(groups)) < len(groups):
        deviations = np.bincount(groups, weights=deviations)
    elif counted:  # a weight of n is n independent rows
        deviations = deviations / np.sqrt(trial.weights)
    of_mean_loss = float(np.linalg.norm(deviations))
    if trial.table.schema.target.discrete:
        return 100 * of_mean_loss
    if mean_loss == 0:
        return 0.0
    return of_mean_loss / (2 * np.sqrt(mean_loss))  # that of its root, by the delta method


def _of_probabilities(trials: list[Trial], weights: np.ndarray) -> dict[str, Any]:
    """AUC and log loss. AUC is taken within each trial, as different models' scores don't mix."""
    of_true_class = []
    areas = []
    for model, table, trial_weights, _ in trials:
        probabilities = model.expected(table.X)
        n_unseen_classes = len(table.schema.target.levels) - probabilities.shape[1]
        probabilities = np.pad(probabilities, [(0, 0), (0, n_unseen_classes)])
        of_true_class.append(probabilities[np.arange(len(table)), table.y])
        area = mean_auc(probabilities, table.y, trial_weights)
        if area is not None:
            areas.append(area)
    by_baseline = [trial.baseline[trial.table.y] for trial in trials]
    return {
        "auc": np.mean(areas) if areas else None,
        "log_loss": _log_loss(np.concatenate(of_true_class), weights),
        "baseline_log_loss": _log_loss(np.concatenate(by_baseline), weights),
    }


def _log_loss(of_true_class: np.ndarray, weights: np.ndarray) -> float:
    return -np.average(np.log(of_true_class.clip(min=_LEAST_PROBABILITY)), weights=weights)


def _of_decisions(
    trials: list[Trial], y: np.ndarray, predictions: np.ndarray, weights: np.ndarray
) -> dict[str, Any]:
    """Each class's recall, the confusion matrix, and with costs the mean cost of a row."""
    classes = trials[0].table.schema.target.levels
    confusion = np.zeros((len(classes), len(classes)))
    np.add.at(confusion, (y, predictions), weights)
    recall = {}
    for label, name in enumerate(classes):
        total = confusion[label].sum()
        recall[name] = 100 * confusion[label, label] / total if total else None
    figures: dict[str, Any] = {"recall": recall, "confusion": confusion.tolist()}

    costs = cost_matrix(trials[0].model.parameters.get("costs"), classes)
    if costs is not None:
        guesses = decisions(np.array([trial.baseline for trial in trials]), costs)
        guess_by_row = guesses.repeat([len(trial.table) for trial in trials])
        figures["cost"] = np.average(costs[y, predictions], weights=weights)
        figures["baseline_cost"] = np.average(costs[y, guess_by_row], weights=weights)
    return figures
