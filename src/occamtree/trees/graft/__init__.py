"""Grafting gives another class to parts of a leaf's region that hold none of its training rows.

A leaf claims all of the space that its path allows, although its rows may fill only a corner of
it. Rows elsewhere in the table may show that another class is likelier in the empty part. A graft
is a new test that cuts that part off, and a new leaf for it. The two methods, `c45x` and `atbop`,
differ in which rows count as evidence and in how much evidence they ask for.
"""

import numpy as np

from occamtree.data.table import Table
from occamtree.trees.graft.atbop import atbop_grafts
from occamtree.trees.graft.attach import attach
from occamtree.trees.graft.c45x import c45x_grafts
from occamtree.trees.tree import Tree

METHODS = {"c45x": c45x_grafts, "atbop": atbop_grafts}


def graft(tree: Tree, table: Table, weights: np.ndarray, method: str) -> Tree:
    """Extend a C4.5 tree without changing what it predicts for its training rows."""
    find_grafts = METHODS[method]
    return attach(tree, find_grafts(tree, table, weights))
