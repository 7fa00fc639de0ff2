"""C4.5's pair of files: `.names` declares the attributes, and `.data` or `.test` has the cases."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from occamtree.data.companions import companions
from occamtree.data.read import delimited
from occamtree.data.read.c45_syntax import case_fields, fields, uncommented, unescaped
from occamtree.data.read.csv_rows import as_csv
from occamtree.data.read.header import Header
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.text import read_text
from occamtree.errors import InputError

# "date" and "label" come from C5.0, as does naming the target in the first entry.
_KINDS = {"continuous": "continuous", "date": "dates", "ignore": "ignore", "label": "ignore"}
_ENTRY_END = re.compile(r"(?<!\\)\.(?:\s+|$)")


@dataclass
class _Attribute:
    name: str
    kind: str
    levels: list[str] | None = None


def read(path: Path, options: Options) -> RawTable:
    partners = companions(path)
    if path.name.lower().removesuffix(".gz").endswith(".names"):
        if not partners:
            raise InputError(f"{path} only declares columns, and no .data file is beside it")
        names, data = path, partners[0]
    else:
        names, data = partners[0], path
    try:
        attributes, target = _declarations(read_text(names, options.encoding).lines(), names)
    except InputError as error:  # most of UCI's .names files are prose
        table = delimited.read(data, options)
        table.notes.insert(0, f"Did not use the .names file, which is not C4.5's ({error}).")
        return table

    text = read_text(data, options.encoding)
    header = Header([attribute.name for attribute in attributes], 1, names.name)
    body = delimited.read_body(as_csv(map(case_fields, text.lines())), ",", header, data)
    table = RawTable(str(data), [], body.locate, text.notes, target)
    asked = {*options.discrete, *options.continuous, *options.dates, *options.ignore}
    for attribute, column in zip(attributes, body.columns, strict=True):
        name, kind = attribute.name, attribute.kind
        if kind != "ignore":
            table.columns.append(Column(name, column.cells, kind, attribute.levels, decimal="."))
        elif name in asked or name in (options.only or ()):
            table.columns.append(column)
        else:
            table.notes.append(f"Left out {name!r}, as {names.name} says.")
    return table


def _declarations(lines: Iterable[str], path: Path) -> tuple[list[_Attribute], str]:
    """The attributes in the order of the data's fields, and the target's name."""
    entries = _entries(lines)
    line, first = next(entries, (1, ":"))
    if len(fields(first, ":")) > 1:
        raise InputError(f"{path} line {line}: expected the list of classes")
    classes = _levels(first)
    attributes = [_attribute(entry, f"{path} line {number}") for number, entry in entries]
    names = [attribute.name for attribute in attributes]
    if len(classes) == 1 and classes[0] in names:
        return attributes, classes[0]
    if not attributes or (len(classes) == 1 and classes != ["continuous"]):
        raise InputError(f"{path} line {line}: expected the list of classes, then attributes")
    target = "class"
    while target in names:
        target += "_"
    return [*attributes, _attribute(f"{target}: {first}", path)], target


def _entries(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """An entry ends at a full stop, or at a line's end unless a comma or colon continues it."""
    start, entry = 0, ""
    for number, line in enumerate(lines, 1):
        *ended, rest = _ENTRY_END.split(uncommented(line))
        if rest and not rest.endswith((",", ":")):
            ended, rest = [*ended, rest], ""
        for part in ended:
            if (entry + part).strip():
                yield start or number, entry + part
            start, entry = 0, ""
        if rest:
            start, entry = start or number, f"{entry}{rest} "
    if entry:
        yield start, entry


def _attribute(entry: str, place: object) -> _Attribute:
    name, *rest = fields(entry, ":")
    name, levels = unescaped(name), _levels(rest[0]) if len(rest) == 1 else []
    if not name or not levels:
        raise InputError(f"{place}: expected 'name: continuous' or 'name: level, level'")
    if len(levels) == 1 and levels[0].lower() in _KINDS:
        return _Attribute(name, _KINDS[levels[0].lower()])
    if len(levels) == 1 and re.fullmatch(r"discrete( \d+)?", levels[0]):
        return _Attribute(name, "discrete")
    return _Attribute(name, "discrete", levels)


def _levels(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(unescaped, fields(text)))))
