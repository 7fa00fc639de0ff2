"""The report's tables. All are narrow enough for a page: what there is much of runs downward."""

from typing import Any

from occamtree.study.report import findings, published, razor
from occamtree.study.report.grid import Grid, Strong, figure, interval, marked, p_cell
from occamtree.study.report.phrases import capital
from occamtree.study.report.results import Results
from occamtree.study.report.titles import collection_title, measure_title
from occamtree.study.statistics import SIGNIFICANCE, across_datasets, corrected_mean
from occamtree.study.verdicts import TEST, by_family

_METRICS = {
    "train_error": ("Training error (%)", ".2f"),
    "test_error": ("Test error (%)", ".2f"),
    "train_rmse": ("Training RMSE", ".4g"),
    "test_rmse": ("Test RMSE", ".4g"),
    "nodes": ("Nodes", ".1f"),
    "blocks": ("Blocks", ".2f"),
    "k_complexity": ("K-complexity (bytes)", ".0f"),
    "k_conditional": ("Conditional K (bits)", ".1f"),
}
_SHARES = {
    "partitions_differ": "Partitioning differs",
    "holds": "Razor holds",
    "ties": "Tie",
    "supports": "Supports",
    "contradicts": "Contradicts",
}
_MOST_ACROSS, _MOST_IN_BRIEF, _MOST_ROWS = 7, 20, 60


def results_table(results: Results) -> Grid:
    caption = f"Means over {results.settings['splits']} splits. "
    if len(results.published) and results.settings["splits"] >= published.FEWEST_SPLITS:
        caption += (
            "The published value is in brackets. A * marks one that does not reproduce: ours is "
            "more than half a per-split standard deviation away, or for K more than 3%. "
        )
    for name, entry in results.settings["datasets"].items():
        has_identifier = entry.get("keep") or entry.get("serial_number")
        if has_identifier and {"credit", "note"} <= results.about[name].keys():
            caption += f"{results.datasets[name]}: {results.about[name]['note']} "
    metrics = [each for each in _METRICS if each in set(results.tables["summary"].metric)]
    if len(results.published) and len(results.about) <= _MOST_ACROSS and len(results.models) == 2:
        return _as_in_the_poster(results, metrics, caption.strip())
    groups = {}
    for dataset, entry in results.settings["datasets"].items():
        least, own = min(results.error(dataset, model).mean for model in entry["models"]), []
        for model in entry["models"]:
            cells = [
                capital(results.models[model]),
                *(_mean(results, dataset, model, x) for x in metrics),
            ]
            own.append(
                marked(cells, results.error(dataset, model).mean == least and entry["models"][1:])
            )
        where = collection_title(results.questions[dataset]["collection"].partition("+")[0])
        groups[results.datasets[dataset] + f" ({where})" * bool(where)] = own
    header = ["Model", *(_METRICS[each][0] for each in metrics)]
    return Grid("Errors and sizes", caption + "The least test error is in bold.", header, groups)


def brief(results: Results) -> Grid:
    """What fits in a terminal."""
    rows, caption = [], ""
    for row in results.headline.itertuples() if len(results.about) <= _MOST_IN_BRIEF else ():
        name, pair = row.dataset, (row.baseline, row.candidate)
        means = [
            " / ".join(f"{results.means[name, model, metric].mean:.{digits}f}" for model in pair)
            for metric, digits in (
                (results.error(name, pair[0]).metric, 2),
                ("nodes", 1),
                ("k_complexity", 0),
            )
        ]
        counts, caption = f"{row.ties} / {row.supports} / {row.contradicts}", " / ".join(pair)
        rows.append([name, *means, f"{row.holds / row.splits:.0%}", counts])
    header = ["data set", "test error", "nodes", "K", "holds", "tie/for/against"]
    return Grid("", caption, header, {"": rows})


def across(results: Results) -> Grid:
    groups: dict[str, list] = {}
    for test in results.tests.itertuples():
        cells = [capital(measure_title(test.measure)), razor.outcome(test)]
        cells += [f"{test.datasets_for} : {test.datasets_against}"]
        cells += [interval(test.mean_vote, test.vote_low, test.vote_high, "+.2f")]
        cells += [p_cell(test.p_value), p_cell(test.p_holm)]
        groups.setdefault(razor.comparison(results, test), []).append(
            marked(cells, test.p_value < SIGNIFICANCE)
        )
    caption = (
        "Related data sets count once. p is Wilcoxon's test of their mean votes, or with one data "
        f"set its own test. No effect means a mean vote surely within {razor.SMALL} of 0. "
        "Significant tests are in bold."
    )
    header = [
        "Measure",
        "The razor",
        "Sets for : against",
        "Mean vote (95% interval)",
        "p",
        "Holm's p",
    ]
    return Grid("The razor across data sets", caption, header, groups, labels=2)


def datasets(results: Results) -> Grid:
    groups: dict[str, list] = {}
    tests = results.tests.set_index(TEST, drop=False)
    for key, rows in results.per_dataset.dropna(subset="ties").groupby(TEST, sort=False):
        if sum(map(len, groups.values())) + len(rows) > _MOST_ROWS and groups:
            break
        groups[f"{razor.comparison(results, tests.loc[key])}, by {measure_title(key[-1])}"] = [
            marked(
                [
                    results.datasets[row.dataset],
                    f"{row.supports} : {row.contradicts}",
                    interval(row.mean_vote, row.vote_low, row.vote_high, "+.2f"),
                    p_cell(row.p_value),
                    figure(row.measure_difference, "+.1f"),
                    interval(row.error_difference, row.error_low, row.error_high, "+.2f"),
                ],
                row.p_value < SIGNIFICANCE,
            )
            for row in rows.itertuples()
        ]
    caption = (
        "Intervals and p allow for overlapping splits. Changes are in the measure's own unit, "
        "and in "
        "points of error or in RMSE."
        + " The first tests are shown; occam.csv has all."
        * (len(groups) < len(tests))
    )
    header = [
        "Data set",
        "Splits for : against",
        "Mean vote (95% interval)",
        "p",
        "Change in measure",
        "Change in error (95% interval)",
    ]
    return Grid("The razor on each data set", caption, header, groups)


