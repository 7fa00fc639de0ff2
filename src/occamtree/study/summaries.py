"""Means, regrets and accuracies: the result tables that need no verdict.

They come from the *scores*: a frame with a row for each data set, model and split, and a column
for each error and measure. A *detail* of a measure, such as `k_complexity load`, is a further
column with a space in its name.
"""

from typing import Any

import numpy as np
import pandas as pd

from occamtree.study.statistics import corrected_mean, regrets

ALWAYS = "always "  # before a model's name, as a way of choosing
_NOT_METRICS = ["dataset", "model", "split", "tree", "n_train", "n_test", "partition"]


def without_details(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[[column for column in scores if " " not in column]]


def by_model(scores: pd.DataFrame) -> dict[tuple[str, str], pd.DataFrame]:
    """Return each data set's and model's scores, without the columns that only others have."""
    groups = scores.groupby(["dataset", "model"], sort=False)
    return {key: rows.dropna(axis=1, how="all").reset_index(drop=True) for key, rows in groups}


def test_errors(scores: pd.DataFrame) -> np.ndarray:
    """Return one model's test error, or for a number its RMSE, in each split."""
    column = "test_error" if "test_error" in scores else "test_rmse"
    return scores[column].to_numpy()


def test_to_train(scores: pd.DataFrame) -> float:
    """Return the ratio of test rows to training rows, which says how much splits overlap."""
    return scores["n_test"].mean() / scores["n_train"].mean()


def changes(
    baseline: pd.DataFrame, candidate: pd.DataFrame, measure: str
) -> tuple[np.ndarray, np.ndarray]:
    """Return how the measure and the test error change from baseline to candidate, by split."""
    measure_change = candidate[measure].to_numpy() - baseline[measure].to_numpy()
    error_change = test_errors(candidate) - test_errors(baseline)
    return measure_change, error_change


def means(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the mean and standard deviation over the splits of each model's metrics."""
    rows = []
    for (dataset, model), model_scores in by_model(without_details(scores)).items():
        metrics = model_scores.drop(columns=_NOT_METRICS, errors="ignore")
        for metric, values in metrics.items():
            rows.append((dataset, model, metric, values.mean(), values.std(), len(values)))
    return pd.DataFrame(rows, columns=["dataset", "model", "metric", "mean", "sd", "n"])


def selections(scores: pd.DataFrame, questions: dict[str, dict]) -> pd.DataFrame:
    """Return the regret of each way to choose among a data set's models, against random choice."""
    models = by_model(scores)
    rows = []
    for dataset, question in questions.items():
        candidates = {model: frame for (name, model), frame in models.items() if name == dataset}
        overlap = test_to_train(next(iter(candidates.values())))
        regrets_by_chooser = _regrets_by_chooser(candidates, question["selection"])
        for chooser, regret in regrets_by_chooser.items():
            versus_random = corrected_mean(regret - regrets_by_chooser["random"], overlap)
            rows.append(
                {
                    "dataset": dataset,
                    "measure": chooser,
                    "splits": len(regret),
                    "regret": regret.mean(),
                    "sd": pd.Series(regret).std(),  # NumPy would warn about a single split
                    "versus_random": versus_random.value,
                    "low": versus_random.low,
                    "high": versus_random.high,
                    "p_value": versus_random.p_value,
                }
            )
    return pd.DataFrame(rows)


def _regrets_by_chooser(
    candidates: dict[str, pd.DataFrame], measures: list[str]
) -> dict[str, np.ndarray]:
    """Return the regret in each split of choosing at random, by a measure, or always one model."""
    errors = np.column_stack([test_errors(scores) for scores in candidates.values()])
    all_tied = np.zeros_like(errors)
    by_chooser = {"random": regrets(all_tied, errors)}
    for measure in measures:
        complexities = np.column_stack([scores[measure] for scores in candidates.values()])
        by_chooser[measure] = regrets(complexities, errors)
    for model, model_errors in zip(candidates, errors.T, strict=True):
        by_chooser[ALWAYS + model] = model_errors - errors.min(axis=1)
    return by_chooser


def accuracies(predictions: list[dict[str, Any]]) -> pd.DataFrame:
    """Return each method's mean accuracy on each data set, from the records of `predict`."""
    frame = pd.DataFrame(predictions, columns=["dataset", "method", "accuracy", "tie_rate"])
    return frame.groupby(["dataset", "method"], sort=False, as_index=False).agg(
        splits=("accuracy", "size"),
        accuracy=("accuracy", "mean"),
        sd=("accuracy", "std"),
        tie_rate=("tie_rate", "mean"),
    )
