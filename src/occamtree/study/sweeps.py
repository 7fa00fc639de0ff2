"""A setting that is given as a list is swept: each value makes a variant.

Jobs and folders know a variant as `shallow+max_depth=2`. The result tables know it as `shallow`,
with a column `max_depth`.
"""

import re
from collections.abc import Collection, Mapping
from itertools import product
from typing import Any

from occamtree.errors import InputError

Settings = dict[str, str]  # the swept values of one variant, as text


def variants(name: str, entry: Mapping[str, Any], keys: Collection[str]) -> dict[str, dict]:
    """By its name, the entry for each combination of the lists under `keys`."""
    swept = [key for key in sorted(keys) if isinstance(entry[key], list)]
    for key in swept:
        if not entry[key] or len(set(map(_text, entry[key]))) < len(entry[key]):
            raise InputError(f"{name}: {key}: a list to sweep needs values, all different")
    grid = product(*(entry[key] for key in swept))
    points = (dict(zip(swept, values, strict=True)) for values in grid)
    return {
        variant_name(name, {key: _text(value) for key, value in point.items()}): {**entry, **point}
        for point in points
    }


def variant_name(base: str, settings: Settings) -> str:
    return base + "".join(f"+{key}={settings[key]}" for key in sorted(settings))


def base_name(variant: str) -> str:
    return variant.partition("+")[0]


def settings_of(*variants: str) -> Settings:
    return dict(pair for each in variants for pair in re.findall(r"\+(\w+)=([^+]*)", each))


def agree(one: str, other: str) -> bool:
    """Two variants are compared only if they have the same value of what both sweep."""
    return settings_of(one, other) == settings_of(other, one)


def _text(value: object) -> str:
    return re.sub(r"[^\w.-]+", "_", str(value)).strip("_")
