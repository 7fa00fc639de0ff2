"""A whole tree as one page, in which branches fold and unfold."""

from collections.abc import Iterator

import jinja2

from occamtree.export.diagram import Box, Diagram
from occamtree.models.predictor import Predictor

_OPEN_TESTS = 15  # those with most rows start unfolded


def render(model: Predictor) -> str:
    diagram = Diagram(model, None)
    steps = list(_walk(diagram.root))
    tests = sorted((box for box in steps if box and box.children), key=lambda box: -box.share)
    loader = jinja2.PackageLoader("occamtree.export")
    page = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True).get_template(
        "tree.html"
    )
    unfolded = tests[:_OPEN_TESTS]
    return page.render(diagram=diagram, steps=steps, least=unfolded[-1].share if tests else 0)


def _walk(root: Box) -> Iterator[Box | None]:
    """The boxes in reading order, with None after the last child of each."""
    pending: list[Box | None] = [root]
    while pending:
        yield (box := pending.pop())
        if box and box.children:
            pending += [None, *reversed(box.children)]
