"""The result tables as CSV, where what is swept has a column of its own.

In memory a model is called `shallow+max_depth=2`. In a file it is `shallow`, with 2 in the column
`max_depth`, which is easier to filter and plot.
"""

from collections.abc import Collection
from typing import Any

import pandas as pd

from occamtree.errors import InputError
from occamtree.files import PathLike
from occamtree.study.files import drafted
from occamtree.study.sweeps import base_name, settings_of, variant_name

_DATA_COLUMNS = ("dataset", "collection")
_VARIANT_COLUMNS = (*_DATA_COLUMNS, "model", "baseline", "candidate")
_DATA_SETTING = "train_fraction"  # the only setting that is swept for data, and not for models


def write_table(frame: pd.DataFrame, path: PathLike) -> None:
    """Write a table, with the settings in its variants' names moved to columns at the end."""
    names = frame[[column for column in _VARIANT_COLUMNS if column in frame]]
    swept = pd.DataFrame([settings_of(*row) for row in names.to_numpy()], frame.index)
    clashing = sorted(set(swept.columns) & set(frame.columns))
    if clashing:
        raise InputError(f"{clashing[0]!r} cannot be swept, since the results have such a column")
    with_base_names = frame.assign(**{column: names[column].map(base_name) for column in names})
    with drafted(path) as draft:
        with_base_names.join(swept).to_csv(
            draft, index=False, float_format="%.10g", lineterminator="\n"
        )


def read_result(file: Any, variants: Collection[str] = ()) -> pd.DataFrame:
    """Read a table, with the full names of the study's `variants` restored."""
    text_columns = [*_VARIANT_COLUMNS, "partition", *settings_of(*variants)]
    frame = pd.read_csv(
        file,
        dtype=dict.fromkeys(text_columns, str),  # a name may be 007
        keep_default_na=False,  # or NA
        na_values=[""],
        float_precision="round_trip",
    )
    frame = frame.fillna(dict.fromkeys(text_columns, ""))

    swept_keys = {base_name(name): list(settings_of(name)) for name in variants if "+" in name}
    if swept_keys:
        rows = frame.to_dict("records")
        for column in _VARIANT_COLUMNS:
            if column in frame:
                frame[column] = [_full_name(row, column, swept_keys) for row in rows]
    return frame


def _full_name(row: dict, column: str, swept_keys: dict[str, list[str]]) -> str:
    """Return the variant that a row names in `column`. `swept_keys` is by base name."""
    base = row[column]
    if column in _DATA_COLUMNS:
        keys = [_DATA_SETTING] if row.get(_DATA_SETTING) else []
    else:  # a model may have the name of a data set
        keys = [key for key in swept_keys.get(base, []) if key != _DATA_SETTING]
    return variant_name(base, {key: row[key] for key in keys})
