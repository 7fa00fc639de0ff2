"""The files that stages hand to each other. Each holds something for every split of a chunk."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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


@contextmanager
def drafted(output: PathLike) -> Iterator[Path]:
    """Yield a path to write a file or folder at, which gets the output's name once it is whole.

    Snakemake notes that a job has started only after starting it. A run that is killed in between
    would otherwise leave half an output, which the next run takes for a finished one.
    """
    draft = Path(output).with_name(f".draft-{Path(output).name}")
    _remove(draft)  # of a killed run
    try:
        yield draft
        draft.replace(output)
    finally:
        _remove(draft)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_splits(
    path: PathLike, numbers: range, test_masks: Iterator[np.ndarray], n_rows: int
) -> None:
    """Write each split as one bit for each row, which is set for a test row."""
    packed = [np.packbits(is_test) for is_test in test_masks]
    with drafted(path) as draft, draft.open("wb") as file:
        np.savez(file, numbers=numbers, n_rows=n_rows, is_test=packed)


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
    with drafted(path) as draft, draft.open("wb") as file:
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
    with drafted(path) as draft, draft.open("wb") as file:
        for array in arrays:
            np.save(file, array)


def read_arrays(path: PathLike) -> Iterator[np.ndarray]:
    with Path(path).open("rb") as file:
        while file.peek(1):
            with LOADING_ARRAYS:
                array = np.load(file)
            yield array


def write_json(path: PathLike, content: Any) -> None:
    with drafted(path) as draft:
        draft.write_text(json.dumps(content) + "\n", "utf-8")


def read_json(path: PathLike) -> Any:
    return json.loads(Path(path).read_bytes())
