"""What a study finds besides its verdict on the razor, in sentences computed from the run."""

from collections.abc import Iterable

import pandas as pd

from occamtree.study.report.results import PUBLISHED_METRICS, Results

_BASELINES = ["tree", "majority", "nearest_neighbour"]


def reproduction(results: Results) -> str:
    cells = [(*key, metric) for key in results.published.index for metric in PUBLISHED_METRICS]
    if not cells:
        return ""
    misses = [" ".join(cell) for cell in cells if not results.reproduces(*cell)]
    sentence = (
        f"{len(cells) - len(misses)} of the {len(cells)} published cells of errors, nodes, blocks "
        f"and K reproduce{'; not ' + in_words(misses) if misses else ''}."
    )
    for count, title in ("partitions_differ", "partitioning differs"), ("holds", "holds"):
        shares = (
            results.published_share(row, count) for row in results.tables["occam"].itertuples()
        )
        if judged := [share[1] for share in shares if share]:
            sentence += f' The published "{title}" does on {sum(judged)} of {len(judged)}.'
    return sentence


def selection(rows: pd.DataFrame) -> list[str]:
    regrets = _ranked(rows, "measure", "regret")
    if regrets.iloc[0] == regrets["random"]:
        return ["No measure chooses trees better than chance does."]
    best = regrets.index[0]
    own = rows[rows.measure == best]
    ranked = ", ".join(f"{name} {regret:.2f}" for name, regret in regrets.items())
    return [
        f"Choosing a tree by {best} comes nearest to the best candidate.",
        f"On average each way of choosing adds this to the best test error: {ranked}. Allowing "
        f"for the overlap of the splits, {best} clearly beats random choice on "
        f"{sum(own.high < 0)} of {len(own)} data sets, and loses to it on {sum(own.low > 0)}.",
    ]


def prediction(rows: pd.DataFrame) -> list[str]:
    if rows.empty:
        return []
    means = rows.groupby("method", sort=False)[["accuracy", "tie_rate"]].mean()
    best = means.loc[means.accuracy.drop(_BASELINES).idxmax()]
    tree, majority, neighbour = means.accuracy[_BASELINES]
    how = "less accurate than" if best.accuracy < tree else "at least as accurate as"
    return [
        f"Prediction by compression is {how} the tree itself.",
        f"Its best measure, {best.name}, is right on {best.accuracy:.1f}% of test rows on average, "
        f"and ties on {best.tie_rate:.0f}%. The tree is right on {tree:.1f}%, the nearest "
        f"neighbour on {neighbour:.1f}% and the majority class on {majority:.1f}%.",
    ]


def ranking(results: Results) -> str:
    """The models' test errors, where the razor's headline does not cover them all."""
    rows = results.tables["summary"].query("metric in ['test_error', 'test_rmse']")
    models = rows.groupby("dataset").model.transform(" ".join)
    scale = rows.dataset.where(rows.metric == "test_rmse", "%")  # RMSEs do not share one
    sentences = []
    for (unit, _), own in rows.groupby([scale, models], sort=False):
        names, errors = own.dataset.unique(), _ranked(own, "model", "mean")
        if len(errors) != 2 or names[0] not in set(results.headline.dataset):
            where = (
                f"On {names[0]} the" if len(names) == 1 else f"Over {len(names)} data sets the mean"
            )
            what, style = ("error is", "{} {:.1f}%") if unit == "%" else ("RMSE is", "{} {:.4g}")
            figures = ", ".join(style.format(*each) for each in errors.items())
            sentences.append(f"{where} test {what}: {figures}.")
    return " ".join(sentences)


def in_words(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def _ranked(rows: pd.DataFrame, key: str, column: str) -> pd.Series:
    return rows.groupby(key, sort=False)[column].mean().sort_values(kind="stable")
