"""A tree as an indented listing, in C4.5's style."""

from occamtree.export.wording import Wording, printable
from occamtree.models.model import Model
from occamtree.models.predictor import Predictor

_INDENT = "|   "
_MOST_DEPTH = 40  # a deeper subtree is listed on its own, or indentation would grow without end


def render(model: Predictor) -> str:
    """Return a line for each branch. Deep subtrees follow at the end, as [S1], [S2] and so on."""
    wording = Wording(model)
    if wording.is_leaf(0):
        return wording.outcome(0) + "\n" + _why_no_test(model)

    lines = []
    subtree_roots = [0]
    for number, root in enumerate(subtree_roots):  # the list grows as it is read
        if number > 0:
            lines += ["", f"Subtree [S{number}]"]
        for node, depth, condition in wording.walk(root, max_depth=_MOST_DEPTH):
            line = f"{_INDENT * depth}{wording.condition(condition)}:"
            if wording.is_leaf(node):
                line += f" {wording.outcome(node)}"
            elif depth + 1 == _MOST_DEPTH:
                line += f" [S{len(subtree_roots)}]"
                subtree_roots.append(node)
            lines.append(line)
    return "\n".join(lines) + "\n"


def _why_no_test(model: Predictor) -> str:
    """Return a line with the learner's reason for a single leaf, if it gave one."""
    if isinstance(model, Model) and model.sizes and model.sizes.why_no_test:
        return f"No test was chosen: {printable(model.sizes.why_no_test)}.\n"
    return ""
