"""Find columns by the names that people type, and apply the options that name columns."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace

from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.spelling import name_key
from occamtree.errors import InputError, listed, unknown


def find_column(name: str, columns: Iterable[str]) -> str:
    """Return the column called `name`: exactly, or else regardless of letter case and padding."""
    column_names = list(columns)
    if name in column_names:
        return name
    key = name_key(name)
    candidates = [column for column in column_names if name_key(column) == key]
    if len(candidates) > 1:
        raise InputError(f"column {name!r} could be any of {listed(candidates)}; spell it exactly")
    if not candidates:
        raise unknown("column", name, column_names)
    return candidates[0]


def select_columns(table: RawTable, options: Options) -> list[Column]:
    """Return the wanted columns in the file's order, with the options' kinds and spellings."""
    # A dict keeps the file's order for messages, and is quick to search in a wide file.
    column_names = dict.fromkeys(column.name for column in table.columns)
    try:
        kinds = _listed_kinds(options, column_names)
        wanted_names = _wanted_names(options, column_names)
        columns = [column for column in table.columns if column.name in wanted_names]
        _check_names_are_distinct(columns)
    except InputError as error:
        raise InputError(f"{table.place}: {error}") from None

    spellings = _spellings_by_column(options.spellings, column_names)
    return [
        replace(
            column,
            kind=kinds.get(column.name, column.kind),
            remembered=spellings.get(column.name, {}),
        )
        for column in columns
    ]


def _find_columns(names: Iterable[str], column_names: Collection[str]) -> list[str]:
    """Find each of `names`. An exact one is spared the copy that `find_column` makes."""
    return [name if name in column_names else find_column(name, column_names) for name in names]


def _listed_kinds(options: Options, column_names: Collection[str]) -> dict[str, str]:
    """Return the kind of each column that the options list under one."""
    names_by_kind = {
        "discrete": options.discrete,
        "continuous": options.continuous,
        "dates": options.dates,
    }
    kinds: dict[str, str] = {}
    for kind, names in names_by_kind.items():
        for name in _find_columns(names, column_names):
            if name in kinds and kinds[name] != kind:
                raise InputError(f"column {name!r} is listed under both {kinds[name]} and {kind}")
            kinds[name] = kind
    return kinds


def _wanted_names(options: Options, column_names: Collection[str]) -> set[str]:
    """Return the names that are left by the options `only` and `ignore`."""
    if options.only is None:
        included = set(column_names)
    else:
        included = set(_find_columns(options.only, column_names))
    return included - set(_find_columns(options.ignore, column_names))


def _check_names_are_distinct(columns: list[Column]) -> None:
    for name, count in Counter(column.name for column in columns).items():
        if count > 1:
            raise InputError(
                f"{count} columns are called {name!r}; rename them, or list the name under ignore"
            )


def _spellings_by_column(
    spellings: dict[str, dict[str, str]], column_names: Collection[str]
) -> dict[str, dict[str, str]]:
    """Return an earlier file's spellings under this file's column names. An exact name wins."""
    by_column: dict[str, dict[str, str]] = {}
    for name, spelling in spellings.items():
        if name in column_names:
            by_column[name] = spelling
        else:
            with suppress(InputError):  # this file need not have every column of the earlier one
                by_column.setdefault(find_column(name, column_names), spelling)
    return by_column
