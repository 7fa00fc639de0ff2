"""A column stored as its distinct texts, so that each is examined only once."""

import re
from collections.abc import Callable, Collection
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.patterns import BOOLEANS, PLACEHOLDERS
from occamtree.errors import InputError

_EMPTY = pa.array([""], pa.large_string())
_KEYWORDS = sorted(PLACEHOLDERS | BOOLEANS)
_KEYWORD_SET = pc.SetLookupOptions(pa.array(_KEYWORDS, pa.large_string()))
_FEW_TEXTS = 100
_FEW_CHARACTERS = 2_000


class TextColumn:
    """`texts[codes[row]]` is a row's text. A mask has an entry for each of `texts`."""

    def __init__(self, name: str, cells: pa.ChunkedArray, locate: Callable[[int], str]) -> None:
        if not pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_encode()
        encoded = cells.combine_chunks()
        # A null cell gets the last code, whose text is empty.
        absent = len(encoded.dictionary)
        indices = encoded.indices
        if indices.null_count:
            indices = indices.cast(pa.int32()).fill_null(absent)
        self.name = name
        self.locate = locate
        self.verbatim = pa.concat_arrays([encoded.dictionary.cast(pa.large_string()), _EMPTY])
        self.texts = pc.utf8_trim_whitespace(self.verbatim)
        self.codes = indices.to_numpy().astype(np.int32, copy=False)
        self.counts = np.bincount(self.codes, minlength=absent + 1)
        self.notes: list[str] = []
        self.read_as: dict[str, str] = {}  # the column's entry in attrs["spellings"]

    @cached_property
    def lower(self) -> pa.Array:
        return pc.utf8_lower(self.texts)

    @cached_property
    def _keywords(self) -> np.ndarray:
        """Each text's position in `_KEYWORDS`, or one past their end."""
        positions = pc.index_in(self.lower, options=_KEYWORD_SET).to_numpy(zero_copy_only=False)
        return np.fmin(positions, len(_KEYWORDS)).astype(int)

    def among(self, keywords: frozenset[str]) -> np.ndarray:
        """The mask of texts that are one of these placeholders or booleans, in any case."""
        return _keyword_flags(keywords)[self._keywords]

    def exactly(self, spellings: Collection[str]) -> np.ndarray:
        if not spellings:
            return np.zeros(len(self.texts), bool)
        return as_mask(pc.is_in(self.texts, pa.array(list(spellings), pa.large_string())))

    def rows(self, mask: np.ndarray) -> int:
        return int(self.counts[mask].sum())

    def mostly(self, mask: np.ndarray, pattern: str) -> bool:
        """Whether more than half of the masked rows match `pattern`."""
        counts = self.counts * mask
        total = counts.sum()
        # If the texts of just over half the rows all agree, the others cannot outvote them.
        cut = int(np.searchsorted(2 * counts.cumsum(), total, "right")) + 1
        found = counts[:cut] @ matches(self.texts[:cut], pattern)
        if 2 * found <= total < 2 * (found + counts[cut:].sum()):
            found += counts[cut:] @ matches(self.texts[cut:], pattern)
        return bool(2 * found > total)

    def spellings(self, mask: np.ndarray) -> list[str]:
        mask = mask & (self.counts > 0)
        return sorted(set(self.texts.filter(mask).to_pylist())) if mask.any() else []

    def error(self, mask: np.ndarray, problem: str) -> InputError:
        """The error for the first row that has one of the masked texts."""
        row = int(np.argmax(mask[self.codes]))
        text = self.texts[self.codes[row]].as_py()
        return InputError(f"{self.locate(row)}: {text[:60]!r} in column {self.name!r} {problem}")


@cache
def _keyword_flags(keywords: frozenset[str]) -> np.ndarray:
    flags = np.zeros(len(_KEYWORDS) + 1, bool)
    flags[list(map(_KEYWORDS.index, keywords))] = True
    return flags


def as_mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which texts match in full. On printable ASCII, `pattern` means the same to Arrow and `re`."""
    # Arrow compiles a pattern at each call, which takes longer than `re` needs for a few texts.
    if len(texts) <= _FEW_TEXTS:
        few = texts.to_pylist()
        joined = "".join(few)
        if len(joined) <= _FEW_CHARACTERS and joined.isascii() and joined.isprintable():
            return np.fromiter(map(re.compile(pattern).fullmatch, few), bool, len(few))
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))
