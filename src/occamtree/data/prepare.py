"""From a file to the table that a tree learns from: its target, its attributes and its rows.

After reading the file, `prepare` takes four steps.

1. It finds the columns that have a *role*: the target, and any group, weight and time.
2. It chooses the columns to learn from, leaving out the ignored ones and the identifiers.
3. It chooses the rows, leaving out those without weight or target, and perhaps incomplete ones.
4. It decides between classification and regression, and encodes the table.

What it decides on the user's behalf is added to a list of *notes*, for the user to check.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from occamtree.data.encode import check_table, encode, encode_column, group_numbers
from occamtree.data.groupings import joined
from occamtree.data.identifiers import CATEGORY, GROUP, ROW, identifies, named_like_identifier
from occamtree.data.read import read_table
from occamtree.data.read.columns import find_column
from occamtree.data.spelling import name_key
from occamtree.data.splits import shuffled
from occamtree.data.table import Attribute, Schema, Table
from occamtree.data.target import typed_target
from occamtree.errors import InputError, listed
from occamtree.files import PathLike

# The least that dropping incomplete rows may leave, as a count and as a share of the rows.
_FEWEST_COMPLETE_ROWS = 5
_LEAST_COMPLETE_SHARE = 0.2

_MOST_NAMES_DESCRIBED = 40  # of one kind of column
_KIND_TITLES = {
    "number": "Continuous",
    "date": "Dates",
    "time": "Times of day",
    "ordered": "Ordered",
    "discrete": "Discrete",
}


class Times(NamedTuple):
    """A column that puts the rows in order of time."""

    name: str
    cells: np.ndarray


class Prepared(NamedTuple):
    """A file, ready for learning."""

    table: Table
    frame: pd.DataFrame  # the same rows and columns, with the target last
    notes: list[str]  # what was decided on the user's behalf
    weights: np.ndarray
    time: Times | None  # the column that orders the rows, if any
    spellings: dict[str, dict[str, str]]  # how each column was read


class _Roles(NamedTuple):
    """The names of the columns that have a role, as the file spells them."""

    target: str
    group: str | None
    weight: str | None
    time: str | None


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
    """Read a file, with `reading` as the options of `read_table`, and prepare it for learning.

    The columns in `keep` are learned from even if they look like identifiers. `serial_number`
    adds an attribute with a level for each row, and `unused_levels` keeps levels that no row has.
    """
    needed = {name_key(name) for name in (group, weight, time) if name}
    unneeded = [name for name in ignore if name_key(name) not in needed]
    frame = _read(path, ignore=unneeded, encoding=file_encoding, **reading)
    # Taken off the frame, since pandas would copy them at every step.
    notes = frame.attrs.pop("notes")
    spellings = frame.attrs.pop("spellings", {})

    try:
        roles = _find_roles(frame, target=target, group=group, weight=weight, time=time)
        columns, group_names = _choose_columns(frame, roles, keep=keep, ignore=ignore, notes=notes)
        weights = row_weights(frame, roles.weight)
        chosen = frame[columns] if weights.all() else frame.loc[weights > 0, columns]
        chosen = _drop_unlabelled(chosen, roles.target, notes)
        if missing != "keep":
            chosen = _drop_incomplete(chosen, notes)
        if max_rows and len(chosen) > max_rows:
            chosen = _sample(chosen, max_rows, notes)

        group_columns = frame.loc[chosen.index, group_names]
        time_column = frame.loc[chosen.index, roles.time] if roles.time else None
        del frame  # it may be large, and encoding needs the memory

        if not unused_levels:
            _remove_unused_levels(chosen)
        if serial_number:
            chosen.insert(0, "serial", pd.Categorical(range(1, len(chosen) + 1)))
        target_column = chosen.pop(roles.target)  # so that it comes back as the last column
        chosen[roles.target] = typed_target(target_column, task, positive_from)
        table = _encode_table(chosen, roles.target, _row_groups(group_columns))
        times = _latest_dates(table) if time_column is None else _encode_times(time_column)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Prepared(
        table=table,
        frame=chosen,
        notes=notes,
        weights=weights[chosen.index],
        time=times,
        spellings=spellings,
    )


def _read(
    path: PathLike, ignore: list[str], discrete: Sequence[str] = (), **options: Any
) -> pd.DataFrame:
    """Read the file without the ignored columns, but for those that are named like identifiers.

    These are read if they can be, since they show which rows belong together.
    """
    identifiers = [name for name in ignore if named_like_identifier(name)]
    if identifiers:
        others = [name for name in ignore if name not in identifiers]
        with suppress(InputError):
            return read_table(path, ignore=others, discrete=[*discrete, *identifiers], **options)
    return read_table(path, ignore=ignore, discrete=discrete, **options)


def _find_roles(
    frame: pd.DataFrame,
    target: str | int | None,
    group: str | None,
    weight: str | None,
    time: str | None,
) -> _Roles:
    """Find the columns that the user named for each role."""
    roles = _Roles(
        target=_find_target(frame, target),
        group=find_column(group, frame) if group else None,
        weight=find_column(weight, frame) if weight else None,
        time=find_column(time, frame) if time else None,
    )
    if roles.target in (roles.group, roles.weight):
        raise InputError(f"the target {roles.target!r} cannot also be the group or the weight")
    return roles


def _find_target(frame: pd.DataFrame, target: str | int | None) -> str:
    """Return the name of the target: by its position, by its name, or as the file declares it."""
    if isinstance(target, int):
        return frame.columns[target]
    name = target or frame.attrs.get("target")
    if name is None:
        raise InputError(f"name the target, one of {listed(frame)}")
    return find_column(name, list(frame))


def _choose_columns(
    frame: pd.DataFrame, roles: _Roles, keep: Sequence[str], ignore: Sequence[str], notes: list[str]
) -> tuple[list[str], list[str]]:
    """Return the names of the table's columns, with the target, and of those that group the rows.

    The latter are the user's group, or else all the identifiers that repeat.
    """
    kept = {find_column(name, frame) for name in keep} | {roles.target}
    group_and_weight = {roles.group, roles.weight}
    identifiers = _find_identifiers(frame, exempt=kept | group_and_weight, notes=notes)

    if roles.group:
        group_names = [roles.group]
    else:
        group_names = [name for name, identified in identifiers.items() if identified == GROUP]
    if group_names:
        notes.append(
            f"Rows that share {listed(group_names)} form a group; set group to name another."
        )

    ignored_keys = {name_key(name) for name in ignore}
    ignored = {name for name in frame if name_key(name) in ignored_keys}
    left_out = (ignored | group_and_weight | set(identifiers)) - kept
    columns = [name for name in frame if name not in left_out]
    if len(columns) < 2:
        message = "there is no column to learn from besides the target"
        if identifiers:
            message += f", but for the identifier {listed(identifiers)} (list it under keep)"
        raise InputError(message)
    return columns, group_names


def _find_identifiers(
    frame: pd.DataFrame, exempt: set[str | None], notes: list[str]
) -> dict[str, str]:
    """Return the columns that identify a ROW or a GROUP, each with which of the two.

    A column that identifies a CATEGORY is worth learning from, and is made discrete in `frame`.
    """
    # pandas writes its index under a blank header, which the reader has called "column1".
    has_unnamed_index = "column1" in frame and "column2" not in frame
    candidates = [name for name in frame if name not in exempt]
    identifiers = {}
    for name in candidates:
        judged_name = "index" if has_unnamed_index and name == "column1" else name
        identified = identifies(judged_name, frame[name])
        if identified == CATEGORY:
            frame[name] = frame[name].astype("category")
        elif identified is not None:
            identifiers[name] = identified
            kind = "a row identifier" if identified == ROW else "an identifier that repeats"
            notes.append(f"Left out {name!r}, {kind}; list it under keep to use it.")
    return identifiers


def row_weights(frame: pd.DataFrame, name: str | None) -> np.ndarray:
    """Return the weights in the column `name`, or 1 for every row if no column is named."""
    if not name:
        return np.ones(len(frame))
    column = frame[name]
    if column.dtype.kind not in "iuf" or not column.between(0, 1e50).all():
        raise InputError(f"the weight {name!r} must be a number from 0 to 1e50 in every row")
    return column.to_numpy(float)


def _drop_unlabelled(frame: pd.DataFrame, target: str, notes: list[str]) -> pd.DataFrame:
    """Return the rows that have a target, of which there must be some."""
    n_unlabelled = frame[target].isna().sum()
    if n_unlabelled:
        notes.append(f"Dropped {n_unlabelled:,} of {len(frame):,} rows, which have no {target!r}.")
        frame = frame[frame[target].notna()]
    if frame.empty:
        raise InputError(f"no row has a value for the target {target!r}")
    return frame


def _drop_incomplete(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Return the rows without a missing value. If too few are left, name the columns to blame."""
    complete = frame.dropna()
    n_dropped = len(frame) - len(complete)
    if n_dropped == 0:
        return frame
    if len(complete) < max(_FEWEST_COMPLETE_ROWS, _LEAST_COMPLETE_SHARE * len(frame)):
        n_missing = frame.isna().sum().sort_values(ascending=False, kind="stable")
        worst = n_missing[n_missing > 0].head(5)
        worst_text = ", ".join(f"{name!r} ({count:,})" for name, count in worst.items())
        raise InputError(
            f"dropping incomplete rows leaves {len(complete):,} of {len(frame):,}. Most often "
            f"missing: {worst_text}. List such columns under ignore, or set missing to keep"
        )
    notes.append(f"Dropped {n_dropped:,} of {len(frame):,} rows as incomplete.")
    return complete


