"""Weka's ARFF. SciPy's reader lacks sparse rows and liac-arff lacks dates, so this has both."""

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

# Commas and white space both separate tokens. The last alternative matches an unclosed quote.
_TOKEN = re.compile(r"""%.*|[{}]|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\s,{}%'"]+|['"]""", re.ASCII)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS = {"numeric": "continuous", "real": "continuous", "integer": "continuous", "string": "text"}
_JAVA_DATE_FIELDS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d",
    "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f",
    "a": "%p", "EEE": "%a", "Z": "%z", "X": "%z", "XXX": "%z", "z": "%Z",
}  # fmt: skip

_Line = tuple[int, list[str]]  # a line's number and its tokens, still quoted


@dataclass
class _Attribute:
    name: str
    kind: str
    levels: list[str] | None = None
    date_format: str | None = None

    @property
    def zero(self) -> str | None:
        """What a sparse row means by leaving the attribute out."""
        if self.levels:
            return self.levels[0]
        return {"continuous": "0", "dates": "1970-01-01"}.get(self.kind)


def read(path: Path, options: Options) -> RawTable:
    text = read_text(path, options.encoding)
    lines = _tokens(text.lines(), path)
    attributes = _header(lines, path)
    check_size(bytes(text.utf8).count(b"\n") - len(attributes) - 2, len(attributes), path)
    zeros = [attribute.zero for attribute in attributes]
    numbers = array("q")

    def rows() -> Iterator[list[str | None]]:
        for number, tokens in lines:
            numbers.append(number)
            yield _row(tokens, zeros, f"{path} line {number}")

    columns = [
        Column(each.name, cells, each.kind, each.levels, ".", each.date_format)
        for each, cells in zip(attributes, transpose(rows(), len(attributes), path), strict=True)
    ]
    return RawTable(
        str(path),
        columns,
        lambda row: f"{path} line {numbers[row]}",
        text.notes,
        target=attributes[-1].name,
    )


def _tokens(lines: Iterator[str], path: Path) -> Iterator[_Line]:
    for number, line in enumerate(lines, 1):
        tokens = _TOKEN.findall(line)
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if "'" in tokens or '"' in tokens:
            raise InputError(f"{path} line {number}: a quote is not closed")
        if tokens:
            yield number, tokens


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _header(lines: Iterator[_Line], path: Path) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, (keyword, *rest) in lines:
        place = f"{path} line {number}"
        if keyword.lower() == "@data" and attributes:
            return attributes
        if keyword.lower() == "@attribute":
            attributes.append(_attribute(rest, place))
            check_limit("columns", len(attributes), path)
        elif keyword.lower() != "@relation":
            raise InputError(f"{place}: expected @attribute, not {keyword[:40]!r}")
    raise InputError(f"{path} has no @data line")


def _attribute(tokens: list[str], place: str) -> _Attribute:
    if len(tokens) < 2:
        raise InputError(f"{place}: an attribute needs a name and a type")
    name, kind, rest = _unquoted(tokens[0]), tokens[1].lower(), tokens[2:]
    if kind in _KINDS:
        return _Attribute(name, _KINDS[kind])
    if kind == "date":
        return _Attribute(name, "dates", date_format=_strptime(rest[0]) if rest else None)
    if kind != "{":
        raise InputError(
            f"{place}: attribute {name!r} is {kind!r}, but only numeric, nominal, date and string "
            "attributes can be read"
        )
    if "}" not in rest:
        raise InputError(f"{place}: the levels of {name!r} do not end with }}")
    levels = map(_unquoted, rest[: rest.index("}")])
    return _Attribute(name, "discrete", list(dict.fromkeys(levels)))


def _strptime(java_format: str) -> str:
    return re.sub(
        r"'([^']*)'|([A-Za-z])\2*",
        lambda match: _JAVA_DATE_FIELDS.get(match[0], match[0]) if match[2] else match[1],
        _unquoted(java_format),
    )


def _row(tokens: list[str], zeros: list[str | None], place: str) -> list[str | None]:
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        if not re.fullmatch(r"1(\.0*)?", tokens[-2]):
            raise InputError(f"{place}: the row has a weight, which a table cannot hold; remove it")
        tokens = tokens[:-3]
    if tokens[0] == "{":
        return _sparse_row(tokens, zeros, place)
    if len(tokens) != len(zeros):
        raise InputError(f"{place}: {len(tokens)} values, but there are {len(zeros)} attributes")
    return [_value(token) for token in tokens]


def _sparse_row(tokens: list[str], zeros: list[str | None], place: str) -> list[str | None]:
    if tokens[-1] != "}" or len(tokens) % 2:
        raise InputError(f"{place}: a sparse row is written {{index value, index value}}")
    row = zeros.copy()
    for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(row):
            raise InputError(f"{place}: {index!r} is not an index from 0 to {len(row) - 1}")
        row[int(index)] = _value(token)
    return row


def _value(token: str) -> str | None:
    return None if token == "?" else _unquoted(token)
