"""The report's figures. They are narrow, so that their text can be read on a phone."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from occamtree.complexity.measures import measure_named
from occamtree.study.report import findings, razor
from occamtree.study.report.phrases import capital
from occamtree.study.report.results import Results
from occamtree.study.report.titles import measure_title
from occamtree.study.statistics import SIGNIFICANCE, corrected_mean
from occamtree.study.summaries import by_model, changes
from occamtree.study.verdicts import TEST, by_family

WIDTH = 5.4  # inches
_ROW, _LINE = 0.36, 0.17  # inches
_BLUE, _ORANGE, _GREY = "#2563eb", "#ea580c", "#64748b"
_MOST_ROWS = 30

Row = tuple[str, Any, tuple[float, float, float], str]  # label, dots, mean with interval, colour


def votes(results: Results, tests: pd.DataFrame) -> Figure:
    """Each test's mean vote and interval, over a dot for each data set."""
    dots = results.per_dataset.groupby([*TEST, "family"]).mean_vote.mean()
    groups: dict[str, list[Row]] = {}
    for test in tests.itertuples():
        own = dots.loc[test.collection, test.baseline, test.candidate, test.measure]
        colour = _GREY if test.p_value >= SIGNIFICANCE else _BLUE if test.mean_vote > 0 else _ORANGE
        row = (
            measure_title(test.measure),
            own,
            (test.mean_vote, test.vote_low, test.vote_high),
            colour,
        )
        groups.setdefault(razor.comparison(results, test), []).append(row)
    vote = "Kendall's tau" if "pool" in results.tables else "Mean vote"
    figure = _dots(groups, f"{vote}: -1 against the razor, +1 for it")
    figure.axes[0].set_xlim(-1.05, 1.05)
    figure.axes[0].axvline(0, color=_GREY, lw=0.8, zorder=0)
    return figure


def verdict(results: Results) -> Figure:
    """All the tests. Where they are many, as a matrix of measures by comparisons."""
    tests = results.tests
    if len(tests) <= _MOST_ROWS:
        return votes(results, tests)
    rows, measures = pd.factorize(tests.measure)
    columns, titles = pd.factorize(
        pd.Series([razor.comparison(results, x) for x in tests.itertuples()])
    )
    key = [line for at, x in enumerate(titles, 1) for line in textwrap.wrap(f"{at}: {x}", 76)]
    top, width = 0.5 + _LINE * len(key), max(WIDTH, 2.6 + 0.42 * len(titles))
    figure, ax = _axes(0.22 * len(measures), top, 0.6, 2.5, width)
    figure.text(
        0.01, 1 - 0.05 / figure.get_figheight(), "\n".join(key), va="top", size=8.5, linespacing=1.4
    )
    matrix = np.full((len(measures), len(titles)), np.nan)
    matrix[rows, columns] = tests.mean_vote
    ax.pcolormesh(matrix, cmap="RdBu", vmin=-1.5, vmax=1.5, edgecolor="white")
    for x, y, test in zip(columns, rows, tests.itertuples(), strict=True):
        weight = "bold" if test.p_value < SIGNIFICANCE else "normal"
        ax.text(
            x + 0.5,
            y + 0.55,
            f"{test.mean_vote:+.2f}",
            ha="center",
            va="center",
            size=8,
            weight=weight,
        )
    ax.set_xticks(np.arange(len(titles)) + 0.5, map(str, range(1, len(titles) + 1)))
    ax.set_yticks(
        np.arange(len(measures)) + 0.5, [capital(measure_title(x)) for x in measures], size=8.5
    )
    ax.set(xlabel="Comparison. Cells: mean vote,\nin bold if significant", ylim=(len(measures), 0))
    ax.tick_params(labeltop=True, length=0)
    return figure


def regrets(results: Results) -> Figure:
    return _dots(
        {"": _rows(findings.regrets(results))}, "Test error above the best tree's (points)"
    )


def accuracies(results: Results) -> Figure:
    table = by_family(findings.accuracies(results), "method", "accuracy")
    return _dots({"": _rows(table.rename(columns=findings.METHODS))}, "Test accuracy (%)")


