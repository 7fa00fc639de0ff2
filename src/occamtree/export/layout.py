"""Where a diagram's boxes go. The tree runs from left to right, so it grows down the page.

Lengths are in points, and y runs downward.
"""

import textwrap
import unicodedata
from dataclasses import dataclass, field

from occamtree.export.diagram import Box

FONT, LINE, PAD = 9.0, 11.5, 4.0
GAP = 20.0  # between a box and its children
_SPACING = 5.0  # between boxes, downward
_WRAP = 18  # characters, unless the text is long


@dataclass
class Placed:
    box: Box
    lines: list[str]
    card: list[str]  # at an end: the prediction's lines, and then the detail's
    x: float
    y: float = 0.0  # of its middle
    band: float = 0.0  # the height that it takes with all below it
    children: list["Placed"] = field(default_factory=list)

    @property
    def width(self) -> float:
        return width_of(self.lines)


def placed(root: Box) -> list[Placed]:
    """Parents come before their children."""
    found = [_unplaced(root, 0.0)]
    for each in found:
        each.children = [_unplaced(child, each.x + each.width + GAP) for child in each.box.children]
        found += each.children
    for each in reversed(found):
        own = max(height_of(each.lines), height_of(each.card)) + _SPACING
        each.band = max(own, sum(child.band for child in each.children))
    found[0].y = found[0].band / 2
    for each in found:
        top = each.y - sum(child.band for child in each.children) / 2
        for child in each.children:
            child.y, top = top + child.band / 2, top + child.band
    for each in reversed(found):  # toward the middle of its branches, as far as its band allows
        if each.children:
            slack = (each.band - height_of(each.lines) - _SPACING) / 2
            middle = (each.children[0].y + each.children[-1].y) / 2
            each.y = min(max(middle, each.y - slack), each.y + slack)
    return found


def wrapped(text: str, width: int = _WRAP) -> list[str]:
    """A long list of levels gets longer lines, so that it stays about as wide as tall."""
    return textwrap.wrap(text, max(width, int(1.6 * len(text) ** 0.5)), break_on_hyphens=False) or [
        ""
    ]


def width_of(lines: list[str]) -> float:
    return FONT * max(sum(map(_ems, line)) for line in lines) + 2 * PAD


def height_of(lines: list[str]) -> float:
    return LINE * len(lines) + PAD


def _unplaced(box: Box, x: float) -> Placed:
    card = (
        [] if box.children else [*wrapped(box.card.prediction, 30), *wrapped(box.card.detail, 36)]
    )
    folded = [f"{box.leaves:,} leaves summarised"] * (bool(card) and box.leaves > 1)
    return Placed(box, wrapped(box.condition), card + folded, x)


def _ems(character: str) -> float:
    """A little more than its width in DejaVu Sans, which is wider than most fonts."""
    if character in " .,:;'|!ijlftrI()":
        return 0.38
    if character in "mwMW%@&<=>≤≠" or unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.77 if character.isupper() else 0.65
