"""Read categories from text.

A column's *levels* are either declared by the file or found among its texts. Found levels may be
*merged*: spellings with the same `level_key`, such as "Paris", "paris" and "Paris.", all become the
commonest of them.

Normalizing a text and making its key are slow, since they need Python. So Arrow first rules out
the texts that are made of `PLAIN` characters and cannot be affected.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.patterns import ALWAYS_MISSING, BOOLEANS, SPACES
from occamtree.data.read.text_column import TextColumn, as_mask, matches
from occamtree.data.spelling import composed, level_key
from occamtree.errors import listed
from occamtree.limits import check_limit

# Common characters that normalizing leaves alone, and that Arrow and Python lower alike.
PLAIN = (
    "!-~"  # ASCII
    "\xc0-\u012f\u0134-\u013e\u0141-\u0148\u014a-\u017e"  # most Latin letters
    "\u0400-\u045f"  # Cyrillic
    "\u2013\u2014\u2018-\u201f\u20ac"  # dashes, quotes and the euro sign
    "\u4e00-\u9fff"  # Chinese
)
_PLAIN_TEXT = f"[{PLAIN} \n]*"
_PLAIN_WORDS_WITH_SINGLE_SPACES = f"(?:[{PLAIN}] ?)*"
_ANY_SPACE = re.compile(f"[{SPACES}]")

_MISSING_CODE = -1  # as in pandas
_PREFIX_LENGTH = 64  # enough characters to tell most long texts apart
_MAX_TEXTS_FOR_PYTHON = 50  # Python makes this many keys before Arrow has started
_MAX_CODE_LENGTH = 2
_MERGES_SHOWN = 5
_CODES_SHOWN = 6


def with_declared_levels(
    cells: TextColumn, levels: list[str], *, ordered: bool, listed_missing: np.ndarray, place: str
) -> pd.Categorical:
    """Return the column with exactly the levels that its file declares, and refuse other texts.

    `listed_missing` masks the caller's missing values. They are missing even if they are declared.
    """
    check_limit("levels", len(levels), f"{place}, column {cells.name!r}")
    positions = pc.index_in(cells.verbatim, pa.array(levels, pa.large_string()))
    level_of_text = positions.fill_null(_MISSING_CODE).to_numpy().copy()
    level_of_text[-1] = _MISSING_CODE  # the last text stands for null cells, not for the level ""

    missing = listed_missing | cells.exactly(ALWAYS_MISSING)
    undeclared = (level_of_text == _MISSING_CODE) & ~missing
    if cells.count_rows(undeclared):
        raise cells.error(undeclared, f"is not one of its declared levels, {listed(levels)}")

    level_of_text[listed_missing] = _MISSING_CODE
    return pd.Categorical.from_codes(
        level_of_text[cells.codes], categories=pd.Index(levels, dtype="str"), ordered=ordered
    )


def with_found_levels(
    cells: TextColumn, missing: np.ndarray, *, merge: bool, place: str
) -> pd.Categorical:
    """Return the column with its own texts as levels, sorted as text, and merged if `merge`."""
    known = cells.known(missing)
    check_limit(
        "levels", int(known.sum()), f"{place}, column {cells.name!r} (list it under ignore)"
    )
    texts = _normalize_unicode(cells.texts.filter(known))
    is_boolean = cells.among(BOOLEANS)[known]
    if is_boolean.any():
        texts = pc.if_else(is_boolean, pc.utf8_capitalize(texts), texts)
    if merge:
        texts = _merge_spellings(texts, cells.counts[known], cells)

    levels, positions = _sorted_levels(texts)
    level_of_text = np.full(len(known), _MISSING_CODE, np.int32)
    level_of_text[known] = positions
    return pd.Categorical.from_codes(level_of_text[cells.codes], categories=levels, validate=False)


def _sorted_levels(texts: pa.Array) -> tuple[pd.Index, np.ndarray]:
    """Return the texts sorted and without repeats, and the position of each text among them."""
    ranks_from_one = pc.rank(texts, tiebreaker="dense").to_numpy().astype(np.int32)
    positions = ranks_from_one - 1
    level_count = ranks_from_one.max(initial=0)
    text_of_level = np.empty(level_count, int)
    text_of_level[positions] = np.arange(len(texts))  # of equal texts, any will do
    return pd.Index(texts.take(text_of_level).to_pandas(), dtype="str"), positions


def _normalize_unicode(texts: pa.Array) -> pa.Array:
    """Join each accent with its letter, and replace special spaces by ordinary ones."""
    if as_mask(pc.string_is_ascii(texts)).all():
        return texts
    is_unusual = ~matches(texts, _PLAIN_TEXT)
    return _rewrite(texts, is_unusual, lambda text: _ANY_SPACE.sub(" ", composed(text)))


def _rewrite(texts: pa.Array, selected: np.ndarray, change: Callable[[str], str]) -> pa.Array:
    """Return `texts` with `change` applied to the selected ones."""
    if not selected.any():
        return texts
    changed = [change(text) for text in texts.filter(selected).to_pylist()]
    return pc.replace_with_mask(texts, selected, pa.array(changed, texts.type))


def _merge_spellings(texts: pa.Array, counts: np.ndarray, cells: TextColumn) -> pa.Array:
    """Replace each text by the commonest spelling of its level, and note the changes in `cells`.

    `counts` says how many rows have each of `texts`.
    """
    if len(texts) > _MAX_TEXTS_FOR_PYTHON:
        is_candidate = _shares_key_prefix(texts)
        candidates = texts.filter(is_candidate).to_pylist()
    else:
        is_candidate = np.ones(len(texts), bool)
        candidates = texts.to_pylist()
    keys = [level_key(text) for text in candidates]
    if len(set(keys)) == len(keys):
        return texts

    replacements: dict[str, str] = {}
    kept_apart: list[str] = []
    for key, spellings in _group_by_key(keys, candidates, counts[is_candidate].tolist()).items():
        if not _is_short_code(key):
            commonest = spellings[0]
            for rarer in spellings[1:]:
                replacements[rarer] = commonest
        elif len(spellings) > 1:
            kept_apart += spellings

    if replacements:
        cells.notes.append(_merge_note(cells.name, replacements))
    if kept_apart:
        cells.notes.append(
            f"In {cells.name!r}, kept {listed(kept_apart, _CODES_SHOWN)} as different levels."
        )
    return _rewrite(texts, is_candidate, lambda text: replacements.get(text, text))


def _shares_key_prefix(texts: pa.Array) -> np.ndarray:
    """Return which texts have a `level_key` that starts like another's. Only those can merge."""
    # One character more, since an accent that follows the last one would change it.
    prefixes = pc.utf8_slice_codeunits(texts, start=0, stop=_PREFIX_LENGTH + 1)
    keys = pc.utf8_lower(prefixes)  # for plain words, lowering is all the normalizing there is
    is_unusual = ~matches(prefixes, _PLAIN_WORDS_WITH_SINGLE_SPACES)
    if is_unusual.any():
        unusual_texts = texts.filter(is_unusual).to_pylist()
        exact_keys = [level_key(text)[:_PREFIX_LENGTH] for text in unusual_texts]
        keys = pc.replace_with_mask(keys, is_unusual, pa.array(exact_keys, texts.type))
    keys = pc.utf8_slice_codeunits(keys, start=0, stop=_PREFIX_LENGTH)
    keys = pc.utf8_rtrim(keys, ". ")

    key_codes = keys.dictionary_encode().indices.to_numpy()
    texts_per_key = np.bincount(key_codes)
    return texts_per_key[key_codes] > 1


def _group_by_key(
    keys: Iterable[str], texts: Iterable[str], counts: Iterable[int]
) -> dict[str, list[str]]:
    """Return the distinct texts that have each key, commonest first and then in text order."""
    row_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, text, count in zip(keys, texts, counts, strict=True):
        row_counts[key][text] += count
    return {key: _commonest_first(rows) for key, rows in row_counts.items()}


def _commonest_first(row_counts: Counter[str]) -> list[str]:
    return sorted(row_counts, key=lambda text: (-row_counts[text], text))


def _is_short_code(key: str) -> bool:
    """Return whether a level is a code such as "AA" or "Aa", whose letter case usually matters."""
    return len(key) <= _MAX_CODE_LENGTH and key != "no"


def _merge_note(name: str, replacements: dict[str, str]) -> str:
    """Return the note that tells the user which spellings were merged."""
    shown = list(replacements.items())[:_MERGES_SHOWN]
    merges = ", ".join(f"{rarer!r} as {commonest!r}" for rarer, commonest in shown)
    if len(replacements) > len(shown):
        merges += f" and {len(replacements) - len(shown)} more"
    return f"In {name!r}, read {merges}; list the column under discrete to keep them apart."
