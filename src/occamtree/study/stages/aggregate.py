"""Sum the splits up: means, the razor's verdicts, regrets and accuracies."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from occamtree.study.records import read_json
from occamtree.study.statistics import corrected_mean, holm, regrets, support_share, votes

Row = dict[str, Any]
Figures = dict[str, np.ndarray]  # one model's, each over the splits

_NOT_METRICS = {"dataset", "model", "split", "n_train", "n_test", "partition"}
_VERDICT_COLUMNS = """dataset baseline candidate measure splits partitions_differ holds ties
supports contradicts support_share share_low share_high p_value p_holm coin_holds measure_difference
reorder_noise beyond_window error_difference error_low error_high error_p""".split()  # noqa: SIM905


def run(
    figures: list[Path],
    scores: list[Path],
    splits: Path,
    summary: Path,
    occam: Path,
    questions: dict[str, dict[str, list]],
    selection: Path | None = None,
    prediction: Path | None = None,
) -> None:
    """`questions` gives each data set's comparisons, their measures, and the selection's."""
    for outdated in "selection.csv", "prediction.csv":  # an earlier config may have asked for them
        summary.with_name(outdated).unlink(missing_ok=True)
    records = pd.DataFrame([record for path in figures for record in read_json(path)])
    _write(splits, records[[name for name in records if "." not in name]])
    models: dict[str, dict[str, Figures]] = {dataset: {} for dataset in questions}
    for (dataset, model), rows in records.groupby(["dataset", "model"], sort=False):
        own = rows.dropna(axis=1, how="all")
        models[dataset][model] = {name: column.to_numpy() for name, column in own.items()}
    _write(summary, pd.DataFrame(_means(models)))
    _write(occam, _verdicts(models, questions))
    if selection:
        rows = [
            row for name, asked in questions.items() for row in _regrets(name, models[name], asked)
        ]
        _write(selection, pd.DataFrame(rows))
    if prediction:
        _write(prediction, _accuracies(scores))


def _write(path: Path, frame: pd.DataFrame) -> None:
    frame.to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def _means(models: dict[str, dict[str, Figures]]) -> Iterator[Row]:
    for dataset, own in models.items():
        for model, figures in own.items():
            for metric, values in figures.items():
                if metric not in _NOT_METRICS and "." not in metric:
                    spread = {"mean": values.mean(), "sd": _sd(values), "n": len(values)}
                    yield {"dataset": dataset, "model": model, "metric": metric, **spread}


def _sd(values: np.ndarray) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else np.nan


def _test_errors(figures: Figures) -> np.ndarray:
    return figures["test_error"] if "test_error" in figures else figures["test_rmse"]


def _test_to_train(figures: Figures) -> float:
    return figures["n_test"].mean() / figures["n_train"].mean()


def _verdicts(models: dict[str, dict[str, Figures]], questions: dict[str, dict]) -> pd.DataFrame:
    rows = [
        {"dataset": dataset, "baseline": baseline, "candidate": candidate, "measure": measure}
        | verdict(models[dataset][baseline], models[dataset][candidate], measure)
        for dataset, asked in questions.items()
        for baseline, candidate in asked["comparisons"]
        for measure in asked["measures"]
    ]
    frame = pd.DataFrame(rows, columns=_VERDICT_COLUMNS)
    families = frame.groupby(["baseline", "candidate", "measure"])["p_value"]
    return frame.assign(p_holm=families.transform(lambda p_values: holm(p_values.to_numpy())))


def verdict(baseline: Figures, candidate: Figures, measure: str) -> Row:
    change, error_change = (
        candidate[measure] - baseline[measure],
        _test_errors(candidate) - _test_errors(baseline),
    )
    count, error = (
        votes(change, error_change),
        corrected_mean(error_change, _test_to_train(baseline)),
    )
    share = support_share(count.supports, count.contradicts)
    row: Row = {
        "splits": len(change),
        "partitions_differ": np.count_nonzero(baseline["partition"] != candidate["partition"]),
        "holds": count.ties + count.supports,
        **count._asdict(),
        **dict(zip(("support_share", "share_low", "share_high", "p_value"), share, strict=True)),
        "coin_holds": count.ties + (count.supports + count.contradicts) / 2,
        "measure_difference": change.mean(),
        **dict(zip(("error_difference", "error_low", "error_high", "error_p"), error, strict=True)),
    }
    if (variances := baseline.get(f"{measure}.variance")) is not None:
        row["reorder_noise"] = np.sqrt(np.nanmean(variances))
        row["beyond_window"] = np.count_nonzero(baseline[f"{measure}.load"] > 1)
    return row


def _regrets(dataset: str, models: dict[str, Figures], asked: dict[str, list]) -> Iterator[Row]:
    errors = np.column_stack([_test_errors(figures) for figures in models.values()])
    by_measure = {"random": regrets(np.zeros_like(errors), errors)} | {
        measure: regrets(np.column_stack([each[measure] for each in models.values()]), errors)
        for measure in asked["selection"]
    }
    ratio = _test_to_train(next(iter(models.values())))
    for measure, regret in by_measure.items():
        gap = corrected_mean(regret - by_measure["random"], ratio)
        yield {
            "dataset": dataset,
            "measure": measure,
            "splits": len(regret),
            "regret": regret.mean(),
            "sd": _sd(regret),
            **dict(zip(("versus_random", "low", "high", "p_value"), gap, strict=True)),
        }


def _accuracies(scores: list[Path]) -> pd.DataFrame:
    records = [record for path in scores for record in read_json(path)]
    frame = pd.DataFrame(records, columns=["dataset", "method", "accuracy", "tie_rate"])
    return frame.groupby(["dataset", "method"], sort=False, as_index=False).agg(
        splits=("accuracy", "size"),
        accuracy=("accuracy", "mean"),
        sd=("accuracy", "std"),
        tie_rate=("tie_rate", "mean"),
    )
