"""Match the values of new rows to a column's levels, which are text."""

import math
from collections.abc import Callable, Sequence
from numbers import Real

import numpy as np

from occamtree.data.spelling import level_key
from occamtree.data.table import number_text

_TRUTH_VALUES = {"true": 1.0, "false": 0.0}


def level_text(value: object) -> str:
    """Return the level that a value stands for. 1, 1.0 and "1" are the same level."""
    if isinstance(value, float | np.floating):
        return number_text(float(value))
    return str(value)


def level_positions(values: Sequence[object], levels: Sequence[str]) -> list[float]:
    """Return each value's position among `levels`, or NaN.

    Without an exact match, a value takes the one level that resembles it, if there is just one:
    "YES" takes "yes", and the number 1 takes "01" or "True".
    """
    by_level = {level: position for position, level in enumerate(levels)}
    positions = [by_level.get(level_text(value), np.nan) for value in values]
    unmatched = [index for index, position in enumerate(positions) if math.isnan(position)]
    if not unmatched:
        return positions

    by_text = _positions_by_key(levels, _text_key)
    by_number = _positions_by_key(levels, _as_number)
    for index in unmatched:
        value = values[index]
        if isinstance(value, Real | np.bool_):
            positions[index] = by_number.get(value, np.nan)
        else:
            positions[index] = by_text.get(_text_key(str(value)), np.nan)
    return positions


def _positions_by_key(
    levels: Sequence[str], key_of: Callable[[str], object]
) -> dict[object, float]:
    """Map each level's key to its position. A key that several levels share maps to NaN."""
    positions: dict[object, float] = {}
    for position, level in enumerate(levels):
        key = key_of(level)
        positions[key] = np.nan if key in positions else position
    return positions


def _text_key(text: str) -> str:
    """Return a `level_key` that is also equal for "1.0" and "1", and a date and its midnight."""
    key = level_key(text).removesuffix(" 00:00:00")
    if "." in key:  # without one, "01" and "1" may well be different codes
        number = _as_number(key)
        if number is not None:
            return number_text(number)
    return key


def _as_number(text: str) -> float | None:
    """Return the number that a text spells, with true as 1 and false as 0; or else None."""
    try:
        return float(_TRUTH_VALUES.get(text.casefold(), text))
    except ValueError:
        return None
