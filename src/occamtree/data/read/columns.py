"""Find columns by the names that people type."""

import unicodedata
from collections.abc import Iterable

from occamtree.errors import InputError, listed, unknown


def find_column(name: str, columns: Iterable[str]) -> str:
    """The column called `name`: exactly, or else regardless of letter case and padding."""
    known = list(columns)
    if name in known:
        return name
    wanted = _key(name)
    matches = [column for column in known if _key(column) == wanted]
    if len(matches) > 1:
        raise InputError(f"column {name!r} could be any of {listed(matches)}; spell it exactly")
    if not matches:
        raise unknown("column", name, known)
    return matches[0]


def _key(name: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())
