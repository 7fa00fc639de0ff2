"""Extend each split's tree."""

from pathlib import Path

import numpy as np

from occamtree.data.table import Table
from occamtree.study.forest import read_trees, write_trees
from occamtree.study.records import read_splits
from occamtree.trees.graft import graft


def run(table: Path, splits: Path, trees: Path, grafted: Path, method: str) -> None:
    data = Table.load(table)
    extended = (
        graft(tree, data.take(split.train), np.ones(len(split.train)), method)
        for split, tree in zip(read_splits(splits), read_trees(trees), strict=True)
    )
    write_trees(grafted, extended)
