"""The report's tables, as text in cells, for any format to lay out."""

from itertools import product
from typing import Any, NamedTuple

import pandas as pd

from occamtree.study.report import published, razor
from occamtree.study.report.results import Results

MISS = "*"
_MOST_IN_BRIEF = 20  # data sets
_TITLES = {
    "train_error": "Training error (%)",
    "test_error": "Test error (%)",
    "train_rmse": "Training RMSE",
    "test_rmse": "Test RMSE",
    "nodes": "Nodes",
    "blocks": "Blocks",
    "k_complexity": "K-complexity (bytes)",
    "k_conditional": "Conditional K (bits)",
}
_SHARES = {
    "partitions_differ": "Partitioning differs (%)",
    "holds": "Razor holds (%)",
    "ties": "- tie (%)",
    "supports": "- supports (%)",
    "contradicts": "- contradicts (%)",
}


class Grid(NamedTuple):
    title: str
    caption: str
    rows: list[list[str]]  # the first is the header
    labels: int = 1  # how many columns hold names rather than figures

    def padded(self) -> list[list[str]]:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        return [
            [
                cell.ljust(width) if at < self.labels else cell.rjust(width)
                for at, (cell, width) in enumerate(zip(row, widths, strict=True))
            ]
            for row in self.rows
        ]


def all_tables(results: Results) -> list[Grid]:
    """The main table, then those that the study has figures for."""
    grids = [main(results), all_tests(results), fair_test(results.headline), distances(results)]
    for table in selection, prediction, pool:
        if len(rows := results.tables.get(table.__name__, [])):
            grids.append(table(rows))
    return [grid for grid in grids if len(grid.rows) > 1]


def main(results: Results) -> Grid:
    datasets, models = list(results.about), results.tables["summary"].model.unique()
    rows = [["", "model", *datasets]]
    for metric, title in _TITLES.items():
        lines = [[each, *(_mean(results, d, each, metric) for d in datasets)] for each in models]
        for at, line in enumerate(line for line in lines if any(line[1:])):
            rows.append(["" if at else title, *line])
    verdicts = {row.dataset: row for row in results.headline.itertuples()}
    for count, title in _SHARES.items() if verdicts else ():
        rows.append([title, "", *(_share(results, verdicts.get(name), count) for name in datasets)])
    caption = f"Means over {results.settings['splits']} splits."
    if verdicts:
        compared = " The last rows compare {candidate} with {baseline} by {measure}."
        caption += compared.format(**results.headline.iloc[0])
    if len(results.published):
        caption += (
            " c45 is the paper's R, the unpruned C4.5 tree, and c45x its grafted X."
            f" The published value is in brackets. {MISS} marks one that does not reproduce:"
            " ours is more than half a per-split standard deviation away, or for K more than 3%."
        )
    for name, entry in results.settings["datasets"].items():
        has_identifier = entry.get("keep") or entry.get("serial_number")
        if has_identifier and {"credit", "note"} <= results.about[name].keys():
            caption += f" {name}: {results.about[name]['note']}"
    return Grid("Results", caption, rows, labels=2)


def brief(results: Results) -> Grid:
    """What fits in a terminal."""
    rows, caption = [["data set", "test error", "nodes", "K", "holds", "tie/for/against"]], ""
    for row in results.headline.itertuples() if len(results.about) <= _MOST_IN_BRIEF else ():
        name, pair = row.dataset, (row.baseline, row.candidate)
        error = "test_error" if (name, pair[0], "test_error") in results.means else "test_rmse"
        means = [
            " / ".join(f"{results.means[name, model, metric].mean:.{digits}f}" for model in pair)
            for metric, digits in ((error, 2), ("nodes", 1), ("k_complexity", 0))
        ]
        counts, caption = f"{row.ties} / {row.supports} / {row.contradicts}", " / ".join(pair)
        rows.append([name, *means, f"{row.holds / row.splits:.0%}", counts])
    return Grid("", caption, rows)


def fair_test(rows: pd.DataFrame) -> Grid:
    lines = _columns(
        ("data set", rows.dataset),
        ("mean vote", _figures(rows.mean_vote, "+.2f")),
        ("95% interval", _intervals(rows.vote_low, rows.vote_high, "+.2f")),
        ("p", _p_values(rows.p_value)),
        ("change", _figures(rows.measure_difference, "+.1f")),
        ("gap", _figures(rows.measure_gap, ".1f")),
        ("noise", _figures(rows.reorder_noise, ".1f")),
        ("error change", _figures(rows.error_difference, "+.2f")),
        ("95% interval", _intervals(rows.error_low, rows.error_high, "+.2f")),
    )
    caption = (
        "The first comparison, by the first measure. Intervals and p allow for overlapping splits. "
        "Change is the mean difference in the measure, gap the mean size of that difference, and "
        "noise the measure's standard deviation when rows are merely reordered."
    )
    return Grid("Each data set", caption, lines)


