"""A column stored as its distinct texts, so that each is examined only once.

Throughout the reader, a *mask* is a boolean array with an entry for each distinct text, not for
each row. Two masks are passed around under fixed names: `missing` marks the texts that stand for a
missing value, and `known` those that do not and that some row has.
"""

import re
from collections.abc import Callable, Collection
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.patterns import BOOLEANS, PLACEHOLDERS
from occamtree.errors import InputError

_TEXT_OF_NULL = pa.array([""], pa.large_string())
_KEYWORDS = sorted(PLACEHOLDERS | BOOLEANS)
_KEYWORD_LOOKUP = pc.SetLookupOptions(pa.array(_KEYWORDS, pa.large_string()))
_QUOTED_CHARACTERS = 60  # of a cell, in an error message

# Arrow compiles a pattern at each call, which takes longer than `re` needs for this much text.
_MAX_TEXTS_FOR_RE = 100
_MAX_CHARACTERS_FOR_RE = 2_000


class TextColumn:
    """A column of text, with a record of what was decided while it was read.

    Attributes
    ----------
    name : the column's name.
    locate : gives the place of a row, such as "loans.csv line 50".
    verbatim : the distinct cells as the file has them, and last an empty text for null cells.
    texts : the same, trimmed. Two of them may therefore be equal.
    codes : each row's position in `texts`.
    counts : how many rows have each text, which may be none.
    notes : the decisions to tell the user about.
    read_as : the column's entry in attrs["spellings"].
    """

    def __init__(self, name: str, cells: pa.ChunkedArray, locate: Callable[[int], str]) -> None:
        if not pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_encode()
        encoded = cells.combine_chunks()
        distinct_cells = encoded.dictionary.cast(pa.large_string())
        null_code = len(distinct_cells)
        codes = encoded.indices
        if codes.null_count:
            codes = codes.cast(pa.int32()).fill_null(null_code)

        self.name = name
        self.locate = locate
        self.verbatim = pa.concat_arrays([distinct_cells, _TEXT_OF_NULL])
        self.texts = pc.utf8_trim_whitespace(self.verbatim)
        self.codes = codes.to_numpy().astype(np.int32, copy=False)
        self.counts = np.bincount(self.codes, minlength=len(self.texts))
        self.notes: list[str] = []
        self.read_as: dict[str, str] = {}

    @cached_property
    def lower(self) -> pa.Array:
        """The texts in lower case."""
        return pc.utf8_lower(self.texts)

    @cached_property
    def _keyword_positions(self) -> np.ndarray:
        """Each text's position in `_KEYWORDS`, or one past their end if it is not a keyword."""
        positions = pc.index_in(self.lower, options=_KEYWORD_LOOKUP)
        positions_or_nan = positions.to_numpy(zero_copy_only=False)
        return np.fmin(positions_or_nan, len(_KEYWORDS)).astype(int)  # fmin replaces NaN

    def among(self, keywords: frozenset[str]) -> np.ndarray:
        """Return the mask of texts that are one of `keywords`, in any letter case.

        `keywords` may hold only placeholders and booleans: the texts are looked up among all of
        those once, and that serves every call.
        """
        return _keyword_flags(keywords)[self._keyword_positions]

    def exactly(self, spellings: Collection[str]) -> np.ndarray:
        """Return the mask of texts that are one of `spellings`, in the same letter case."""
        if not spellings:
            return np.zeros(len(self.texts), bool)
        return as_mask(pc.is_in(self.texts, pa.array(list(spellings), pa.large_string())))

    def known(self, missing: np.ndarray) -> np.ndarray:
        """Return the mask of texts that some row has and that are not `missing`."""
        return ~missing & (self.counts > 0)

    def count_rows(self, mask: np.ndarray) -> int:
        """Count the rows that have one of the masked texts."""
        return int(self.counts[mask].sum())

    def mostly(self, mask: np.ndarray, pattern: str) -> bool:
        """Return whether more than half of the rows with a masked text match `pattern`.

        The first texts, which cover just over half of those rows, are tried first. They usually
        agree, and then the others cannot outvote them and need not be matched.
        """
        counts = np.where(mask, self.counts, 0)
        half = counts.sum() // 2
        first_texts = int(np.searchsorted(counts.cumsum(), half, side="right")) + 1
        matching_rows = counts[:first_texts] @ matches(self.texts[:first_texts], pattern)
        untried_rows = counts[first_texts:].sum()
        is_undecided = matching_rows <= half < matching_rows + untried_rows
        if is_undecided:
            matching_rows += counts[first_texts:] @ matches(self.texts[first_texts:], pattern)
        return bool(matching_rows > half)

    def spellings(self, mask: np.ndarray) -> list[str]:
        """Return the masked texts that some row has, sorted and without repeats."""
        mask = mask & (self.counts > 0)
        if not mask.any():
            return []
        return sorted(set(self.texts.filter(mask).to_pylist()))

    def error(self, mask: np.ndarray, problem: str) -> InputError:
        """Return the error for the first row that has one of the masked texts."""
        row = int(np.argmax(mask[self.codes]))
        text = self.texts[self.codes[row]].as_py()[:_QUOTED_CHARACTERS]
        return InputError(f"{self.locate(row)}: {text!r} in column {self.name!r} {problem}")


@cache
def _keyword_flags(keywords: frozenset[str]) -> np.ndarray:
    """Return which of `_KEYWORDS` are in `keywords`, and a final False for all other texts."""
    flags = np.zeros(len(_KEYWORDS) + 1, bool)
    for keyword in keywords:
        flags[_KEYWORDS.index(keyword)] = True
    return flags


def as_mask(flags: pa.Array) -> np.ndarray:
    """Convert Arrow's booleans, which are packed as bits, to NumPy's."""
    return flags.to_numpy(zero_copy_only=False)


def contains(texts: pa.Array, part: str) -> np.ndarray:
    """Return which texts have `part` in them."""
    return as_mask(pc.match_substring(texts, part))


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    """Return which texts match `pattern` in full.

    A few short texts go to `re`, which is quicker for those, but only if they are printable
    ASCII: on other characters, a pattern may mean different things to `re` and to Arrow.
    """
    if len(texts) <= _MAX_TEXTS_FOR_RE:
        strings = texts.to_pylist()
        joined = "".join(strings)
        if len(joined) <= _MAX_CHARACTERS_FOR_RE and joined.isascii() and joined.isprintable():
            compiled = re.compile(pattern)
            return np.array([compiled.fullmatch(text) is not None for text in strings], bool)
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))
