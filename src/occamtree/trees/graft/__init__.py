"""Grafting gives another class to parts of a leaf's region that hold none of its training rows."""

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.graft.atbop import atbop_grafts
from occamtree.trees.graft.attach import attach
from occamtree.trees.graft.c45x import c45x_grafts
from occamtree.trees.tree import Tree

METHODS = {"c45x": c45x_grafts, "atbop": atbop_grafts}


def graft(tree: Tree, table: Table, weights: np.ndarray, method: str) -> Tree:
    """Extend a C4.5 tree without changing what it says about its training rows."""
    return attach(tree, METHODS[method](tree, table, weights))
