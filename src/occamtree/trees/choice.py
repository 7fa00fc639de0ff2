"""Which attribute a node tests."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine, step
from occamtree.trees.columns import MISSING, count_below, label_of
from occamtree.trees.criteria import (
    MISCLASSIFICATION,
    Sample,
    amount_of,
    split_information,
    weight_of,
)
from occamtree.trees.cuts import CutScratch, Known, best_cut
from occamtree.trees.levels import Levels, multiway
from occamtree.trees.slices import is_constant
from occamtree.trees.subsets import Division, best_subset
from occamtree.trees.tree import TOLERANCE

_SLACK = 0.001  # C4.5's allowance on the average gain, and its least split information


class Rules(NamedTuple):
    """What sets one learner's growing apart from another's."""

    criterion: int
    gain_ratio: bool
    min_weight: float  # of a branch
    max_depth: int
    binary: bool  # divide levels into two sets, as CART does
    charge_cuts: bool  # take from a cut's gain the bits that name it, as C4.5 does
    wary_cuts: bool  # C4.5's: a cut must gain something, and leave more rows on each side
    midpoints: bool
    many_levels: float  # an attribute with this many stays out of the average gain


class Candidates(NamedTuple):
    """Each attribute's best test at a node, and the scratch for finding it."""

    gains: np.ndarray  # per unit of weight; -inf if the attribute offers no test
    informations: np.ndarray
    cuts: np.ndarray
    known_tally: np.ndarray
    cut_scratch: CutScratch
    levels: Levels


@step
def choose_attribute(
    rules: Rules,
    sample: Sample,
    tally: np.ndarray,
    columns: np.ndarray,
    start: int,
    end: int,
    level_counts: np.ndarray,
    found: Candidates,
    division: Division | None,
) -> int:
    """Score the slice of every column, and return the best attribute or -1."""
    must_gain = rules.criterion == MISCLASSIFICATION and rules.binary
    best, bar = -1, TOLERANCE if must_gain else -TOLERANCE
    for attribute in range(len(columns)):
        column = columns[attribute, start:end]
        found.gains[attribute] = -np.inf
        if is_constant(column):
            continue
        known = known_rows(sample, tally, column, found.known_tally)
        if known.weight < 2 * rules.min_weight - TOLERANCE:
            continue
        if level_counts[attribute] < 0:
            least, needed = _cut_conditions(rules, known, bar)
            gain, cut, left = best_cut(
                sample, known, found.cut_scratch, least, rules.charge_cuts, needed * sample.weight
            )
            if cut == 0:
                continue
            found.cuts[attribute] = cut
            information = split_information(sample, known.weight, left) if rules.gain_ratio else 0.0
        elif rules.binary:
            gain, left, _ = best_subset(sample, known, found.levels, division, rules.min_weight)
            information = split_information(sample, known.weight, left) if rules.gain_ratio else 0.0
        else:
            gain, information = multiway(sample, known, found.levels, rules.min_weight)
        found.gains[attribute] = gain / sample.weight
        found.informations[attribute] = information / sample.weight
        if not rules.gain_ratio and found.gains[attribute] > bar:
            best, bar = attribute, found.gains[attribute] + TOLERANCE
    return _best_ratio(rules, level_counts, found) if rules.gain_ratio else best


@inline
def known_rows(sample: Sample, tally: np.ndarray, column: np.ndarray, spare: np.ndarray) -> Known:
    count = count_below(column, MISSING)
    if count == len(column):
        return Known(column, tally, sample.weight)
    return Known(column[:count], spare, _take_away(sample, tally, column[count:], spare))


@routine
def _take_away(sample: Sample, tally: np.ndarray, entries: np.ndarray, rest: np.ndarray) -> float:
    weight = sample.weight
    for label in sample.classes:
        rest[label] = tally[label]
    for entry in entries:
        rest[label_of(entry)] -= amount_of(sample, entry)
        weight -= weight_of(sample, entry)
    return weight


@inline
def _cut_conditions(rules: Rules, known: Known, bar: float) -> tuple[float, float]:
    """The least weight on each side of a cut, and the gain that it must beat."""
    if not rules.wary_cuts:
        return rules.min_weight, bar
    least = 0.1 * known.weight / len(known.tally)
    return rules.min_weight if least <= rules.min_weight else min(least, 25.0), max(bar, TOLERANCE)


@inline
def _best_ratio(rules: Rules, level_counts: np.ndarray, found: Candidates) -> int:
    """The highest gain ratio among the candidates of about average gain or more."""
    total, count = 0.0, 0
    for attribute in range(len(level_counts)):
        if found.gains[attribute] > -np.inf and level_counts[attribute] < rules.many_levels:
            total += found.gains[attribute]
            count += 1
    best, bar = -1, -np.inf
    for attribute in range(len(level_counts) if count else 0):
        gain, information = found.gains[attribute], found.informations[attribute]
        if gain >= total / count - _SLACK and information > _SLACK and gain / information > bar:
            best, bar = attribute, gain / information + TOLERANCE
    return best
