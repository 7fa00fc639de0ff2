"""A tree as an indented listing, in C4.5's style."""

from occamtree.export.wording import Wording
from occamtree.models.predictor import Predictor

_PAGE_DEPTH = 40  # a deeper subtree is listed on its own, or indentation would grow without end


def render(model: Predictor) -> str:
    wording = Wording(model)
    lines, roots = [wording.outcome(0)] if wording.is_leaf(0) else [], [0]
    for number, root in enumerate(roots):
        lines += ["", f"Subtree [S{number}]"] if number else []
        for node, depth, condition in wording.walk(root, _PAGE_DEPTH):
            line = f"{'|   ' * depth}{wording.condition(condition)}:"
            if wording.is_leaf(node):
                line += f" {wording.outcome(node)}"
            elif depth + 1 == _PAGE_DEPTH:
                line += f" [S{len(roots)}]"
                roots.append(node)
            lines.append(line)
    return "\n".join(lines) + "\n"
