"""Strip currency and percent signs from numbers, and put their minus signs in front."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.patterns import SPACES, UNITS
from occamtree.data.read.text_column import TextColumn, as_mask, contains, matches

_HAS_DIGIT = ".*[0-9].*"
_HAS_FULL_WIDTH_DIGIT = ".*[\uff10-\uff19].*"
_HAS_FRACTION_OR_IS_WHOLE = ".*[0-9][.,][0-9].*|[0-9]+"
_ACCOUNTING_NEGATIVE = r"^\((.+)\)$|^(.+)-$"  # (5) or 5-


class BareTexts(NamedTuple):
    """A column's texts, made ready to be matched as numbers."""

    texts: pa.Array  # without the unit, and with an ordinary minus sign in front
    are_percentages: bool
    eligible: np.ndarray  # False for a text that differs from the others in its use of %


def strip_unit(cells: TextColumn) -> BareTexts:
    """Remove the column's commonest unit. A text with another unit keeps it, so is no number."""
    texts = _normalize_signs_and_digits(cells.texts)
    all_texts = np.ones(len(texts), bool)
    if not pc.any(pc.match_substring_regex(texts, f"[{UNITS}]")).as_py():
        return BareTexts(texts, are_percentages=False, eligible=all_texts)

    has_unit = {unit: contains(texts, unit) for unit in UNITS}
    commonest_unit = max(UNITS, key=lambda unit: cells.count_rows(has_unit[unit]))
    texts = _remove_unit(texts, commonest_unit)
    if commonest_unit != "%":
        return BareTexts(texts, are_percentages=False, eligible=all_texts)

    # 5 beside 5% could mean either, so the rarer of the two is not taken as a number.
    # A percentage is read by appending "e-2", so it cannot have an exponent of its own.
    has_exponent = as_mask(pc.match_substring_regex(texts, "[eE]"))
    is_percentage = has_unit["%"] & ~has_exponent
    n_rows_with_digits = cells.count_rows(matches(texts, _HAS_DIGIT))
    if 2 * cells.count_rows(is_percentage) > n_rows_with_digits:
        return BareTexts(texts, are_percentages=True, eligible=is_percentage)
    return BareTexts(texts, are_percentages=False, eligible=~has_unit["%"])


def _normalize_signs_and_digits(texts: pa.Array) -> pa.Array:
    """Write digits in ASCII, and negative numbers with a hyphen in front."""
    texts = pc.replace_substring(texts, "\N{MINUS SIGN}", "-")
    is_full_width = matches(texts, _HAS_FULL_WIDTH_DIGIT)
    if is_full_width.any():
        texts = pc.if_else(is_full_width, pc.utf8_normalize(texts, "NFKC"), texts)
    # Accountants write -5 as (5) or 5-. But (1), (2) and (3) with no other numbers are labels.
    if matches(texts, _HAS_FRACTION_OR_IS_WHOLE).any():
        texts = pc.replace_substring_regex(texts, _ACCOUNTING_NEGATIVE, r"-\1\2")
    return texts


def _remove_unit(texts: pa.Array, unit: str) -> pa.Array:
    """Remove `unit` and the spaces around it from the front, as in -$5, or from the end."""
    padded_unit = f"[{SPACES}]*[{unit}][{SPACES}]*"
    in_front = f"^([+-]?){padded_unit}(.*)$"
    at_end = f"^(.*?){padded_unit}$"
    return pc.replace_substring_regex(texts, f"{in_front}|{at_end}", r"\1\2\3")
