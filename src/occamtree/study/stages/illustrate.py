"""Draw the first split's tree."""

from pathlib import Path

from occamtree.data.table import Table
from occamtree.study.forest import read_trees
from occamtree.trees.export.svg import as_svg


def run(table: Path, trees: Path, picture: Path) -> None:
    svg = as_svg(next(read_trees(trees)), Table.load(table).schema, max_nodes=80)
    picture.write_text(svg, "utf-8")
