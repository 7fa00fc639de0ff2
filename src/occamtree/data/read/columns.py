"""Find columns by the names that people type."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.spelling import name_key
from occamtree.errors import InputError, listed, unknown


def find_column(name: str, columns: Iterable[str]) -> str:
    """The column called `name`: exactly, or else regardless of letter case and padding."""
    known = list(columns)
    if name in known:
        return name
    wanted = name_key(name)
    matches = [column for column in known if name_key(column) == wanted]
    if len(matches) > 1:
        raise InputError(f"column {name!r} could be any of {listed(matches)}; spell it exactly")
    if not matches:
        raise unknown("column", name, known)
    return matches[0]


def select(table: RawTable, options: Options) -> list[Column]:
    """The wanted columns in the file's order, with the kinds that the options give them."""
    known = dict.fromkeys(column.name for column in table.columns)

    def find(names: Iterable[str]) -> list[str]:
        try:
            return [name if name in known else find_column(name, known) for name in names]
        except InputError as error:
            raise InputError(f"{table.place}: {error}") from None

    kinds: dict[str, str] = {}
    for kind in ("discrete", "continuous", "dates"):
        for name in find(getattr(options, kind)):
            if kinds.setdefault(name, kind) != kind:
                raise InputError(
                    f"{table.place}: column {name!r} is listed under both {kinds[name]} and {kind}"
                )
    wanted = set(known if options.only is None else find(options.only)) - set(find(options.ignore))
    columns = [column for column in table.columns if column.name in wanted]
    for name, count in Counter(column.name for column in columns).items():
        if count > 1:
            raise InputError(
                f"{table.place}: {count} columns are called {name!r}; "
                "rename them, or list the name under ignore"
            )
    remembered = {name: entry for name, entry in options.spellings.items() if name in known}
    for name in options.spellings.keys() - known.keys():
        with suppress(InputError):  # the file need not have every column of the earlier one
            remembered.setdefault(find_column(name, known), options.spellings[name])
    return [
        replace(
            each, kind=kinds.get(each.name, each.kind), remembered=remembered.get(each.name, {})
        )
        for each in columns
    ]
