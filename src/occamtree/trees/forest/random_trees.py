"""Extremely randomised trees, which are never stored.

Training rows and new rows go down together, and a branch is grown only if a new row takes it.
A node's random draws depend on its path alone, so a row's answer does not depend on the others.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, int64, kernel, routine

_uint = np.uint64
_PAIRS_PER_TEST = 4  # a pair of rows may have the same values


class Sample(NamedTuple):
    """Training rows. Regression has one class, and its amounts are weights times targets."""

    columns: np.ndarray  # by attribute and row
    nominal: np.ndarray
    targets: np.ndarray
    labels: np.ndarray
    amounts: np.ndarray  # positive
    weights: np.ndarray


class Test(NamedTuple):
    attribute: int
    sign: float  # a number passes if sign * value <= bound, so a missing one never does
    bound: float
    salt: int  # a level passes by a bit of its hash


_NO_TEST = Test(-1, 0.0, 0.0, 0)


class Scratch(NamedTuple):
    rows: np.ndarray
    queries: np.ndarray
    stack: np.ndarray  # a node's ranges of rows and of queries, and its random state
    classes: np.ndarray  # those present in the node
    totals: np.ndarray  # by class; all 0 between nodes
    passed: np.ndarray  # likewise


def add_votes(
    sample: Sample, queries: np.ndarray, seeds: range, tries: int, least: float, votes: np.ndarray
) -> None:
    """For each seed's tree, add the class shares or the mean of each query's leaf to `votes`.

    A node that weighs more than `least` takes the best of `tries` random tests.
    """
    n_rows, width = len(sample.targets), votes.shape[1]
    scratch = Scratch(
        np.empty(n_rows, np.uint32),
        np.empty(len(votes), np.uint32),
        np.empty((n_rows + 2, 5), np.int64),
        np.empty(width + 1, np.uint32),
        *np.zeros((2, width)),
    )
    _add_votes(sample, queries, seeds.start, seeds.stop, tries, least, scratch, votes)


@inline
def _next(state: int) -> int:
    """SplitMix64's mixing."""
    bits = _uint(state) + _uint(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> _uint(30)) * _uint(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> _uint(27)) * _uint(0x94D049BB133111EB)
    return int64(bits ^ bits >> _uint(31))


@inline
def _below(bits: int, count: int) -> int:
    return ((bits & 0xFFFFFFFF) * count) >> 32


@inline
def _passes(test: Test, value: float) -> bool:
    if test.salt:
        return int64(value + 2 if value == value else 1) * test.salt < 0
    return test.sign * value <= test.bound


@kernel
def _add_votes(
    sample: Sample,
    queries: np.ndarray,
    first_seed: int,
    last_seed: int,
    tries: int,
    least: float,
    scratch: Scratch,
    votes: np.ndarray,
) -> None:
    stack, totals = scratch.stack, scratch.totals
    for seed in range(first_seed, last_seed):
        for order in scratch.rows, scratch.queries:
            for i in range(len(order)):
                order[i] = i
        height = _push(stack, 0, (0, len(scratch.rows), 0, len(scratch.queries), _next(seed)))
        while height:
            height -= 1
            start, end, first, last, state = stack[height]
            rows, asking = scratch.rows[start:end], scratch.queries[first:last]
            weight, count = 0.0, 0
            for row in rows:
                scratch.classes[count] = label = sample.labels[row]
                count += totals[label] == 0
                totals[label] += sample.amounts[row]
                weight += sample.weights[row]
            classes, test = scratch.classes[:count], _NO_TEST
            if weight > least:
                test = _best_test(sample, rows, classes, weight, state, tries, scratch)
            for label in classes:
                for query in asking[: len(asking) * (test.attribute < 0)]:
                    votes[query, label] += totals[label] / weight
                totals[label] = 0.0
            if test.attribute >= 0:
                middle = start + _partition(rows, sample.columns[test.attribute], test)
                between = first + _partition(asking, queries[test.attribute], test)
                height = _push(stack, height, (middle, end, between, last, _next(~state)))
                height = _push(stack, height, (start, middle, first, between, _next(state ^ 1)))


@inline
def _push(stack: np.ndarray, height: int, node: tuple[int, int, int, int, int]) -> int:
    """A node that no query reaches is dropped."""
    for i in range(len(node)):
        stack[height, i] = node[i]
    return height + (node[2] < node[3])


@inline
def _best_test(
    sample: Sample,
    rows: np.ndarray,
    classes: np.ndarray,
    weight: float,
    state: int,
    tries: int,
    scratch: Scratch,
) -> Test:
    """Each test parts two rows whose targets differ. The best lowers Gini's impurity most."""
    best, best_score, tried = _NO_TEST, -1.0, 0
    for _ in range(_PAIRS_PER_TEST * tries):
        state = _next(state)
        one, at = rows[_below(state, len(rows))], _below(state >> 32, len(rows))
        steps = 0
        while sample.targets[rows[at]] == sample.targets[one]:
            at, steps = at + 1 if at + 1 < len(rows) else 0, steps + 1
            if steps == len(rows):
                return best
        test = _NO_TEST
        for _ in range(2 * len(sample.columns)):
            state = _next(state)
            attribute = _below(state, len(sample.columns))
            a, b = sample.columns[attribute, one], sample.columns[attribute, rows[at]]
            if a != b and (a == a or b == b):
                test = _test_between(a, b, attribute, sample.nominal[attribute], state)
                break
        if test.attribute < 0:
            continue
        column = sample.columns[test.attribute]
        left = 0.0
        for row in rows:
            passes = _passes(test, column[row])
            scratch.passed[sample.labels[row]] += passes * sample.amounts[row]
            left += passes * sample.weights[row]
        on_left = on_right = 0.0
        for label in classes:
            on_left += scratch.passed[label] ** 2
            on_right += (scratch.totals[label] - scratch.passed[label]) ** 2
            scratch.passed[label] = 0.0
        score = on_left / left + (on_right / (weight - left) if weight > left else 0.0)
        if score > best_score:
            best, best_score = test, score
        tried += 1
        if tried == tries:
            break
    return best


@inline
def _test_between(a: float, b: float, attribute: int, nominal: bool, state: int) -> Test:
    """If one of the two numbers is missing, the test is whether a number is known."""
    test, sign = Test(attribute, 1.0, np.inf, 0), 1.0 if state < 0 else -1.0
    if nominal:
        while not test.salt or _passes(test, a) == _passes(test, b):
            state = _next(state)
            test = Test(attribute, 0.0, 0.0, state | 1)
    elif a == a and b == b:
        low, high = min(sign * a, sign * b), max(sign * a, sign * b)
        share = ((state >> 32) & 0x7FFFFFFF) / 2.0**31
        bound = low * (1 - share) + high * share
        test = Test(attribute, sign, bound if low <= bound < high else low, 0)
    return test


@routine
def _partition(rows: np.ndarray, column: np.ndarray, test: Test) -> int:
    """Move the rows that pass to the front, without branching, and count them."""
    count = _uint(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[i], rows[count] = rows[count], row
        count += _uint(_passes(test, column[row]))
    return int64(count)
