"""Categories from text."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.patterns import BOOLEANS, SPACES
from occamtree.data.read.text_column import TextColumn, as_mask, matches
from occamtree.data.spelling import composed, level_key
from occamtree.errors import listed
from occamtree.limits import check_limit

# Common characters that normalizing leaves alone, and that Arrow and Python lower alike:
# ASCII, most Latin and Cyrillic letters, dashes, quotes, the euro sign and Chinese.
PLAIN = (
    "!-~\xc0-\u012f\u0134-\u013e\u0141-\u0148\u014a-\u017e\u0400-\u045f"
    "\u2013\u2014\u2018-\u201f\u20ac\u4e00-\u9fff"
)
_SPACE = re.compile(f"[{SPACES}]")
_START = 64  # characters; enough to tell most long texts apart
_FEW = 50  # texts; Python handles this many before Arrow has started


def declared_levels(
    cells: TextColumn, levels: list[str], ordered: bool, given: np.ndarray, place: str
) -> pd.Categorical:
    """Categories exactly as the file declares them; `given` masks the caller's missing values."""
    check_limit("levels", len(levels), f"{place}, column {cells.name!r}")
    index = pc.index_in(cells.verbatim, pa.array(levels, pa.large_string()))
    codes = index.fill_null(-1).to_numpy().copy()
    codes[-1] = -1  # a null cell, which is not the level ""
    stray = (codes < 0) & ~given & ~cells.exactly(("", "?"))
    if cells.rows(stray):
        raise cells.error(stray, f"is not one of its declared levels, {listed(levels)}")
    codes[given] = -1
    return pd.Categorical.from_codes(codes[cells.codes], pd.Index(levels, dtype="str"), ordered)


def found_levels(cells: TextColumn, missing: np.ndarray, merge: bool, place: str) -> pd.Categorical:
    """Categories in text order. With `merge`, 'paris' joins a commoner 'Paris'."""
    known = ~missing & (cells.counts > 0)
    check_limit(
        "levels", int(known.sum()), f"{place}, column {cells.name!r} (list it under ignore)"
    )
    texts = cells.texts.filter(known)
    if not as_mask(pc.string_is_ascii(texts)).all():
        unusual = ~matches(texts, f"[{PLAIN} \n]*")
        texts = _rewritten(texts, unusual, _standard)
    booleans = cells.among(BOOLEANS)[known]
    if booleans.any():
        texts = pc.if_else(booleans, pc.utf8_capitalize(texts), texts)
    if merge:
        texts = _merged(texts, cells.counts[known], cells)
    ranks = pc.rank(texts, tiebreaker="dense").to_numpy().astype(np.int32) - 1
    examples = np.empty(ranks.max(initial=-1) + 1, int)
    examples[ranks] = np.arange(len(ranks))
    codes = np.full(len(known), -1, np.int32)
    codes[known] = ranks
    categories = pd.Index(texts.take(examples).to_pandas(), dtype="str")
    return pd.Categorical.from_codes(codes[cells.codes], categories, validate=False)


def _standard(text: str) -> str:
    return _SPACE.sub(" ", composed(text))


def _rewritten(texts: pa.Array, mask: np.ndarray, rewrite: Callable[[str], str]) -> pa.Array:
    if not mask.any():
        return texts
    new = pa.array(list(map(rewrite, texts.filter(mask).to_pylist())), texts.type)
    return pc.replace_with_mask(texts, mask, new)


def _may_merge(texts: pa.Array) -> np.ndarray:
    """The mask of texts whose `level_key` starts like that of another."""
    # One character more, since an accent that follows the last one would change it.
    starts = pc.utf8_slice_codeunits(texts, 0, _START + 1)
    unusual = ~matches(starts, f"(?:[{PLAIN}] ?)*")
    keys = pc.utf8_lower(starts)  # of plain words with single spaces
    if unusual.any():
        exact = map(level_key, texts.filter(unusual).to_pylist())
        keys = pc.replace_with_mask(
            keys, unusual, pa.array([k[:_START] for k in exact], texts.type)
        )
    keys = pc.utf8_rtrim(pc.utf8_slice_codeunits(keys, 0, _START), ". ")
    codes = keys.dictionary_encode().indices.to_numpy()
    return np.bincount(codes)[codes] > 1


def _merged(texts: pa.Array, counts: np.ndarray, cells: TextColumn) -> pa.Array:
    """Join spellings that differ only in letter case, width, spacing or a final full stop."""
    suspects = _may_merge(texts) if len(texts) > _FEW else np.ones(len(texts), bool)
    spellings = (texts if suspects.all() else texts.filter(suspects)).to_pylist()
    keys = list(map(level_key, spellings))
    if len(set(keys)) == len(keys):
        return texts
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for key, text, count in zip(keys, spellings, counts[suspects].tolist(), strict=True):
        groups[key][text] += count
    renamed: dict[str, str] = {}
    apart = []
    for key, group in groups.items():
        usual, *others = sorted(group, key=lambda text: (-group[text], text))
        # In short codes such as "AA" and "Aa", letter case usually matters.
        if len(key) > 2 or key == "no":
            renamed |= dict.fromkeys(others, usual)
        elif others:
            apart += [usual, *others]
    if renamed:
        pairs = ", ".join(f"{old!r} as {new!r}" for old, new in list(renamed.items())[:5])
        more = f" and {len(renamed) - 5} more" if len(renamed) > 5 else ""
        cells.notes.append(
            f"In {cells.name!r}, read {pairs}{more}; "
            "list the column under discrete to keep them apart."
        )
    if apart:
        cells.notes.append(f"In {cells.name!r}, kept {listed(apart, 6)} as different levels.")
    return _rewritten(texts, suspects, lambda text: renamed.get(text, text))
