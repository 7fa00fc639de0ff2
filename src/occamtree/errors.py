"""The error that a user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad data, files or settings. The message names the place and the cure."""


def unknown(kind: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a mistyped name, with the nearest real one."""
    names = {str(each).casefold(): str(each) for each in known}
    if nearest := get_close_matches(str(name).casefold(), names, n=1):
        return InputError(f"there is no {kind} {name!r}; did you mean {names[nearest[0]]!r}?")
    return InputError(f"there is no {kind} {name!r}; choose from {listed(names.values())}")


def listed(names: Iterable[object], most: int = 20) -> str:
    """Names for a message, cut short when there are many."""
    quoted = [repr(name) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
