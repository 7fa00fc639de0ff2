"""Does the razor hold? On each data set, and then across them, which is the test that counts.

A *test* is one comparison of two models, under one measure, on one collection of data sets. Each
data set's splits vote on it, as `statistics` describes. The mean votes are then averaged within
each family of related data sets, and the families are the independent units of the test.

A measure such as conditional K prices predictions by a *code*, which is itself a forest's
predictions. Such a measure may merely borrow the code's accuracy, so the test is repeated on the
families with a *weak code*: one that has more test error than the trees.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from occamtree.complexity.measures import measure_named
from occamtree.study import statistics
from occamtree.study.summaries import by_model, changes, test_errors, test_to_train
from occamtree.study.sweeps import settings_of, variant_name

TEST = ["collection", "baseline", "candidate", "measure"]  # the columns that identify a test

# The columns of occam.csv and across.csv. Each is there even if no row has a value for it.
_VERDICT_COLUMNS = """
    dataset baseline candidate measure splits partitions_differ holds ties supports contradicts
    support_share share_low share_high p_value p_holm coin_holds measure_difference reorder_noise
    beyond_window error_difference error_low error_high error_p mean_vote vote_low vote_high
    measure_low measure_high measure_gap trees_error code_error
"""
_ACROSS_COLUMNS = """
    baseline candidate measure datasets datasets_for datasets_against p_value p_holm mean_vote
    vote_low vote_high candidate_simpler candidate_better error_p trees_error code_error weak_code
    weak_code_for weak_code_against weak_code_p collection
"""
_AVERAGED_BY_FAMILY = [
    "mean_vote",
    "measure_difference",
    "error_difference",
    "trees_error",
    "code_error",
]

Questions = dict[str, dict]  # by data set, as from `Plan.questions`
Row = dict[str, Any]


class _Tally(NamedTuple):
    """The signs of some families' effects, and Wilcoxon's p for them."""

    n_families: int
    n_positive: int
    n_negative: int
    p_value: float


def verdicts(scores: pd.DataFrame, questions: Questions) -> pd.DataFrame:
    """Return a row for each data set, comparison and measure.

    Holm's correction is over the data sets of each test.
    """
    models = by_model(scores)
    rows = []
    for dataset, question in questions.items():
        for baseline, candidate in question["comparisons"]:
            pair = (models[dataset, baseline], models[dataset, candidate])
            for measure in question["measures"]:
                row: Row = {
                    "dataset": dataset,
                    "baseline": baseline,
                    "candidate": candidate,
                    "measure": measure,
                }
                row |= verdict(*pair, measure)
                row |= _mean_errors(pair, measure)
                rows.append(row)
    frame = pd.DataFrame(rows, columns=_VERDICT_COLUMNS.split())
    p_values_by_test = in_collections(frame, questions).groupby(TEST)["p_value"]
    return frame.assign(p_holm=p_values_by_test.transform(lambda p: statistics.holm(p.to_numpy())))


def verdict(baseline: pd.DataFrame, candidate: pd.DataFrame, measure: str) -> Row:
    """Compare two models' scores on one data set: the votes, and the changes behind them."""
    measure_change, error_change = changes(baseline, candidate, measure)
    overlap = test_to_train(baseline)
    measure_difference = statistics.corrected_mean(measure_change, overlap)
    error_difference = statistics.corrected_mean(error_change, overlap)
    row = {
        "splits": len(measure_change),
        "partitions_differ": (baseline["partition"] != candidate["partition"]).sum(),
        "measure_difference": measure_difference.value,
        "measure_low": measure_difference.low,
        "measure_high": measure_difference.high,
        "measure_gap": np.abs(measure_change).mean(),
        "error_difference": error_difference.value,
        "error_low": error_difference.low,
        "error_high": error_difference.high,
        "error_p": error_difference.p_value,
    }
    row |= _count_votes(statistics.votes(measure_change, error_change), overlap)
    # Only the measures that compress a text have these details.
    if f"{measure} variance" in baseline:
        row["reorder_noise"] = np.sqrt(baseline[f"{measure} variance"].mean())
    if f"{measure} load" in baseline:
        row["beyond_window"] = (baseline[f"{measure} load"] > 1).sum()
    return row


def _count_votes(votes: np.ndarray, overlap: float) -> Row:
    """Return the counts of one data set's votes, their mean, and the razor's share of them.

    A vote is 1 for the razor, -1 against it, or 0 for a tie; all but ties are *decisive*. `overlap`
    is the ratio of test rows to training rows, by which the mean's interval is widened.
    """
    ties = int(np.sum(votes == 0))
    supports = int(np.sum(votes == 1))
    contradicts = int(np.sum(votes == -1))
    n_decisive = supports + contradicts
    mean_vote = statistics.mean_vote(votes, overlap)

    def share_of_decisive(mean: float) -> float:
        """Convert a mean of all votes to the share of the decisive ones that support the razor."""
        if n_decisive == 0:
            return np.nan
        mean_of_decisive = mean * len(votes) / n_decisive  # from -1, all against, to 1, all for
        return np.clip((1 + mean_of_decisive) / 2, 0, 1)  # an interval may reach past either end

    return {
        "ties": ties,
        "supports": supports,
        "contradicts": contradicts,
        "holds": ties + supports,  # Paul's poster (see the README) counts a tie for the razor
        "coin_holds": ties + n_decisive / 2,  # what a coin would score by that count
        "support_share": share_of_decisive(mean_vote.value),
        "share_low": share_of_decisive(mean_vote.low),
        "share_high": share_of_decisive(mean_vote.high),
        "mean_vote": mean_vote.value,
        "vote_low": mean_vote.low,
        "vote_high": mean_vote.high,
        "p_value": mean_vote.p_value,
    }


