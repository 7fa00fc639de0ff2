"""A branch's condition in SQL, on a row of the table that the query calls `t`.

Levels, dates and times are compared as text, so that one query suits every type in which a
database may hold them. A level that the model never saw counts as missing.
"""

from collections.abc import Iterable
from datetime import timedelta

import numpy as np

from occamtree.data.table import EPOCH, Attribute
from occamtree.export.program import Column
from occamtree.export.sql_literals import identifier, literal, literal_list, threshold_literal
from occamtree.trees.conditions import Condition
from occamtree.trees.tree import ANY_VALUE

# The years 1 to 9999, counted from 1970. Only they can be written as dates.
_FIRST_MICROSECOND = -62_135_596_800 * 10**6
_LAST_MICROSECOND = 253_402_300_800 * 10**6 - 1


class SqlConditions:
    """Writes the conditions on some columns."""

    def __init__(self, columns: list[Column]) -> None:
        self._spellings: dict[str, dict[int, list[str]]] = {}  # by column name and level
        for column in columns:
            by_level = self._spellings.setdefault(column.attribute.name, {})
            for spelling, level in column.level_of_spelling.items():
                by_level.setdefault(level, []).append(spelling)

    def meets(self, attribute: Attribute, condition: Condition, or_missing: bool) -> str:
        """Return SQL that is true if a value meets a condition, or with `or_missing` is missing."""
        if not attribute.discrete:
            comparison = _comparison(attribute, condition)
            if or_missing:
                return f"{comparison} OR {_column(attribute)} IS NULL"
            return comparison
        if or_missing:
            # Unseen levels cannot be listed, so the list is of those that fail.
            failing = condition.levels if condition.negated else _unnamed(attribute, condition)
            return self._is_none_of(attribute, failing)
        passing = _unnamed(attribute, condition) if condition.negated else condition.levels
        return self._is_one_of(attribute, passing)

    def is_missing(self, attribute: Attribute) -> str:
        """Return SQL that is true for a missing or unseen value."""
        if attribute.discrete:
            return self._is_none_of(attribute, range(len(attribute.levels)))
        return f"{_column(attribute)} IS NULL"

    def _is_one_of(self, attribute: Attribute, levels: frozenset[int] | range) -> str:
        if not levels:  # SQL has no empty list
            return "FALSE"
        spellings = self._spellings_of(attribute, levels)
        return f"CAST({_column(attribute)} AS TEXT) IN ({literal_list(spellings)})"

    def _is_none_of(self, attribute: Attribute, levels: frozenset[int] | range) -> str:
        """Return SQL that is true for any other value. Unlike NOT IN, it is true for NULL too."""
        if not levels:
            return "TRUE"
        return f"({self._is_one_of(attribute, levels)}) IS NOT TRUE"

    def _spellings_of(self, attribute: Attribute, levels: Iterable[int]) -> list[str]:
        spellings = []
        for level in sorted(levels):
            spellings += self._spellings[attribute.name][level]
        return spellings


def _column(attribute: Attribute) -> str:
    return f"t.{identifier(attribute.name)}"


def _unnamed(attribute: Attribute, condition: Condition) -> frozenset[int]:
    """Return the levels that a condition does not name."""
    return frozenset(range(len(attribute.levels))) - condition.levels


def _comparison(attribute: Attribute, condition: Condition) -> str:
    """Return SQL for one side of a cut of numbers, dates or times. It is never true for NULL."""
    column = _column(attribute)
    is_upper_side = condition.low > -np.inf
    threshold = condition.low if is_upper_side else condition.high

    if threshold >= ANY_VALUE:  # the cut is between known and missing values
        return "FALSE" if is_upper_side else f"{column} IS NOT NULL"
    if attribute.kind == "number":
        operator = ">" if is_upper_side else "<="
        return f"{column} {operator} {threshold_literal(threshold)}"

    # As text, "10:00:00" sorts before the equal "10:00:00.000000". So the comparison is with the
    # next microsecond, which comes out right however many digits a value has.
    if not attribute.zone:
        column = f"REPLACE(CAST({column} AS TEXT), 'T', ' ')"
    operator = ">=" if is_upper_side else "<"
    return f"{column} {operator} {literal(_next_moment(attribute, threshold))}"


def _next_moment(attribute: Attribute, seconds: float) -> str:
    """Return the first whole microsecond after a threshold, as a date or a time of day."""
    microseconds = round(seconds * 1e6)
    if microseconds / 1e6 <= seconds:
        microseconds += 1
    microseconds = min(max(microseconds, _FIRST_MICROSECOND), _LAST_MICROSECOND)

    moment = EPOCH + timedelta(microseconds=microseconds)
    text = moment.isoformat(sep=" ", timespec="microseconds")
    if attribute.zone:
        text += "+00:00"
    if attribute.kind == "time":
        _, time_of_day = text.split(" ")
        return time_of_day
    return text
