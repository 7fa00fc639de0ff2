"""A picture of a tree as PNG."""

from occamtree.export.drawing import Drawing
from occamtree.export.saving import saved
from occamtree.models.predictor import Predictor


def render(model: Predictor, max_nodes: int | None = 200) -> bytes:
    return saved(Drawing(model, max_nodes).figure(), "png")
