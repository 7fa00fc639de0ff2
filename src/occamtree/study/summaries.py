"""The result tables, from a frame of scores with a row for each data set, model and split."""

from typing import Any

import numpy as np
import pandas as pd

from occamtree.study.statistics import corrected_mean, regrets

ALWAYS = "always "  # before a model's name, as a way of choosing
_NOT_METRICS = ["dataset", "model", "split", "tree", "n_train", "n_test", "partition"]


def without_details(scores: pd.DataFrame) -> pd.DataFrame:
    """A detail of a measure, such as `k_complexity load`, has a space in its name."""
    return scores[[name for name in scores if " " not in name]]


def by_model(scores: pd.DataFrame) -> dict[tuple[str, str], pd.DataFrame]:
    """Each data set's and model's scores, without the columns that only others have."""
    groups = scores.groupby(["dataset", "model"], sort=False)
    return {key: rows.dropna(axis=1, how="all").reset_index(drop=True) for key, rows in groups}


def test_errors(scores: pd.DataFrame) -> np.ndarray:
    return scores["test_error" if "test_error" in scores else "test_rmse"].to_numpy()


def changes(baseline: pd.DataFrame, candidate: pd.DataFrame, measure: str) -> list[np.ndarray]:
    """In each split, how the measure and the test error change."""
    change = candidate[measure].to_numpy() - baseline[measure].to_numpy()
    return [change, test_errors(candidate) - test_errors(baseline)]


def means(scores: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (*key, metric, values.mean(), values.std(), len(values))
        for key, own in by_model(without_details(scores)).items()
        for metric, values in own.drop(columns=_NOT_METRICS, errors="ignore").items()
    ]
    return pd.DataFrame(rows, columns=["dataset", "model", "metric", "mean", "sd", "n"])


def selections(scores: pd.DataFrame, questions: dict[str, dict]) -> pd.DataFrame:
    """The regret of each measure, beside random choice and always taking the same learner."""
    rows, models = [], by_model(scores)
    for dataset, asked in questions.items():
        candidates = {model: own for (name, model), own in models.items() if name == dataset}
        errors = np.column_stack([test_errors(each) for each in candidates.values()])
        by_measure = {"random": regrets(np.zeros_like(errors), errors)} | {
            measure: regrets(np.column_stack([c[measure] for c in candidates.values()]), errors)
            for measure in asked["selection"]
        }
        for model, own in zip(candidates, errors.T, strict=True):
            by_measure[ALWAYS + model] = own - errors.min(axis=1)
        overlap = test_to_train(next(iter(candidates.values())))
        for measure, regret in by_measure.items():
            gap = corrected_mean(regret - by_measure["random"], overlap)
            rows.append(
                (dataset, measure, len(regret), regret.mean(), pd.Series(regret).std(), *gap)
            )
    columns = ["dataset", "measure", "splits", "regret", "sd", "versus_random", "low", "high"]
    return pd.DataFrame(rows, columns=[*columns, "p_value"])


def accuracies(predictions: list[dict[str, Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(predictions, columns=["dataset", "method", "accuracy", "tie_rate"])
    return frame.groupby(["dataset", "method"], sort=False, as_index=False).agg(
        splits=("accuracy", "size"),
        accuracy=("accuracy", "mean"),
        sd=("accuracy", "std"),
        tie_rate=("tie_rate", "mean"),
    )


def test_to_train(scores: pd.DataFrame) -> float:
    return scores["n_test"].mean() / scores["n_train"].mean()
