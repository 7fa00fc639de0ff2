"""Columns that name a row, or a group of rows, and measure nothing."""

import re

import pandas as pd

ROW, GROUP, CATEGORY = "row", "group", "category"

_ROWS_TO_SUSPECT = 10  # in fewer rows, values may well be distinct by chance
_PERSON = (
    "applicant|client|cust|customer|e ?mail|emp|employee|household|mrn|participant|passenger|"
    "patient|person|respondent|seqn|student|subj|subject|user ?name|user"
)
_THING = (
    "acct|account|application|case|invoice|loan|member|order|policy|record|row|serial|ticket|"
    "transaction"
)
_WORD_IN_ID = (
    r"\w*(pa|val|ac|lip|hum|sol|rap|hybr|cov|rig|flu|liqu|thyro|stero|opio|vo)id|[aklm]id|grid|"
    r"(max|min|high|low|last|final|\w+ing)?bid"
)
# These are matched against a name's words, in lower case and joined by spaces.
_OF_PERSON = re.compile(
    rf"({_PERSON})|(.* )?({_PERSON}) ?(id|identifier|number|num|no|nr|key|code|ref)"
)
_IDENTIFIER = re.compile(
    rf"(.* )?(id ?\d*|identifier|uuid|guid)|id .*|.+ (no|nr)|(.* )?(?!({_WORD_IN_ID})$)\w+id"
    rf"|(.* )?({_THING}) ?(number|num|no|nr|key|code|ref)"
)
_INDEX = re.compile("unnamed.*|index|key|#")
_MAY_COUNT_ROWS = re.compile(rf"number|no|nr|[in]|{_THING}")
_QUANTITY = re.compile(
    r"(.* )?(age|angle|current|day|depth|distance|dose|force|frequency|height|hour|length|level|"
    r"load|mass|minute|month|power|pressure|rpm|second|size|speed|step|temp|temperature|time|"
    r"voltage|volume|week|weight|width|year|[txy])s?( .*)?"
)
_CODE = r"[A-Za-z]{0,8}[-_ ]?\d{3,}|\S+@\S+"


def named_like_identifier(name: str) -> bool:
    return any(each.fullmatch(_words(name)) for each in (_OF_PERSON, _IDENTIFIER))


def identifies(name: str, column: pd.Series) -> str | None:
    """Whether a column identifies a ROW, a GROUP of rows or a CATEGORY, by its name and values."""
    is_text = isinstance(column.dtype, pd.CategoricalDtype)
    if not (is_text or (column.dtype.kind in "iuf" and not (column % 1 > 0).any())):
        return None
    words, known, distinct = _words(name), column.count(), column.nunique()
    if named_like_identifier(name) and distinct > 2:
        if distinct == known:
            return ROW
        few = distinct <= min(15, known / 5) or distinct <= min(60, known / 50)
        return CATEGORY if distinct < 5 or (few and not _OF_PERSON.fullmatch(words)) else GROUP
    if _INDEX.fullmatch(words) and distinct == known > 2:
        return ROW
    if known < _ROWS_TO_SUSPECT:
        return None
    if is_text:
        if distinct > 0.95 * known:
            return ROW
        small_sets = distinct >= max(50, known / 15)
        coded = small_sets and column.cat.categories.astype(str).str.fullmatch(_CODE).all()
        return GROUP if coded else None
    low, high = float(column.min()), float(column.max())
    dense = high - low < len(column) * (2 if column.is_monotonic_increasing else 1)
    suspect = _MAY_COUNT_ROWS.fullmatch(words) or (low == 1 and not _QUANTITY.fullmatch(words))
    return ROW if distinct == len(column) and dense and suspect else None


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
