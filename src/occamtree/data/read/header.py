"""Find where a table starts among a file's first rows, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_high

from occamtree.data.read.header_rows import joined_names, rows_continuing
from occamtree.data.read.options import Options
from occamtree.data.read.patterns import PLACEHOLDERS, is_value, is_value_or_time
from occamtree.data.read.raw import Record
from occamtree.data.spelling import name_key
from occamtree.errors import InputError
from occamtree.limits import check_limit

HEAD_ROWS = 100  # how many rows a reader should show to `find_header`

_TYPED_ROWS = 20
_UNIT = re.compile(r"[-%$€£]|[(\[][^0-9()\[\]]+[23]?[)\]]")


@dataclass
class Header:
    names: list[str]  # "" where a column has no name
    first_line: int  # of the data
    origin: str  # what set the width, for the message "14 fields, but <origin> has 13"
    notes: list[str] = field(default_factory=list)


def find_header(head: list[Record], options: Options, place: object, unit: str) -> Header:
    """Tell titles, header and data apart. Messages count in `unit`s: "line" or "row"."""
    records = [(line, [cell.strip() for cell in row]) for line, row in head]
    records = [(line, row) for line, row in records if any(row)]
    if not records:
        raise InputError(f"{place} is empty")
    check_limit("columns", max(len(row) for _, row in records), place)
    sample = _Sample(records)
    if options.names and not options.header_rows:
        at, sure = sample.given_header(options.names)
    else:
        at, sure = sample.header(options)
    top, height = (sample.first_untitled(), 0) if at is None else sample.span(at, options)
    if options.header_rows is not None:
        top = sample.raised(top, height, options.header_rows)
        height, sure = options.header_rows, True
    elif height > 1:
        line, row = records[top + 1]
        raise InputError(
            f"{place} {unit} {line}: {max(row, key=len)[:60]!r} looks like part of the header; "
            f"set header_rows to {height} if it is, or to 1 if the {unit} is data"
        )
    line, row = records[top]
    notes = []
    if top:
        notes.append(f"Skipped the text above {unit} {line}, where the table starts.")
    if options.names:
        names, origin = list(options.names), "the list of names"
    elif not height:
        names, origin = [""] * len(row), f"{unit} {line}"
        notes.append("Found no header, so the columns are called column1, column2 and so on.")
    else:
        names = joined_names(sample.rows[top : top + height])
        while len(names) > sample.width and not names[-1]:
            names.pop()
        origin = "the header"
    if height and not sure:
        notes.append(f"Took {unit} {line} as the header; if it is data, give names.")
    data = records[top + height :]
    if height and options.header_rows is None and sample.has_units(top):
        notes.append(f"Skipped {unit} {data.pop(0)[0]}, which holds units.")
    if not data:
        raise InputError(f"{place} has no rows of data")
    return Header(names, data[0][0], origin, notes)


def _are_units(row: list[str], below: list[str]) -> bool:
    """Whether a row holds only units, such as (kg) or %, each above a number."""
    pairs = zip(row, below, strict=False)
    return all(
        _UNIT.fullmatch(a) and (is_value_or_time(b) or not _known(b)) for a, b in pairs if a
    ) and any(map(is_value, below))


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _known(cell: str) -> bool:
    return cell.lower() not in PLACEHOLDERS


class _Sample:
    """The first rows that are not blank, with their usual width and number of filled cells."""

    def __init__(self, records: list[Record]) -> None:
        self.lines = [line for line, _ in records]
        self.rows = [row for _, row in records]
        widths = Counter(len(row) for row in self.rows if len(row) > 1)
        self.width = widths.most_common(1)[0][0] if widths else 1
        self.full = [row for row in self.rows if len(row) >= self.width]
        self.filled = median_high(map(_filled, self.full))

    def given_header(self, names: tuple[str, ...]) -> tuple[int | None, bool]:
        """With names given, a header is skipped only if it repeats them."""
        top = self.first_untitled()
        same = list(map(name_key, self.rows[top])) == list(map(name_key, names))
        return (top if same else None), True

    def header(self, options: Options) -> tuple[int | None, bool]:
        """The header's position if there is one, and whether that is certain."""
        last = self.full[1:][-_TYPED_ROWS:] or self.full
        typed = [
            column
            for column in range(self.width)
            if (cells := [row[column] for row in last if _known(row[column])])
            and 2 * sum(map(is_value_or_time, cells)) > len(cells)
        ]
        if typed == [0] and not self.rows[self.first_untitled()][0]:
            typed = []  # row numbers, which have no name
        at, sure = self._above_values(typed, last) if typed else self._above_words()
        if at is None or not sure:
            # A row that holds all the column names in the options must be the header.
            top = self.first_untitled() if at is None else at
            asked = {*(options.only or ()), *options.discrete, *options.continuous, *options.dates}
            if asked and set(map(name_key, asked)) <= set(map(name_key, self.rows[top])):
                return top, True
        return at, sure

    def span(self, at: int, options: Options) -> tuple[int, int]:
        """The first row and the number of rows of a header that seems to include row `at`."""
        row = self.rows[at]
        below = 0 if self.has_units(at) else rows_continuing(row, self.rows[at + 1 :], options)
        if self._touches_above(at) and not self._is_title(above := self.rows[at - 1]):
            # The row above is needed if it names a column that this row does not tell apart.
            needed = any(
                a and (not b or row.count(b) > 1) for a, b in zip(above, row, strict=False)
            )
            is_detail = above[0].endswith(":") or any(map(is_value, above))  # as in "Rows:,3"
            if needed and not is_detail:
                return at - 1, below + 2
        return at, below + 1

    def raised(self, top: int, height: int, wanted: int) -> int:
        """Where a header of `wanted` rows starts: it takes in headings above before data below."""
        data = [cell for row in self.rows[top + height :][:1] for cell in row]
        for _ in range(wanted - height if height else 0):
            if self._touches_above(top) and (
                any(map(is_value, data)) or not self._is_title(self.rows[top - 1])
            ):
                top -= 1
        return top

    def has_units(self, at: int) -> bool:
        return at + 2 < len(self.rows) and _are_units(self.rows[at + 1], self.rows[at + 2])

    def _touches_above(self, at: int) -> bool:
        return at > 0 and not self._after_gap(at) and len(self.rows[at - 1]) >= self.width

    def _after_gap(self, at: int) -> bool:
        breaks = "".join(self.rows[at - 1]).count("\n")
        return at > 0 and self.lines[at] > self.lines[at - 1] + breaks + 1

    def first_untitled(self) -> int:
        return next((at for at, row in enumerate(self.rows) if not self._is_title(row)), 0)

    def _is_title(self, row: list[str]) -> bool:
        if row[0].startswith("# ") and len(row) != self.width:
            return True
        if _filled(row) > 1 or self.width == 1 or is_value(max(row)):
            return False
        return len(row) < self.width or self.filled > 2 or row[0].startswith("sep=")

    def _above_values(self, typed: list[int], last: list[list[str]]) -> tuple[int | None, bool]:
        """The header has words where the rows below have numbers or dates."""
        timed = any(":" in row[column] for row in last for column in typed)
        is_data = is_value_or_time if timed else is_value
        candidates: list[tuple[tuple[bool, int, bool], int, bool]] = []
        for at, row in enumerate(self.rows):
            if self._is_title(row):
                continue
            cells = [row[column] for column in typed if column < len(row) and _known(row[column])]
            values = [cell for cell in cells if is_data(cell)]
            words = len(cells) - len(values)
            if words >= max(len(values), 1) or _are_column_names(values, words, not candidates):
                candidates.append((self._header_score(at), at, not values))
            elif len(row) >= self.width and 2 * _filled(row) > self.filled:
                break
        if not candidates:
            return None, True
        _, at, sure = max(candidates, key=lambda candidate: candidate[0])
        return at, sure

    def _header_score(self, at: int) -> tuple[bool, int, bool]:
        """A header is as wide as the table, names most columns, and may follow a blank line."""
        row = self.rows[at]
        return _filled(row) <= self.width <= len(row), len(set(row) - {""}), self._after_gap(at)

    def _above_words(self) -> tuple[int | None, bool]:
        """In a table without numbers, the header is a row whose cells do not recur below it."""
        at = self.first_untitled()
        # Half a row is a title too if a blank line follows it.
        while at + 1 < len(self.rows) and 2 * _filled(
            self.rows[at]
        ) < self.filled + self._after_gap(at + 1):
            at += 1
        row = self.rows[at]
        below = [other for other in self.rows[at + 1 :] if len(other) >= len(row)]
        if below.count(row) == 1 and len(row) > 1:  # joined files repeat their header
            others = [other for other in below if other != row]
            if others and not any(a == b for o in others for a, b in zip(row, o, strict=False)):
                return at, False
        columns = list(zip(row, *below, strict=False))
        again = sum(_known(first) and first in rest for first, *rest in columns)
        repeating = sum(len(set(rest)) < len(rest) for _, *rest in columns)
        if 2 * again > repeating:
            return None, True
        return at, not again and repeating > 1


def _are_column_names(values: list[str], words: int, is_first: bool) -> bool:
    """Whether numbers are column names: 0, 1, 2 or years, or a rising series beside a word."""
    if len(values) < 2 or not all(value.isdecimal() and len(value) < 10 for value in values):
        return False
    numbers = [int(value) for value in values]
    steps = {after - before for before, after in pairwise(numbers)}
    are_positions = is_first and numbers[0] == 0 and len(numbers) > 2  # below a header, data
    if steps == {1} and (1900 <= numbers[0] <= 2100 or are_positions):
        return True
    return words > 0 and min(steps) > 0
