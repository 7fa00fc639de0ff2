"""Where a diagram's boxes go. The tree runs from left to right, so it grows down the page.

Each box has a *band*: a strip across the page that holds it and all the boxes that it leads to.
The bands of siblings are stacked, so no two boxes overlap. A box without children is an *end*, and
has its card beside it.

Lengths are in points, and y runs downward.
"""

import textwrap
import unicodedata
from dataclasses import dataclass, field

from occamtree.export.diagram import Box

FONT_SIZE = 9.0
LINE_HEIGHT = 11.5
PADDING = 4.0  # between a text and the side of its box
_BRANCH_LENGTH = 20.0  # from a box to its children
_SPACING = 5.0  # between boxes, downward

# The characters in a line, unless the text is long.
_CONDITION_LINE = 18
_PREDICTION_LINE = 30
_DETAIL_LINE = 36
_CHARACTERS_PER_ROOT = 1.6  # times the root of a text's length, it makes a roughly square block

_NARROW_CHARACTERS = " .,:;'|!ijlftrI()"
_WIDE_CHARACTERS = "mwMW%@&<=>≤≠"


@dataclass
class PlacedBox:
    box: Box
    condition_lines: list[str]
    prediction_lines: list[str]  # of its card, so only at an end
    detail_lines: list[str]  # likewise
    x: float  # of its left side
    y: float = 0.0  # of its middle
    band: float = 0.0  # the height of its band
    children: list["PlacedBox"] = field(default_factory=list)

    @property
    def width(self) -> float:
        return width_of(self.condition_lines)

    @property
    def height(self) -> float:
        return height_of(self.condition_lines)

    @property
    def card_lines(self) -> list[str]:
        return self.prediction_lines + self.detail_lines


def place(root: Box) -> list[PlacedBox]:
    """Return every box with its position. Parents come before their children."""
    boxes = _place_across(root)
    _measure_bands(boxes)
    _stack_bands(boxes)
    _centre_on_children(boxes)
    return boxes


def wrapped(text: str, line_length: int) -> list[str]:
    """Break a text into at least one line. A long one gets longer lines, or it would be a tower."""
    square_length = int(_CHARACTERS_PER_ROOT * len(text) ** 0.5)
    lines = textwrap.wrap(text, max(line_length, square_length), break_on_hyphens=False)
    return lines or [""]


def width_of(lines: list[str]) -> float:
    """Return the width of a box that holds these lines."""
    return FONT_SIZE * max(_ems_of_line(line) for line in lines) + 2 * PADDING


def height_of(lines: list[str]) -> float:
    """Return the height of a box that holds these lines."""
    return LINE_HEIGHT * len(lines) + PADDING


def _place_across(root: Box) -> list[PlacedBox]:
    """List the boxes breadth first, each a branch's length to the right of its parent."""
    boxes = [_with_wrapped_texts(root, x=0.0)]
    for parent in boxes:  # the list grows as it is read
        for child in parent.box.children:
            x = parent.x + parent.width + _BRANCH_LENGTH
            parent.children.append(_with_wrapped_texts(child, x))
        boxes += parent.children
    return boxes


def _with_wrapped_texts(box: Box, x: float) -> PlacedBox:
    """Return a box at `x` with its texts broken into lines. Its y is still to be found."""
    prediction_lines = []
    detail_lines = []
    if not box.children:
        prediction_lines = wrapped(box.card.prediction, _PREDICTION_LINE)
        detail_lines = wrapped(box.card.detail, _DETAIL_LINE)
        if box.n_leaves > 1:
            detail_lines.append(f"{box.n_leaves:,} leaves summarised")
    return PlacedBox(
        box=box,
        condition_lines=wrapped(box.condition, _CONDITION_LINE),
        prediction_lines=prediction_lines,
        detail_lines=detail_lines,
        x=x,
    )


def _measure_bands(boxes: list[PlacedBox]) -> None:
    """Make each band high enough for its box, its card and its children's bands."""
    for box in reversed(boxes):
        height_alone = max(box.height, height_of(box.card_lines)) + _SPACING
        box.band = max(height_alone, _bands_of_children(box))


def _stack_bands(boxes: list[PlacedBox]) -> None:
    """Stack the bands of siblings in the middle of their parent's, and centre each box in its."""
    root = boxes[0]
    root.y = root.band / 2
    for parent in boxes:
        top = parent.y - _bands_of_children(parent) / 2
        for child in parent.children:
            child.y = top + child.band / 2
            top += child.band


def _centre_on_children(boxes: list[PlacedBox]) -> None:
    """Move each box to halfway between its first and last child, as far as its band allows."""
    for box in reversed(boxes):
        if box.children:
            halfway = (box.children[0].y + box.children[-1].y) / 2
            slack = (box.band - box.height - _SPACING) / 2
            box.y = min(max(halfway, box.y - slack), box.y + slack)


def _bands_of_children(parent: PlacedBox) -> float:
    return sum(child.band for child in parent.children)


def _ems_of_line(line: str) -> float:
    return sum(_ems(character) for character in line)


def _ems(character: str) -> float:
    """Estimate a character's width, as a multiple of the font's size.

    It is a little more than in DejaVu Sans, which is wider than most fonts. An SVG is shown in the
    reader's font, so there is nothing exact to measure.
    """
    if character in _NARROW_CHARACTERS:
        return 0.38
    is_full_width = unicodedata.east_asian_width(character) in ("W", "F")
    if character in _WIDE_CHARACTERS or is_full_width:
        return 1.0
    if character.isupper():
        return 0.77
    return 0.65
