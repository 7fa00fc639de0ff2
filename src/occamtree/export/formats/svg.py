"""A tree as SVG, for notebooks and reports."""

from html import escape

from occamtree.export.outline import GRAFT_COLOUR, LINE_COLOUR, outline, width_of
from occamtree.models.model import Predictor

_CHARACTER, _LINE = 7.8, 22  # pixels, for 13-pixel monospace


def render(model: Predictor, max_nodes: int = 200) -> str:
    lines = outline(model, max_nodes)
    width, height = round(width_of(lines) * _CHARACTER), len(lines) * _LINE + 8
    elbows, labels = [], []
    for y, line in enumerate(lines):
        middle, ink = y * _LINE, GRAFT_COLOUR if line.grafted else "#111"
        dashed = f' stroke="{GRAFT_COLOUR}" stroke-dasharray="4 2"' * line.grafted
        if y:
            points = " ".join(f"{a * _CHARACTER:.0f},{b * _LINE:.0f}" for a, b in line.elbow(y))
            elbows.append(f'<polyline points="{points}"{dashed}/>')
        labels.append(_text(line.x, middle, line.condition, ink))
        if line.outcome:
            left, wide = line.outcome_x * _CHARACTER - 5, len(line.outcome) * _CHARACTER + 10
            box = f'x="{left:.0f}" y="{middle - 9}" width="{wide:.0f}" height="18" rx="5"'
            labels.append(f'<rect {box} fill="{line.fill}"{dashed}/>')
            labels.append(_text(line.outcome_x, middle, line.outcome, "#111"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="-6 -15 {width} {height}" font-family="monospace" font-size="13">'
        f'<title>Decision tree</title><rect x="-6" y="-15" width="100%" height="100%" fill="#fff"/>'
        f'<g fill="none" stroke="{LINE_COLOUR}">{"".join(elbows)}</g>{"".join(labels)}</svg>\n'
    )


def _text(x: int, middle: int, text: str, ink: str) -> str:
    place = f'x="{x * _CHARACTER:.0f}" y="{middle + 4}" textLength="{len(text) * _CHARACTER:.0f}"'
    return f'<text {place} fill="{ink}">{escape(text)}</text>'
