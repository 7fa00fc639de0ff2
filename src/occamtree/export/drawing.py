"""A tree drawn with matplotlib: a heading, the boxes with their branches, and a column of cards.

The shapes and texts are listed first, so that the figure can be made just large enough for them.
Lengths are in points, and y runs downward. Nothing here uses pyplot or sets an rcParam.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.patches import BoxStyle
from matplotlib.path import Path

from occamtree.export import colours
from occamtree.export.cards import LegendEntry
from occamtree.export.diagram import Diagram
from occamtree.export.layout import (
    FONT_SIZE,
    LINE_HEIGHT,
    PADDING,
    PlacedBox,
    height_of,
    place,
    width_of,
    wrapped,
)
from occamtree.models.predictor import Predictor

_POINTS_PER_INCH = 72
_MARGIN = 8.0
_LEAST_WIDTH = 320.0  # so that the heading of a small tree has room

_GAP_ABOVE_LEGEND = 5
_GAP_IN_LEGEND = 3  # between its lines, and after a swatch
_GAP_ABOVE_TREE = 10
_GAP_BEFORE_CARDS = 10
_SWATCH_WIDTH = 12
_SWATCH_HEIGHT = 10

_MEAN_CHARACTER_WIDTH = 0.58  # as a multiple of the font's size
_LONGEST_LINE = 110  # characters; longer lines are hard to read

_WIDEST_BRANCH = 14.0  # one that all the rows take
_THINNEST_LINE = 0.8
_OUTLINE_WIDTH = 0.7
_ROUNDED_RECTANGLE = BoxStyle.Round(pad=0, rounding_size=3)
_CUBIC_CURVE = [Path.MOVETO, Path.CURVE4, Path.CURVE4, Path.CURVE4]


class _Font(NamedTuple):
    size: float = FONT_SIZE
    line_height: float = LINE_HEIGHT
    colour: str = colours.INK
    weight: str | None = None  # None is matplotlib's default


_REGULAR = _Font()
_BOLD = _Font(weight="bold")
_FAINT = _Font(colour=colours.FAINT_INK)
_TITLE = _Font(size=12, line_height=17, weight="bold")


class _Text(NamedTuple):
    line: str
    x: float  # of its left end
    y: float  # of its middle
    font: _Font


class _Shape(NamedTuple):
    path: Path
    line_width: float
    line_style: str = "-"
    line_colour: str = colours.BRANCH
    fill: str = "none"


class Drawing:
    """The shapes and texts of a tree's picture, and the `width` and `height` that they take."""

    def __init__(self, model: Predictor, max_nodes: int | None) -> None:
        diagram = Diagram(model, max_nodes)
        boxes = place(diagram.root)
        ends = [box for box in boxes if not box.children]
        self._cards_x = max(end.x + end.width for end in ends) + _GAP_BEFORE_CARDS
        # The extra padding leaves room for bold letters, which are wider.
        self._card_width = max(width_of(end.card_lines) for end in ends) + PADDING
        self.width = max(self._cards_x + self._card_width, _LEAST_WIDTH)

        self._texts: list[_Text] = []
        self._shapes: list[_Shape] = []
        heading_bottom = self._add_heading(diagram)
        legend_bottom = self._add_legend(diagram.legend(), top=heading_bottom + _GAP_ABOVE_LEGEND)
        tree_top = legend_bottom + _GAP_ABOVE_TREE
        self._add_tree(boxes, top=tree_top)
        self.height = tree_top + boxes[0].band

    def figure(self, new_figure: Callable[..., Any] = Figure) -> Any:
        """Return a figure that the picture just fills. Pass `pyplot.figure` to have it shown."""
        width = (self.width + 2 * _MARGIN) / _POINTS_PER_INCH
        height = (self.height + 2 * _MARGIN) / _POINTS_PER_INCH
        figure = new_figure(figsize=(width, height))
        self.draw(figure.add_axes((0, 0, 1, 1)))
        return figure

    def draw(self, ax: Any) -> None:
        """Draw on these axes. If they are too small, everything shrinks alike."""
        ax_width, ax_height = ax.get_window_extent().size * _POINTS_PER_INCH / ax.figure.dpi
        scale = min(
            1, ax_width / (self.width + 2 * _MARGIN), ax_height / (self.height + 2 * _MARGIN)
        )
        self._draw_shapes(ax, scale)
        self._draw_texts(ax, scale)
        ax.set_xlim(left=-_MARGIN, right=ax_width / scale - _MARGIN)
        ax.set_ylim(top=-_MARGIN, bottom=ax_height / scale - _MARGIN)
        ax.set_axis_off()

    def _draw_shapes(self, ax: Any, scale: float) -> None:
        """Draw all shapes as one collection, which is far quicker than a patch for each."""
        collection = PathCollection(
            [shape.path for shape in self._shapes],
            linewidths=[scale * shape.line_width for shape in self._shapes],
            linestyles=[shape.line_style for shape in self._shapes],
            edgecolors=[shape.line_colour for shape in self._shapes],
            facecolors=[shape.fill for shape in self._shapes],
        )
        ax.add_collection(collection, autolim=False)

    def _draw_texts(self, ax: Any, scale: float) -> None:
        for text in self._texts:
            ax.text(
                text.x,
                text.y,
                text.line,
                va="center_baseline",
                parse_math=False,  # a name may hold dollar signs
                color=text.font.colour,
                size=scale * text.font.size,
                weight=text.font.weight,
            )

    def _add_heading(self, diagram: Diagram) -> float:
        """Add the title and the notes, and return the y below them."""
        line_length = min(int(self.width / FONT_SIZE / _MEAN_CHARACTER_WIDTH), _LONGEST_LINE)
        title_lines = wrapped(diagram.title, line_length * 2 // 3)  # its letters are larger
        title_bottom = self._add_lines(title_lines, x=0, top=0, font=_TITLE)
        notes = " ".join([f"{diagram.subtitle}.", *diagram.notes()])
        return self._add_lines(wrapped(notes, line_length), x=0, top=title_bottom, font=_FAINT)

    def _add_legend(self, legend: list[LegendEntry], top: float) -> float:
        """Add the entries like words in a paragraph, and return the y below them.

        An entry that is wider than the picture widens it.
        """
        x = 0.0
        for entry in legend:
            entry_width = _SWATCH_WIDTH + PADDING + width_of([entry.meaning])
            self.width = max(self.width, entry_width)
            if x + entry_width > self.width:
                x = 0.0
                top = top + LINE_HEIGHT + _GAP_IN_LEGEND
            swatch = _rectangle(
                x=x, y=top + LINE_HEIGHT / 2, width=_SWATCH_WIDTH, height=_SWATCH_HEIGHT
            )
            self._add_filled(swatch, entry.fill)
            self._add_lines([entry.meaning], x=x + (_SWATCH_WIDTH + _GAP_IN_LEGEND), top=top)
            x += entry_width
        return top + LINE_HEIGHT

    def _add_tree(self, boxes: list[PlacedBox], top: float) -> None:
        """Move the boxes down to `top`, and add them with their branches and cards."""
        for box in boxes:
            box.y += top
        for box in boxes:
            self._add_branches(box)
            self._add_box(box)
            if not box.children:
                self._add_card(box)

    def _add_branches(self, parent: PlacedBox) -> None:
        """Add a curve to each child, as wide as its share of rows. They leave side by side."""
        start_x = parent.x + parent.width
        upper_edge = parent.y - _WIDEST_BRANCH * parent.box.share / 2
        for child in parent.children:
            width = _WIDEST_BRANCH * child.box.share
            start_y = upper_edge + width / 2
            bend_x = (start_x + child.x) / 2
            points = [(start_x, start_y), (bend_x, start_y), (bend_x, child.y), (child.x, child.y)]
            curve = Path(points, _CUBIC_CURVE)
            self._shapes.append(_Shape(curve, line_width=max(width, _THINNEST_LINE)))
            upper_edge += width

    def _add_box(self, box: PlacedBox) -> None:
        outline = _rectangle(x=box.x, y=box.y, width=box.width, height=box.height)
        self._add_filled(outline, colours.PLAIN)
        top = box.y - LINE_HEIGHT * len(box.condition_lines) / 2
        self._add_lines(box.condition_lines, x=box.x + PADDING, top=top)

    def _add_card(self, end: PlacedBox) -> None:
        """Add an end's card in the column of cards, and a dotted line that leads to it."""
        leader = Path([(end.x + end.width, end.y), (self._cards_x, end.y)])
        self._shapes.append(_Shape(leader, line_width=_THINNEST_LINE, line_style=":"))

        outline = _rectangle(
            x=self._cards_x, y=end.y, width=self._card_width, height=height_of(end.card_lines)
        )
        self._add_filled(outline, end.box.card.fill, grafted=end.box.grafted)

        x = self._cards_x + PADDING
        top = end.y - LINE_HEIGHT * len(end.card_lines) / 2
        prediction_bottom = self._add_lines(end.prediction_lines, x=x, top=top, font=_BOLD)
        self._add_lines(end.detail_lines, x=x, top=prediction_bottom)

    def _add_filled(self, outline: Path, fill: str, grafted: bool = False) -> None:
        """Add a filled shape. A graft's outline is dashed, and has a colour of its own."""
        shape = _Shape(outline, line_width=_OUTLINE_WIDTH, fill=fill)
        if grafted:
            shape = shape._replace(line_style="--", line_colour=colours.GRAFT)
        self._shapes.append(shape)

    def _add_lines(self, lines: list[str], x: float, top: float, font: _Font = _REGULAR) -> float:
        """Add lines of text one below the other, and return the y below the last."""
        for position, line in enumerate(lines):
            middle = top + font.line_height * (position + 0.5)
            self._texts.append(_Text(line=line, x=x, y=middle, font=font))
        return top + font.line_height * len(lines)


def _rectangle(x: float, y: float, width: float, height: float) -> Path:
    """Return a rectangle with round corners, whose left side has its middle at (x, y)."""
    return _ROUNDED_RECTANGLE(x, y - height / 2, width, height, mutation_size=1)
