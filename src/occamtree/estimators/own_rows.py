"""Made-up rows in the form of the user's own, which is what the user's models expect."""

from typing import Any

import numpy as np
import pandas as pd


def rows_like(X: Any, encoded: np.ndarray, cells: np.ndarray) -> np.ndarray | pd.DataFrame:
    """Return `cells` with the labels and types of `X`, whose own cells are `encoded`.

    There is no telling how the user writes a date or a level, so each value is copied from a row
    of `X` that has it. Probes hold no other values.
    """
    sources = [_rows_with(column, among) for column, among in zip(cells.T, encoded.T, strict=True)]
    if isinstance(X, np.ndarray):
        return np.take_along_axis(X, np.column_stack(sources), axis=0)
    columns = {
        position: X.iloc[rows, position].reset_index(drop=True)
        for position, rows in enumerate(sources)
    }
    return pd.DataFrame(columns).set_axis(X.columns, axis=1)


def _rows_with(cells: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Return for each cell a row of the column `among` that has its value."""
    values, first_rows = np.unique(among, return_index=True)
    return first_rows[values.searchsorted(cells)]
