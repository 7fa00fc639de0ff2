"""Choosing a node's split in an extremely randomised tree.

A split is drawn to part two random rows of the node whose targets differ, on a random attribute
in which they differ too. So no draw is wasted on a split that leaves a side empty. Of several
draws, the one with the highest score wins:

    score = sum over both sides and all labels of (the label's amount)**2 / (the side's weight).

For classes a row's *amount* is its weight, and the score rises as Gini's impurity falls. For
regression all rows have one label, an amount is the weight times the target, and the score rises
as the squared error falls.

A random *state* is 64 bits. They serve as the random number, and `next_state` gives the next.
"""

import math
from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, int64

# Two rows may be alike in every attribute, so both searches below have to give up at some point.
_PAIRS_PER_TRY = 4
_DRAWS_PER_ATTRIBUTE = 2

_PURE = -1


class Sample(NamedTuple):
    """Training rows."""

    columns: np.ndarray  # by attribute and row
    nominal: np.ndarray  # by attribute
    targets: np.ndarray  # by row, like the rest
    labels: np.ndarray  # the class; 0 for regression
    amounts: np.ndarray  # positive
    weights: np.ndarray


class Split(NamedTuple):
    """A test that a value passes or fails; see `passes`."""

    attribute: int  # negative if there is no split
    sign: float  # 1 or -1; it decides on which side of the bound missing numbers go
    bound: float
    salt: int  # odd for a nominal attribute, and 0 for a number


NO_SPLIT = Split(attribute=-1, sign=0.0, bound=0.0, salt=0)


class Tally(NamedTuple):
    """The amounts of a node's rows. Between nodes, all amounts are 0."""

    labels: np.ndarray  # those present in the node come first
    amounts: np.ndarray  # by label
    passing_amounts: np.ndarray  # by label; scratch for the score of one split


@inline
def next_state(state: int) -> int:
    """Return the random state that follows another, by the mixing function of SplitMix64."""
    bits = np.uint64(state) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int64(bits ^ (bits >> np.uint64(31)))


@inline
def _random_index(bits: int, count: int) -> int:
    """Turn the low 32 of some random bits into a number from 0 up to but without `count`."""
    return ((bits & 0xFFFFFFFF) * count) >> 32


@inline
def passes(split: Split, value: float) -> bool:
    """Return whether a value passes a split.

    A number passes if it is within the bound, so a missing one never does. A level passes by the
    top bit of a hash, which picks a random subset of any number of levels without storing it.
    """
    if split.salt:
        # A missing value is one more level. No code is 0, which would fail with every salt.
        code = 1.0 if math.isnan(value) else value + 2
        return int64(code) * split.salt < 0
    return split.sign * value <= split.bound


@inline
def best_split(
    sample: Sample,
    rows: np.ndarray,
    tally: Tally,
    n_labels: int,
    weight: float,
    state: int,
    tries: int,
) -> Split:
    """Return the best of `tries` random splits of a node's rows; `NO_SPLIT` if none is found.

    The rows have `n_labels` of the labels in `tally`, and this `weight` in all.
    """
    best = NO_SPLIT
    best_score = -1.0
    n_tried = 0
    for _ in range(_PAIRS_PER_TRY * tries):
        state = next_state(state)
        row = rows[_random_index(state, len(rows))]
        # The state's low half chose the row, so its high half makes the second draw.
        start = _random_index(state >> 32, len(rows))
        position = _find_other_target(sample.targets, rows, start, sample.targets[row])
        if position == _PURE:
            break

        split, state = _split_rows(sample, row, rows[position], state)
        if split.attribute < 0:
            continue
        score = _score(split, sample, rows, tally, n_labels, weight)
        if score > best_score:
            best = split
            best_score = score
        n_tried += 1
        if n_tried == tries:
            break
    return best


@inline
def _find_other_target(targets: np.ndarray, rows: np.ndarray, start: int, target: float) -> int:
    """Return the first position in `rows` with another target, or `_PURE` if there is none.

    The search begins at `start` and wraps around.
    """
    position = start
    while targets[rows[position]] == target:
        position = position + 1 if position + 1 < len(rows) else 0
        if position == start:
            return _PURE
    return position


@inline
def _split_rows(sample: Sample, row: int, other_row: int, state: int) -> tuple[Split, int]:
    """Draw a split that parts two rows, or else `NO_SPLIT`. Also returns the new random state."""
    n_attributes = len(sample.columns)
    for _ in range(_DRAWS_PER_ATTRIBUTE * n_attributes):
        state = next_state(state)
        attribute = _random_index(state, n_attributes)
        value = sample.columns[attribute, row]
        other_value = sample.columns[attribute, other_row]
        if value == other_value or (math.isnan(value) and math.isnan(other_value)):
            continue
        if sample.nominal[attribute]:
            return _split_levels(attribute, value, other_value, state), state
        return _split_numbers(attribute, value, other_value, state), state
    return NO_SPLIT, state


@inline
def _split_levels(attribute: int, level: float, other_level: float, state: int) -> Split:
    """Draw random subsets of the levels until one holds just one of two different levels."""
    while True:
        state = next_state(state)
        split = Split(attribute=attribute, sign=0.0, bound=0.0, salt=state | 1)
        if passes(split, level) != passes(split, other_level):
            return split


@inline
def _split_numbers(attribute: int, value: float, other_value: float, state: int) -> Split:
    """Draw a bound evenly between two different numbers.

    If one of them is missing, the split is between known and missing values.
    """
    if math.isnan(value) or math.isnan(other_value):
        return Split(attribute=attribute, sign=1.0, bound=np.inf, salt=0)

    # The state's low half chose the attribute. Its top bit is the sign, and 31 bits remain.
    sign = 1.0 if state < 0 else -1.0
    share = ((state >> 32) & 0x7FFFFFFF) / 2.0**31
    low = min(sign * value, sign * other_value)
    high = max(sign * value, sign * other_value)
    bound = low * (1 - share) + high * share
    if not low <= bound < high:  # by rounding
        bound = low
    return Split(attribute=attribute, sign=sign, bound=bound, salt=0)


@inline
def _score(
    split: Split, sample: Sample, rows: np.ndarray, tally: Tally, n_labels: int, weight: float
) -> float:
    """Return the score of a split of a node's rows, as the module's docstring defines it."""
    column = sample.columns[split.attribute]
    passing_weight = 0.0
    for row in rows:  # the hottest loop; it multiplies because a branch could not be guessed
        is_passing = passes(split, column[row])
        tally.passing_amounts[sample.labels[row]] += is_passing * sample.amounts[row]
        passing_weight += is_passing * sample.weights[row]

    passing_squares = 0.0
    failing_squares = 0.0
    for i in range(n_labels):
        label = tally.labels[i]
        passing_amount = tally.passing_amounts[label]
        failing_amount = tally.amounts[label] - passing_amount
        passing_squares += passing_amount * passing_amount
        failing_squares += failing_amount * failing_amount
        tally.passing_amounts[label] = 0.0

    score = passing_squares / passing_weight
    if weight > passing_weight:  # rounding can swallow a very light side
        score += failing_squares / (weight - passing_weight)
    return score
