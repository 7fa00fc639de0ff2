"""Match the values of new rows to a column's levels, which are text."""

from collections.abc import Callable, Sequence
from numbers import Real

import numpy as np

from occamtree.data.spelling import level_key
from occamtree.data.table import number_text


def level_text(value: object) -> str:
    """1, 1.0 and "1" are the same level."""
    return number_text(float(value)) if isinstance(value, float | np.floating) else str(value)


def level_positions(values: Sequence[object], levels: Sequence[str]) -> list[float]:
    """Each value's position among `levels`, or NaN.

    Without an exact match, a value takes the one level that resembles it, if there is just one:
    "YES" takes "yes", and the number 1 takes "01" or "True".
    """
    exact = {level: position for position, level in enumerate(levels)}
    positions = [exact.get(level_text(value), np.nan) for value in values]
    unmatched = [at for at, position in enumerate(positions) if position != position]
    if unmatched:
        by_text, by_number = (
            _positions_by_key(levels, _text_key),
            _positions_by_key(levels, _number),
        )
        for at in unmatched:
            value = values[at]
            if isinstance(value, Real | np.bool_):
                positions[at] = by_number.get(value, np.nan)
            else:
                positions[at] = by_text.get(_text_key(str(value)), np.nan)
    return positions


def _positions_by_key(levels: Sequence[str], key: Callable[[str], object]) -> dict[object, float]:
    found: dict[object, float] = {}
    for position, each in enumerate(map(key, levels)):
        found[each] = np.nan if each in found else position
    return found


def _text_key(text: str) -> str:
    """Also equal for "1.0" and "1", and for a date and its midnight."""
    text = level_key(text).removesuffix(" 00:00:00")
    return number_text(number) if "." in text and (number := _number(text)) is not None else text


def _number(text: str) -> float | None:
    try:
        return float({"true": "1", "false": "0"}.get(text.casefold(), text))
    except ValueError:
        return None
