"""A tree as if-then rules."""

from occamtree.data.table import Schema
from occamtree.export.conditions import Condition, Wording
from occamtree.trees.tree import Tree


def render(tree: Tree, schema: Schema) -> str:
    """One rule for each leaf, with one condition for each attribute on its path."""
    wording = Wording(tree, schema)
    lines = [f"always {wording.outcome(0)}"] if wording.is_leaf(0) else []
    path: list[dict[int, tuple[Condition, str]]] = [{}]
    for node, depth, condition in wording.branches():
        del path[depth + 1 :]
        if earlier := path[depth].get(condition.attribute):
            condition = condition.meet(earlier[0])
        path.append(path[depth] | {condition.attribute: (condition, wording.condition(condition))})
        if wording.is_leaf(node):
            conditions = " and ".join(text for _, text in path[-1].values())
            lines.append(f"if {conditions} then {wording.outcome(node)}")
    return "\n".join(lines) + "\n"
