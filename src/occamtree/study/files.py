"""The files that stages hand to each other. Each holds something for every split of a chunk."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from occamtree.errors import InputError
from occamtree.files import LOADING_ARRAYS, PathLike


class Split(NamedTuple):
    """One division of a table's rows into a training set and a test set."""

    number: int
    train: np.ndarray  # row numbers, in file order
    test: np.ndarray

    def rows_of_kind(self, kind: str) -> np.ndarray:
        """Return the rows that a measure sees. Unlabelled rows are the test rows."""
        return self.train if kind == "train" else self.test


def write_splits(
    path: PathLike, numbers: range, test_masks: Iterator[np.ndarray], n_rows: int
) -> None:
    """Write each split as one bit for each row, which is set for a test row."""
    packed = [np.packbits(is_test) for is_test in test_masks]
    np.savez(path, numbers=numbers, n_rows=n_rows, is_test=packed)


def read_splits(path: PathLike) -> Iterator[Split]:
    with LOADING_ARRAYS, np.load(path) as file:
        numbers = file["numbers"].tolist()
        n_rows = int(file["n_rows"])
        packed = file["is_test"]
    for number, bits in zip(numbers, packed, strict=True):
        is_test = np.unpackbits(bits, count=n_rows).view(bool)
        yield Split(number, train=(~is_test).nonzero()[0], test=is_test.nonzero()[0])


def write_texts(path: PathLike, texts: Iterable[tuple[int, bytes]]) -> None:
    """Write each split's text, after a line with the split's number and the text's length."""
    with Path(path).open("wb") as file:
        for number, text in texts:
            file.write(b"split %d: %d bytes\n" % (number, len(text)))
            file.write(text)


def read_texts(path: PathLike) -> Iterator[tuple[int, bytes]]:
    """Yield each split's number and text."""
    with Path(path).open("rb") as file:
        while heading := file.readline():
            number, length = (int(digits) for digits in re.findall(rb"\d+", heading))
            text = file.read(length)
            if len(text) < length:
                raise InputError(f"{path} is cut short; delete it")
            yield number, text


def write_arrays(path: PathLike, arrays: Iterable[np.ndarray]) -> None:
    """Write arrays one after another in NumPy's format, so that only one need be in memory."""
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
