"""The blocks that a tree forms: the sets of rows that reach one leaf."""

import numpy as np


def block_numbers(leaves: np.ndarray) -> np.ndarray:
    """Number the blocks by their first rows, so that equal partitions get equal numbers."""
    _, first_rows, inverse = np.unique(leaves, return_index=True, return_inverse=True)
    return first_rows.argsort().argsort()[inverse]


def blocks_of(leaves: np.ndarray) -> list[np.ndarray]:
    """The positions in each block, in file order."""
    numbers = block_numbers(leaves)
    order, ends = numbers.argsort(kind="stable"), np.bincount(numbers).cumsum().tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def class_counts(leaves: np.ndarray, y: np.ndarray, n_classes: int) -> np.ndarray:
    """How many rows of each class each block has."""
    numbers = block_numbers(leaves)
    counts = np.bincount(numbers * n_classes + y, minlength=(numbers.max() + 1) * n_classes)
    return counts.reshape(-1, n_classes)
