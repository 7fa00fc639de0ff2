"""Values and names as SQL writes them. All text from a user's data is quoted here."""

from collections.abc import Iterable
from typing import Any

from occamtree.errors import InputError

_LONGEST_DECIMAL = 12  # characters; a database turns a decimal this short into the right double


def literal(value: Any) -> str:
    """Return a truth, a number or a text as a literal of the same type."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return _as_double(repr(value))
    if isinstance(value, int):
        return str(value)
    return _quoted(str(value), mark="'")


def threshold_literal(threshold: float) -> str:
    """Return a threshold as a plain decimal if it is short, and otherwise as a double.

    A decimal is easier to read, but a database may turn a long one into a slightly different
    double, and a row at the threshold would then take the wrong branch.
    """
    digits = repr(threshold).removesuffix(".0")
    if len(digits) <= _LONGEST_DECIMAL:
        return digits
    return _as_double(digits)


def identifier(name: str) -> str:
    """Return the name of a table or column, in quotes."""
    return _quoted(name, mark='"')


def values_clause(rows: Iterable[tuple]) -> str:
    """Return a table of constants."""
    return "VALUES " + ", ".join(f"({literal_list(row)})" for row in rows)


def literal_list(values: Iterable[Any]) -> str:
    return ", ".join([literal(value) for value in values])


def _as_double(digits: str) -> str:
    """Give a number an exponent, without which SQL takes it for a decimal."""
    return digits if "e" in digits else f"{digits}e0"


def _quoted(text: str, mark: str) -> str:
    """Put a text between two quotation marks, and double those inside it."""
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {text!r}")
    return mark + text.replace(mark, 2 * mark) + mark
