"""A tree in Graphviz's language."""

import textwrap

from occamtree.export import colours
from occamtree.export.wording import Wording, printable
from occamtree.models.predictor import Predictor

_LINE = 200  # characters


def render(model: Predictor) -> str:
    wording = Wording(model)
    lines = [
        "digraph tree {",
        "  node [shape=box, fontname=Helvetica];",
        "  edge [fontname=Helvetica];",
    ]
    for node in range(model.get_n_nodes()):
        if wording.is_leaf(node):
            classifies = model.schema.target.discrete
            fill = colours.of_class(wording.classes[node]) if classifies else colours.PLAIN
            style = f'style="filled,rounded", fillcolor="{fill}"'
            lines.append(f"  {node} [label={_quoted(wording.outcome(node))}, {style}];")
            continue
        name = printable(model.schema.attributes[wording.nodes["attribute"][node]].name)
        lines.append(f"  {node} [label={_quoted(name)}];")
        for child, condition in wording.children(node):
            label = _quoted(wording.condition(condition).removeprefix(f"{name} "))
            mark = f', style=dashed, color="{colours.GRAFT}"' * wording.nodes["grafted"][child]
            lines.append(f"  {node} -> {child} [label={label}{mark}];")
    return "\n".join([*lines, "}", ""])


def _quoted(text: str) -> str:
    """Graphviz reads backslashes and entities even in quotes, and limits a string to 16 kB."""
    if len(text) > _LINE:
        *lines, last = map(_quoted, textwrap.wrap(text, _LINE, break_on_hyphens=False) or [""])
        return "".join(f'{line} + "\\n" + ' for line in lines) + last
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