def _sample(frame: pd.DataFrame, n_rows: int, notes: list[str]) -> pd.DataFrame:
    """Return `n_rows` rows in the file's order. They are random, but the same in every run."""
    notes.append(f"Took {n_rows:,} of {len(frame):,} rows at random.")
    seed = 0
    rows = shuffled(len(frame), seed)[:n_rows]
    return frame.take(np.sort(rows))


def _remove_unused_levels(frame: pd.DataFrame) -> None:
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()


def _row_groups(columns: pd.DataFrame) -> np.ndarray | None:
    """Return each row's group, or None without columns. A value shared in any column joins rows."""
    groupings = [group_numbers(column) for _, column in columns.items()]
    if not groupings:
        return None
    groups = reduce(joined, groupings)
    if len(groupings) > 1 and np.bincount(groups).max() > len(groups) / 2:
        raise InputError(
            f"{listed(columns)} repeat, and together they link most rows; "
            "set group to the one whose rows must stay together"
        )
    return groups


def _encode_table(frame: pd.DataFrame, target: str, groups: np.ndarray | None) -> Table:
    """Encode a frame as a table, and check that a tree can be learned from it."""
    attributes, X = encode(frame.drop(columns=target))
    target_attribute, y = encode_column(target, frame[target])
    if target_attribute.discrete:
        y = y.astype(np.int32)
    table = Table(schema=Schema(attributes, target_attribute), X=X, y=y, groups=groups)
    check_table(table)
    return table


