"""A tree in Graphviz's language."""

from occamtree.data.table import Schema
from occamtree.trees.export.outline import GRAFT_COLOUR, fill_of
from occamtree.trees.export.phrases import Phrases, printable
from occamtree.trees.tree import Tree


def as_dot(tree: Tree, schema: Schema) -> str:
    phrases = Phrases(tree, schema)
    lines = [
        "digraph tree {",
        "  node [shape=box, fontname=Helvetica];",
        "  edge [fontname=Helvetica];",
    ]
    for node in range(len(tree.nodes)):
        if phrases.is_leaf(node):
            style = f'style="filled,rounded", fillcolor="{fill_of(phrases, node)}"'
            lines.append(f"  {node} [label={_quoted(phrases.outcome(node))}, {style}];")
            continue
        name = printable(schema.attributes[phrases.nodes["attribute"][node]].name)
        lines.append(f"  {node} [label={_quoted(name)}];")
        for child, condition in phrases.children(node):
            label = _quoted(phrases.condition(condition).removeprefix(f"{name} "))
            mark = f', style=dashed, color="{GRAFT_COLOUR}"' * phrases.nodes["grafted"][child]
            lines.append(f"  {node} -> {child} [label={label}{mark}];")
    return "\n".join([*lines, "}", ""])


def _quoted(text: str) -> str:
    """Graphviz reads backslashes and HTML entities even inside quotes."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
