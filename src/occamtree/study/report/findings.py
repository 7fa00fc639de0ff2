"""What a study finds besides its verdict on the razor, in sentences computed from the run."""

import numpy as np
import pandas as pd

from occamtree.complexity.measures import MEASURES
from occamtree.study.report.phrases import counted, in_words, p_text
from occamtree.study.report.results import Results
from occamtree.study.report.titles import measure_title
from occamtree.study.statistics import across_datasets
from occamtree.study.summaries import ALWAYS
from occamtree.study.verdicts import by_family, in_collections

RANDOM = "random choice"
METHODS = {
    "difference": "compression: least growth",
    "ratio": "compression: least ratio",
    "relative": "compression: least relative growth",
    "ncd": "compression: normalised distance",
    "tree": "the tree itself",
    "majority": "commonest class",
    "nearest_neighbour": "nearest neighbour",
}
_BASELINES = ["tree", "majority", "nearest_neighbour"]


def regrets(results: Results) -> pd.DataFrame:
    """By family, the regret of chance, each measure and the best fixed learner; least first."""
    rows = in_collections(results.tables["selection"], results.questions)
    table = by_family(rows, "measure", "regret").dropna(axis=1)
    order = table.mean().sort_values(kind="stable").index
    fixed = [name for name in order if name.startswith(ALWAYS)]
    titles = {"random": RANDOM} | {
        x: ALWAYS + results.models[x.removeprefix(ALWAYS)] for x in fixed
    }
    return table[order.drop(fixed[1:])].rename(columns=lambda x: titles.get(x) or measure_title(x))


def selection(regrets: pd.DataFrame) -> list[str]:
    means = regrets.mean().sort_values(kind="stable")
    validated = {measure.title for measure in MEASURES.values() if measure.stage == "validate"}
    fixed = [name for name in means.index if name.startswith(ALWAYS)][:1]
    measures = [name for name in means.index if name != RANDOM and not name.startswith(ALWAYS)]
    if not measures:
        return []
    best, said = measures[0], []
    for other in [RANDOM, *fixed, *sorted(validated & set(measures[1:]))]:
        gap = across_datasets((regrets[best] - regrets[other]).to_numpy())
        test = f"; {p_text(gap.p_value)} for the difference" * (len(regrets) > 1)
        said.append(f"{other} ({means[other]:.2f}{test})")
    if means[best] >= means[RANDOM]:
        headline = "No measure chooses trees better than chance does."
    elif fixed and means[best] >= means[fixed[0]]:
        headline = f"No measure chooses trees better than {fixed[0].replace(' ', ' taking ', 1)}."
    else:
        headline = f"Choosing by {best} comes nearest to the best tree."
    return [
        headline,
        f"On {counted(len(regrets), 'data set')}, the tree that {best} chooses has "
        f"{means[best]:.2f} "
        f"more test error than the best candidate. Compare {in_words(said)}.",
    ]


def accuracies(results: Results) -> pd.DataFrame:
    return in_collections(results.tables["prediction"], results.questions)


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
        f"By its best rule, {METHODS[best.name].partition(': ')[2]}, it is right on "
        f"{best.accuracy:.1f}% of test rows on average, "
        f"and ties on {best.tie_rate:.0f}%. The tree is right on {tree:.1f}%, the nearest "
        f"neighbour on {neighbour:.1f}% and the majority class on {majority:.1f}%.",
    ]


def ranking(results: Results) -> list[str]:
    """The models' test errors. Protocols are never mixed."""
    said = []
    for where, unit, errors in results.errors:
        means, style = errors.mean().sort_values(kind="stable"), ".1f" if "%" in unit else ".4g"
        figures = [f"{results.models[name]} {mean:{style}}" for name, mean in means.items()]
        figures = figures if len(figures) <= 4 else [f"from {figures[0]} to {figures[-1]}"]
        said.append(f"Mean test {unit} on {where}: {'; '.join(figures)}.")
    return said


def spread(results: Results) -> str:
    if all(errors.shape[1] == 1 for _, _, errors in results.errors):
        return "This study has one model for each data set, so it compares none."
    most = max(len(errors) for _, _, errors in results.errors)
    gaps = [
        f"{np.ptp(errors.mean().to_numpy()):.2g} in {unit} on {where}".replace(
            "in error (%)", "points of error"
        )
        for where, unit, errors in results.errors
        if len(errors) == most
    ]
    return f"The best and the worst learner differ by {in_words(gaps)}."