def all_tests(results: Results) -> Grid:
    rows = results.tests
    lines = _columns(
        ("comparison", map(razor.comparison, rows.itertuples())),
        ("measure", map(razor.title, rows.measure)),
        ("verdict", map(razor.outcome, rows.itertuples())),
        ("for", _figures(rows.datasets_for, "d")),
        ("against", _figures(rows.datasets_against, "d")),
        ("mean vote", _figures(rows.mean_vote, "+.2f")),
        ("95% interval", _intervals(rows.vote_low, rows.vote_high, "+.2f")),
        ("p", _p_values(rows.p_value)),
        ("Holm's p", _p_values(rows.p_holm)),
    )
    caption = (
        "A split votes 1 for the razor, -1 against it, or 0. Related data sets count once, and p "
        f'is Wilcoxon\'s test of their mean votes. "No effect" means surely within ±{razor.SMALL}.'
    )
    return Grid("Across data sets", caption, lines, labels=3)


def distances(results: Results) -> Grid:
    both = published.contrasts(results) if results.settings["splits"] > 1 else pd.DataFrame()
    rows = [["", "model", *both.index]]
    for metric, model in product(published.METRICS, ["c45", "c45x"]) if len(both) else ():
        found = (published.distance(results, name, model, metric) for name in both.index)
        rows.append([_TITLES[metric] * (model == "c45"), model, *(f"{x:+.1f}" for x in found)])
    titles = {"ours": "ours (bytes)", "theirs": "published (bytes)", "distance": "distance"}
    for column in both:
        rows.append(
            ["K(X) - K(R)" * (column == "ours"), titles[column], *_figures(both[column], "+.1f")]
        )
    caption = (
        "Our mean minus the published one, in standard errors that allow for both runs' splits."
    )
    return Grid("Distance from the published table", caption, rows, labels=2)


def pool(rows: pd.DataFrame) -> Grid:
    rows = rows.assign(measure=rows.model + ": " + rows.measure)
    caption = "Kendall's tau between the measure and test error, among the trees of one split."
    return Grid("Pools", caption, _lines(_by_dataset(rows, "measure", "tau", "{:+.2f}")))


def selection(rows: pd.DataFrame) -> Grid:
    caption = (
        "Regret: how much more test error the least complex candidate has than the best one. "
        "No choice sees a test label, and tied candidates count equally."
    )
    return Grid(
        "Choosing a tree", caption, _lines(_by_dataset(rows, "measure", "regret", "{:.2f}"))
    )


def prediction(rows: pd.DataFrame) -> Grid:
    cells = _by_dataset(rows, "method", "accuracy", "{:.1f}")
    cells += _by_dataset(rows, "method", "tie_rate", " ({:.0f})")
    caption = "Test accuracy (%), with the rows that tied (%) in brackets."
    return Grid("Prediction by compression", caption, _lines(cells))


def _by_dataset(rows: pd.DataFrame, key: str, column: str, style: str) -> pd.DataFrame:
    table = rows.pivot(index=key, columns="dataset", values=column)
    table = table.loc[rows[key].unique(), rows.dataset.unique()]
    return table.map(lambda value: "" if pd.isna(value) else style.format(value))


def _lines(cells: pd.DataFrame) -> list[list[str]]:
    return [[cells.index.name, *cells.columns], *map(list, cells.itertuples())]


def _mean(results: Results, dataset: str, model: str, metric: str) -> str:
    if (row := results.means.get((dataset, model, metric))) is None:
        return ""
    styles = {"k_complexity": ".0f", "nodes": ".1f", "train_rmse": ".4g", "test_rmse": ".4g"}
    style = styles.get(metric, ".2f")
    if (dataset, model) not in results.published.index or metric not in published.METRICS:
        return format(row.mean, style)
    mark = _mark(results, published.reproduces(results, dataset, model, metric))
    return f"{row.mean:{style}} ({results.published.at[(dataset, model), metric]:{style}}){mark}"


def _share(results: Results, verdict: Any, count: str) -> str:
    if verdict is None:
        return ""
    ours = f"{100 * getattr(verdict, count) / verdict.splits:.0f}"
    theirs = published.share(results, verdict, count)
    return f"{ours} ({theirs[0]:.0f}){_mark(results, theirs[1])}" if theirs else ours


def _mark(results: Results, reproduces: bool) -> str:
    return MISS * (not reproduces and results.settings["splits"] >= published.FEWEST_SPLITS)


def _columns(*columns: tuple[str, Any]) -> list[list[str]]:
    return list(map(list, zip(*([title, *cells] for title, cells in columns), strict=True)))


def _p_values(values: pd.Series) -> list[str]:
    return ["below 0.001" if p < 0.001 else f"{p:.3f}" for p in values]


def _figures(values: pd.Series, style: str) -> list[str]:
    return ["n/a" if pd.isna(value) else format(value, style) for value in values]


def _intervals(low: pd.Series, high: pd.Series, style: str) -> list[str]:
    return list(map("{} to {}".format, _figures(low, style), _figures(high, style)))
