"""From a file to the table that a tree learns from: its target, its attributes and its rows."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from occamtree.data.encode import check_table, encode, encode_column, group_numbers
from occamtree.data.identifiers import CATEGORY, GROUP, ROW, identifies, named_like_identifier
from occamtree.data.read import read_table
from occamtree.data.read.columns import find_column
from occamtree.data.spelling import name_key
from occamtree.data.splits import shuffled
from occamtree.data.splitter import joined
from occamtree.data.table import Attribute, Schema, Table
from occamtree.errors import InputError, listed
from occamtree.files import PathLike

_FEW_CLASSES, _MOST_CLASSES = 7, 20  # between these, whole numbers may be classes or counts
_FEWEST_ROWS, _LEAST_SHARE = 5, 0.2  # that dropping incomplete rows may leave
_KIND_TITLES = {
    "number": "Continuous",
    "date": "Dates",
    "time": "Times of day",
    "ordered": "Ordered",
    "discrete": "Discrete",
}


class Times(NamedTuple):
    name: str
    cells: np.ndarray


class Prepared(NamedTuple):
    table: Table
    frame: pd.DataFrame  # the same rows and columns, with the target last
    notes: list[str]  # what was decided on the user's behalf
    weights: np.ndarray
    time: Times | None  # the column that orders the rows, if any
    spellings: dict[str, dict[str, str]]  # how each column was read


def prepare(
    path: PathLike,
    target: str | int | None = None,
    *,
    task: str | None = None,
    keep: Sequence[str] = (),
    ignore: Sequence[str] = (),
    group: str | None = None,
    weight: str | None = None,
    time: str | None = None,
    missing: str = "keep",
    positive_from: float | None = None,
    serial_number: bool = False,
    unused_levels: bool = True,
    max_rows: int | None = None,
    file_encoding: str | None = None,
    **reading: Any,
) -> Prepared:
    """Read a file, with `reading` as the options of `read_table`, and prepare it for learning."""
    roles = {name_key(name) for name in (group, weight, time) if name}
    unread = [name for name in ignore if name_key(name) not in roles]
    frame = _read(path, unread, encoding=file_encoding, **reading)
    # Taken off the frame, since pandas would copy them at every step.
    notes, spellings = frame.attrs.pop("notes"), frame.attrs.pop("spellings", {})
    try:
        target = _target_name(frame, target)
        group, weight, time = (name and find_column(name, frame) for name in (group, weight, time))
        if target in (group, weight):
            raise InputError(f"the target {target!r} cannot also be the group or the weight")
        kept = {target, *(find_column(name, frame) for name in keep)}
        ignored = set(map(name_key, ignore))
        unused = {group, weight, *(name for name in frame if name_key(name) in ignored)} - kept
        identifiers, groups = _identifiers(frame, kept | {group, weight}, group, notes)
        used = [name for name in frame if name not in unused and name not in identifiers]
        if len(used) < 2:
            cause = f", but for the identifier {listed(identifiers)} (list it under keep)"
            raise InputError(
                "there is no column to learn from besides the target" + cause * bool(identifiers)
            )
        weights = row_weights(frame, weight)
        rows = _usable_rows(
            frame[used] if weights.all() else frame.loc[weights > 0, used], target, missing, notes
        )
        if max_rows and len(rows) > max_rows:
            notes.append(f"Took {max_rows:,} of {len(rows):,} rows at random.")
            rows = rows.take(np.sort(shuffled(len(rows), 0)[:max_rows]))
        whole, frame = frame.loc[rows.index, list({*groups, time} - {None})], rows
        if not unused_levels:
            for name in frame.select_dtypes("category"):
                frame[name] = frame[name].cat.remove_unused_categories()
        if serial_number:
            frame.insert(0, "serial", pd.Categorical(range(1, len(frame) + 1)))
        frame[target] = _typed_target(frame.pop(target), task, positive_from)
        table = _table(frame, target, _group_numbers(whole[groups]))
        times = _times(table, whole[time] if time else None)
        return Prepared(table, frame, notes, weights[frame.index], times, spellings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(
    path: PathLike, ignore: list[str], discrete: Sequence[str] = (), **options: Any
) -> pd.DataFrame:
    """An ignored identifier is read if it can be, since it shows which rows belong together."""
    if identifiers := list(filter(named_like_identifier, ignore)):
        others = [name for name in ignore if name not in identifiers]
        with suppress(InputError):
            return read_table(path, ignore=others, discrete=[*discrete, *identifiers], **options)
    return read_table(path, ignore=ignore, discrete=discrete, **options)


def row_weights(frame: pd.DataFrame, name: str | None) -> np.ndarray:
    if not name:
        return np.ones(len(frame))
    if frame[name].dtype.kind not in "iuf" or not frame[name].between(0, 1e50).all():
        raise InputError(f"the weight {name!r} must be a number from 0 to 1e50 in every row")
    return frame[name].to_numpy(float)


def _target_name(frame: pd.DataFrame, target: str | int | None) -> str:
    if isinstance(target, int):
        return frame.columns[target]
    if (target := target or frame.attrs.get("target")) is None:
        raise InputError(f"name the target, one of {listed(frame)}")
    return find_column(target, list(frame))


def _identifiers(
    frame: pd.DataFrame, settled: set[str | None], group: str | None, notes: list[str]
) -> tuple[list[str], list[str]]:
    """The columns to leave out, and those of groups: the given one, or else all that repeat."""
    unnamed = "column1" in frame and "column2" not in frame  # a blank header, as pandas writes
    found = {}
    for name in [name for name in frame if name not in settled]:
        what = identifies("index" if unnamed and name == "column1" else name, frame[name])
        if what == CATEGORY:
            frame[name] = frame[name].astype("category")
        elif what:
            found[name] = what
            kind = "a row identifier" if what == ROW else "an identifier that repeats"
            notes.append(f"Left out {name!r}, {kind}; list it under keep to use it.")
    groups = [group] if group else [name for name, what in found.items() if what == GROUP]
    if groups:
        notes.append(f"Rows that share {listed(groups)} form a group; set group to name another.")
    return list(found), groups


def _group_numbers(columns: pd.DataFrame) -> np.ndarray | None:
    if not columns.shape[1]:
        return None
    numbers = reduce(joined, (group_numbers(column) for _, column in columns.items()))
    if columns.shape[1] > 1 and np.bincount(numbers).max() > len(numbers) / 2:
        raise InputError(
            f"{listed(columns)} repeat, and together they link most rows; "
            "set group to the one whose rows must stay together"
        )
    return numbers


def _times(table: Table, column: pd.Series | None) -> Times | None:
    """The given column, or else the attribute with the latest dates: an event's, not a birth's."""
    if column is None:
        dates = [Times(a.name, cells) for a, cells in table.columns(False) if a.kind == "date"]
        dates = [x for x in dates if np.fmin.reduce(x.cells) < np.fmax.reduce(x.cells)]
        return max(dates, key=lambda each: np.nanmedian(each.cells), default=None)
    attribute, cells = encode_column(str(column.name), column)
    if attribute.kind == "discrete":
        raise InputError(f"the time {column.name!r} must hold dates or numbers")
    return Times(attribute.name, cells)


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
    if isinstance(column.dtype, pd.CategoricalDtype):
        if task == "regression" or positive_from is not None:
            raise InputError(f"the target {column.name!r} must hold numbers, but it is discrete")
        return column.cat.as_unordered()
    if column.dtype.kind not in "iuf":
        raise InputError(f"the target {column.name!r} holds dates or times; list it under discrete")
    if positive_from is not None:
        column = (column >= positive_from).astype(int)
    whole = (column % 1 == 0).all() and column.abs().max() < 2**63
    if task == "regression" or (task is None and not (whole and _are_classes(column))):
        return column
    return column.astype(np.int64 if whole else float).astype("category")


def _are_classes(column: pd.Series) -> bool:
    """A few whole numbers are classes. So are more, such as digits, if all are about as common."""
    counts = column.value_counts()
    if _FEW_CLASSES < len(counts) <= _MOST_CLASSES and not 5 < counts.max() < 2 * counts.min():
        raise InputError(
            f"the target {column.name!r} has {len(counts)} whole numbers, which could be "
            "classes or counts; set --task to classification or regression"
        )
    return len(counts) <= _MOST_CLASSES


def _table(frame: pd.DataFrame, target: str, groups: np.ndarray | None) -> Table:
    attributes, X = encode(frame.drop(columns=target))
    outcome, y = encode_column(target, frame[target])
    table = Table(
        Schema(attributes, outcome), X, y.astype(np.int32) if outcome.discrete else y, groups
    )
    check_table(table)
    return table


def describe(schema: Schema) -> list[str]:
    """A line for each kind of column, so that a wrong guess is seen."""
    lines = [f"Target: {_described(schema.target)}, for {schema.task}"]
    for kind, title in _KIND_TITLES.items():
        if names := [_described(each) for each in schema.attributes if each.kind == kind]:
            more = f" and {len(names) - 40} more" * (len(names) > 40)
            lines.append(f"{title}: {', '.join(names[:40])}{more}")
    return lines


def _described(attribute: Attribute) -> str:
    return repr(attribute.name) + f" ({len(attribute.levels)} levels)" * attribute.discrete
