"""Tell rows that were copied from rows that are equal by chance.

A test row whose copy was trained on flatters a model, so a split must keep copies together. But
where columns have few values, equal rows are separate observations, and a split should part them.

A row's *pattern* is its cells without the target, and its *twins* are the other rows with that
pattern. Were each column of n rows shuffled, a row could expect

    (n - 1) * product over the columns of (the share of rows that have its value)

twins. Only a *rare* row, for which this is small, can be a copy. The rare rows with twins are all
taken for copies if together they have clearly more twins than expected, unless related columns
explain that better. Copies share their target; rows that are equal only because their columns are
related often do not.
"""

import numpy as np

from occamtree.data.groupings import numbered
from occamtree.data.hashing import hashed
from occamtree.data.table import Table

_COMMON_TWINS = 5  # a pattern that chance would repeat this often is no copy

# Chance explains up to this multiple of the expected twins, plus this many standard deviations.
_CHANCE_FACTOR = 1.5
_CHANCE_DEVIATIONS = 4

_AGREEING_PER_RELABELLED = 50  # a twin with another target for this many is just a stray label
_OVERWHELMING_FACTOR = 100  # related columns are not thought to multiply the twins by this much


def find_copies(table: Table, patterns: np.ndarray) -> np.ndarray:
    """Mark the rows that are copies or were copied. `patterns` holds a hash of each row of `X`."""
    no_copies = np.zeros(len(table), bool)
    twins = _count_twins(patterns)
    if not twins.any():
        return no_copies

    n_patterns = len(np.unique(patterns))
    twins_by_chance = _twins_by_chance(table.X, n_patterns)
    is_category = twins >= n_patterns / 2  # one of a few large sets of equal rows
    is_rare = (twins_by_chance < _COMMON_TWINS) & ~is_category

    n_twins = twins[is_rare].sum()
    n_expected = twins_by_chance[is_rare].sum()
    most_by_chance = _CHANCE_FACTOR * n_expected + _CHANCE_DEVIATIONS * np.sqrt(n_expected)
    if n_twins <= most_by_chance:
        return no_copies

    twins_with_same_target = _count_twins(patterns + hashed(table.y))
    n_agreeing = twins_with_same_target[is_rare].sum()
    n_disagreeing = n_twins - n_agreeing
    many_disagree = n_disagreeing > max(most_by_chance, n_agreeing / _AGREEING_PER_RELABELLED)
    columns_are_related = many_disagree and n_agreeing < _OVERWHELMING_FACTOR * n_expected
    if columns_are_related:
        return no_copies
    return is_rare & (twins > 0)


def _count_twins(keys: np.ndarray) -> np.ndarray:
    """Return, for each row, how many other rows have the same key."""
    groups = numbered(keys)
    return np.bincount(groups)[groups] - 1


def _twins_by_chance(X: np.ndarray, n_patterns: int) -> np.ndarray:
    """Return how many twins each row could expect if the columns were independent.

    A column that earlier ones determine, as a product does its price, would make twins seem less
    likely than they are, and is skipped. So the columns with the most values are taken first.
    Once the earlier columns tell all `n_patterns` apart they determine every other, which shows
    nothing, so from there on none is skipped.
    """
    n_rows = len(X)
    columns = [numbered(hashed(cells)) for cells in X.T]
    columns.sort(key=lambda values: -values.max())

    expected_twins = np.full(n_rows, n_rows - 1.0)
    partial_patterns = np.zeros(n_rows, np.int64)  # groups the rows by the columns so far
    for values in columns:
        n_before = partial_patterns.max() + 1
        if n_before < n_patterns:
            partial_patterns = numbered(partial_patterns * n_rows + values)
            is_determined = partial_patterns.max() + 1 == n_before
            if is_determined:
                continue
        share_with_same_value = np.bincount(values)[values] / n_rows
        expected_twins *= share_with_same_value
    return expected_twins
