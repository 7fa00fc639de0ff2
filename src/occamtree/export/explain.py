"""Why a tree predicts what it does for a row, in words.

A row that lacks a tested value may be *shared* among the branches, as in C4.5. Its path is then
the one along the heaviest branches, and the text says that other leaves count too.
"""

from typing import Any

import numpy as np

from occamtree.errors import InputError
from occamtree.export.wording import Wording, printable
from occamtree.models.model import Model
from occamtree.trees.conditions import Branches, Condition
from occamtree.trees.tree import parents


def explain(model: Model, row: Any) -> str:
    """Return a line for each test that one row meets, with its value, and then the prediction."""
    cells = model.encode(row)
    values = model.encode(row, to_route=False)[0]  # as the user wrote them
    if len(cells) != 1:
        raise InputError(f"row must be a single row, not {len(cells)}")
    wording = _wording_for(model, cells)
    leaf = int(model.leaves(cells)[0])

    lines = []
    is_shared = False
    for condition in _conditions_down_to(wording, leaf):
        value = values[condition.attribute]
        if np.isnan(value) and not condition.missing:
            is_shared = True
            value_text = "unknown; the heaviest branch is shown"
        else:
            value_text = printable(model.schema.attributes[condition.attribute].text(value))
        lines.append(f"{wording.condition(condition)}  [{value_text}]")

    lines.append(f"=> {wording.outcome(leaf)}")
    if is_shared:
        prediction = wording.prediction_text(model.predictions(cells)[0])
        lines.append(f"=> {prediction}, over all the branches that the row takes")
    return "\n".join(lines) + "\n"


def reasons(model: Model, cells: np.ndarray) -> np.ndarray:
    """Return, for each row, the conditions of the rule that it meets."""
    leaves = model.leaves(cells)
    reached = set(leaves.tolist())
    rule_by_node = np.full(model.get_n_nodes(), "always", object)  # a lone root has no conditions
    for leaf, rule in _wording_for(model, cells).rules():
        if leaf in reached:  # all the rules of a large tree would take much memory
            rule_by_node[leaf] = rule
    rule_by_row = rule_by_node[leaves]
    is_shared = model.routers[0].is_shared(cells)
    rule_by_row[is_shared] += "; a value is missing, so other leaves count too"
    return rule_by_row


def _wording_for(model: Model, cells: np.ndarray) -> Wording:
    """Return a wording that says where missing values go at every test, if these rows have any."""
    return Wording(model, literal=bool(np.isnan(cells).any()))


def _conditions_down_to(branches: Branches, leaf: int) -> list[Condition]:
    """Return the conditions on the way from the root to a leaf."""
    parent_of = parents(branches.tree)
    conditions = []
    node = leaf
    while node != 0:
        parent = parent_of[node]
        condition_of_child = dict(branches.children(parent))
        conditions.append(condition_of_child[node])
        node = parent
    conditions.reverse()
    return conditions