def _mean_errors(models: tuple[pd.DataFrame, ...], measure: str) -> Row:
    """Return the models' mean test error, and that of the code if the measure has one."""
    has_code = measure_named(measure).has_code
    return {
        "trees_error": float(np.mean([test_errors(scores) for scores in models])),
        "code_error": models[0]["code_error"].mean() if has_code else np.nan,
    }


def pools(scores: pd.DataFrame, questions: Questions) -> pd.DataFrame:
    """Return a row for each data set, model and measure of a study with pools of trees."""
    rows = []
    for (dataset, model), model_scores in by_model(scores).items():
        for measure in questions[dataset]["measures"]:
            row = {"dataset": dataset, "model": model, "measure": measure}
            row |= _pool_verdict(model_scores, measure)
            row |= _mean_errors((model_scores,), measure)
            rows.append(row)
    return pd.DataFrame(rows)


def _pool_verdict(scores: pd.DataFrame, measure: str) -> Row:
    """Return the mean over the splits of Kendall's tau between a measure and the test error."""
    n_splits = scores["split"].nunique()
    by_split_and_tree = (n_splits, len(scores) // n_splits)
    complexities = scores[measure].to_numpy().reshape(by_split_and_tree)
    errors = test_errors(scores).reshape(by_split_and_tree)
    train_column = "train_error" if "train_error" in scores else "train_rmse"
    train_errors = scores[train_column].to_numpy().reshape(by_split_and_tree)

    taus = [statistics.kendalls_tau(complexities[row], errors[row]) for row in range(n_splits)]
    tau = statistics.corrected_mean(np.array(taus), test_to_train(scores))
    return {
        "splits": n_splits,
        "trees": errors.shape[1],
        "tau": tau.value,
        "low": np.maximum(tau.low, -1),
        "high": np.minimum(tau.high, 1),
        "p_value": tau.p_value,
        "train_error_range": np.ptp(train_errors, axis=1).max(),  # 0 if all trees fit alike
    }


def as_verdicts(pooled: pd.DataFrame) -> pd.DataFrame:
    """Return the table of `pools` in the form of that of `verdicts`.

    A pool compares a model with itself, and tau is the mean vote of its pairs of trees.
    """
    renamed = pooled.assign(baseline=pooled.model, candidate=pooled.model, mean_vote=pooled.tau)
    return renamed.reindex(columns=_VERDICT_COLUMNS.split())


def across(per_dataset: pd.DataFrame, questions: Questions) -> pd.DataFrame:
    """Return a row for each test, from the verdicts on single data sets.

    Holm's correction is over all the tests.
    """
    rows = []
    for test, test_rows in in_collections(per_dataset, questions).groupby(TEST, sort=False):
        families = test_rows.groupby("family")[_AVERAGED_BY_FAMILY].mean()
        rows.append(dict(zip(TEST, test, strict=True)) | _verdict_across(families))
    frame = pd.DataFrame(rows, columns=_ACROSS_COLUMNS.split())
    return frame.assign(p_holm=statistics.holm(frame.p_value.to_numpy(float)))


def _verdict_across(families: pd.DataFrame) -> Row:
    """Return the outcome of one test, from a row of means for each family."""
    mean_vote = statistics.across_datasets(families.mean_vote.to_numpy())
    votes = _tally(families.mean_vote)
    mean_errors = families[["trees_error", "code_error"]].mean()
    row = {
        "datasets": votes.n_families,
        "datasets_for": votes.n_positive,
        "datasets_against": votes.n_negative,
        "p_value": votes.p_value,
        "mean_vote": np.clip(mean_vote.value, -1, 1),
        "vote_low": np.clip(mean_vote.low, -1, 1),
        "vote_high": np.clip(mean_vote.high, -1, 1),
        "trees_error": mean_errors.trees_error,
        "code_error": mean_errors.code_error,
    }
    has_two_models = families.error_difference.notna().all()  # a pool has not
    if has_two_models:
        errors = _tally(families.error_difference)
        row["candidate_better"] = errors.n_negative
        row["error_p"] = errors.p_value
        row["candidate_simpler"] = _tally(families.measure_difference).n_negative
    if families.code_error.notna().all():
        has_weak_code = families.code_error > families.trees_error
        weak_votes = _tally(families.mean_vote[has_weak_code])
        row["weak_code"] = weak_votes.n_families
        row["weak_code_for"] = weak_votes.n_positive
        row["weak_code_against"] = weak_votes.n_negative
        row["weak_code_p"] = weak_votes.p_value
    return row


def _tally(effects: pd.Series) -> _Tally:
    values = effects.to_numpy(float)
    signs = statistics.signs(values)
    return _Tally(
        n_families=len(values),
        n_positive=int(np.sum(signs > 0)),
        n_negative=int(np.sum(signs < 0)),
        p_value=statistics.across_datasets(values).p_value,
    )


def in_collections(frame: pd.DataFrame, questions: Questions) -> pd.DataFrame:
    """Add each row's family and collection. Each value of a sweep has a collection of its own."""
    families = [questions[dataset]["family"] for dataset in frame.dataset]
    collections = [
        variant_name(questions[dataset]["collection"], settings_of(dataset))
        for dataset in frame.dataset
    ]
    return frame.assign(family=families, collection=collections)


def by_family(rows: pd.DataFrame, key: str, column: str) -> pd.DataFrame:
    """Return the means of `column`, with a row for each family and a column for each `key`."""
    return rows.pivot_table(column, index="family", columns=key, sort=False, dropna=False)
