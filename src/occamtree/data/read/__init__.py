"""Read a file as a typed table."""

from collections.abc import Sequence

import pandas as pd

from occamtree.data.read.columns import find_column
from occamtree.files import PathLike


def read_table(
    path: PathLike,
    *,
    names: Sequence[str] | None = None,
    discrete: Sequence[str] = (),
    continuous: Sequence[str] = (),
    dates: Sequence[str] = (),
    ignore: Sequence[str] = (),
    only: Sequence[str] | None = None,
    missing_values: Sequence[str] | None = None,
    sheet: str | int | None = None,
    date_format: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV file as columns of numbers and categories."""
    frame = pd.read_csv(
        path, names=names, dtype=str, keep_default_na=False, skipinitialspace=True,
        na_values=["", "?", *(missing_values or ())], encoding=encoding,
    )  # fmt: skip
    levels = {find_column(name, frame.columns) for name in discrete}
    frame = frame.drop(columns=[find_column(name, frame.columns) for name in ignore])
    if only is not None:
        frame = frame[[find_column(name, frame.columns) for name in only]]
    for name in frame.columns:
        text = frame[name]
        if name in levels or pd.to_numeric(text.dropna(), errors="coerce").isna().any():
            frame[name] = text.astype("category")
        else:
            numbers = text.astype("float64")
            frame[name] = numbers.astype("int64") if (numbers % 1 == 0).all() else numbers
    frame.attrs["notes"] = []
    return frame
