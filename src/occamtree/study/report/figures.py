"""The numbers behind the two figures, as shares of a panel. The templates draw them."""

from collections import Counter
from typing import NamedTuple

from occamtree.study.report.results import Results, Row, grouped


class Panel(NamedTuple):
    title: str
    x_reach: float  # the axes run from minus to plus these
    y_reach: float
    points: list[tuple[float, float, int, str]]  # x and y from -1 to 1, how many splits, their vote


def vote_bars(results: Results) -> list[Row]:
    return [
        row
        | {
            "parts": [
                (vote, row[vote] / row["splits"]) for vote in ("supports", "ties", "contradicts")
            ]
        }
        for row in results.headline
    ]


def scatter_panels(results: Results) -> list[Panel]:
    splits, panels = grouped(results.tables["splits"], "dataset", "model"), []
    for row in results.headline:
        name, measure = row["dataset"], row["measure"]
        error = results.error_metric(row)
        pairs = zip(splits[name, row["baseline"]], splits[name, row["candidate"]], strict=True)
        changes = Counter(
            (round(b[measure] - a[measure], 6), float(f"{b[error] - a[error]:.4g}"))
            for a, b in pairs
        )
        x_reach, y_reach = (max(map(abs, axis)) or 1 for axis in zip(*changes, strict=True))
        points = [
            (x / x_reach, y / y_reach, count, _vote(x * y))
            for (x, y), count in changes.most_common()
        ]
        panels.append(Panel(name, x_reach, y_reach, points))
    return panels


def _vote(product: float) -> str:
    return "supports" if product > 0 else "contradicts" if product < 0 else "ties"
