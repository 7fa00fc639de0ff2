"""The blocks that a tree forms. A *block* is the set of rows that reach one leaf."""

from itertools import pairwise

import numpy as np


def block_numbers(leaves: np.ndarray) -> np.ndarray:
    """Return each row's block, given its leaf.

    Blocks are numbered in the order of their first rows, so that two trees that divide the rows
    alike give the same numbers.
    """
    _, first_rows, leaf_of_row = np.unique(leaves, return_index=True, return_inverse=True)
    block_of_leaf = first_rows.argsort().argsort()  # the rank of each leaf's first row
    return block_of_leaf[leaf_of_row]


def blocks_of(leaves: np.ndarray) -> list[np.ndarray]:
    """Return the positions of each block's rows, in ascending order."""
    blocks = block_numbers(leaves)
    rows_by_block = blocks.argsort(kind="stable")
    ends = np.bincount(blocks).cumsum().tolist()
    return [rows_by_block[start:end] for start, end in pairwise([0, *ends])]


def class_counts(leaves: np.ndarray, y: np.ndarray, n_classes: int) -> np.ndarray:
    """Return the number of rows by block and class."""
    blocks = block_numbers(leaves)
    n_blocks = blocks.max() + 1
    counts = np.bincount(blocks * n_classes + y, minlength=n_blocks * n_classes)
    return counts.reshape(n_blocks, n_classes)
