"""Checks on the value of a parameter."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, NamedTuple, Protocol, runtime_checkable

from occamtree.errors import InputError, listed


@runtime_checkable
class Estimator(Protocol):
    def predict(self, X: Any) -> Any: ...


class Allowed(NamedTuple):
    """The values that a parameter may take: any of the `choices`, or any value of `type`.

    A number must also be below infinity and lie between the bounds, which are inclusive.
    """

    choices: Collection[object] = ()
    type: Any = None  # int, float, dict, Collection or Estimator
    minimum: float = 0
    maximum: float = math.inf

    def check(self, name: str, value: Any) -> None:
        """Raise an InputError that says what the parameter may be, unless `value` is allowed."""
        is_numpy_scalar = getattr(value, "shape", None) == ()
        plain_value = value.item() if is_numpy_scalar else value
        if not self._admits(plain_value):
            raise InputError(f"{name} must be {self}, not {value!r}")

    def _admits(self, value: Any) -> bool:
        # Only as choices, or True would pass for a whole number and a text for a collection.
        if value is None or isinstance(value, str | bool):
            return value in self.choices
        if self.type is None:
            return False
        if self.type is int:
            return isinstance(value, Integral) and self._is_in_bounds(value)
        if self.type is float:
            return isinstance(value, Real) and self._is_in_bounds(value)
        return isinstance(value, self.type)

    def _is_in_bounds(self, number: Any) -> bool:
        return self.minimum <= number <= self.maximum and number < math.inf

    def __str__(self) -> str:
        """Describe the values for a message, as in "None or a whole number from 1 up"."""
        alternatives = []
        if len(self.choices) > 1:
            alternatives.append(f"one of {listed(self.choices)}")
        elif len(self.choices) == 1:
            alternatives.append(listed(self.choices))
        if self.type is not None:
            alternatives.append(self._type_text())
        return " or ".join(alternatives)

    def _type_text(self) -> str:
        if self.type is int:
            return f"a whole number{self._bounds_text()}"
        if self.type is float:
            return f"a number{self._bounds_text()}"
        if self.type is dict:
            return "a dict"
        if self.type is Estimator:
            return "an estimator with a predict method"
        return "a dict, list or matrix"

    def _bounds_text(self) -> str:
        if self.minimum == -math.inf:
            return ""
        if self.maximum == math.inf:
            return f" from {self.minimum} up"
        return f" from {self.minimum} to {self.maximum}"
