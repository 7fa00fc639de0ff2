"""From a file to the table that a tree learns from: its target, its attributes and its rows."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from occamtree.data.encode import check_table, encode, encode_column
from occamtree.data.read import read_table
from occamtree.data.read.columns import find_column
from occamtree.data.table import Attribute, Schema, Table
from occamtree.errors import InputError, listed
from occamtree.files import PathLike

MOST_NUMBERED_CLASSES = 20  # a target with more whole numbers than this is a quantity
_FEWEST_ROWS, _LEAST_SHARE = 5, 0.2  # that dropping incomplete rows may leave
_ROWS_TO_SUSPECT = 10  # in fewer rows, values may well be distinct by chance
_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|number|nr|no)$|^(id[\W_]|unnamed|(row|index|key|serial|no|nr|#)\W*$))|[a-z]I[dD]$"
)


class Prepared(NamedTuple):
    table: Table
    frame: pd.DataFrame  # the same rows and columns, with the target last
    notes: list[str]  # what was decided on the user's behalf


def prepare(
    path: PathLike,
    target: str | None = None,
    *,
    task: str | None = None,
    keep: list[str] | None = None,
    missing: str = "keep",
    positive_from: float | None = None,
    serial_number: bool = False,
    unused_levels: bool = True,
    file_encoding: str | None = None,
    **reading: Any,
) -> Prepared:
    """Read a file, with `reading` as the options of `read_table`, and prepare it for learning."""
    frame = read_table(path, encoding=file_encoding, **reading)
    notes = list(frame.attrs.get("notes", []))
    try:
        target = _target_name(frame, target)
        kept = {target, *(find_column(name, list(frame)) for name in keep or [])}
        frame = _without_identifiers(frame, kept, notes)
        frame = _usable_rows(frame, target, missing, notes)
        if not unused_levels:
            for name in frame.select_dtypes("category"):
                frame[name] = frame[name].cat.remove_unused_categories()
        if serial_number:
            frame.insert(0, "serial", pd.Categorical(range(1, len(frame) + 1)))
        frame[target] = _typed_target(frame.pop(target), task, positive_from)
        return Prepared(_table(frame, target), frame, notes)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def is_identifier(name: str, column: pd.Series) -> bool:
    """Distinct text, numbers that count the rows, or mostly distinct values named like an ID."""
    if column.dtype.kind == "M" or (column.dtype.kind == "f" and (column % 1 > 0).any()):
        return False
    known, distinct = column.count(), column.nunique()
    if _IDENTIFIER_NAME.search(name) and distinct > max(known / 2, 2):
        return True
    if known < _ROWS_TO_SUSPECT:
        return False
    if isinstance(column.dtype, pd.CategoricalDtype):
        return bool(distinct > 0.95 * known)
    span = float(column.max()) - float(column.min()) + 1
    counts_up = column.is_monotonic_increasing and span <= 2 * len(column)
    return distinct == len(column) and (span == len(column) or counts_up)


def _target_name(frame: pd.DataFrame, target: str | None) -> str:
    if (target := target or frame.attrs.get("target")) is None:
        raise InputError(f"name the target, one of {listed(frame)}")
    return find_column(target, list(frame))


def _without_identifiers(frame: pd.DataFrame, kept: set[str], notes: list[str]) -> pd.DataFrame:
    names = {name: name for name in frame}
    if "column1" in names and "column2" not in names:  # under a blank header, as pandas writes
        names["column1"] = "index"
    found = [name for name in frame if name not in kept and is_identifier(names[name], frame[name])]
    notes += [
        f"Left out {name!r}, a row identifier; list it under keep to use it." for name in found
    ]
    if frame.shape[1] - len(found) < 2:
        cause = f", but for the row identifier {listed(found)} (list it under keep)" * bool(found)
        raise InputError(f"there is no column to learn from besides the target{cause}")
    return frame.drop(columns=found)


def _usable_rows(frame: pd.DataFrame, target: str, missing: str, notes: list[str]) -> pd.DataFrame:
    if unlabelled := frame[target].isna().sum():
        notes.append(f"Dropped {unlabelled:,} of {len(frame):,} rows, which have no {target!r}.")
        frame = frame[frame[target].notna()]
    if frame.empty:
        raise InputError(f"no row has a value for the target {target!r}")
    if missing == "keep" or len(complete := frame.dropna()) == len(frame):
        return frame
    if len(complete) < max(_FEWEST_ROWS, _LEAST_SHARE * len(frame)):
        gaps = frame.isna().sum().sort_values(ascending=False, kind="stable")
        worst = ", ".join(f"{name!r} ({count:,})" for name, count in gaps[gaps > 0][:5].items())
        raise InputError(
            f"dropping incomplete rows leaves {len(complete):,} of {len(frame):,}. Most often "
            f"missing: {worst}. List such columns under ignore, or set missing to keep"
        )
    notes.append(f"Dropped {len(frame) - len(complete):,} of {len(frame):,} rows as incomplete.")
    return complete


def _typed_target(column: pd.Series, task: str | None, positive_from: float | None) -> pd.Series:
    if column.dtype.kind == "M":
        raise InputError(f"the target {column.name!r} holds dates; list it under discrete")
    if isinstance(column.dtype, pd.CategoricalDtype):
        if task == "regression" or positive_from is not None:
            raise InputError(f"the target {column.name!r} must hold numbers, but it is discrete")
        return column
    if positive_from is not None:
        column = (column >= positive_from).astype(int)
    numbered = column.nunique() <= MOST_NUMBERED_CLASSES and (column % 1 == 0).all()
    if task == "regression" or (task is None and not numbered):
        return column
    whole = (column % 1 == 0).all() and column.abs().max() < 2**63
    return column.astype(np.int64 if whole else float).astype("category")


def _table(frame: pd.DataFrame, target: str) -> Table:
    attributes, X = encode(frame.drop(columns=target))
    outcome, y = encode_column(target, frame[target])
    table = Table(Schema(attributes, outcome), X, y.astype(np.int32) if outcome.discrete else y)
    check_table(table)
    return table


def describe(schema: Schema) -> list[str]:
    """A line for each kind of column, so that a wrong guess is seen."""
    lines = [f"Target: {_described(schema.target)}, for {schema.task}"]
    for kind, title in ("number", "Continuous"), ("date", "Dates"), ("discrete", "Discrete"):
        if names := [_described(each) for each in schema.attributes if each.kind == kind]:
            more = f" and {len(names) - 40} more" * (len(names) > 40)
            lines.append(f"{title}: {', '.join(names[:40])}{more}")
    return lines


def _described(attribute: Attribute) -> str:
    return repr(attribute.name) + f" ({len(attribute.levels)} levels)" * attribute.discrete
