"""A column stored as its distinct texts, so that each is examined only once."""

from collections.abc import Callable, Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.errors import InputError


class TextColumn:
    """`texts[codes[row]]` is a row's text. A mask has an entry for each of `texts`."""

    def __init__(self, name: str, cells: pa.ChunkedArray, locate: Callable[[int], str]) -> None:
        if not pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_encode()
        encoded = cells.combine_chunks()
        # A null cell gets the last code, whose text is empty.
        absent = len(encoded.dictionary)
        parts = [encoded.dictionary.cast(pa.large_string()), pa.array([""], pa.large_string())]
        self.name = name
        self.locate = locate
        self.verbatim = pa.concat_arrays(parts)
        self.texts = pc.utf8_trim_whitespace(self.verbatim)
        self.lower = pc.utf8_lower(self.texts)
        self.codes = encoded.indices.cast(pa.int32()).fill_null(absent).to_numpy()
        self.counts = np.bincount(self.codes, minlength=absent + 1)
        self.notes: list[str] = []
        self.read_as: dict[str, str] = {}  # the column's entry in attrs["spellings"]

    def among(self, spellings: Collection[str]) -> np.ndarray:
        """The mask of texts that are one of the lower-case `spellings`, in any case."""
        return as_mask(pc.is_in(self.lower, pa.array(list(spellings), pa.large_string())))

    def exactly(self, spellings: Collection[str]) -> np.ndarray:
        return as_mask(pc.is_in(self.texts, pa.array(list(spellings), pa.large_string())))

    def rows(self, mask: np.ndarray) -> int:
        return int(self.counts[mask].sum())

    def spellings(self, mask: np.ndarray) -> list[str]:
        return sorted(set(self.texts.filter(mask & (self.counts > 0)).to_pylist()))

    def error(self, mask: np.ndarray, problem: str) -> InputError:
        """The error for the first row that has one of the masked texts."""
        row = int(np.argmax(mask[self.codes]))
        text = self.texts[self.codes[row]].as_py()
        return InputError(f"{self.locate(row)}: {text[:60]!r} in column {self.name!r} {problem}")


def as_mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))
