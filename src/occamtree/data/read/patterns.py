"""How people write numbers, dates and missing values; patterns suit both `re` and Arrow."""

import re

ALWAYS_MISSING = frozenset({"", "?"})
SPREADSHEET_ERRORS = frozenset(
    {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
)
# Missing in any column whose kind is inferred. These sets are in lower case.
MISSING = ALWAYS_MISSING | SPREADSHEET_ERRORS | {"n/a", "nan", "null", "<na>", "nat", "\\n"}
# Missing only among numbers, dates and booleans, since they can be real levels.
MAYBE_MISSING = frozenset({"na", "none", "n.a.", "missing"})
PLACEHOLDERS = MISSING | MAYBE_MISSING | {"-", "--", ".", "\N{EN DASH}", "\N{EM DASH}"}
BOOLEANS = frozenset({"true", "false"})

UNITS = "$€£¥₹%"
SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
GROUP_MARKS = SPACES + "'\N{RIGHT SINGLE QUOTATION MARK}"


def number_pattern(decimal: str) -> str:
    """A number with this decimal mark; the other mark or a space may group thousands."""
    other = "," if decimal == "." else "."
    grouped = rf"[1-9][0-9]{{0,2}}(?:(?:,[0-9]{{2}})*[{other}{GROUP_MARKS}][0-9]{{3}})+"
    digits = rf"(?:(?:{grouped}|[0-9]+)(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return rf"[+-]?(?:{digits}(?:[eE][+-]?[0-9]+)?|(?i:inf|infinity))"


# Every number has this shape, whatever its unit, sign and marks; words and most codes do not.
_NO_WORD = "[^A-Za-z:/]*"
ROUGH_NUMBER = (
    f"[^A-Za-z:/0-9]*(?:[^A-Za-z:/-]|[eE]|(?:[eE]|[^ -~])-)*-?"
    f"|{_NO_WORD}(?i:inf|infinity){_NO_WORD}"
)

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]*"
_YEAR = r"(?:[0-9]{4}|[0-9]{2})"
_DAYS = (
    r"[12][0-9]{3}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",
    r"(?:19|20)[0-9]{2}-(?:0[1-9]|1[0-2])",
    r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}",
    r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}",
    r"[0-9]{2}\.[0-9]{2}\.[0-9]{2}",
    rf"[0-9]{{1,2}}[- ]{_MONTH}[- ]{_YEAR}",
    rf"{_MONTH} [0-9]{{1,2}},? [0-9]{{4}}",
)
DATE_PATTERN = rf"(?:{'|'.join(_DAYS)})(?:,?[T ][0-9]{{1,2}}:[0-9]{{2}}.*)?"

_MINUTES = r":[0-5][0-9](?::[0-5][0-9](?:[.,][0-9]+)?)?"
TIME_PATTERN = (
    rf"(?:[01]?[0-9]|2[0-3]){_MINUTES}"
    rf"|(?:0?[0-9]|1[0-2])(?:{_MINUTES})?[{SPACES}]?[AaPp]\.?[Mm]\.?"
)

# Like 1.234, whose point may be a decimal mark or a thousands separator.
AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")

_NUMBER = f"(?:{number_pattern('.')}|{number_pattern(',')})"
_TIME = re.compile(TIME_PATTERN)
_VALUE = re.compile(
    rf"[-(\N{{MINUS SIGN}}]?[{UNITS}]? ?{_NUMBER}\s?[{UNITS}]?[-)]?|{DATE_PATTERN}|(?i:true|false)"
)


def is_value(cell: str) -> bool:
    """Whether a trimmed cell looks like a number, date or boolean, rather than a word."""
    return _VALUE.fullmatch(cell) is not None


def is_value_or_time(cell: str) -> bool:
    """`is_value` leaves times out because, as in a timetable, they can be column names."""
    return is_value(cell) or _TIME.fullmatch(cell) is not None
