"""The path of one row through a tree, in words."""

import numpy as np

from occamtree.data.table import Schema
from occamtree.export.conditions import Wording, printable, rounded
from occamtree.trees.route import apply, predict_classes, predict_values
from occamtree.trees.tree import Tree, parents


def explain(tree: Tree, schema: Schema, row: np.ndarray) -> str:
    """The tests that one row meets, with its values, and what is predicted."""
    wording, above = Wording(tree, schema), parents(tree)
    node = int(apply(tree, row[None])[0])
    lines, shared = [f"=> {wording.outcome(node)}"], False
    while node:
        condition = dict(wording.children(above[node]))[node]
        value = row[condition.attribute]
        seen = printable(schema.attributes[condition.attribute].text(value))
        if np.isnan(value):
            seen, shared = "unknown; the heaviest branch is shown", True
        lines.insert(0, f"{wording.condition(condition)}  [{seen}]")
        node = above[node]
    if shared and schema.target.discrete:
        label = schema.target.levels[predict_classes(tree, row[None])[0]]
        lines.append(f"=> {printable(label)}, over all the branches that the row takes")
    elif shared:
        mean = predict_values(tree, row[None], classify=False)[0, 0]
        lines.append(f"=> {rounded(mean)}, over all the branches that the row takes")
    return "\n".join(lines) + "\n"
