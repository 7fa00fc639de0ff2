"""Reading a file for a saved model: columns by name, and of the kinds that the model expects."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from occamtree.cli.arguments import FILE_OPTIONS
from occamtree.cli.terminal import given, progress, say
from occamtree.data.features import cells_of
from occamtree.data.levels import level_positions
from occamtree.data.prepare import row_weights
from occamtree.data.read import read_table
from occamtree.data.read.columns import find_column
from occamtree.data.table import Attribute, Table
from occamtree.errors import InputError, listed
from occamtree.models.model import Model
from occamtree.trees.tree import ANY_VALUE, LEAF

_OPTION_FOR = {
    "discrete": "discrete",
    "ordered": "discrete",
    "number": "continuous",
    "date": "dates",
    "time": "dates",
}


def read_rows(
    args: Namespace, model: Model, further: Sequence[Attribute], only_tested: bool = False
) -> tuple[pd.DataFrame, np.ndarray]:
    """The model's columns and then the `further` ones, and the matrix of the model's."""
    every = model.schema.attributes if model.named else _by_position(args, model, further)
    tested = np.unique(model.tree.nodes["attribute"][model.tree.nodes["kind"] != LEAF])
    places = tested.tolist() if only_tested else list(range(len(every)))
    own = [every[place] for place in places]
    kinds = {each.name: _OPTION_FOR[each.kind] for each in [*further, *own]}
    options = {kind: [name for name in kinds if kinds[name] == kind] for kind in kinds.values()}
    frame = _read(args, model, only=list(kinds) or None, **options)
    say(*frame.attrs.pop("notes"))
    spellings = frame.attrs.pop("spellings", {})
    names = list(frame)
    frame = frame[[find_column(each.name, names) for each in [*own, *further]]]
    for place, name in zip(places, frame, strict=False):
        if spellings.get(name, {}).get("unit") == "%":
            _check_percentages(model, place)
    cells = cells_of(own, frame.iloc[:, : len(own)])
    if len(own) == len(every):
        return frame, cells
    X = np.full((len(frame), len(every)), np.nan, order="F")
    X[:, places] = cells
    return frame, X


def _check_percentages(model: Model, place: int) -> None:
    """5% is read as 0.05, which suits a model that saw percentages or fractions, but not 5."""
    attribute, nodes = model.schema.attributes[place], model.tree.nodes
    cuts = nodes["threshold"][(nodes["kind"] != LEAF) & (nodes["attribute"] == place)]
    saw_percentages = "%" in str(model.reading.get("spellings", {}).get(attribute.name))
    if attribute.precision and not saw_percentages and (abs(cuts[cuts < ANY_VALUE]) > 1).any():
        raise InputError(
            f"column {attribute.name!r} has percentages, but the model saw plain numbers above 1; "
            "write them as the training file did"
        )


def read_labelled(args: Namespace, model: Model) -> tuple[Table, np.ndarray]:
    """The rows that have a target, and their weights. Classes new to the model come last."""
    target = replace(model.schema.target, name=args.target or model.schema.target.name)
    further = [target, *([Attribute(args.weight)] if args.weight else [])]
    frame, X = read_rows(args, model, further, only_tested=True)
    column, weights = (
        frame.iloc[:, -len(further)],
        row_weights(frame.iloc[:, -1:], args.weight and frame.columns[-1]),
    )
    if target.discrete:
        labels = list(column.dropna().unique())
        new = [
            str(x)
            for x, at in zip(labels, level_positions(labels, target.levels), strict=True)
            if at != at
        ]
        say(
            *[f"The model never saw the class {listed(new, 5)}, so those rows are errors."]
            * bool(new)
        )
        target = replace(target, levels=(*target.levels, *new))
    y = cells_of([target], column.to_frame())[:, 0]
    if not (kept := ~np.isnan(y) & (weights > 0)).any():
        raise InputError(f"{args.file}: no row has a value for the target {target.name!r}")
    y = y[kept].astype(np.int32) if target.discrete else y[kept]
    return Table(replace(model.schema, target=target), X[kept], y), weights[kept]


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
