"""The report's tables, as text in cells, for any format to lay out."""

from typing import Any, NamedTuple

import pandas as pd

from occamtree.study.report.results import PUBLISHED_METRICS, Results
from occamtree.study.report.wording import leaning

MISS = "*"
_TITLES = {
    "train_error": "Training error (%)",
    "test_error": "Test error (%)",
    "train_rmse": "Training RMSE",
    "test_rmse": "Test RMSE",
    "nodes": "Nodes",
    "blocks": "Blocks",
    "k_complexity": "K-complexity (bytes)",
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
    grids = [main(results), fair_test(results.headline), all_tests(results)]
    for table in selection, prediction:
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
    for row in results.headline.itertuples():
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
    columns = [
        ("data set", rows.dataset),
        ("decisive", _figures(rows.supports + rows.contradicts, "d")),
        ("for the razor", _figures(rows.support_share, ".0%")),
        ("95% interval", _intervals(rows.share_low, rows.share_high, ".0%")),
        ("p", ["below 0.001" if p < 0.001 else f"{p:.3f}" for p in rows.p_holm]),
        ("coin holds", _figures(rows.coin_holds / rows.splits, ".0%")),
        ("change", _figures(rows.measure_difference, "+.1f")),
        ("noise", _figures(rows.reorder_noise, ".1f")),
        ("error change", _figures(rows.error_difference, "+.2f")),
        ("95% interval", _intervals(rows.error_low, rows.error_high, "+.2f")),
    ]
    caption = (
        "Ties are set aside. p is the exact test of an even chance, with Holm's correction across "
        "data sets. Change is the mean difference in the measure, and noise its standard deviation "
        "when rows are merely reordered. The error's interval allows for overlapping splits."
    )
    lines = zip(*([title, *cells] for title, cells in columns), strict=True)
    return Grid("A fair test", caption, list(map(list, lines)))


def all_tests(results: Results) -> Grid:
    votes = ["ties", "supports", "contradicts"]
    rows = [["models", "measure", *votes, "for the razor", "sets for", "sets against"]]
    for own in results.verdicts:
        first, (ties, pro, contra) = own.iloc[0], own[votes].sum()
        share = f"{pro / (pro + contra):.0%}" if pro + contra else ""
        sets = [f"{len(names)} of {len(own)}" for names in leaning(own)]
        models = f"{first.baseline} / {first.candidate}"
        rows.append([models, first.measure, *map(str, (ties, pro, contra)), share, *sets])
    caption = (
        "Splits are summed over the data sets. The last two columns count those on which the "
        "corrected test is significant at 5%; occam.csv has each one's figures."
    )
    return Grid("Every comparison and measure", caption, rows, labels=2)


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
    table.insert(0, "mean", table.mean(axis=1), allow_duplicates=True)
    return table.map(lambda value: "" if pd.isna(value) else style.format(value))


def _lines(cells: pd.DataFrame) -> list[list[str]]:
    return [[cells.index.name, *cells.columns], *map(list, cells.itertuples())]


def _mean(results: Results, dataset: str, model: str, metric: str) -> str:
    if (row := results.means.get((dataset, model, metric))) is None:
        return ""
    styles = {"k_complexity": ".0f", "nodes": ".1f", "train_rmse": ".4g", "test_rmse": ".4g"}
    style = styles.get(metric, ".2f")
    if (dataset, model) not in results.published.index or metric not in PUBLISHED_METRICS:
        return format(row.mean, style)
    mark = MISS * (not results.reproduces(dataset, model, metric))
    return f"{row.mean:{style}} ({results.published.at[(dataset, model), metric]:{style}}){mark}"


def _share(results: Results, verdict: Any, count: str) -> str:
    if verdict is None:
        return ""
    ours = f"{100 * getattr(verdict, count) / verdict.splits:.0f}"
    theirs = results.published_share(verdict, count)
    return f"{ours} ({theirs[0]:.0f}){MISS * (not theirs[1])}" if theirs else ours


def _figures(values: pd.Series, style: str) -> list[str]:
    return ["n/a" if pd.isna(value) else format(value, style) for value in values]


def _intervals(low: pd.Series, high: pd.Series, style: str) -> list[str]:
    return list(map("{} to {}".format, _figures(low, style), _figures(high, style)))
