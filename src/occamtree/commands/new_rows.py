"""Reading a file for a saved model: columns by name, and levels as the model spells them."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from occamtree.commands.terminal import FILE_OPTIONS, given, progress, say
from occamtree.data.encode import encode_as
from occamtree.data.read import read_table
from occamtree.data.read.columns import find_column
from occamtree.data.table import Attribute, number_text
from occamtree.errors import InputError, listed


def read_columns(args: Namespace, attributes: Sequence[Attribute]) -> pd.DataFrame:
    """The attributes' columns, in their order and of their kinds."""
    names = [each.name for each in attributes]
    kinds = {
        option: [each.name for each in attributes if each.kind == kind]
        for option, kind in {
            "discrete": "discrete",
            "continuous": "number",
            "dates": "date",
        }.items()
    }
    frame = _read(args, only=names, **kinds)
    say(*frame.attrs.get("notes", []))
    return frame[[find_column(name, list(frame)) for name in names]]


def read_cells(args: Namespace, attributes: Sequence[Attribute], named: bool) -> np.ndarray:
    if not named:  # the model was fitted on an array
        attributes = _by_position(args, attributes)
    frame = read_columns(args, attributes)
    for position, attribute in enumerate(attributes):
        if attribute.discrete:
            frame.isetitem(position, _respelled(frame.iloc[:, position], attribute))
    try:
        return encode_as(attributes, frame)
    except InputError as error:
        raise InputError(f"{args.file}: {error}") from None


def _read(args: Namespace, **options: Any) -> pd.DataFrame:
    options |= given(args, FILE_OPTIONS)
    with progress("reading"):
        return read_table(args.file, encoding=options.pop("file_encoding", None), **options)


def _by_position(args: Namespace, attributes: Sequence[Attribute]) -> list[Attribute]:
    names = list(_read(args))
    if len(names) != len(attributes):
        raise InputError(
            f"{args.model} was fitted without column names, so {args.file} must have exactly "
            f"{len(attributes)} columns in the same order, not {len(names)}"
        )
    return [replace(each, name=name) for each, name in zip(attributes, names, strict=True)]


def _respelled(column: pd.Series, attribute: Attribute) -> pd.Series:
    """YES stands for yes, and 1.0 for 1, unless the model tells them apart."""
    alike: dict[str, list[str]] = {}
    for level in attribute.levels:
        alike.setdefault(_loosely(level), []).append(level)
    known = set(attribute.levels)
    strange = [level for level in column.dropna().unique() if level not in known]
    meant = {
        level: found[0] for level in strange if len(found := alike.get(_loosely(level), [])) == 1
    }
    if unseen := [level for level in strange if level not in meant]:
        say(f"Column {attribute.name!r}: the model never saw {listed(unseen, 5)}; read as missing.")
    return (
        column.map(lambda level: meant.get(level, level), na_action="ignore") if meant else column
    )


def _loosely(level: str) -> str:
    try:
        return number_text(float(level)) if "." in level else level.casefold()
    except ValueError:
        return level.casefold()
