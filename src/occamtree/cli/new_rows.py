"""Reading a file for a saved model: columns by name, and of the kinds that the model expects."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from occamtree.cli.arguments import FILE_OPTIONS
from occamtree.cli.terminal import given, progress, say
from occamtree.data.encode import encode_as
from occamtree.data.read import read_table
from occamtree.data.read.columns import find_column
from occamtree.data.table import Attribute
from occamtree.errors import InputError, listed
from occamtree.models.model import Model

_OPTION_FOR = {"discrete": "discrete", "number": "continuous", "date": "dates"}


def read_rows(
    args: Namespace, model: Model, further: Sequence[Attribute]
) -> tuple[pd.DataFrame, np.ndarray]:
    """The model's columns and then the `further` ones, and the matrix of the model's."""
    own = model.schema.attributes if model.named else _by_position(args, model, further)
    kinds = {each.name: _OPTION_FOR[each.kind] for each in [*further, *own]}
    options = {kind: [name for name in kinds if kinds[name] == kind] for kind in kinds.values()}
    frame = _read(args, model, only=list(kinds), **options)
    say(*frame.attrs.get("notes", []))
    frame = frame[[find_column(each.name, list(frame)) for each in [*own, *further]]]
    X = encode_as(own, frame.iloc[:, : len(own)])
    for position, attribute in enumerate(own):
        if unseen := list(frame.iloc[np.isnan(X[:, position]), position].dropna().unique()):
            say(f"In {attribute.name!r}, the model never saw {listed(unseen, 5)}; read as missing.")
    return frame, X


def _read(args: Namespace, model: Model, **options: Any) -> pd.DataFrame:
    options |= {**model.reading, **given(args, FILE_OPTIONS)}
    with progress("reading"):
        return read_table(args.file, encoding=options.pop("file_encoding", None), **options)


def _by_position(args: Namespace, model: Model, further: Sequence[Attribute]) -> list[Attribute]:
    """For a model fitted on an array: the file's columns in order, apart from the further ones."""
    columns, attributes = list(_read(args, model)), model.schema.attributes
    apart = {find_column(each.name, columns) for each in further}
    if len(names := [name for name in columns if name not in apart]) != len(attributes):
        raise InputError(
            f"{args.model} was fitted without column names, so {args.file} must have exactly "
            f"{len(attributes)} attributes in the same order, not {len(names)}"
        )
    return [replace(each, name=name) for each, name in zip(attributes, names, strict=True)]
