"""A tree drawn with matplotlib."""

from typing import Any

from matplotlib import pyplot

from occamtree.export.outline import GRAFT_COLOUR, LINE_COLOUR, outline, width_of
from occamtree.models.model import Predictor

_POINTS = 9
_CHARACTER, _LINE = 0.61, 1.75  # as multiples of the font size


def plot(model: Predictor, ax: Any = None, max_nodes: int = 200) -> Any:
    """A new figure grows with the tree; on given axes the text shrinks to fit."""
    lines = outline(model, max_nodes)
    across, down = width_of(lines) + 1, len(lines) + 1
    ems = across * _CHARACTER, down * _LINE
    if ax is None:
        figure = pyplot.figure(figsize=(ems[0] * _POINTS / 72, ems[1] * _POINTS / 72))
        ax = figure.add_axes((0, 0, 1, 1))
    points = ax.get_window_extent().size * 72 / ax.figure.dpi
    size = min(_POINTS, *(points / ems))
    font = {"family": "monospace", "size": size, "va": "center", "parse_math": False}
    for y, line in enumerate(lines):
        colour, dashes = (GRAFT_COLOUR, "--") if line.grafted else (LINE_COLOUR, "-")
        if y:
            ax.plot(*zip(*line.elbow(y), strict=True), color=colour, ls=dashes, lw=0.9)
        ax.text(line.x, y, line.condition, color=GRAFT_COLOUR if line.grafted else "black", **font)
        if line.outcome:
            edge = GRAFT_COLOUR if line.grafted else "none"
            box = {"boxstyle": "round,pad=0.2", "fc": line.fill, "ec": edge, "ls": dashes}
            ax.text(line.outcome_x, y, line.outcome, bbox=box, **font)
    ax.set(xlim=(-1, points[0] / size / _CHARACTER - 1), ylim=(len(lines), -1))
    ax.set_axis_off()
    return ax
