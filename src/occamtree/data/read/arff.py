"""Read Weka's ARFF. SciPy's reader lacks sparse rows and liac-arff lacks dates, so this has both.

    @relation loans                 % a comment
    @attribute amount numeric
    @attribute 'paid back' {no, yes}
    @data
    1200, yes                       % a dense row has a value for each attribute; ? is missing
    {0 800}                         % a sparse row has pairs of an attribute's index and its value

Each line is cut into *tokens*: words, quoted texts and braces. The last attribute is the target.
"""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable, check_size, transpose
from occamtree.data.read.text import read_text
from occamtree.errors import InputError
from occamtree.limits import check_limit

# Commas and white space only separate tokens, so nothing here matches them.
_TOKEN = re.compile(
    r"""
      %.*                   # a comment
    | [{}]
    | '(?:\\.|[^'\\])*'     # text in single quotes
    | "(?:\\.|[^"\\])*"     # text in double quotes
    | [^\s,{}%'"]+          # a word or number
    | ['"]                  # a quote that is not closed
    """,
    re.ASCII | re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t"}
_WEIGHT_OF_ONE = re.compile(r"1(\.0*)?")
_INDEX = re.compile("[0-9]{1,9}")

_KIND_OF_TYPE = {
    "numeric": "continuous",
    "real": "continuous",
    "integer": "continuous",
    "string": "text",
}

# A date format in Java is made of quoted literal text, and of fields, which are runs of one letter.
_JAVA_DATE_PART = re.compile(r"'(?P<literal>[^']*)'|(?P<letter>[A-Za-z])(?P=letter)*")
_JAVA_DATE_FIELDS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d",
    "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f",
    "a": "%p", "EEE": "%a", "Z": "%z", "X": "%z", "XXX": "%z", "z": "%Z",
}  # fmt: skip

_Line = tuple[int, list[str]]  # a line's number and its tokens, still quoted
_Row = list[str | None]  # a value for each attribute; None if it is missing


@dataclass
class _Attribute:
    name: str
    kind: str
    levels: list[str] | None = None
    date_format: str | None = None

    @property
    def sparse_default(self) -> str | None:
        """Return what a sparse row means by leaving this out: the value that Weka stores as 0."""
        if self.levels:
            return self.levels[0]
        if self.kind == "continuous":
            return "0"
        if self.kind == "dates":
            return "1970-01-01"
        return None


def read(path: Path, options: Options) -> RawTable:
    """Read an ARFF file as columns of text, with the kinds and levels that it declares."""
    text = read_text(path, options.encoding)
    lines = _tokenize(text.lines(), path)
    attributes = _read_header(lines, path)

    # The number of lines lets a file that is too large be refused before its rows are parsed.
    n_header_lines = len(attributes) + 2  # with @relation and @data
    n_lines = bytes(text.utf8).count(b"\n")
    check_size(n_lines - n_header_lines, len(attributes), path)

    defaults = [attribute.sparse_default for attribute in attributes]
    line_of_row = array("q")  # 64-bit integers, in a fraction of a list's memory

    def rows() -> Iterator[_Row]:
        for line_number, tokens in lines:
            line_of_row.append(line_number)
            yield _parse_row(tokens, defaults, f"{path} line {line_number}")

    cells_by_column = transpose(rows(), len(attributes), path)
    columns = [
        Column(
            name=attribute.name,
            cells=cells,
            kind=attribute.kind,
            levels=attribute.levels,
            decimal=".",
            date_format=attribute.date_format,
        )
        for attribute, cells in zip(attributes, cells_by_column, strict=True)
    ]
    return RawTable(
        place=str(path),
        columns=columns,
        locate=lambda row: f"{path} line {line_of_row[row]}",
        notes=text.notes,
        target=attributes[-1].name,
    )


def _tokenize(lines: Iterator[str], path: Path) -> Iterator[_Line]:
    """Yield the number and the tokens of each line that has more than a comment."""
    for line_number, line in enumerate(lines, 1):
        tokens = _TOKEN.findall(line)
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if "'" in tokens or '"' in tokens:
            raise InputError(f"{path} line {line_number}: a quote is not closed")
        if tokens:
            yield line_number, tokens


