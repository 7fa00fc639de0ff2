"""An estimator's parameters as JSON.

JSON would turn a dict's keys into text, and class labels need not be text. So every dict is stored
as `{"pairs": [[key, value], ...]}`.
"""

from collections.abc import Mapping
from typing import Any


def storable(value: Any) -> Any:
    if hasattr(value, "columns"):  # costs as a DataFrame
        value = value.to_dict("index")
    if isinstance(value, Mapping):
        return {"pairs": [[key, storable(item)] for key, item in value.items()]}
    return value


def restored(value: Any) -> Any:
    """What `storable` was given. A key that JSON made a list of is a tuple again."""
    if not isinstance(value, dict):
        return value
    mapping = {}
    for key, item in value["pairs"]:
        mapping[tuple(key) if isinstance(key, list) else key] = restored(item)
    return mapping
