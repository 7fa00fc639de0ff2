"""A picture of a tree as SVG, for notebooks and reports."""

from occamtree.export.diagram import DEFAULT_MAX_NODES
from occamtree.export.drawing import Drawing
from occamtree.export.saving import saved
from occamtree.models.predictor import Predictor


def render(model: Predictor, max_nodes: int | None = DEFAULT_MAX_NODES) -> str:
    figure = Drawing(model, max_nodes).figure()
    return saved(figure, "svg").decode()
