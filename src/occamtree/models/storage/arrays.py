"""Arrays in JSON. A file may hold anything, so each is checked as it is read."""

import base64
from typing import Any

import numpy as np

Stored = dict[str, Any]

_LITTLE_ENDIAN_DOUBLE = np.dtype("<f8")


def require(condition: Any, otherwise: str) -> None:
    """Raise ValueError unless the condition holds, in every element if it is an array."""
    if not np.all(condition):
        raise ValueError(otherwise)


def read_list(stored: Stored, name: str, dtype: Any, size: int) -> np.ndarray:
    """A list of `size` finite numbers that `dtype` can hold exactly."""
    numbers = np.array(stored[name])
    require(numbers.shape == (size,), f"{name} has the wrong length")
    require(numbers.dtype.kind in "bif" and np.isfinite(numbers), f"{name} must hold numbers")
    if np.dtype(dtype).kind != "f":  # casting a number beyond int32 may be undefined
        require(np.abs(numbers.astype(float)) < 2**31, f"{name} is out of range")
    cast = numbers.astype(dtype)
    require(cast == numbers, f"{name} is out of range")
    return cast


def packed(doubles: np.ndarray) -> str:
    """Doubles in Base64. For those with 17 digits it is half as long, and many times as quick."""
    return base64.b64encode(doubles.astype(_LITTLE_ENDIAN_DOUBLE).tobytes()).decode()


def read_packed(stored: Stored, name: str, shape: tuple[int, int]) -> np.ndarray:
    """The finite doubles that `packed` wrote."""
    doubles = np.frombuffer(base64.b64decode(stored[name]), _LITTLE_ENDIAN_DOUBLE)
    require(len(doubles) == shape[0] * shape[1], f"{name} has the wrong length")
    require(np.isfinite(doubles), f"{name} must hold numbers")
    return doubles.astype(float).reshape(shape)
