"""Read C4.5's pair of files: `.names` declares the attributes; `.data` or `.test` has the cases.

A `.names` file is a series of *entries*. The first lists the classes, and each of the others
declares an attribute:

    good, bad.
    age: continuous.
    colour: red, blue.

A case has a field for each attribute, and then its class. As in C5.0, the first entry may instead
name one of the attributes as the target, and then the cases have no further field.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from occamtree.data.companions import companions
from occamtree.data.read import delimited
from occamtree.data.read.c45_syntax import cases_as_csv, split_fields, uncommented, unescaped
from occamtree.data.read.header import Header
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Column, RawTable
from occamtree.data.read.text import read_text
from occamtree.errors import InputError

_KIND_OF_KEYWORD = {
    "continuous": "continuous",
    "ignore": "ignore",
    "date": "dates",  # from C5.0
    "label": "ignore",  # from C5.0
}
# "discrete 20" leaves it to the cases to show the levels, of which there are at most 20.
_UNLISTED_LEVELS = re.compile(r"discrete( \d+)?")
# A full stop that is neither escaped nor inside a word or number.
_ENTRY_END = re.compile(r"(?<!\\)\.(?:\s+|$)")


@dataclass
class _Attribute:
    name: str
    kind: str  # a column's kind, or "ignore"
    levels: list[str] | None = None


def read(path: Path, options: Options) -> RawTable:
    """Read the pair that `path` is one half of, or only its data if the `.names` file is prose."""
    names_path, data_path = _find_pair(path)
    try:
        names_text = read_text(names_path, options.encoding)
        attributes, target = _parse_declarations(names_text.lines(), names_path)
    except InputError as error:  # most of UCI's .names files are prose
        table = delimited.read(data_path, options)
        table.notes.insert(0, f"Did not use the .names file, which is not C4.5's ({error}).")
        return table

    text = read_text(data_path, options.encoding)
    header = Header(
        names=[attribute.name for attribute in attributes],
        first_data_line=1,
        origin=names_path.name,
    )
    body = delimited.read_body(
        cases_as_csv(text.lines()), delimiter=",", header=header, path=data_path
    )

    # An option that names a column overrides the file's wish to ignore it.
    named_in_options = options.requested_columns().union(options.ignore)
    columns = []
    notes = list(text.notes)
    for attribute, column in zip(attributes, body.columns, strict=True):
        if attribute.kind != "ignore":
            columns.append(_declared_column(attribute, column))
        elif attribute.name in named_in_options:
            columns.append(column)
        else:
            notes.append(f"Left out {attribute.name!r}, as {names_path.name} says.")
    return RawTable(
        place=str(data_path), columns=columns, locate=body.locate, notes=notes, target=target
    )


def _find_pair(path: Path) -> tuple[Path, Path]:
    """Return the `.names` file and the file of cases, given either of them."""
    partners = companions(path)
    is_names_file = path.name.lower().removesuffix(".gz").endswith(".names")
    if not is_names_file:
        return partners[0], path
    if not partners:
        raise InputError(f"{path} only declares columns, and no .data file is beside it")
    return path, partners[0]


def _declared_column(attribute: _Attribute, column: Column) -> Column:
    return Column(
        name=attribute.name,
        cells=column.cells,
        kind=attribute.kind,
        levels=attribute.levels,
        decimal=".",
    )


def _parse_declarations(lines: Iterable[str], path: Path) -> tuple[list[_Attribute], str]:
    """Return the attributes in the order of a case's fields, and the target's name."""
    entries = list(_entries(lines))
    if not entries:
        raise InputError(f"{path} line 1: expected the list of classes")
    class_line, class_entry = entries[0]
    declares_attribute = len(split_fields(class_entry, ":")) > 1
    if declares_attribute:
        raise InputError(f"{path} line {class_line}: expected the list of classes")

    classes = _parse_levels(class_entry)
    attributes = [_parse_attribute(entry, f"{path} line {line}") for line, entry in entries[1:]]
    names = [attribute.name for attribute in attributes]
    if len(classes) == 1 and classes[0] in names:
        return attributes, classes[0]

    # "continuous" makes the target a number. Any other lone word is likely a line of prose.
    has_lone_class = len(classes) == 1 and classes[0] != "continuous"
    if has_lone_class or not attributes:
        raise InputError(f"{path} line {class_line}: expected the list of classes, then attributes")
    target = "class"
    while target in names:
        target += "_"
    attributes.append(_parse_attribute(f"{target}: {class_entry}", str(path)))
    return attributes, target


def _entries(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each entry with the number of the line on which it starts.

    An entry ends at a full stop, or at a line's end unless a comma or colon continues it.
    """
    carried_text = ""  # the beginning of an entry, from the lines above
    start_line = 0
    for line_number, line in enumerate(lines, 1):
        parts = _ENTRY_END.split(uncommented(line))
        unfinished = ""
        if not parts[-1] or parts[-1].endswith((",", ":")):
            unfinished = parts.pop()

        if not carried_text:
            start_line = line_number
        for part in parts:
            entry = carried_text + part
            if entry.strip():
                yield start_line, entry
            carried_text = ""
            start_line = line_number
        if unfinished:
            carried_text += unfinished + " "
    if carried_text:
        yield start_line, carried_text


def _parse_attribute(entry: str, place: str) -> _Attribute:
    """Parse an entry that has a name, a colon, and then a keyword or a list of levels."""
    sides = split_fields(entry, ":")
    name = unescaped(sides[0])
    levels = _parse_levels(sides[1]) if len(sides) == 2 else []
    if not name or not levels:
        raise InputError(f"{place}: expected 'name: continuous' or 'name: level, level'")
    if len(levels) == 1:
        keyword = levels[0]
        if keyword.lower() in _KIND_OF_KEYWORD:
            return _Attribute(name, _KIND_OF_KEYWORD[keyword.lower()])
        if _UNLISTED_LEVELS.fullmatch(keyword):
            return _Attribute(name, "discrete")
    return _Attribute(name, "discrete", levels=levels)


def _parse_levels(text: str) -> list[str]:
    """Return the distinct names in a list with commas, in their order."""
    levels = [unescaped(field) for field in split_fields(text, ",")]
    return list(dict.fromkeys(level for level in levels if level))
