"""The points of the scatter figure, as shares of a panel. A template draws them."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from occamtree.study.report.results import Results
from occamtree.study.statistics import votes
from occamtree.study.summaries import by_model, changes

_VOTES = np.array(["ties", "supports", "contradicts"])


class Panel(NamedTuple):
    title: str
    x_reach: float  # the axes run from minus to plus these
    y_reach: float
    points: list[tuple[float, float, str, int]]  # x and y from -1 to 1, the vote, how many splits


def scatter_panels(results: Results) -> list[Panel]:
    models, panels = by_model(results.tables["splits"]), []
    for row in results.headline.itertuples():
        baseline, candidate = models[row.dataset, row.baseline], models[row.dataset, row.candidate]
        x, y = changes(baseline, candidate, row.measure)
        x_reach, y_reach = abs(x).max() or 1, abs(y).max() or 1
        spots = Counter(
            zip(
                (x / x_reach).round(4),
                (y / y_reach).round(4),
                _VOTES[votes(x, y).astype(int)],
                strict=True,
            )
        )
        points = [(*spot, count) for spot, count in spots.most_common()]
        panels.append(Panel(row.dataset, x_reach, y_reach, points))
    return panels
