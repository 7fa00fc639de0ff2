"""The result tables, from a frame of scores with a row for each data set, model and split."""

from typing import Any

import numpy as np
import pandas as pd

from occamtree.study.statistics import corrected_mean, holm, regrets, support_share, votes

_NOT_METRICS = ["dataset", "model", "split", "n_train", "n_test", "partition"]
_VERDICT_COLUMNS = """dataset baseline candidate measure splits partitions_differ holds ties
supports contradicts support_share share_low share_high p_value p_holm coin_holds measure_difference
reorder_noise beyond_window error_difference error_low error_high error_p""".split()  # noqa: SIM905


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
        for metric, values in own.drop(columns=_NOT_METRICS).items()
    ]
    return pd.DataFrame(rows, columns=["dataset", "model", "metric", "mean", "sd", "n"])


def verdicts(scores: pd.DataFrame, questions: dict[str, dict]) -> pd.DataFrame:
    models = by_model(scores)
    rows = [
        {"dataset": dataset, "baseline": baseline, "candidate": candidate, "measure": measure}
        | verdict(models[dataset, baseline], models[dataset, candidate], measure)
        for dataset, asked in questions.items()
        for baseline, candidate in asked["comparisons"]
        for measure in asked["measures"]
    ]
    frame = pd.DataFrame(rows, columns=_VERDICT_COLUMNS)
    families = frame.groupby(["baseline", "candidate", "measure"])["p_value"]
    return frame.assign(p_holm=families.transform(lambda p_values: holm(p_values.to_numpy())))


def verdict(baseline: pd.DataFrame, candidate: pd.DataFrame, measure: str) -> dict[str, Any]:
    change, error_change = changes(baseline, candidate, measure)
    cast = votes(change, error_change)
    ties, pro, contra = (int(np.sum(cast == each)) for each in ("ties", "supports", "contradicts"))
    share, error = (
        support_share(pro, contra),
        corrected_mean(error_change, _test_to_train(baseline)),
    )
    row = {
        "splits": len(change),
        "partitions_differ": (baseline["partition"] != candidate["partition"]).sum(),
        **{"holds": ties + pro, "ties": ties, "supports": pro, "contradicts": contra},
        **dict(zip(("support_share", "share_low", "share_high", "p_value"), share, strict=True)),
        "coin_holds": ties + (pro + contra) / 2,
        "measure_difference": change.mean(),
        **dict(zip(("error_difference", "error_low", "error_high", "error_p"), error, strict=True)),
    }
    if f"{measure} variance" in baseline:
        row["reorder_noise"] = np.sqrt(baseline[f"{measure} variance"].mean())
    if f"{measure} load" in baseline:
        row["beyond_window"] = (baseline[f"{measure} load"] > 1).sum()
    return row


def selections(scores: pd.DataFrame, questions: dict[str, dict]) -> pd.DataFrame:
    rows, models = [], by_model(scores)
    for dataset, asked in questions.items():
        candidates = [own for (name, _), own in models.items() if name == dataset]
        errors = np.column_stack([test_errors(each) for each in candidates])
        by_measure = {"random": regrets(np.zeros_like(errors), errors)} | {
            measure: regrets(np.column_stack([each[measure] for each in candidates]), errors)
            for measure in asked["selection"]
        }
        for measure, regret in by_measure.items():
            gap = corrected_mean(regret - by_measure["random"], _test_to_train(candidates[0]))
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


def _test_to_train(scores: pd.DataFrame) -> float:
    return scores["n_test"].mean() / scores["n_train"].mean()
