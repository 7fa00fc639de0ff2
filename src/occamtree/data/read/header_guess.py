"""Guess which of a file's first rows is its header, if any is. `head` explains the terms.

If some columns hold values, the header is a row near the top that has words in those columns. If
all columns hold words, it is the first row of the table, unless its cells come again below it as
data would. What the caller says about the columns' names settles a doubt.
"""

from itertools import pairwise
from typing import NamedTuple

from occamtree.data.read.head import Head, count_filled, is_known
from occamtree.data.read.options import Options
from occamtree.data.read.patterns import is_value, is_value_or_time
from occamtree.data.spelling import name_key

_SAMPLED_ROWS = 20  # this many last rows of the head show which columns hold values
_YEARS = range(1900, 2101)  # numbers that may be years, and so the names of columns
_MOST_DIGITS_IN_NAME = 9


class HeaderGuess(NamedTuple):
    position: int  # of a row of the header, which may have more rows
    is_sure: bool  # if not, the user is told that the row was taken as the header


def guess_header(head: Head, options: Options) -> HeaderGuess | None:
    """Return the row that looks like the header, or None if the table starts with data."""
    if options.names and not options.header_rows:
        return _header_repeating(options.names, head)

    guess = _guess_from_cells(head)
    if guess is not None and guess.is_sure:
        return guess

    # A row that holds all the column names in the options must be the header.
    position = head.first_below_titles() if guess is None else guess.position
    requested_keys = {name_key(name) for name in options.requested_columns()}
    if requested_keys and requested_keys <= {name_key(cell) for cell in head.rows[position]}:
        return HeaderGuess(position, is_sure=True)
    return guess


def _header_repeating(names: tuple[str, ...], head: Head) -> HeaderGuess | None:
    """Return the table's first row if it repeats `names`, which otherwise say that it is data."""
    position = head.first_below_titles()
    row_keys = [name_key(cell) for cell in head.rows[position]]
    if row_keys == [name_key(name) for name in names]:
        return HeaderGuess(position, is_sure=True)
    return None


def _guess_from_cells(head: Head) -> HeaderGuess | None:
    """Guess from the columns that hold values if there are any, and otherwise from the words."""
    data_rows = head.full_width_rows
    if len(data_rows) > 1:
        data_rows = data_rows[1:][-_SAMPLED_ROWS:]  # the first may be the header
    value_columns = [column for column in range(head.width) if _holds_values(data_rows, column)]

    # A first column of row numbers has no name, so it has no word that would mark the header.
    has_only_row_numbers = value_columns == [0] and not head.rows[head.first_below_titles()][0]
    if not value_columns or has_only_row_numbers:
        return _header_above_words(head)
    return _header_above_values(head, value_columns, data_rows)


def _holds_values(rows: list[list[str]], column: int) -> bool:
    """Return whether most of the known cells in a column are values or times."""
    cells = [row[column] for row in rows if is_known(row[column])]
    n_values = sum(is_value_or_time(cell) for cell in cells)
    return n_values > len(cells) / 2


def _header_above_values(
    head: Head, value_columns: list[int], data_rows: list[list[str]]
) -> HeaderGuess | None:
    """Return the best of the rows above the data that have names in the `value_columns`."""
    # Above other values, times are names, as in a timetable.
    data_has_times = any(":" in row[column] for row in data_rows for column in value_columns)
    looks_like_data = is_value_or_time if data_has_times else is_value

    candidates: list[HeaderGuess] = []
    for position, row in enumerate(head.rows):
        if head.is_title(position):
            continue
        cells = [row[column] for column in value_columns if column < len(row)]
        known_cells = [cell for cell in cells if is_known(cell)]
        values = [cell for cell in known_cells if looks_like_data(cell)]
        n_words = len(known_cells) - len(values)

        has_mostly_words = n_words > 0 and n_words >= len(values)
        if has_mostly_words or _are_names(values, beside_words=n_words > 0, is_top=not candidates):
            candidates.append(HeaderGuess(position, is_sure=not values))
        elif len(row) >= head.width and count_filled(row) > head.usual_filled / 2:
            break  # the data has begun
    if not candidates:
        return None
    return max(candidates, key=lambda candidate: _header_likeness(head, candidate.position))


def _are_names(values: list[str], *, beside_words: bool, is_top: bool) -> bool:
    """Return whether a row's numbers name columns: years, 0, 1, 2, or a rising series beside words.

    `is_top` says that no row above could be the header. Below a header, 0, 1, 2 would be data.
    """
    if len(values) < 2:
        return False
    if not all(value.isdecimal() and len(value) <= _MOST_DIGITS_IN_NAME for value in values):
        return False
    numbers = [int(value) for value in values]
    steps = {after - before for before, after in pairwise(numbers)}

    are_consecutive = steps == {1}
    are_years = are_consecutive and numbers[0] in _YEARS
    are_positions = are_consecutive and is_top and numbers[0] == 0 and len(numbers) > 2
    are_rising = min(steps) > 0
    return are_years or are_positions or (are_rising and beside_words)


def _header_likeness(head: Head, position: int) -> tuple[bool, int, bool]:
    """Return a key that ranks rows by the signs of being the header, the strongest sign first."""
    row = head.rows[position]
    fits_table = count_filled(row) <= head.width <= len(row)
    n_distinct_names = len(set(row) - {""})
    return fits_table, n_distinct_names, head.follows_blank_line(position)


def _header_above_words(head: Head) -> HeaderGuess | None:
    """Return the first row of a table without values, unless its cells recur below it.

    Only a column that repeats its levels is evidence. If the row were data, its cell there would
    probably come again too.
    """
    position = _first_well_filled_row(head)
    row = head.rows[position]
    rows_below = [other for other in head.rows[position + 1 :] if len(other) >= len(row)]
    if _is_header_of_joined_files(row, rows_below):
        return HeaderGuess(position, is_sure=False)

    n_recurring_cells = 0
    n_repetitive_columns = 0
    columns_below = zip(*rows_below, strict=False)
    for cell, cells_below in zip(row, columns_below, strict=False):
        if is_known(cell) and cell in cells_below:
            n_recurring_cells += 1
        if len(set(cells_below)) < len(cells_below):
            n_repetitive_columns += 1
    if n_recurring_cells > n_repetitive_columns / 2:
        return None
    return HeaderGuess(position, is_sure=n_recurring_cells == 0 and n_repetitive_columns > 1)


def _first_well_filled_row(head: Head) -> int:
    """Return the position of the first row that is not a title, nor much emptier than is usual."""
    half_of_usual = head.usual_filled / 2
    last_position = len(head.rows) - 1
    for position in range(head.first_below_titles(), last_position):
        n_filled = count_filled(head.rows[position])
        if n_filled > half_of_usual:
            return position
        # Just half a row is a title too if a blank line follows it.
        if n_filled == half_of_usual and not head.follows_blank_line(position + 1):
            return position
    return last_position


def _is_header_of_joined_files(row: list[str], rows_below: list[list[str]]) -> bool:
    """Return whether `row` comes again once as a whole, and shares no cell with any other row."""
    if len(row) < 2 or rows_below.count(row) != 1:
        return False
    other_rows = [other for other in rows_below if other != row]
    for other in other_rows:
        if any(name == cell for name, cell in zip(row, other, strict=False)):
            return False
    return len(other_rows) > 0
