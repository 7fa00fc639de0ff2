"""Decide whether a file's target holds classes or numbers to predict.

Text is classes, and fractions are numbers. Whole numbers could be either: a few distinct ones are
taken for classes and many for numbers, and in between the user may have to say.
"""

import numpy as np
import pandas as pd

from occamtree.errors import InputError

# Between these counts of distinct values, whole numbers may be classes or counts.
_FEW_CLASSES = 7
_MOST_CLASSES = 20

_TOO_FEW_ROWS = 5  # if no value has more rows than this, it means nothing that they are even
_INT64_LIMIT = 2**63


def typed_target(column: pd.Series, task: str | None, positive_from: float | None) -> pd.Series:
    """Return the target as categories for classification, or as numbers for regression.

    Without a `task`, the values decide. With `positive_from`, numbers from that one up first
    become 1, and the others 0.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        if task == "regression" or positive_from is not None:
            raise InputError(f"the target {column.name!r} must hold numbers, but it is discrete")
        return column.cat.as_unordered()
    if column.dtype.kind not in "iuf":
        raise InputError(f"the target {column.name!r} holds dates or times; list it under discrete")

    if positive_from is not None:
        column = (column >= positive_from).astype(int)
    is_whole = (column % 1 == 0).all() and column.abs().max() < _INT64_LIMIT
    if task is None:
        task = "classification" if is_whole and _are_classes(column) else "regression"
    if task == "regression":
        return column
    return column.astype(np.int64 if is_whole else float).astype("category")


def _are_classes(column: pd.Series) -> bool:
    """Tell whether whole numbers are classes, or raise an InputError if that is in doubt.

    A few distinct numbers are classes. So are more, such as digits, if all are about as common.
    """
    counts = column.value_counts()
    if len(counts) <= _FEW_CLASSES:
        return True
    if len(counts) > _MOST_CLASSES:
        return False
    are_about_as_common = _TOO_FEW_ROWS < counts.max() < 2 * counts.min()
    if not are_about_as_common:
        raise InputError(
            f"the target {column.name!r} has {len(counts)} whole numbers, which could be "
            "classes or counts; set --task to classification or regression"
        )
    return True
