"""Draw the first split's tree."""

from pathlib import Path

from occamtree.data.table import Table
from occamtree.export.formats.svg import render
from occamtree.study.tree_archive import read_models

_EMPTY = '<svg xmlns="http://www.w3.org/2000/svg" width="0" height="0"/>\n'  # for a forest, say


def run(table: str, trees: str, picture: str) -> None:
    model = next(read_models(trees, Table.load(table).schema))
    svg = render(model.tree, model.schema, max_nodes=80) if model.tree else _EMPTY
    Path(picture).write_text(svg, "utf-8")
