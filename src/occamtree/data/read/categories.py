"""Categories from text."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.patterns import SPACES
from occamtree.data.read.text_column import TextColumn
from occamtree.data.spelling import composed, level_key
from occamtree.errors import listed
from occamtree.limits import check_limit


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
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        texts = pa.array(map(composed, texts.to_pylist()), texts.type)
        texts = pc.replace_substring_regex(texts, f"[{SPACES}]", " ")
    booleans = cells.among(("true", "false"))[known]
    if booleans.any():
        texts = pc.if_else(booleans, pc.utf8_capitalize(texts), texts)
    if merge:
        texts = _merged(texts, cells.counts[known], cells)
    levels = texts.unique().sort()
    codes = np.full(len(known), -1, np.int32)
    codes[known] = pc.index_in(texts, levels).to_numpy()
    categories = pd.Index(levels.to_pandas(), dtype="str")
    return pd.Categorical.from_codes(codes[cells.codes], categories, validate=False)


def _merged(texts: pa.Array, counts: np.ndarray, cells: TextColumn) -> pa.Array:
    """Join spellings that differ only in letter case, width, spacing or a final full stop."""
    spellings = texts.to_numpy(zero_copy_only=False)
    keys = list(map(level_key, spellings))
    if len(set(keys)) == len(keys):
        return texts
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for key, text, count in zip(keys, spellings, counts, strict=True):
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
    return pa.array([renamed.get(text, text) for text in spellings], texts.type)
