"""A whole tree as one page, in which branches fold and unfold."""

from collections.abc import Iterator

import jinja2

from occamtree.export.diagram import Box, Diagram
from occamtree.models.predictor import Predictor

_OPEN_TESTS = 15  # this many, those with most rows, start unfolded


def render(model: Predictor) -> str:
    diagram = Diagram(model, max_nodes=None)
    boxes = list(_in_reading_order(diagram.root))
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("occamtree.export"), autoescape=True, trim_blocks=True
    )
    page = environment.get_template("tree.html")
    return page.render(diagram=diagram, boxes=boxes, least_open_share=_least_open_share(boxes))


def _in_reading_order(root: Box) -> Iterator[Box | None]:
    """Yield each box before its children, and None after them, where its element is closed.

    The list is flat because a template that called itself would fail on a deep tree.
    """
    pending: list[Box | None] = [root]
    while pending:
        box = pending.pop()
        yield box
        if box is not None and box.children:
            pending.append(None)
            pending += reversed(box.children)


def _least_open_share(boxes: list[Box | None]) -> float:
    """Return the share of the rows that a test needs in order to start unfolded."""
    shares = [box.share for box in boxes if box is not None and box.children]
    largest = sorted(shares, reverse=True)[:_OPEN_TESTS]
    return min(largest, default=0)