def _encode_times(column: pd.Series) -> Times:
    """Encode the column that the user named as the time, whose values must have an order."""
    attribute, cells = encode_column(str(column.name), column)
    if attribute.kind == "discrete":
        raise InputError(f"the time {column.name!r} must hold dates or numbers")
    return Times(attribute.name, cells)


def _latest_dates(table: Table) -> Times | None:
    """Guess the column that orders the rows: of the dates that vary, those with the latest median.

    That picks the date of an event rather than a date of birth.
    """
    candidates = []
    for attribute, cells in table.columns(labelled=False):
        # Unlike nanmin and nanmax, these do not warn of a column in which all is missing.
        if attribute.kind == "date" and np.fmin.reduce(cells) < np.fmax.reduce(cells):
            candidates.append(Times(attribute.name, cells))
    return max(candidates, key=lambda times: np.nanmedian(times.cells), default=None)


def describe(schema: Schema) -> list[str]:
    """Return a line for the target and one for each kind of column, so a wrong guess is seen."""
    lines = [f"Target: {_label(schema.target)}, for {schema.task}"]
    for kind, title in _KIND_TITLES.items():
        labels = [_label(attribute) for attribute in schema.attributes if attribute.kind == kind]
        if not labels:
            continue
        line = f"{title}: {', '.join(labels[:_MOST_NAMES_DESCRIBED])}"
        if len(labels) > _MOST_NAMES_DESCRIBED:
            line += f" and {len(labels) - _MOST_NAMES_DESCRIBED} more"
        lines.append(line)
    return lines


def _label(attribute: Attribute) -> str:
    if attribute.discrete:
        return f"{attribute.name!r} ({len(attribute.levels)} levels)"
    return repr(attribute.name)
