"""Does the razor hold? On each data set, and then across them, which is the test that counts."""

from typing import Any

import numpy as np
import pandas as pd

from occamtree.study import statistics
from occamtree.study.summaries import by_model, changes, test_errors, test_to_train
from occamtree.study.sweeps import settings_of, variant_name

_VERDICT = """dataset baseline candidate measure splits partitions_differ holds ties supports
contradicts support_share share_low share_high p_value p_holm coin_holds measure_difference
reorder_noise beyond_window error_difference error_low error_high error_p mean_vote vote_low
vote_high measure_low measure_high measure_gap trees_error code_error"""
_ACROSS = """baseline candidate measure datasets datasets_for datasets_against p_value p_holm
mean_vote vote_low vote_high candidate_simpler candidate_better error_p trees_error code_error
weak_code weak_code_for weak_code_against weak_code_p collection"""
TEST = ["collection", "baseline", "candidate", "measure"]

Questions = dict[str, dict]


def verdicts(scores: pd.DataFrame, questions: Questions) -> pd.DataFrame:
    models = by_model(scores)
    rows = [
        {"dataset": dataset, "baseline": baseline, "candidate": candidate, "measure": measure}
        | verdict(models[dataset, baseline], models[dataset, candidate], measure)
        for dataset, asked in questions.items()
        for baseline, candidate in asked["comparisons"]
        for measure in asked["measures"]
    ]
    frame = pd.DataFrame(rows, columns=_VERDICT.split())
    tests = in_collections(frame, questions).groupby(TEST)["p_value"]
    return frame.assign(p_holm=tests.transform(lambda p: statistics.holm(p.to_numpy())))


def verdict(baseline: pd.DataFrame, candidate: pd.DataFrame, measure: str) -> dict[str, Any]:
    (change, error_change), overlap = changes(baseline, candidate, measure), test_to_train(baseline)
    cast = statistics.votes(change, error_change)
    ties, pro, contra = (int(np.sum(cast == each)) for each in (0, 1, -1))
    vote = statistics.mean_vote(cast, overlap)
    shares = (1 + np.array(vote[:3]) * len(cast) / (pro + contra or np.nan)) / 2
    row = {
        "splits": len(change),
        "partitions_differ": (baseline["partition"] != candidate["partition"]).sum(),
        **{"holds": ties + pro, "ties": ties, "supports": pro, "contradicts": contra},
        **_named("support_share share_low share_high", shares.clip(0, 1)),
        **_named("mean_vote vote_low vote_high p_value", vote),
        "coin_holds": ties + (pro + contra) / 2,
        **_named(
            "measure_difference measure_low measure_high",
            statistics.corrected_mean(change, overlap),
        ),
        "measure_gap": np.abs(change).mean(),
        **_named(
            "error_difference error_low error_high error_p",
            statistics.corrected_mean(error_change, overlap),
        ),
        **_errors(measure, baseline, candidate),
    }
    if f"{measure} variance" in baseline:
        row["reorder_noise"] = np.sqrt(baseline[f"{measure} variance"].mean())
    if f"{measure} load" in baseline:
        row["beyond_window"] = (baseline[f"{measure} load"] > 1).sum()
    return row


def pools(scores: pd.DataFrame, questions: Questions) -> pd.DataFrame:
    """Kendall's tau between each measure and test error, among the trees of each split."""
    rows = []
    for (dataset, model), own in by_model(scores).items():
        shape = own["split"].nunique(), -1
        fits = own["train_error" if "train_error" in own else "train_rmse"].to_numpy()
        for measure in questions[dataset]["measures"]:
            pairs = own[measure].to_numpy().reshape(shape), test_errors(own).reshape(shape)
            taus = np.array(list(map(statistics.kendalls_tau, *pairs)))
            tau, low, high, p_value = statistics.corrected_mean(taus, test_to_train(own))
            rows.append(
                {"dataset": dataset, "model": model, "measure": measure}
                | {"splits": len(taus), "trees": len(own) // len(taus), "tau": tau}
                | {"low": np.maximum(low, -1), "high": np.minimum(high, 1), "p_value": p_value}
                | {"train_error_range": np.ptp(fits.reshape(shape), axis=1).max()}
                | _errors(measure, own)
            )
    return pd.DataFrame(rows)


def as_verdicts(pooled: pd.DataFrame) -> pd.DataFrame:
    """A pool compares a model with itself, and tau is the mean vote of its pairs of trees."""
    same = {"baseline": pooled.model, "candidate": pooled.model, "mean_vote": pooled.tau}
    return pooled.assign(**same).reindex(columns=_VERDICT.split())


def across(per_dataset: pd.DataFrame, questions: Questions) -> pd.DataFrame:
    """Related data sets are averaged first, so that they count once."""
    rows, frame = [], in_collections(per_dataset, questions)
    used = ["mean_vote", "measure_difference", "error_difference", "trees_error", "code_error"]
    for key, own in frame.groupby(TEST, sort=False):
        units = own.groupby("family")[used].mean()
        vote = statistics.across_datasets(units.mean_vote.to_numpy())
        row = dict(zip(TEST, key, strict=True)) | {
            **_named("datasets datasets_for datasets_against p_value", _tally(units.mean_vote)),
            **_named("mean_vote vote_low vote_high", np.clip(vote, -1, 1)),
            **units[["trees_error", "code_error"]].mean(),
        }
        if units.error_difference.notna().all():
            _, _, row["candidate_better"], row["error_p"] = _tally(units.error_difference)
            row["candidate_simpler"] = _tally(units.measure_difference)[2]
        if units.code_error.notna().all():
            weak = _tally(units.mean_vote[units.code_error > units.trees_error])
            row |= _named("weak_code weak_code_for weak_code_against weak_code_p", weak)
        rows.append(row)
    frame = pd.DataFrame(rows, columns=_ACROSS.split())
    return frame.assign(p_holm=statistics.holm(frame.p_value.to_numpy(float)))


def in_collections(frame: pd.DataFrame, questions: Questions) -> pd.DataFrame:
    """Add the family of each data set, and its collection: those that are tested together."""
    return frame.assign(
        family=[questions[name]["family"] for name in frame.dataset],
        collection=[
            variant_name(questions[name]["collection"], settings_of(name)) for name in frame.dataset
        ],
    )


def by_family(rows: pd.DataFrame, key: str, column: str) -> pd.DataFrame:
    """The means of `column`, with a row for each family and a column for each `key`."""
    return rows.pivot_table(column, "family", key, sort=False, dropna=False)


def _tally(effects: pd.Series) -> tuple[int, int, int, float]:
    """How many there are, how many above and below 0, and Wilcoxon's p."""
    signs = statistics.signs(values := effects.to_numpy(float))
    p_value = statistics.across_datasets(values).p_value
    return len(signs), int(sum(signs > 0)), int(sum(signs < 0)), p_value


def _errors(measure: str, *models: pd.DataFrame) -> dict[str, float]:
    """The trees' mean test error, and that of the code if the measure has one."""
    found = {"trees_error": float(np.mean([test_errors(each) for each in models]))}
    has_code = measure == "k_conditional"
    return found | {"code_error": models[0]["code_error"].mean() if has_code else np.nan}


def _named(names: str, values: Any) -> dict[str, Any]:
    return dict(zip(names.split(), values, strict=False))
