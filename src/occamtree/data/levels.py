"""Levels are text. New rows may spell them another way."""

import unicodedata
from collections.abc import Callable, Sequence
from numbers import Real

import numpy as np

from occamtree.data.table import number_text


def level_text(value: object) -> str:
    """1, 1.0 and "1" are the same level."""
    return number_text(float(value)) if isinstance(value, float | np.floating) else str(value)


def level_positions(values: Sequence[object], levels: Sequence[str]) -> list[float]:
    """Each value's position among `levels`, or NaN.

    A value that is no level stands for the only one like it: YES for yes, or 1 for 01 or True.
    """
    exact = {level: position for position, level in enumerate(levels)}
    positions = [exact.get(level_text(value), np.nan) for value in values]
    strange = [at for at, position in enumerate(positions) if position != position]
    if strange:
        by_spelling, by_number = _unique(levels, _spelling), _unique(levels, _number)
        for at in strange:
            value = values[at]
            if isinstance(value, Real | np.bool_):
                positions[at] = by_number.get(value, np.nan)
            else:
                positions[at] = by_spelling.get(_spelling(str(value)), np.nan)
    return positions


def _unique(levels: Sequence[str], key: Callable[[str], object]) -> dict[object, float]:
    found: dict[object, float] = {}
    for position, each in enumerate(map(key, levels)):
        found[each] = np.nan if each in found else position
    return found


def _spelling(text: str) -> str:
    words = unicodedata.normalize("NFKC", text).casefold().removesuffix(" 00:00:00").split()
    text = " ".join(words).rstrip(".")
    return number_text(number) if "." in text and (number := _number(text)) is not None else text


def _number(text: str) -> float | None:
    try:
        return float({"true": "1", "false": "0"}.get(text.casefold(), text))
    except ValueError:
        return None
