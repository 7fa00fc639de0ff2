"""Checks on the value of a parameter."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, NamedTuple

from occamtree.errors import InputError, listed


class Allowed(NamedTuple):
    """Any of the `choices`, or a value of `type` that lies between the bounds if it is a number."""

    choices: Collection[object] = ()
    type: Any = None  # int, float, dict or Collection
    minimum: float = 0
    maximum: float = math.inf

    def check(self, name: str, value: Any) -> None:
        if not self._admits(value.item() if getattr(value, "shape", None) == () else value):
            raise InputError(f"{name} must be {self}, not {value!r}")

    def _admits(self, value: Any) -> bool:
        if value is None or isinstance(value, str | bool):
            return value in self.choices
        if self.type not in (int, float):
            return self.type is not None and isinstance(value, self.type)
        number = isinstance(value, Integral if self.type is int else Real)
        return number and self.minimum <= value <= self.maximum and value < math.inf

    def __str__(self) -> str:
        upper = "up" if self.maximum == math.inf else f"to {self.maximum}"
        bounds = f" from {self.minimum} {upper}" * (self.minimum > -math.inf)
        kinds = {int: f"a whole number{bounds}", float: f"a number{bounds}", dict: "a dict"}
        choices = "one of " * (len(self.choices) > 1) + listed(self.choices)
        return " or ".join(
            filter(None, [choices, kinds.get(self.type, self.type and "a dict or matrix")])
        )
