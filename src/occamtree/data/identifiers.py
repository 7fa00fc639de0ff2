"""Columns that name a row, or a group of rows, and measure nothing."""

import re

import pandas as pd

ROW, GROUP, CATEGORY = "row", "group", "category"

_ROWS_TO_SUSPECT = 10  # in fewer rows, values may well be distinct by chance
_MOST_CATEGORIES = 15
_ENTITY = (
    "account|applicant|application|case|client|customer|employee|invoice|loan|member|order|"
    "participant|passenger|patient|person|policy|record|respondent|row|serial|student|subject|"
    "ticket|transaction|user"
)
_WORD_IN_ID = r"\w*(pa|val|ac|lip|hum|sol|rap|hybr|cov|rig|flu|liqu|o)id|a?id|[bklm]id|grid"
# These are matched against a name's words, in lower case and joined by spaces.
_IDENTIFIER = re.compile(
    rf"(.* )?(id|uuid|guid|nr|no)|id .*|unnamed.*|index|key|#|number"
    rf"|({_ENTITY})|(.* )?({_ENTITY}) ?(id|number|num|no|nr|key|code)"
    rf"|(.* )?(?!({_WORD_IN_ID})$)\w+id"
)
_QUANTITY = re.compile(
    r"(.* )?(age|day|depth|distance|dose|hour|level|minute|month|second|size|speed|step|temp|"
    r"temperature|time|week|year|[txy])s?( .*)?"
)


def identifies(name: str, column: pd.Series) -> str | None:
    """Whether a column identifies a ROW, a GROUP of rows or a CATEGORY, by its name and values."""
    is_text = isinstance(column.dtype, pd.CategoricalDtype)
    if not (is_text or (column.dtype.kind in "iuf" and not (column % 1 > 0).any())):
        return None
    words = " ".join(re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    known, distinct = column.count(), column.nunique()
    if _IDENTIFIER.fullmatch(words) and distinct > 2:
        if distinct == known:
            return ROW
        return CATEGORY if distinct <= min(_MOST_CATEGORIES, known / 5) else GROUP
    if known < _ROWS_TO_SUSPECT:
        return None
    if is_text:
        return ROW if distinct > 0.95 * known else None
    return ROW if _counts_rows(column, distinct) and not _QUANTITY.fullmatch(words) else None


def _counts_rows(column: pd.Series, distinct: int) -> bool:
    """From 0 or 1: in any order without a gap, or rising with a few."""
    last = float(column.max())
    dense = last <= len(column) or (column.is_monotonic_increasing and last <= 2 * len(column))
    return distinct == len(column) and column.min() in (0, 1) and dense
