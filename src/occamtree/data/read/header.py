"""Find where a table starts among a file's first rows, and what its columns are called.

From the top, a file may have titles, a header of one or more rows, a row of units, and then the
data. `header_guess` finds one row of the header, and this module works out the rest. A header of
several rows is never assumed: the user is asked to confirm it with `header_rows`.

`head` explains the terms.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from occamtree.data.read.head import Head
from occamtree.data.read.header_guess import guess_header
from occamtree.data.read.header_rows import count_continuing_rows, joined_names
from occamtree.data.read.options import Options
from occamtree.data.read.patterns import is_value
from occamtree.data.read.raw import Record
from occamtree.errors import InputError
from occamtree.limits import check_limit

HEAD_ROWS = 100  # how many rows a reader should show to `find_header`

_QUOTED_CHARACTERS = 60  # of a cell that a message shows


@dataclass
class Header:
    """The names of a table's columns, and where its data begins."""

    names: list[str]  # "" where a column has no name
    first_data_line: int
    origin: str  # what set the width, for the message "14 fields, but <origin> has 13"
    notes: list[str] = field(default_factory=list)


class _Span(NamedTuple):
    """The rows of the head that make the header."""

    top: int  # the position at which the table starts
    height: int  # 0 if there is no header

    @property
    def end(self) -> int:
        return self.top + self.height


def find_header(records: list[Record], options: Options, *, place: object, unit: str) -> Header:
    """Tell titles, header and data apart among a file's first `records`.

    `unit` is what the notes and messages call a record: "line" or "row".
    """
    head = _trimmed_head(records, place)
    guess = guess_header(head, options)
    if guess is None:
        span = _Span(top=head.first_below_titles(), height=0)
    else:
        span = _span_around(head, guess.position, options)

    if options.header_rows is not None:
        span = _resized_span(head, span, options.header_rows)
    elif span.height > 1:
        raise _several_rows_error(head, span, place=place, unit=unit)

    notes = []
    top_line = f"{unit} {head.lines[span.top]}"
    if span.top > 0:
        notes.append(f"Skipped the text above {top_line}, where the table starts.")

    if options.names:
        names = list(options.names)
        origin = "the list of names"
    elif span.height > 0:
        names = _names_in_span(head, span)
        origin = "the header"
    else:
        names = [""] * len(head.rows[span.top])
        origin = top_line
        notes.append("Found no header, so the columns are called column1, column2 and so on.")

    data_position = span.end
    if guess is not None and options.header_rows is None:
        if not guess.is_sure:
            notes.append(f"Took {top_line} as the header; if it is data, give names.")
        if head.has_units_below(span.top):
            notes.append(f"Skipped {unit} {head.lines[data_position]}, which holds units.")
            data_position += 1
    if data_position >= len(head.rows):
        raise InputError(f"{place} has no rows of data")
    return Header(
        names=names, first_data_line=head.lines[data_position], origin=origin, notes=notes
    )


def _trimmed_head(records: list[Record], place: object) -> Head:
    """Return the head that `records` make once their cells are trimmed and blank rows dropped."""
    filled_records = []
    for line, cells in records:
        row = [cell.strip() for cell in cells]
        if any(row):
            filled_records.append((line, row))
    if not filled_records:
        raise InputError(f"{place} is empty")
    check_limit("columns", max(len(row) for _, row in filled_records), place)
    return Head(filled_records)


def _span_around(head: Head, position: int, options: Options) -> _Span:
    """Return all the rows that seem to belong to a header that includes the row at `position`."""
    height = 1
    if not head.has_units_below(position):
        rows_below = head.rows[position + 1 :]
        height += count_continuing_rows(head.rows[position], rows_below, options)
    if _needs_row_above(head, position):
        return _Span(top=position - 1, height=height + 1)
    return _Span(top=position, height=height)


def _needs_row_above(head: Head, position: int) -> bool:
    """Return whether the row above names a column that this row leaves blank or ambiguous."""
    if not head.touches_full_row_above(position) or head.is_title(position - 1):
        return False
    row = head.rows[position]
    above = head.rows[position - 1]
    is_export_detail = above[0].endswith(":") or any(is_value(cell) for cell in above)  # "Rows:,3"
    if is_export_detail:
        return False
    for heading, name in zip(above, row, strict=False):
        if heading and (not name or row.count(name) > 1):
            return True
    return False


def _resized_span(head: Head, span: _Span, height: int) -> _Span:
    """Return a span of the `height` that the caller set, in place of the one that was guessed.

    To grow, it takes in headings above before it takes rows below, which seemed to be data.
    """
    if span.height == 0:
        return _Span(top=span.top, height=height)
    # If the next row has values, it is surely data, and even a lone text above must be a heading.
    next_row = head.rows[span.end] if span.end < len(head.rows) else []
    data_follows = any(is_value(cell) for cell in next_row)

    top = span.top
    for _ in range(height - span.height):
        if not head.touches_full_row_above(top):
            break
        if head.is_title(top - 1) and not data_follows:
            break
        top -= 1
    return _Span(top=top, height=height)


def _several_rows_error(head: Head, span: _Span, *, place: object, unit: str) -> InputError:
    """Return the error that asks the user whether the second row of `span` is header or data."""
    line = head.lines[span.top + 1]
    longest_cell = max(head.rows[span.top + 1], key=len)
    return InputError(
        f"{place} {unit} {line}: {longest_cell[:_QUOTED_CHARACTERS]!r} looks like part of the "
        f"header; set header_rows to {span.height} if it is, or to 1 if the {unit} is data"
    )


def _names_in_span(head: Head, span: _Span) -> list[str]:
    """Return the columns' names, without the blank ones that trailing delimiters add."""
    names = joined_names(head.rows[span.top : span.end])
    while len(names) > head.width and not names[-1]:
        names.pop()
    return names
