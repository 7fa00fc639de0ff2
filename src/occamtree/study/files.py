"""The files that stages hand to each other."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from occamtree.errors import InputError
from occamtree.files import LOADING_ARRAYS, PathLike


class Split(NamedTuple):
    number: int
    train: np.ndarray  # row numbers, in file order
    test: np.ndarray


def write_splits(
    path: PathLike, numbers: range, held_out: Iterator[np.ndarray], n_rows: int
) -> None:
    np.savez(path, numbers=numbers, n_rows=n_rows, is_test=[np.packbits(each) for each in held_out])


def read_splits(path: PathLike) -> Iterator[Split]:
    with LOADING_ARRAYS, np.load(path) as file:
        numbers, n_rows, packed = file["numbers"].tolist(), int(file["n_rows"]), file["is_test"]
    for number, bits in zip(numbers, packed, strict=True):
        is_test = np.unpackbits(bits, count=n_rows).view(bool)
        yield Split(number, (~is_test).nonzero()[0], is_test.nonzero()[0])


def write_texts(path: PathLike, texts: Iterable[tuple[int, bytes]]) -> None:
    """Each split's text, after a line with the split's number and the text's length."""
    with Path(path).open("wb") as file:
        for number, text in texts:
            file.writelines([b"split %d: %d bytes\n" % (number, len(text)), text])


def read_texts(path: PathLike) -> Iterator[tuple[int, bytes]]:
    with Path(path).open("rb") as file:
        while heading := file.readline():
            number, size = map(int, re.findall(rb"\d+", heading))
            if len(text := file.read(size)) < size:
                raise InputError(f"{path} is cut short; delete it")
            yield number, text


def write_arrays(path: PathLike, arrays: Iterable[np.ndarray]) -> None:
    """One after another in NumPy's format, so that only one need be in memory."""
    with Path(path).open("wb") as file:
        for array in arrays:
            np.save(file, array)


def read_arrays(path: PathLike) -> Iterator[np.ndarray]:
    with Path(path).open("rb") as file:
        while file.peek(1):
            with LOADING_ARRAYS:
                array = np.load(file)
            yield array


def write_json(path: PathLike, content: Any) -> None:
    Path(path).write_text(json.dumps(content) + "\n", "utf-8")


def read_json(path: PathLike) -> Any:
    return json.loads(Path(path).read_bytes())