def _unquoted(token: str) -> str:
    """Return the text that a token stands for, without its quotes and escapes."""
    if token[0] not in "'\"":
        return token
    return _ESCAPE.sub(_escaped_character, token[1:-1])


def _escaped_character(escape: re.Match[str]) -> str:
    character = escape[1]
    return _ESCAPED_CHARACTERS.get(character, character)


def _read_header(lines: Iterator[_Line], path: Path) -> list[_Attribute]:
    """Consume `lines` up to and including @data, and return the attributes that they declare."""
    attributes: list[_Attribute] = []
    for line_number, tokens in lines:
        place = f"{path} line {line_number}"
        keyword = tokens[0].lower()
        if keyword == "@data" and attributes:
            return attributes
        if keyword == "@attribute":
            attributes.append(_parse_attribute(tokens[1:], place))
            check_limit("columns", len(attributes), path)
        elif keyword != "@relation":
            raise InputError(f"{place}: expected @attribute, not {tokens[0][:40]!r}")
    raise InputError(f"{path} has no @data line")


def _parse_attribute(tokens: list[str], place: str) -> _Attribute:
    """Parse what follows @attribute: a name, and then a type or a list of levels in braces."""
    if len(tokens) < 2:
        raise InputError(f"{place}: an attribute needs a name and a type")
    name = _unquoted(tokens[0])
    arff_type = tokens[1].lower()
    details = tokens[2:]

    if arff_type in _KIND_OF_TYPE:
        return _Attribute(name, _KIND_OF_TYPE[arff_type])
    if arff_type == "date":
        date_format = _as_strptime_format(_unquoted(details[0])) if details else None
        return _Attribute(name, "dates", date_format=date_format)
    if arff_type == "{":
        if "}" not in details:
            raise InputError(f"{place}: the levels of {name!r} do not end with }}")
        levels = [_unquoted(token) for token in details[: details.index("}")]]
        distinct_levels = list(dict.fromkeys(levels))
        return _Attribute(name, "discrete", levels=distinct_levels)
    raise InputError(
        f"{place}: attribute {name!r} is {arff_type!r}, but only numeric, nominal, date and string "
        "attributes can be read"
    )


def _as_strptime_format(java_format: str) -> str:
    """Translate a date format from Java's notation, such as dd/MM/yyyy, to Python's."""

    def translate(part: re.Match[str]) -> str:
        if part["letter"] is None:
            return part["literal"]
        field = part[0]
        return _JAVA_DATE_FIELDS.get(field, field)

    return _JAVA_DATE_PART.sub(translate, java_format)


def _parse_row(tokens: list[str], defaults: _Row, place: str) -> _Row:
    """Return the values of a dense or sparse row. `defaults` has what a sparse one leaves out."""
    ends_with_weight = len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}"
    if ends_with_weight:
        if not _WEIGHT_OF_ONE.fullmatch(tokens[-2]):
            raise InputError(f"{place}: the row has a weight, which a table cannot hold; remove it")
        tokens = tokens[:-3]
    if tokens[0] == "{":
        return _parse_sparse_row(tokens, defaults, place)
    if len(tokens) != len(defaults):
        raise InputError(f"{place}: {len(tokens)} values, but there are {len(defaults)} attributes")
    return [_parse_value(token) for token in tokens]


def _parse_sparse_row(tokens: list[str], defaults: _Row, place: str) -> _Row:
    """Return `defaults` with the values that a row written {index value, index value} sets."""
    if tokens[-1] != "}" or len(tokens) % 2 == 1:
        raise InputError(f"{place}: a sparse row is written {{index value, index value}}")
    pairs = tokens[1:-1]
    row = defaults.copy()
    for index, token in zip(pairs[::2], pairs[1::2], strict=True):
        if not _INDEX.fullmatch(index) or int(index) >= len(row):
            raise InputError(f"{place}: {index!r} is not an index from 0 to {len(row) - 1}")
        row[int(index)] = _parse_value(token)
    return row


def _parse_value(token: str) -> str | None:
    """Return a cell's text, or None for a bare ?. In quotes, ? is a value like any other."""
    return None if token == "?" else _unquoted(token)
