"""A picture of a tree as SVG, for notebooks and reports."""

from occamtree.export.drawing import Drawing
from occamtree.export.saving import saved
from occamtree.models.predictor import Predictor


def render(model: Predictor, max_nodes: int | None = 200) -> str:
    return saved(Drawing(model, max_nodes).figure(), "svg").decode()
