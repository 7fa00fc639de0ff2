"""The first rows of a file or sheet, and what can be told from their layout.

The *head* is those of the first rows that are not blank. A *position* counts its rows from 0, while
a *line* is the number that the user sees in the file. A *title* is any row of text above the table,
such as a caption or a comment. A *value* is a number, a date or a boolean, as opposed to a word.
"""

import re
from collections import Counter
from statistics import median_high

from occamtree.data.read.patterns import PLACEHOLDERS, is_value, is_value_or_time
from occamtree.data.read.raw import Record

# A sign such as % or $, or a bracketed word that may end in a power, such as (kg) or [m2].
_UNIT = re.compile(r"[-%$€£]|[(\[][^0-9()\[\]]+[23]?[)\]]")


def count_filled(row: list[str]) -> int:
    return len(row) - row.count("")


def is_known(cell: str) -> bool:
    """Return whether a cell holds something other than a blank or a placeholder such as N/A."""
    return cell.lower() not in PLACEHOLDERS


class Head:
    """The first rows that are not blank, with the shape that is usual among them."""

    def __init__(self, records: list[Record]) -> None:
        """Take at least one record. The cells must be trimmed, and no row may be blank."""
        self.lines = [line for line, _ in records]
        self.rows = [row for _, row in records]
        # Rows of one cell do not vote, since titles may outnumber the rows of a short table.
        width_counts = Counter(len(row) for row in self.rows if len(row) > 1)
        self.width = width_counts.most_common(1)[0][0] if width_counts else 1
        self.full_width_rows = [row for row in self.rows if len(row) >= self.width]
        self.usual_filled = median_high(count_filled(row) for row in self.full_width_rows)

    def is_title(self, position: int) -> bool:
        """Return whether a row is a comment, or a lone text where rows of data have more."""
        row = self.rows[position]
        if row[0].startswith("# ") and len(row) != self.width:
            return True
        if self.width == 1 or count_filled(row) > 1:
            return False
        lone_cell = next(cell for cell in row if cell)
        if is_value(lone_cell):
            return False
        is_short = len(row) < self.width
        # Where rows usually fill only two cells, a row that fills one may be data with a gap.
        is_unusually_empty = self.usual_filled > 2
        is_delimiter_hint = row[0].startswith("sep=")  # as Excel writes it
        return is_short or is_unusually_empty or is_delimiter_hint

    def first_below_titles(self) -> int:
        """Return the position of the first row that is not a title, or 0 if all seem to be."""
        for position in range(len(self.rows)):
            if not self.is_title(position):
                return position
        return 0

    def follows_blank_line(self, position: int) -> bool:
        """Return whether a blank line lies between a row and the row above it."""
        if position == 0:
            return False
        line_breaks_above = "".join(self.rows[position - 1]).count("\n")
        last_line_above = self.lines[position - 1] + line_breaks_above
        return self.lines[position] > last_line_above + 1

    def touches_full_row_above(self, position: int) -> bool:
        """Return whether the line just above a row holds a row as wide as the table."""
        if position == 0 or self.follows_blank_line(position):
            return False
        return len(self.rows[position - 1]) >= self.width

    def has_units_below(self, position: int) -> bool:
        """Return whether the next row holds only units, such as (kg) or %, each above a number."""
        if position + 2 >= len(self.rows):
            return False
        units = self.rows[position + 1]
        data = self.rows[position + 2]
        for unit, cell in zip(units, data, strict=False):
            if not unit:
                continue
            if not _UNIT.fullmatch(unit):
                return False
            if is_known(cell) and not is_value_or_time(cell):
                return False
        return any(is_value(cell) for cell in data)
