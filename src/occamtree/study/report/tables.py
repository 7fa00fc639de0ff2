"""The report's tables, as text in cells, for any format to lay out."""

import math
from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

from occamtree.study.report.results import PUBLISHED_METRICS, Results, Row, grouped, total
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
    grids = [
        main(results),
        fair_test(results),
        all_tests(results),
        selection(results),
        prediction(results),
    ]
    return [grid for grid in grids if len(grid.rows) > 1]


def main(results: Results) -> Grid:
    datasets = list(results.about)
    models = list(grouped(results.tables["summary"], "model"))
    rows = [["", "model", *datasets]]
    for metric, title in _TITLES.items():
        lines = [
            [model, *(_mean(results, name, model, metric) for name in datasets)] for model in models
        ]
        for at, line in enumerate(line for line in lines if any(line[1:])):
            rows.append(["" if at else title, *line])
    verdicts = {row["dataset"]: row for row in results.headline}
    for count, title in _SHARES.items() if verdicts else ():
        rows.append([title, "", *(_share(results, verdicts.get(name), count) for name in datasets)])
    caption = f"Means over {results.settings['splits']} splits."
    if results.published:
        caption += " c45 is the paper's R, the unpruned C4.5 tree, and c45x its grafted X."
    if verdicts:
        caption += " The last rows compare {candidate} with {baseline} by {measure}.".format(
            **results.headline[0]
        )
    if results.published:
        caption += (
            f" The published value is in brackets. {MISS} marks one that does not reproduce:"
            " ours is more than half a per-split standard deviation away, or for K more than 3%."
        )
    for name, entry in results.settings["datasets"].items():
        if (
            "credit" in entry
            and "note" in entry
            and (entry.get("keep") or entry.get("serial_number"))
        ):
            caption += f" {name}: {entry['note']}"
    return Grid("Results", caption, rows, labels=2)


def brief(results: Results) -> Grid:
    """What fits in a terminal."""
    rows = [["data set", "test error", "nodes", "K", "holds", "tie/for/against"]]
    for row in results.headline:
        name, pair = row["dataset"], (row["baseline"], row["candidate"])
        error = results.error_metric(row)
        means = [
            " / ".join(f"{results.means[name, model, metric]['mean']:.{digits}f}" for model in pair)
            for metric, digits in ((error, 2), ("nodes", 1), ("k_complexity", 0))
        ]
        counts = "{ties:.0f} / {supports:.0f} / {contradicts:.0f}".format(**row)
        rows.append([name, *means, f"{row['holds'] / row['splits']:.0%}", counts])
    caption = "{baseline} / {candidate}".format(**results.headline[0]) if results.headline else ""
    return Grid("", caption, rows)


def fair_test(results: Results) -> Grid:
    rows = [
        [
            "data set",
            "decisive",
            "for the razor",
            "95% interval",
            "p",
            "coin holds",
            "change",
            "noise",
            "error change",
            "95% interval",
        ]
    ]
    rows += [
        [
            row["dataset"],
            f"{row['supports'] + row['contradicts']:.0f}",
            _figure(row["support_share"], ".0%"),
            f"{row['share_low']:.0%} to {row['share_high']:.0%}",
            _p_value(row["p_holm"]),
            f"{row['coin_holds'] / row['splits']:.0%}",
            _figure(row["measure_difference"], "+.1f"),
            _figure(row["reorder_noise"], ".1f"),
            _figure(row["error_difference"], "+.2f"),
            f"{_figure(row['error_low'], '+.2f')} to {_figure(row['error_high'], '+.2f')}",
        ]
        for row in results.headline
    ]
    caption = (
        "Ties are set aside. p is the exact test of an even chance, with Holm's correction across "
        "data sets. Change is the mean difference in the measure, and noise its standard deviation "
        "when rows are merely reordered. The error's interval allows for overlapping splits."
    )
    return Grid("A fair test", caption, rows)


def all_tests(results: Results) -> Grid:
    rows = [
        [
            "models",
            "measure",
            "ties",
            "supports",
            "contradicts",
            "for the razor",
            "sets for",
            "sets against",
        ]
    ]
    for (baseline, candidate, measure), own in results.verdicts.items():
        counts = [total(own, name) for name in ("ties", "supports", "contradicts")]
        share = f"{counts[1] / sum(counts[1:]):.0%}" if sum(counts[1:]) else ""
        sets = [f"{len(names)} of {len(own)}" for names in leaning(own)]
        rows.append(
            [
                f"{baseline} / {candidate}",
                measure,
                *(f"{count:.0f}" for count in counts),
                share,
                *sets,
            ]
        )
    caption = (
        "Splits are summed over the data sets. The last two columns count those on which the "
        "corrected test is significant at 5%; occam.csv has each one's figures."
    )
    return Grid("Every comparison and measure", caption, rows, labels=2)


def selection(results: Results) -> Grid:
    rows = _by_dataset(
        results.tables.get("selection", []), "measure", lambda own: f"{_average(own, 'regret'):.2f}"
    )
    caption = (
        "Regret: how much more test error the least complex candidate has than the best one. "
        "No choice sees a test label, and tied candidates count equally."
    )
    return Grid("Choosing a tree", caption, rows)


def prediction(results: Results) -> Grid:
    def cell(own: list[Row]) -> str:
        ties = _average(own, "tie_rate")
        return f"{_average(own, 'accuracy'):.1f}" + f" ({ties:.0f})" * (not math.isnan(ties))

    rows = _by_dataset(results.tables.get("prediction", []), "method", cell)
    return Grid(
        "Prediction by compression",
        "Test accuracy (%), with the rows that tied (%) in brackets.",
        rows,
    )


def _by_dataset(rows: list[Row], key: str, cell: Callable[[list[Row]], str]) -> list[list[str]]:
    datasets, lines = list(grouped(rows, "dataset")), []
    for name, own in grouped(rows, key).items():
        each = grouped(own, "dataset")
        lines.append([name, cell(own), *(cell(each[d]) if d in each else "" for d in datasets)])
    return [[key, "mean", *datasets], *lines]


def _average(rows: list[Row], column: str) -> float:
    return fmean(row[column] for row in rows)


def _mean(results: Results, dataset: str, model: str, metric: str) -> str:
    if (row := results.means.get((dataset, model, metric))) is None:
        return ""
    style = {"k_complexity": ".0f", "nodes": ".1f"}.get(
        metric, ".4g" if "rmse" in metric else ".2f"
    )
    theirs = results.published.get((dataset, model))
    if not theirs or metric not in PUBLISHED_METRICS:
        return format(row["mean"], style)
    mark = MISS * (not results.reproduces(dataset, model, metric))
    return f"{row['mean']:{style}} ({theirs[metric]:{style}}){mark}"


def _share(results: Results, verdict: Row | None, count: str) -> str:
    if verdict is None:
        return ""
    ours = f"{100 * verdict[count] / verdict['splits']:.0f}"
    theirs = results.published.get((verdict["dataset"], verdict["candidate"]), {})
    if count not in theirs or (reproduces := results.share_reproduces(verdict, count)) is None:
        return ours
    return f"{ours} ({theirs[count]:.0f}){MISS * (not reproduces)}"


def _figure(value: float, style: str) -> str:
    return "n/a" if math.isnan(value) else format(value, style)


def _p_value(value: float) -> str:
    return "below 0.001" if value < 0.001 else f"{value:.3f}"
