"""A tree in Graphviz's language. A test shows its attribute, and each edge what it must be."""

import textwrap

from occamtree.export import colours
from occamtree.export.wording import Wording, printable
from occamtree.models.predictor import Predictor

_LONGEST_LINE = 200  # characters


def render(model: Predictor) -> str:
    wording = Wording(model)
    lines = [
        "digraph tree {",
        "  node [shape=box, fontname=Helvetica];",
        "  edge [fontname=Helvetica];",
    ]
    for node in range(model.get_n_nodes()):
        if wording.is_leaf(node):
            lines.append(_leaf_line(wording, node))
        else:
            lines += _test_lines(wording, node)
    lines.append("}")
    return "\n".join(lines) + "\n"


def _leaf_line(wording: Wording, leaf: int) -> str:
    """Return the statement for a leaf, which is filled with the colour of its class."""
    if wording.schema.target.discrete:
        fill = colours.of_class(wording.predictions[leaf])
    else:
        fill = colours.PLAIN
    label = _label(wording.outcome(leaf))
    return f'  {leaf} [label={label}, style="filled,rounded", fillcolor="{fill}"];'


def _test_lines(wording: Wording, test: int) -> list[str]:
    """Return the statements for a test and its edges. An edge to a grafted leaf is dashed."""
    attribute = wording.schema.attributes[wording.nodes["attribute"][test]]
    name = printable(attribute.name)
    lines = [f"  {test} [label={_label(name)}];"]
    for child, condition in wording.children(test):
        without_name = wording.condition(condition).removeprefix(f"{name} ")
        options = f"label={_label(without_name)}"
        if wording.nodes["grafted"][child]:
            options += f', style=dashed, color="{colours.GRAFT}"'
        lines.append(f"  {test} -> {child} [{options}];")
    return lines


def _label(text: str) -> str:
    """Return a text as a label. Graphviz limits a string to 16 kB, so long ones come in lines."""
    if len(text) <= _LONGEST_LINE:
        return _quoted(text)
    lines = textwrap.wrap(text, _LONGEST_LINE, break_on_hyphens=False) or [""]
    return r' + "\n" + '.join(_quoted(line) for line in lines)


def _quoted(text: str) -> str:
    """Put a text in quotes. Graphviz reads backslashes and HTML entities even there."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
