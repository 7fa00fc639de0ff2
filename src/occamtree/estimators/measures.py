"""The blocks and the K-complexity of any fitted model with `apply`."""

from typing import Any

import numpy as np
import pandas as pd

from occamtree.complexity.blocks import blocks_of
from occamtree.complexity.k_complexity import size_of, text_of
from occamtree.complexity.table_code import Columns
from occamtree.data.encode import encode_column
from occamtree.data.features import encode_features
from occamtree.errors import InputError
from occamtree.estimators.inputs import fitted_columns
from occamtree.models.from_sklearn import leaves_of


def blocks(model: Any, X: Any) -> list[np.ndarray]:
    """Return the positions of the rows that reach each leaf, in the order of their first rows."""
    return blocks_of(leaves_of(model, X))


def blocks_text(model: Any, X: Any, y: Any = None, encoding: str = "exact") -> bytes:
    """Return the blocks as text: a line for each row, with its label if `y` is given."""
    columns = _encode_columns(model, X, y)
    return text_of(columns, leaves_of(model, X), encoding)


def k_complexity(
    model: Any, X: Any, y: Any = None, compressor: str = "compress", encoding: str = "exact"
) -> float:
    """Return Paul's K-complexity: the size in bytes of the model's blocks of `X`, compressed."""
    columns = _encode_columns(model, X, y)
    return size_of(columns, leaves_of(model, X), compressor=compressor, encoding=encoding)


def _encode_columns(model: Any, X: Any, y: Any) -> Columns:
    """Return the columns of `X` that the model was fitted on, and then `y` if there is one."""
    attributes, cells = encode_features(fitted_columns(model, X))
    columns = list(zip(attributes, cells.T, strict=True))
    if y is None:
        return columns

    y = np.asarray(y).ravel()
    if len(y) != len(cells):
        raise InputError(f"X has {len(cells)} rows, but y has {len(y)}")
    # A classifier's labels are levels, even if they are numbers.
    dtype = "category" if hasattr(model, "classes_") else None
    target_column = encode_column("y", pd.Series(y, dtype=dtype))
    return [*columns, target_column]
