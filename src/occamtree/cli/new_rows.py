"""Reading a file for a saved model: columns by name, and of the kinds that the model expects.

Beside the model's attributes, a command may ask for *extra columns*, such as the target.
"""

import math
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from occamtree.cli.data_options import FILE_OPTIONS
from occamtree.cli.options import passed_options
from occamtree.cli.terminal import progress, say
from occamtree.data.features import cells_of
from occamtree.data.levels import level_positions
from occamtree.data.prepare import row_weights
from occamtree.data.read import read_table
from occamtree.data.read.columns import find_column
from occamtree.data.table import Attribute, Table
from occamtree.errors import InputError, listed
from occamtree.models.model import Model
from occamtree.trees.tree import ANY_VALUE, LEAF

# By an attribute's kind, the option of `read_table` that has a column read as that kind.
_OPTION_FOR_KIND = {
    "discrete": "discrete",
    "ordered": "discrete",
    "number": "continuous",
    "date": "dates",
    "time": "dates",
}


def target_in_file(args: Namespace, model: Model) -> Attribute:
    """Return the model's target, under the name that --target gives it, if any."""
    if args.target:
        return replace(model.schema.target, name=args.target)
    return model.schema.target


def read_rows(
    args: Namespace, model: Model, extra_columns: Sequence[Attribute], only_tested: bool = False
) -> tuple[pd.DataFrame, np.ndarray]:
    """Return a frame of the attributes and then the extra columns, and the model's matrix of cells.

    With `only_tested`, the file need not have the attributes that no tree tests. They are left out
    of the frame, and are missing in the matrix.
    """
    if model.named:
        attributes = list(model.schema.attributes)
    else:
        attributes = _attributes_by_position(args, model, extra_columns)
    if only_tested:
        positions = np.unique(_test_nodes(model)["attribute"]).tolist()
    else:
        positions = list(range(len(attributes)))
    needed = [attributes[position] for position in positions]

    # An attribute that is also an extra column must be read as the model's kind, so it comes last.
    frame = _read_as_kinds(args, model, [*extra_columns, *needed])
    say(*frame.attrs.pop("notes"))
    spellings = frame.attrs.pop("spellings", {})
    header = list(frame)
    names = [find_column(column.name, header) for column in [*needed, *extra_columns]]
    frame = frame[names]
    for position, name in zip(positions, names[: len(needed)], strict=True):
        if spellings.get(name, {}).get("unit") == "%":
            _check_percentages(model, position)

    cells = cells_of(needed, frame.iloc[:, : len(needed)])
    if len(needed) == len(attributes):
        return frame, cells
    X = np.full((len(frame), len(attributes)), np.nan, order="F")
    X[:, positions] = cells
    return frame, X


def read_labelled(args: Namespace, model: Model) -> tuple[Table, np.ndarray]:
    """Return the rows that have a target and a positive weight, and their weights.

    In the table's target, classes that are new to the model come last.
    """
    target = target_in_file(args, model)
    extra_columns = [target]
    if args.weight:
        extra_columns.append(Attribute(args.weight))
    frame, X = read_rows(args, model, extra_columns, only_tested=True)

    # These are taken by position, since an attribute may have the same name.
    extras = frame.iloc[:, -len(extra_columns) :]
    target_column = extras.iloc[:, 0]
    weight_name = extras.columns[-1] if args.weight else None
    weights = row_weights(extras.iloc[:, -1:], weight_name)

    if target.discrete:
        target = _with_new_classes(target, target_column)
    y = cells_of([target], target_column.to_frame())[:, 0]
    is_kept = ~np.isnan(y) & (weights > 0)
    if not is_kept.any():
        raise InputError(f"{args.file}: no row has a value for the target {target.name!r}")
    y = y[is_kept]
    if target.discrete:
        y = y.astype(np.int32)
    table = Table(schema=replace(model.schema, target=target), X=X[is_kept], y=y)
    return table, weights[is_kept]


def _with_new_classes(target: Attribute, column: pd.Series) -> Attribute:
    """Return the target with the column's unknown labels as further classes, and tell the user."""
    labels = list(column.dropna().unique())
    positions = level_positions(labels, target.levels)
    new_classes = [
        str(label)
        for label, position in zip(labels, positions, strict=True)
        if math.isnan(position)
    ]
    if new_classes:
        names = listed(new_classes, most=5)
        say(f"The model never saw the class {names}, so those rows are errors.")
    return replace(target, levels=(*target.levels, *new_classes))


def _test_nodes(model: Model) -> np.ndarray:
    """Return the nodes that are tests, from all of the model's trees."""
    nodes = np.concatenate([scored.tree.nodes for scored in model.trees])
    return nodes[nodes["kind"] != LEAF]


def _check_percentages(model: Model, position: int) -> None:
    """Refuse a column of percentages for an attribute that the model learned as plain numbers.

    5% is read as 0.05, which suits a model that saw percentages or fractions, but not one that
    saw 5. A threshold beyond 1 shows that it did not see fractions.
    """
    attribute = model.schema.attributes[position]
    if not attribute.precision:  # so old a model does not say how its columns were spelled
        return
    training_spelling = model.reading.get("spellings", {}).get(attribute.name)
    if "%" in str(training_spelling):
        return
    tests = _test_nodes(model)
    thresholds = tests["threshold"][tests["attribute"] == position]
    thresholds = thresholds[thresholds < ANY_VALUE]  # the others only set missing values apart
    if (np.abs(thresholds) > 1).any():
        raise InputError(
            f"column {attribute.name!r} has percentages, but the model saw plain numbers above 1; "
            "write them as the training file did"
        )


def _attributes_by_position(
    args: Namespace, model: Model, extra_columns: Sequence[Attribute]
) -> list[Attribute]:
    """Return the attributes of a model that was fitted on an array, named as in the file.

    They are the file's columns in order, apart from the extra ones.
    """
    header = list(_read_file(args, model))
    extra_names = {find_column(column.name, header) for column in extra_columns}
    names = [name for name in header if name not in extra_names]
    attributes = model.schema.attributes
    if len(names) != len(attributes):
        raise InputError(
            f"{args.model} was fitted without column names, so {args.file} must have exactly "
            f"{len(attributes)} attributes in the same order, not {len(names)}"
        )
    return [
        replace(attribute, name=name) for attribute, name in zip(attributes, names, strict=True)
    ]


def _read_as_kinds(args: Namespace, model: Model, columns: Sequence[Attribute]) -> pd.DataFrame:
    """Read only these columns, each as its kind. Of two with one name, the later decides."""
    if not columns:  # a single leaf tests nothing, but the rows must still be counted
        return _read_file(args, model)
    kind_by_name = {column.name: column.kind for column in columns}
    names_by_option: dict[str, list[str]] = {}
    for name, kind in kind_by_name.items():
        names_by_option.setdefault(_OPTION_FOR_KIND[kind], []).append(name)
    return _read_file(args, model, only=list(kind_by_name), **names_by_option)


def _read_file(args: Namespace, model: Model, **options: Any) -> pd.DataFrame:
    """Read the file as the model's training file was read, except where the user says otherwise."""
    options.update(model.reading)
    options.update(passed_options(args, FILE_OPTIONS))
    encoding = options.pop("file_encoding", None)
    with progress("reading"):
        return read_table(args.file, encoding=encoding, **options)
