"""What a study finds besides its verdict on the razor, in sentences computed from the run."""

import pandas as pd

from occamtree.complexity.measures import measure_named
from occamtree.study.report.phrases import counted, in_words, p_text
from occamtree.study.report.results import Results
from occamtree.study.statistics import across_datasets
from occamtree.study.summaries import ALWAYS
from occamtree.study.verdicts import by_family, in_collections

_BASELINES = ["tree", "majority", "nearest_neighbour"]


def regrets(results: Results) -> pd.DataFrame:
    """By family of data sets, the mean regret of each way of choosing that they all have."""
    rows = in_collections(results.tables["selection"], results.questions)
    return by_family(rows, "measure", "regret").dropna(axis=1)


def selection(regrets: pd.DataFrame) -> list[str]:
    means = regrets.mean().sort_values(kind="stable")
    fixed = [name for name in means.index if name.startswith(ALWAYS)]
    measures = [name for name in means.index if name not in ("random", *fixed)]
    if not measures:
        return []
    best, said = measures[0], []
    for other in dict.fromkeys(["random", *fixed[:1], *{"cv_error"} & set(measures[1:])]):
        gap = across_datasets((regrets[best] - regrets[other]).to_numpy())
        test = f" (95% interval {gap.low:+.2f} to {gap.high:+.2f}, {p_text(gap.p_value)})"
        said.append(f"{gap.value:+.2f} from {other}" + test * (len(regrets) > 1))
    if means[best] >= means["random"]:
        headline = "No measure chooses trees better than chance does."
    elif fixed and means[best] >= means[fixed[0]]:
        headline = f"No measure chooses trees better than {fixed[0].replace(' ', ' taking ', 1)}."
    else:
        headline = f"Choosing a tree by {measure_named(best).title} comes nearest to the best one."
    ranked = ", ".join(f"{name} {means[name]:.2f}" for name in means.index if name not in fixed[1:])
    return [
        headline,
        f"On {counted(len(regrets), 'data set')}, each way of choosing adds this to the best "
        f"candidate's test error: {ranked}. The regret of {best} differs by {in_words(said)}.",
    ]


def prediction(rows: pd.DataFrame) -> list[str]:
    """`rows` have a `family`."""
    if rows.empty:
        return []
    means = pd.DataFrame({x: by_family(rows, "method", x).mean() for x in ("accuracy", "tie_rate")})
    best = means.loc[means.accuracy.drop(_BASELINES).idxmax()]
    tree, majority, neighbour = means.accuracy[_BASELINES]
    how = "less accurate than" if best.accuracy < tree else "more accurate than"
    how = "within a point of" if abs(best.accuracy - tree) <= 1 else how
    return [
        f"Prediction by compression is {how} the tree itself.",
        f"Its best measure, {best.name}, is right on {best.accuracy:.1f}% of test rows on average, "
        f"and ties on {best.tie_rate:.0f}%. The tree is right on {tree:.1f}%, the nearest "
        f"neighbour on {neighbour:.1f}% and the majority class on {majority:.1f}%.",
    ]


def ranking(results: Results) -> str:
    """The models' test errors, where the razor's headline does not cover them all."""
    rows = results.tables["summary"].query("metric in ['test_error', 'test_rmse']")
    rows = in_collections(rows, results.questions)
    models = rows.groupby("dataset").model.transform(" ".join)
    scale = rows.dataset.where(rows.metric == "test_rmse", "%")  # RMSEs do not share one
    sentences = []
    for (unit, _, collection), own in rows.groupby([scale, models, "collection"], sort=False):
        names, units = own.dataset.unique(), by_family(own, "model", "mean")
        errors, apart = (
            units.mean().sort_values(kind="stable"),
            collection.replace("+", " ").strip(),
        )
        if len(errors) != 2 or names[0] not in set(results.headline.dataset):
            where = (
                f"On {names[0]} the"
                if len(names) == 1
                else f"Over {counted(len(units), 'data set')} the mean"
            )
            what, style = ("error is", "{} {:.1f}%") if unit == "%" else ("RMSE is", "{} {:.4g}")
            figures = ", ".join(style.format(*each) for each in errors.items())
            sentences.append(f"{where} test {what}: {figures}{f' ({apart})' * bool(apart)}.")
    return " ".join(sentences)
