"""The error that a user can put right, and pieces of its messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad data, files or settings. The message names the place and the cure."""


def unknown(kind: str, name: object, known: Iterable[object]) -> InputError:
    """Return the error for a mistyped name. It suggests the nearest known one, or lists them."""
    spellings = {str(candidate).casefold(): str(candidate) for candidate in known}
    close_matches = get_close_matches(str(name).casefold(), spellings, n=1)
    if close_matches:
        nearest = spellings[close_matches[0]]
        return InputError(f"there is no {kind} {name!r}; did you mean {nearest!r}?")
    return InputError(f"there is no {kind} {name!r}; choose from {listed(spellings.values())}")


def listed(names: Iterable[object], most: int = 20) -> str:
    """Quote and join names for a message. Those after the first `most` are only counted."""
    quoted = [repr(name) for name in names]
    text = ", ".join(quoted[:most])
    if len(quoted) > most:
        text += f" and {len(quoted) - most} more"
    return text
