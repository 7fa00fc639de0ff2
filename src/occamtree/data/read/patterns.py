"""How people write numbers, dates, times and missing values.

A pattern is meant to match the whole of a trimmed cell. Those kept as strings use only the syntax
that `re` and Arrow share, since either may run them.
"""

import re

# Missing values and booleans. These sets are in lower case.

# Missing even in a column that is listed under `discrete`.
ALWAYS_MISSING = frozenset({"", "?"})
_SPREADSHEET_ERRORS = frozenset(
    {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
)
# Missing in any column whose kind is inferred.
MISSING = ALWAYS_MISSING | _SPREADSHEET_ERRORS | {"n/a", "nan", "null", "<na>", "nat", "\\n"}
# Missing only among numbers, dates and booleans, since they can be real levels.
MAYBE_MISSING = frozenset({"na", "none", "n.a.", "missing"})
# Everything that stands for a missing value among numbers, dates and booleans.
PLACEHOLDERS = MISSING | MAYBE_MISSING | {"-", "--", ".", "\N{EN DASH}", "\N{EM DASH}"}
BOOLEANS = frozenset({"true", "false"})

# Numbers.

DECIMAL_MARKS = (".", ",")
UNITS = "$€£¥₹%"
SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
_INFINITY = "(?i:inf|infinity)"


def thousands_separator(decimal: str) -> str:
    """Return the pattern of a character that may group digits, given the decimal mark."""
    other_mark = "," if decimal == "." else "."
    return f"[{other_mark}{SPACES}{_APOSTROPHES}]"


def _number_pattern(decimal: str) -> str:
    """Return the pattern of a number that has this decimal mark, or none, and no unit."""
    indian_pairs = "(?:,[0-9]{2})*"  # as in 12,34,567
    group = indian_pairs + thousands_separator(decimal) + "[0-9]{3}"
    grouped_digits = f"[1-9][0-9]{{0,2}}(?:{group})+"
    whole_part = f"(?:{grouped_digits}|[0-9]+)"
    mantissa = f"(?:{whole_part}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    exponent = "(?:[eE][+-]?[0-9]+)?"
    return f"[+-]?(?:{mantissa}{exponent}|{_INFINITY})"


NUMBER_PATTERNS = {mark: _number_pattern(mark) for mark in DECIMAL_MARKS}

# Like 1.234 or 1,234, whose mark may be a decimal mark or a thousands separator.
AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")

# Every number has the rough shape, whatever its unit, sign and marks; words and most codes do not.
# It has no colon or slash and no letter but an exponent's. A hyphen stands only before the digits,
# at the very end, or after an "e", which may be a full-width one.
_BEFORE_DIGITS = "[^A-Za-z:/0-9]*"
_AMONG_DIGITS = "(?:[^A-Za-z:/-]|[eE]|(?:[eE]|[^ -~])-)*"
_NO_WORD = "[^A-Za-z:/]*"
ROUGH_NUMBER = f"{_BEFORE_DIGITS}{_AMONG_DIGITS}-?|{_NO_WORD}{_INFINITY}{_NO_WORD}"

# Dates and times of day.

_MONTH_NAME = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]*"
_YEAR = r"(?:[0-9]{4}|[0-9]{2})"
_DAY_PATTERNS = (
    r"[12][0-9]{3}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",  # 2024-01-31
    r"(?:19|20)[0-9]{2}-(?:0[1-9]|1[0-2])",  # 2024-01
    r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}",  # 31-1-2024
    r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}",  # 1/31/24
    r"[0-9]{2}\.[0-9]{2}\.[0-9]{2}",  # 31.01.24
    rf"[0-9]{{1,2}}[- ]{_MONTH_NAME}[- ]{_YEAR}",  # 31-Jan-24
    rf"{_MONTH_NAME} [0-9]{{1,2}},? [0-9]{{4}}",  # January 31, 2024
)
_TIME_AFTER_DAY = r",?[T ][0-9]{1,2}:[0-9]{2}.*"
DATE_PATTERN = f"(?:{'|'.join(_DAY_PATTERNS)})(?:{_TIME_AFTER_DAY})?"

_MINUTES_AND_SECONDS = r":[0-5][0-9](?::[0-5][0-9](?:[.,][0-9]+)?)?"
_24_HOUR_TIME = rf"(?:[01]?[0-9]|2[0-3]){_MINUTES_AND_SECONDS}"
_12_HOUR_TIME = rf"(?:0?[0-9]|1[0-2])(?:{_MINUTES_AND_SECONDS})?[{SPACES}]?[AaPp]\.?[Mm]\.?"
TIME_PATTERN = f"{_24_HOUR_TIME}|{_12_HOUR_TIME}"

# Single cells.

_ANY_NUMBER = f"(?:{'|'.join(NUMBER_PATTERNS.values())})"
# A number with a unit on either side. Accountants write -5 as (5) or 5-.
_AMOUNT = rf"[-(\N{{MINUS SIGN}}]?[{UNITS}]? ?{_ANY_NUMBER}\s?[{UNITS}]?[-)]?"
_VALUE = re.compile(f"{_AMOUNT}|{DATE_PATTERN}|(?i:true|false)")
_TIME = re.compile(TIME_PATTERN)


def is_value(cell: str) -> bool:
    """Return whether a trimmed cell looks like a number, date or boolean, rather than a word.

    Times of day do not count because, as in a timetable, they can be column names.
    """
    return _VALUE.fullmatch(cell) is not None


def is_value_or_time(cell: str) -> bool:
    """Return whether a trimmed cell looks like a number, date, boolean or time of day."""
    return is_value(cell) or _TIME.fullmatch(cell) is not None
