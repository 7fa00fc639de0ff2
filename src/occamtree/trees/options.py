"""Checks on the options of a learner."""

import math
from collections.abc import Iterable
from numbers import Integral, Real

import numpy as np

from occamtree.errors import InputError, listed


def one_of(name: str, value: object, allowed: Iterable[object]) -> None:
    if not (value is None or isinstance(value, str)) or value not in allowed:
        raise InputError(f"{name} must be one of {listed(allowed)}, not {value!r}")


def flag(name: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}")


def whole_number(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")


def number(name: str, value: object, least: float, most: float = math.inf) -> None:
    real = isinstance(value, Real) and not isinstance(value, bool)
    if not (real and least <= value <= most and value < math.inf):  # type: ignore[operator]
        reach = "up" if most == math.inf else f"to {most}"
        raise InputError(f"{name} must be a number from {least} {reach}, not {value!r}")
