"""Columns that name a row, or a group of rows, and measure nothing.

A tree that tests such a column learns the training rows by heart. The column's name and its
values together decide what it is taken to identify:

    ROW        each row has a value of its own, as with a serial number
    GROUP      a value recurs in rows that belong together, as with a patient's visits
    CATEGORY   it is named like an identifier but has few values, as with a store_id; it is
               worth learning from, as levels

Only text and whole numbers can be identifiers.
"""

import re

import pandas as pd

ROW = "row"
GROUP = "group"
CATEGORY = "category"

_FEWEST_VALUES = 3  # two values are a flag, whatever the column is called
_FEWEST_GROUPS = 5  # fewer values are categories, whatever the column is called
_ROWS_TO_SUSPECT = 10  # in fewer rows, values may well be distinct by chance
_NEARLY_ALL = 0.95  # of the rows; text with more distinct values than this names them

# Codes in a column with an ordinary name are groups only if they are many, and each is rare.
_FEWEST_CODES = 50
_MOST_ROWS_PER_CODE = 15
_CODE = r"[A-Za-z]{0,8}[-_ ]?\d{3,}|\S+@\S+"  # such as AB-1234, or an e-mail address

_PERSON = (
    "applicant|client|cust|customer|e ?mail|emp|employee|household|mrn|participant|passenger|"
    "patient|person|respondent|seqn|student|subj|subject|user ?name|user"
)
_THING = (
    "acct|account|application|case|invoice|loan|member|order|policy|record|row|serial|ticket|"
    "transaction"
)
_ORDINARY_WORD_ENDING_IN_ID = (
    r"\w*(pa|val|ac|lip|hum|sol|rap|hybr|cov|rig|flu|liqu|thyro|stero|opio|vo)id|[aklm]id|grid|"
    r"(max|min|high|low|last|final|\w+ing)?bid"
)

# These are matched against a name's words, in lower case and joined by spaces.
_PERSON_NAME = re.compile(
    rf"({_PERSON})"  # patient
    rf"|(.* )?({_PERSON}) ?(id|identifier|number|num|no|nr|key|code|ref)"  # patient code
)
_IDENTIFIER_NAME = re.compile(
    r"(.* )?(id ?\d*|identifier|uuid|guid)"  # store id
    r"|id .*"  # id store
    r"|.+ (no|nr)"  # store no
    rf"|(.* )?(?!({_ORDINARY_WORD_ENDING_IN_ID})$)\w+id"  # storeid, but not paid
    rf"|(.* )?({_THING}) ?(number|num|no|nr|key|code|ref)"  # invoice number
)
_INDEX_NAME = re.compile("unnamed.*|index|key|#")
_COUNTER_NAME = re.compile(rf"number|no|nr|[in]|{_THING}")
_QUANTITY_NAME = re.compile(
    r"(.* )?(age|angle|current|day|depth|distance|dose|force|frequency|height|hour|length|level|"
    r"load|mass|minute|month|power|pressure|rpm|second|size|speed|step|temp|temperature|time|"
    r"voltage|volume|week|weight|width|year|[txy])s?( .*)?"
)


def named_like_identifier(name: str) -> bool:
    """Tell whether a column's name alone suggests an identifier, as "customerID" does."""
    words = _words(name)
    return bool(_PERSON_NAME.fullmatch(words) or _IDENTIFIER_NAME.fullmatch(words))


def identifies(name: str, column: pd.Series) -> str | None:
    """Return what a column identifies: a ROW, a GROUP, a CATEGORY, or None if it is ordinary."""
    is_text = isinstance(column.dtype, pd.CategoricalDtype)
    if not is_text and not _holds_whole_numbers(column):
        return None
    words = _words(name)
    n_known = column.count()
    n_distinct = column.nunique()

    if n_distinct >= _FEWEST_VALUES:
        if named_like_identifier(name):
            return _role_of_named_identifier(words, n_distinct, n_known)
        if _INDEX_NAME.fullmatch(words) and n_distinct == n_known:
            return ROW

    # The name gives nothing away, so the values have to.
    if n_known < _ROWS_TO_SUSPECT:
        return None
    if is_text:
        return _role_of_text(column, n_distinct, n_known)
    if n_distinct == len(column) and _counts_rows(words, column):
        return ROW
    return None


def _holds_whole_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" and not (column % 1 > 0).any()


def _role_of_named_identifier(words: str, n_distinct: int, n_known: int) -> str:
    """Decide what a column that is named like an identifier identifies, by its count of values."""
    if n_distinct == n_known:
        return ROW
    if n_distinct < _FEWEST_GROUPS:
        return CATEGORY
    if _PERSON_NAME.fullmatch(words):  # a model is meant for other people than those it has seen
        return GROUP
    # The more categories there are, the more rows each needs for a tree to learn from it.
    rows_per_value = n_known / n_distinct
    are_few = n_distinct <= 15 and rows_per_value >= 5
    are_well_filled = n_distinct <= 60 and rows_per_value >= 50
    return CATEGORY if are_few or are_well_filled else GROUP


def _role_of_text(column: pd.Series, n_distinct: int, n_known: int) -> str | None:
    """Return ROW for text that hardly repeats, and GROUP for many codes with a few rows each."""
    if n_distinct > _NEARLY_ALL * n_known:
        return ROW
    are_many_and_rare = n_distinct >= max(_FEWEST_CODES, n_known / _MOST_ROWS_PER_CODE)
    if are_many_and_rare and column.cat.categories.astype(str).str.fullmatch(_CODE).all():
        return GROUP
    return None


def _counts_rows(words: str, column: pd.Series) -> bool:
    """Tell whether distinct whole numbers just count the rows.

    They must be consecutive; in a sorted column up to half may be absent, as after a filter.
    They must also be named like a counter, or start at 1 and not be named like a quantity.
    """
    lowest = float(column.min())
    span = float(column.max()) - lowest
    span_limit = 2 * len(column) if column.is_monotonic_increasing else len(column)
    is_dense = span < span_limit
    if not is_dense:
        return False
    if _COUNTER_NAME.fullmatch(words):
        return True
    return lowest == 1 and not _QUANTITY_NAME.fullmatch(words)


def _words(name: str) -> str:
    """Return a name's words in lower case: "customerID" and "Customer_id" give "customer id"."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    words = re.findall(r"[^\W_]+|#", spaced.lower())
    return " ".join(words)
