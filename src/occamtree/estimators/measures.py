"""The complexity of any fitted model with `apply`, and choosing among trees by it."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from occamtree.complexity.blocks import ENCODINGS, Lines, block_members, block_numbers
from occamtree.complexity.code_lengths import MEASURES_OF_TREES, Training
from occamtree.complexity.compressors import compressor_named
from occamtree.complexity.measures import OF_CLASSES, OVERFLOW
from occamtree.data.encode import encode_column
from occamtree.errors import InputError
from occamtree.estimators.base import TreeEstimator
from occamtree.estimators.inputs import (
    as_matrix_or_frame,
    by_name,
    encode_features,
    encode_labels,
    has_names,
)
from occamtree.trees import options
from occamtree.trees.foreign import from_scikit_learn


def leaves_of(model: Any, X: Any) -> np.ndarray:
    """One number for each row. In a forest, rows share one if they share a leaf in every tree."""
    if not hasattr(model, "apply"):
        raise InputError(f"the model must have an apply method, which {type(model).__name__} lacks")
    leaves = np.asarray(model.apply(X))
    if leaves.ndim == 1:
        return leaves
    return np.unique(leaves.reshape(len(leaves), -1), axis=0, return_inverse=True)[1].ravel()


def blocks(model: Any, X: Any) -> list[np.ndarray]:
    """The positions of the rows that reach each leaf, in the order of each block's first row."""
    return block_members(block_numbers(leaves_of(model, X)))


def blocks_text(model: Any, X: Any, y: Any = None, encoding: str = "exact") -> bytes:
    """The blocks as text: a line for each row, with its label if `y` is given."""
    options.one_of("encoding", encoding, ENCODINGS)
    leaves, rows = leaves_of(model, X), as_matrix_or_frame(X)
    if has_names(rows) and hasattr(model, "feature_names_in_"):
        rows = by_name(rows, list(model.feature_names_in_))
    attributes, cells = encode_features(rows)
    columns = list(cells.T)
    if y is not None:
        if len(y := np.asarray(y).ravel()) != len(cells):
            raise InputError(f"X has {len(cells)} rows, but y has {len(y)}")
        labels = pd.Series(y, dtype="category" if hasattr(model, "classes_") else None)
        target, column = encode_column("y", labels)
        attributes, columns = (*attributes, target), [*columns, column]
    return Lines(attributes, columns, encoding).blocks_text(np.arange(len(cells)), leaves)


def k_complexity(
    model: Any, X: Any, y: Any = None, compressor: str = "compress", encoding: str = "exact"
) -> int:
    """Paul's K-complexity: the size in bytes of the model's blocks of `X`, compressed."""
    chosen, text = compressor_named(compressor), blocks_text(model, X, y, encoding)
    size = chosen.size(text)
    if chosen.load(len(text), size) > 1:
        warnings.warn(f"{OVERFLOW.format(compressor)}; try compressor='xz'", stacklevel=2)
    return size


def select_tree(
    candidates: Sequence[Any],
    X: Any,
    y: Any,
    measure: str = "mdl",
    compressor: str = "compress",
) -> Any:
    """The fitted candidate of least complexity; the first on a tie.

    Pass the rows that the candidates were trained on. Blocks contain the class, so a choice made
    with test labels would see the answer. Only "k_complexity" may also take new rows, with y=None.

    measure : "mdl", "mml", "partition_code", "k_complexity", "nodes" or "leaves"
    """
    options.one_of("measure", measure, ["k_complexity", *MEASURES_OF_TREES])
    if not len(candidates):
        raise InputError("candidates is empty")
    if measure == "k_complexity":
        return min(candidates, key=lambda model: k_complexity(model, X, y, compressor))
    if measure in OF_CLASSES and (y is None or not all(map(is_classifier, candidates))):
        raise InputError(f"measure={measure!r} needs classifiers, and their training labels as y")
    classes, labels = encode_labels(np.ravel(y) if measure in OF_CLASSES else np.zeros(len(X)))
    return min(candidates, key=lambda model: _measure(measure, model, X, labels, len(classes)))


def _measure(measure: str, model: Any, X: Any, labels: np.ndarray, n_classes: int) -> float:
    leaves = leaves_of(model, X)
    if len(leaves) != len(labels):
        raise InputError(f"X has {len(leaves)} rows, but y has {len(labels)}")
    if isinstance(model, TreeEstimator):
        tree, cells, levels = model.model_.tree, model._matrix(X), model.model_.schema.level_counts
    elif hasattr(model, "tree_"):
        tree, cells = from_scikit_learn(model.tree_), np.asarray(X, float)
        levels = np.full(cells.shape[1], -1)
    else:
        raise InputError(f"measure={measure!r} needs single trees, not {type(model).__name__}")
    return MEASURES_OF_TREES[measure](tree, Training(cells, levels, leaves, labels, n_classes))
