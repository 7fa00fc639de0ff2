"""The path of one row through a tree, in words."""

from typing import Any

import numpy as np

from occamtree.errors import InputError
from occamtree.export.wording import Wording, printable, rounded
from occamtree.models.model import Model
from occamtree.trees.tree import parents


def explain(model: Model, row: Any) -> str:
    """The tests that one row meets, with its values, and what is predicted."""
    cells, values = model.encode(row), model.encode(row, to_route=False)[0]
    if len(cells) != 1:
        raise InputError(f"row must be a single row, not {len(cells)}")
    wording, above = Wording(model, literal=bool(np.isnan(cells).any())), parents(model.tree)
    node = int(model.leaves(cells)[0])
    lines, shared = [f"=> {wording.outcome(node)}"], False
    while node:
        condition = dict(wording.children(above[node]))[node]
        value = values[condition.attribute]
        seen = printable(model.schema.attributes[condition.attribute].text(value))
        if np.isnan(value) and not condition.missing:
            seen, shared = "unknown; the heaviest branch is shown", True
        lines.insert(0, f"{wording.condition(condition)}  [{seen}]")
        node = above[node]
    if shared:
        output, target = model.predictions(cells)[0], model.schema.target
        said = printable(target.levels[output]) if target.discrete else rounded(output)
        lines.append(f"=> {said}, over all the branches that the row takes")
    return "\n".join(lines) + "\n"


def reasons(model: Model, cells: np.ndarray) -> np.ndarray:
    """For each row, the conditions of the rule that it meets."""
    leaves = model.leaves(cells)
    rules, reached = np.full(model.get_n_nodes(), "always", object), set(leaves.tolist())
    for leaf, rule in Wording(model, literal=bool(np.isnan(cells).any())).rules():
        rules[leaf] = rule if leaf in reached else ""
    found = rules[leaves]
    found[model.routers[0].is_shared(cells)] += "; a value is missing, so other leaves count too"
    return found
