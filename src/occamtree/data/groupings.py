"""Groupings of rows. A grouping is an array that gives the rows of one group the same number."""

import numpy as np


def numbered(keys: np.ndarray) -> np.ndarray:
    """Group the rows by equal keys, and number the groups 0, 1, 2, ... in the keys' order."""
    _, numbers = np.unique(keys, return_inverse=True)
    return numbers


def joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the grouping in which rows are together if a chain of groups of either links them.

    Each group is a node of a graph, and each row an edge between its two groups. The new groups
    are the graph's connected components.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n_first = first.max() + 1
    n_nodes = n_first + second.max() + 1
    edges = np.array([first, n_first + second], np.int32)
    graph = coo_array((np.ones(len(first)), edges), shape=(n_nodes, n_nodes))
    _, component_of_node = connected_components(graph, directed=False)
    return component_of_node[first]
