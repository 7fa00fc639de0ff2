"""A tree in Graphviz's language."""

from occamtree.data.table import Schema
from occamtree.export.conditions import Wording, printable
from occamtree.export.outline import GRAFT_COLOUR, fill_of
from occamtree.trees.tree import Tree


def render(tree: Tree, schema: Schema) -> str:
    wording = Wording(tree, schema)
    lines = [
        "digraph tree {",
        "  node [shape=box, fontname=Helvetica];",
        "  edge [fontname=Helvetica];",
    ]
    for node in range(len(tree.nodes)):
        if wording.is_leaf(node):
            style = f'style="filled,rounded", fillcolor="{fill_of(wording, node)}"'
            lines.append(f"  {node} [label={_quoted(wording.outcome(node))}, {style}];")
            continue
        name = printable(schema.attributes[wording.nodes["attribute"][node]].name)
        lines.append(f"  {node} [label={_quoted(name)}];")
        for child, condition in wording.children(node):
            label = _quoted(wording.condition(condition).removeprefix(f"{name} "))
            mark = f', style=dashed, color="{GRAFT_COLOUR}"' * wording.nodes["grafted"][child]
            lines.append(f"  {node} -> {child} [label={label}{mark}];")
    return "\n".join([*lines, "}", ""])


def _quoted(text: str) -> str:
    """Graphviz reads backslashes and HTML entities even inside quotes."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
