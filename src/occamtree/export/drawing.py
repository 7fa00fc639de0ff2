"""A tree drawn with matplotlib."""

from typing import Any

from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.patches import BoxStyle
from matplotlib.path import Path

from occamtree.export import colours
from occamtree.export.diagram import Diagram
from occamtree.export.layout import FONT, LINE, PAD, Placed, height_of, placed, width_of, wrapped
from occamtree.models.predictor import Predictor

_MARGIN, _WIDEST_BRANCH, _NARROWEST = 8.0, 14.0, 320.0
_ROUNDED = BoxStyle.Round(0, 3)
_INK, _FAINT = "#111827", "#475569"


class Drawing:
    """Shapes and texts in points, from which the size of the figure follows."""

    def __init__(self, model: Predictor, max_nodes: int | None) -> None:
        diagram = Diagram(model, max_nodes)
        self._texts: list[tuple[float, float, str, dict[str, Any]]] = []
        self._shapes: list[tuple[Path, str, str, float, str]] = []  # fill, edge, its width, dashes
        boxes = placed(diagram.root)
        ends = [each for each in boxes if each.card]
        cards_x = max(each.x + each.width for each in ends) + 10
        card_width = max(width_of(each.card) for each in ends) + PAD
        self.width = max(cards_x + card_width, _NARROWEST)
        top = self._heading(diagram)
        for each in boxes:
            each.y += top
        for each in boxes:
            self._node(each, cards_x, card_width)
        self.height = top + boxes[0].band

    def figure(self, new: Any = Figure) -> Any:
        figure = new(figsize=[(each + 2 * _MARGIN) / 72 for each in (self.width, self.height)])
        self.draw(figure.add_axes((0, 0, 1, 1)))
        return figure

    def draw(self, ax: Any) -> None:
        """On axes that are too small, everything shrinks alike."""
        room = ax.get_window_extent().size * 72 / ax.figure.dpi
        scale = min(1, *(room / [self.width + 2 * _MARGIN, self.height + 2 * _MARGIN]))
        paths, fills, edges, widths, dashes = zip(*self._shapes, strict=True)
        style = {"facecolors": fills, "edgecolors": edges, "linestyles": list(dashes)}
        shapes = PathCollection(paths, linewidths=[scale * each for each in widths], **style)
        ax.add_collection(shapes, autolim=False)
        for x, y, text, own in self._texts:
            font = {"color": _INK, **own, "size": scale * own.get("size", FONT)}
            ax.text(x, y, text, va="center_baseline", parse_math=False, **font)
        ax.set(
            xlim=(-_MARGIN, room[0] / scale - _MARGIN), ylim=(room[1] / scale - _MARGIN, -_MARGIN)
        )
        ax.set_axis_off()

    def _heading(self, diagram: Diagram) -> float:
        per_line = min(int(self.width / FONT / 0.58), 110)
        y = self._write(0, 0, wrapped(diagram.title, per_line * 2 // 3), 17, size=12, weight="bold")
        y = self._write(
            0,
            y,
            wrapped(" ".join([f"{diagram.subtitle}.", *diagram.notes()]), per_line),
            color=_FAINT,
        )
        x, y = 0.0, y + 5
        for fill, label in diagram.legend():
            self.width = max(self.width, wide := 16 + width_of([label]))
            x, y = (0, y + LINE + 3) if x + wide > self.width else (x, y)
            self._rectangle(x, y + LINE / 2, 12, 10, fill)
            self._write(x + 15, y, [label])
            x += wide
        return y + LINE + 10

    def _node(self, node: Placed, cards_x: float, card_width: float) -> None:
        right, box = node.x + node.width, node.box
        start = node.y - _WIDEST_BRANCH * box.share / 2  # the branches leave side by side
        for child in node.children:
            wide, middle = _WIDEST_BRANCH * child.box.share, (right + child.x) / 2
            y, start = start + wide / 2, start + wide
            points = [(right, y), (middle, y), (middle, child.y), (child.x, child.y)]
            curve = Path(points, [Path.MOVETO, *[Path.CURVE4] * 3])
            self._shapes.append((curve, "none", colours.BRANCH, max(wide, 0.8), "-"))
        self._rectangle(node.x, node.y, node.width, height_of(node.lines), colours.PLAIN)
        self._write(node.x + PAD, node.y - LINE * len(node.lines) / 2, node.lines)
        if not node.card:
            return
        self._shapes.append(
            (Path([(right, node.y), (cards_x, node.y)]), "none", colours.BRANCH, 0.8, ":")
        )
        self._rectangle(
            cards_x, node.y, card_width, height_of(node.card), box.card.fill, box.grafted
        )
        bold = len(wrapped(box.card.prediction, 30))
        y = self._write(
            cards_x + PAD, node.y - LINE * len(node.card) / 2, node.card[:bold], weight="bold"
        )
        self._write(cards_x + PAD, y, node.card[bold:])

    def _rectangle(
        self, x: float, y: float, width: float, height: float, fill: str, grafted: bool = False
    ) -> None:
        edge, dashes = (colours.GRAFT, "--") if grafted else (colours.BRANCH, "-")
        self._shapes.append(
            (_ROUNDED(x, y - height / 2, width, height, 1), fill, edge, 0.7, dashes)
        )

    def _write(
        self, x: float, top: float, lines: list[str], step: float = LINE, **font: Any
    ) -> float:
        self._texts += [(x, top + step * (at + 0.5), line, font) for at, line in enumerate(lines)]
        return top + step * len(lines)
