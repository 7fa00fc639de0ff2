"""The values of options."""

from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from occamtree.checks import Allowed


def passed_options(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Return those of the named options that have a value. The command may lack some of them."""
    values = {name: getattr(args, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def takes_number(allowed: Allowed) -> bool:
    return allowed.type in (int, float)


def parse_value(allowed: Allowed, text: str) -> Any:
    """Read an option's text as one of the allowed words, or as a number.

    The number's bounds are left to the code that uses it.
    """
    if text in allowed.choices:
        return text
    if takes_number(allowed):
        with suppress(ValueError):
            return allowed.type(text)
    raise ArgumentTypeError(f"must be {allowed}, not {text!r}")