def published_table(results: Results) -> Grid:
    both, groups = published.contrasts(results), {}
    for metric in published.METRICS:
        groups[_METRICS[metric][0].partition(" (")[0]] = [
            [capital(results.models[model])]
            + [_distance(published.distance(results, name, model, metric)) for name in both.index]
            for model in ("c45", "c45x")
        ]
    groups["Change in K from grafting"] = [
        ["Ours (bytes)", *(figure(each, "+.1f") for each in both.ours)],
        ["Published (bytes)", *(figure(each, "+.1f") for each in both.theirs)],
        ["Distance", *map(_distance, both.distance)],
    ]
    caption = (
        "Our mean minus the published one, in standard errors that allow for the splits of both. "
        "Beyond 2 is in bold."
    )
    return Grid(
        "Distance from the poster", caption, ["Model", *both.index.map(results.datasets)], groups
    )


def selection(results: Results) -> Grid:
    regrets, rows = findings.regrets(results), []
    for name, own in regrets.items():
        gap = across_datasets((own - regrets[findings.RANDOM]).to_numpy())
        cells = [
            capital(name),
            figure(own.mean(), ".2f"),
            interval(*gap[:3], "+.2f"),
            p_cell(gap.p_value),
        ]
        rows.append(marked(cells, gap.p_value < SIGNIFICANCE and gap.value < 0))
    caption = (
        "Regret is how much more test error the chosen tree has than the best candidate. No "
        "measure sees a "
        "test label, but the fixed learner is the best in hindsight. selection.csv has each "
        "data set."
    )
    header = ["Choose by", "Regret (points)", "Against chance (95% interval)", "p"]
    return Grid("Choosing a tree", caption, header, {"": rows})


def prediction(results: Results) -> Grid:
    scores = findings.accuracies(results)
    accuracy, ties = (by_family(scores, "method", each) for each in ("accuracy", "tie_rate"))
    rows = []
    for name, own in accuracy.items():
        gap = interval(*corrected_mean((own - accuracy["tree"]).to_numpy(), 0)[:3], "+.1f")
        tied = figure(ties[name].mean(), ".0f").replace("n/a", "")
        rows.append(
            [capital(findings.METHODS[name]), f"{own.mean():.1f}", gap * (name != "tree"), tied]
        )
    header = ["Method", "Accuracy (%)", "Against the tree (95% interval)", "Tied rows (%)"]
    return Grid(
        "Prediction by compression",
        "Means over data sets. prediction.csv has each.",
        header,
        {"": rows},
    )


def pool(results: Results) -> Grid:
    rows, groups = results.tables["pool"], {}
    for model, own in rows.groupby("model", sort=False):
        taus = own.pivot_table("tau", "dataset", "measure", sort=False).reindex(
            columns=rows.measure.unique()
        )
        groups[capital(results.models[model])] = [
            [results.datasets[name], *(figure(each, "+.2f") for each in line)]
            for name, line in taus.iterrows()
        ]
    caption = (
        "Kendall's tau between the measure and test error, among the trees of one split. Their "
        "training "
        f"errors differ by at most {rows.train_error_range.max():.2g}."
    )
    return Grid(
        "Pools of trees",
        caption,
        ["Data set", *(capital(measure_title(x)) for x in rows.measure.unique())],
        groups,
    )


TABLES = {
    "across": across,
    "selection": selection,
    "prediction": prediction,
    "results": results_table,
    "published": published_table,
    "datasets": datasets,
    "pool": pool,
}


def _as_in_the_poster(results: Results, metrics: list[str], caption: str) -> Grid:
    groups = {
        _METRICS[metric][0]: [
            [capital(title), *(_mean(results, name, model, metric) for name in results.about)]
            for model, title in results.models.items()
        ]
        for metric in metrics
    }
    if verdicts := {row.dataset: row for row in results.headline.itertuples()}:
        groups[f"Splits (%), by {measure_title(results.headline.measure.iloc[0])}"] = [
            [title, *(_share(results, verdicts.get(name), count) for name in results.about)]
            for count, title in _SHARES.items()
        ]
    return Grid("The poster's table", caption, ["Model", *results.datasets.values()], groups)


def _mean(results: Results, dataset: str, model: str, metric: str) -> str:
    if (row := results.means.get((dataset, model, metric))) is None:
        return ""
    style = _METRICS[metric][1]
    if (dataset, model) not in results.published.index or metric not in published.METRICS:
        return format(row.mean, style)
    text = f"{row.mean:{style}} ({results.published.at[(dataset, model), metric]:{style}})"
    return _judged(results, text, published.reproduces(results, dataset, model, metric))


def _share(results: Results, verdict: Any, count: str) -> str:
    if verdict is None:
        return ""
    ours = f"{100 * getattr(verdict, count) / verdict.splits:.0f}"
    theirs = published.share(results, verdict, count)
    return _judged(results, f"{ours} ({theirs[0]:.0f})", theirs[1]) if theirs else ours


def _judged(results: Results, text: str, reproduces: bool) -> str:
    too_short = results.settings["splits"] < published.FEWEST_SPLITS
    return text if reproduces or too_short else Strong(text + "*")


def _distance(errors: float) -> str:
    return marked(
        [figure(errors, "+.1f") if abs(errors) < float("inf") else "n/a"], abs(errors) > 2
    )[0]
