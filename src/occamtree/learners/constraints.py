"""Monotone constraints, from the forms in which users give them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from occamtree.data.table import Schema
from occamtree.errors import InputError, unknown


def directions(monotonic_cst: Any, schema: Schema) -> np.ndarray | None:
    """By attribute: 1 if the prediction must rise with it, -1 if it must fall, and otherwise 0.

    For two classes the prediction is the probability of the second. None if nothing is constrained.
    """
    if monotonic_cst is None:
        return None
    names = [attribute.name for attribute in schema.attributes]
    if isinstance(monotonic_cst, Mapping):
        by_name = {str(name): direction for name, direction in monotonic_cst.items()}
    elif len(monotonic_cst) == len(names):
        by_name = dict(zip(names, monotonic_cst, strict=True))
    else:
        raise InputError(f"monotonic_cst has {len(monotonic_cst)} values for {len(names)} columns")

    by_attribute = np.zeros(len(names), np.int64)
    for name, direction in by_name.items():
        if name not in names:
            raise InputError(f"monotonic_cst: {unknown('column', name, names)}")
        if np.ndim(direction) or direction not in (-1, 0, 1):
            raise InputError(f"monotonic_cst must be 1, 0 or -1 for {name!r}, not {direction!r}")
        if direction and schema.nominal[names.index(name)]:
            raise InputError(
                f"the levels of {name!r} have no order, so nothing can rise or fall with them; "
                "make it a number or an ordered Categorical"
            )
        by_attribute[names.index(name)] = direction
    if not by_attribute.any():
        return None
    if len(schema.target.levels) > 2:
        raise InputError(
            f"a monotone constraint needs a number or two classes, not {len(schema.target.levels)}"
        )
    return by_attribute if len(schema.target.levels) != 1 else None
