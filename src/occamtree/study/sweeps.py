"""A setting that is given as a list is swept: each value makes a variant.

Jobs and folders know a variant as `shallow+max_depth=2`. The result tables know it by its *base
name* `shallow`, with a column `max_depth`.
"""

import re
from collections.abc import Collection, Mapping
from itertools import product
from typing import Any

from occamtree.errors import InputError

Settings = dict[str, str]  # the swept values of one variant, as text

_SETTING_IN_NAME = re.compile(r"\+(\w+)=([^+]*)")


def variants(name: str, entry: Mapping[str, Any], keys: Collection[str]) -> dict[str, dict]:
    """Return the entry for each combination of the lists under `keys`, by its variant's name."""
    swept_keys = [key for key in sorted(keys) if isinstance(entry[key], list)]
    for key in swept_keys:
        texts = [_as_text(value) for value in entry[key]]
        if not texts or len(set(texts)) < len(texts):
            raise InputError(f"{name}: {key}: a list to sweep needs values, all different")

    entries = {}
    value_lists = [entry[key] for key in swept_keys]
    for values in product(*value_lists):
        combination = dict(zip(swept_keys, values, strict=True))
        settings = {key: _as_text(value) for key, value in combination.items()}
        entries[variant_name(name, settings)] = {**entry, **combination}
    return entries


def variant_name(base: str, settings: Settings) -> str:
    return base + "".join(f"+{key}={settings[key]}" for key in sorted(settings))


def base_name(variant: str) -> str:
    return variant.partition("+")[0]


def settings_of(*names: str) -> Settings:
    """Return the settings in some variants' names. Where they differ, the last name counts."""
    settings: Settings = {}
    for name in names:
        settings.update(_SETTING_IN_NAME.findall(name))
    return settings


def agree(one: str, other: str) -> bool:
    """Tell whether two variants have the same value of every setting that both sweep."""
    settings = settings_of(one)
    other_settings = settings_of(other)
    shared_keys = settings.keys() & other_settings.keys()
    return all(settings[key] == other_settings[key] for key in shared_keys)


def _as_text(value: object) -> str:
    """Spell a value so that it can be part of a folder's name."""
    return re.sub(r"[^\w.-]+", "_", str(value)).strip("_")