def errors(results: Results) -> Figure:
    """Of the largest groups of data sets that share their models and protocol."""
    most = max(len(table) for _, _, table in results.errors)
    kept = [each for each in results.errors if len(each[2]) == most]
    groups = {
        capital(where): _rows(table.sub(table.mean(axis=1), axis=0).rename(columns=results.models))
        for where, unit, table in kept
        if unit == kept[0][1]
    }
    return _dots(groups, f"Test {kept[0][1]} minus the learners' mean")


def scatter(results: Results) -> Figure:
    """The first test, with a dot for each split."""
    models, rows = by_model(results.tables["splits"]), results.headline
    figure, ax = _axes(3, 0.15, 1.4 if len(rows) <= 9 else 0.6, 0.8)
    for row in rows.itertuples():
        x, y = changes(
            models[row.dataset, row.baseline], models[row.dataset, row.candidate], row.measure
        )
        colour = None if len(rows) <= 9 else _BLUE
        ax.plot(
            *np.unique([x, y], axis=1),
            ".",
            alpha=0.6,
            color=colour,
            label=_plain(results.datasets[row.dataset]),
        )
    if len(rows):
        unit = (
            "points" if results.error(row.dataset, row.baseline).metric == "test_error" else "RMSE"
        )
        measure = measure_named(row.measure)
        label = f"Change in {measure.title}"
        if measure.unit and measure.unit not in measure.title:
            label += f" ({measure.unit})"
        ax.set_xlabel(label)
        ax.set_ylabel(f"Change in test error ({unit})")
    for line in ax.axhline, ax.axvline:
        line(0, color=_GREY, lw=0.8, zorder=0)
    if 0 < len(rows) <= 9:
        figure.legend(loc="lower center", ncols=3, frameon=False, fontsize=9, columnspacing=0.5)
    return figure


def _rows(table: pd.DataFrame) -> list[Row]:
    return [
        (name, own, corrected_mean(own.to_numpy(), 0)[:3], _BLUE) for name, own in table.items()
    ]


def _dots(groups: dict[str, list[Row]], unit: str) -> Figure:
    """Rows under headings. y is in inches from the top."""
    headings, labels, rows, y = [], {}, [], 0.0
    for heading, own in groups.items():
        if lines := textwrap.wrap(heading, 62):
            headings.append((y + 0.08, "\n".join(lines)))
            y += 0.12 + _LINE * len(lines)
        for label, *row in own:
            lines = textwrap.wrap(capital(label), 27)
            height = max(_ROW if len(own) < 12 else 0.24, _LINE * len(lines))
            labels[y + height / 2] = _plain("\n".join(lines))
            rows.append((y + height / 2, *row))
            y += height
    figure, ax = _axes(max(y, _ROW), 0.1, 0.6, 2.1)
    for top, heading in headings:
        place = {
            "xy": (0.01, top),
            "xycoords": ("figure fraction", "data"),
            "annotation_clip": False,
        }
        box = {"fc": "white", "ec": "none", "pad": 1}
        ax.annotate(_plain(heading), **place, va="top", weight="bold", size=9, bbox=box)
    if rows:
        places, dots, means, colours = zip(*rows, strict=True)
        mean, low, high = np.transpose(means)
        ax.plot(
            np.concatenate(dots),
            np.repeat(places, list(map(len, dots))),
            "|",
            color="#94a3b8",
            ms=9,
        )
        ax.hlines(places, low, high, colours, lw=2.5, zorder=3)
        ax.scatter(mean, places, 45, colours, "D", zorder=4)
    ax.set_yticks(list(labels), list(labels.values()), size=9)
    ax.set_xlabel(unit, loc="right")
    ax.set_ylim(max(y, _ROW), 0)
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return figure


def _axes(
    height: float, top: float, bottom: float, left: float, width: float = WIDTH
) -> tuple[Figure, Any]:
    """Margins are given in inches, since an automatic layout would take longer than the drawing."""
    figure = Figure((width, whole := height + top + bottom))
    ax = figure.add_axes((left / width, bottom / whole, 1 - (left + 0.15) / width, height / whole))
    ax.spines[["top", "right"]].set_visible(False)
    return figure, ax


def _plain(text: str) -> str:
    """Matplotlib would read dollars as mathematics."""
    return text.replace("$", r"\$")
