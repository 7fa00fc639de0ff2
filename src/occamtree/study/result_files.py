"""The result tables as CSV, where what is swept has a column of its own."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from occamtree.errors import InputError
from occamtree.files import PathLike
from occamtree.study.sweeps import base_name, settings_of, variant_name

_VARIANTS = ("dataset", "collection", "model", "baseline", "candidate")


def write_table(frame: pd.DataFrame, path: PathLike) -> None:
    names = frame[[column for column in _VARIANTS if column in frame]]
    swept = pd.DataFrame([settings_of(*row) for row in names.to_numpy()], frame.index)
    if taken := sorted(set(swept) & set(frame)):
        raise InputError(f"{taken[0]!r} cannot be swept, since the results have such a column")
    plain = frame.assign(**{column: names[column].map(base_name) for column in names})
    plain.join(swept).to_csv(path, index=False, float_format="%.10g", lineterminator="\n")


def read_result(file: Any, variants: Collection[str] = ()) -> pd.DataFrame:
    """With the names of the `variants` restored. Names are text, even if 007 or NA."""
    keys = {base_name(each): list(settings_of(each)) for each in variants if "+" in each}
    texts = [*_VARIANTS, "partition", *settings_of(*variants)]
    exactly = {"keep_default_na": False, "na_values": [""], "float_precision": "round_trip"}
    frame = pd.read_csv(file, dtype=dict.fromkeys(texts, str), **exactly)
    frame = frame.fillna(dict.fromkeys(texts, ""))
    for column in set(_VARIANTS) & set(frame) if keys else ():
        frame[column] = [
            variant_name(row[column], {key: row[key] for key in _swept(column, row, keys)})
            for row in frame.to_dict("records")
        ]
    return frame


def _swept(column: str, row: dict, keys: dict[str, list[str]]) -> list[str]:
    if column in ("dataset", "collection"):
        return ["train_fraction"] * bool(row.get("train_fraction"))
    return [key for key in keys.get(row[column], []) if key != "train_fraction"]
