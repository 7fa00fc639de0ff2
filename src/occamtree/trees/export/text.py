"""A tree in words: C4.5's listing, if-then rules, and the path of one row."""

import numpy as np

from occamtree.data.table import Schema
from occamtree.trees.export.phrases import Condition, Phrases, printable, rounded
from occamtree.trees.route import apply, predict_classes, predict_values
from occamtree.trees.tree import Tree, parents

_PAGE_DEPTH = 40  # a deeper subtree is listed on its own, or indentation would grow without end


def as_text(tree: Tree, schema: Schema) -> str:
    phrases = Phrases(tree, schema)
    lines, roots = [phrases.outcome(0)] if phrases.is_leaf(0) else [], [0]
    for number, root in enumerate(roots):
        lines += ["", f"Subtree [S{number}]"] if number else []
        for node, depth, condition in phrases.branches(root, _PAGE_DEPTH):
            line = f"{'|   ' * depth}{phrases.condition(condition)}:"
            if phrases.is_leaf(node):
                line += f" {phrases.outcome(node)}"
            elif depth + 1 == _PAGE_DEPTH:
                line += f" [S{len(roots)}]"
                roots.append(node)
            lines.append(line)
    return "\n".join(lines) + "\n"


def as_rules(tree: Tree, schema: Schema) -> str:
    """One rule for each leaf, with one condition for each attribute on its path."""
    phrases = Phrases(tree, schema)
    lines = [f"always {phrases.outcome(0)}"] if phrases.is_leaf(0) else []
    path: list[dict[int, tuple[Condition, str]]] = [{}]
    for node, depth, condition in phrases.branches():
        del path[depth + 1 :]
        if earlier := path[depth].get(condition.attribute):
            condition = condition.meet(earlier[0])
        path.append(path[depth] | {condition.attribute: (condition, phrases.condition(condition))})
        if phrases.is_leaf(node):
            conditions = " and ".join(text for _, text in path[-1].values())
            lines.append(f"if {conditions} then {phrases.outcome(node)}")
    return "\n".join(lines) + "\n"


def as_path(tree: Tree, schema: Schema, row: np.ndarray) -> str:
    """The tests that one row meets, with its values, and what is predicted."""
    phrases, above = Phrases(tree, schema), parents(tree)
    node = int(apply(tree, row[None])[0])
    lines, shared = [f"=> {phrases.outcome(node)}"], False
    while node:
        condition = dict(phrases.children(above[node]))[node]
        value = row[condition.attribute]
        seen = printable(schema.attributes[condition.attribute].text(value))
        if np.isnan(value):
            seen, shared = "unknown; the heaviest branch is shown", True
        lines.insert(0, f"{phrases.condition(condition)}  [{seen}]")
        node = above[node]
    if shared and schema.target.discrete:
        label = schema.target.levels[predict_classes(tree, row[None])[0]]
        lines.append(f"=> {printable(label)}, over all the branches that the row takes")
    elif shared:
        mean = predict_values(tree, row[None], classify=False)[0, 0]
        lines.append(f"=> {rounded(mean)}, over all the branches that the row takes")
    return "\n".join(lines) + "\n"
