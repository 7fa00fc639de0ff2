"""Finding the region of a sorted column that best supports a class.

A region is a run of entries. It begins at a fixed position and grows, up or down the column, by
one distinct value at a time. Positions lie between entries: position i is just before entry i.

If a region's rows weigh `total`, and those of its heaviest class weigh `hits`, then

    support = (hits + 1) / (total + 2).

It beats a support s when its *shortfall*, s (total + 2) - (hits + 1), is negative. One more row
of weight w lowers the shortfall by at most (1 - s) w. So a region that is far behind cannot win
for many rows to come, and the search skips those rows with the help of *checkpoints*: the class
weights of the column up to every 2**checkpoint_shift-th position.
"""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.presort import label_of, rank_of, row_of
from occamtree.trees.tree import TOLERANCE, clear, majority_class

LEAST_CHECKPOINT_SHIFT = 3  # a search asks whether to skip or stop at most every 8 entries
_GAIN_MARGIN = 1000 * TOLERANCE  # for each unit of weight, so that rounding ends no search early


class Evidence(NamedTuple):
    """The rows that speak for or against grafts on one attribute."""

    column: np.ndarray  # their entries, sorted, and without missing values
    weights: np.ndarray  # by row
    class_weights: np.ndarray  # scratch
    checkpoints: np.ndarray  # by checkpoint and class; if empty, no rows are skipped
    checkpoint_shift: int
    max_weight: float  # of one row
    max_gain: float  # see `max_gain_of`; infinity if it is not known


class Region(NamedTuple):
    """The result of a search."""

    support: float  # 0 if no region was good enough
    label: int  # its heaviest class
    edge: int  # the position to which it has grown
    weight: float


@inline
def support(hits: float, total: float) -> float:
    """Return Laplace's estimate of the probability of a class with `hits` of `total` weight."""
    return (hits + 1.0) / (total + 2.0)


@routine
def set_checkpoints(evidence: Evidence) -> None:
    """Record the weight of each class in the part of the column before each checkpoint."""
    class_weights = evidence.class_weights
    stride = 1 << evidence.checkpoint_shift
    n_checkpoints = (len(evidence.column) >> evidence.checkpoint_shift) + 1
    clear(class_weights)
    for checkpoint in range(n_checkpoints):
        for label in range(len(class_weights)):
            evidence.checkpoints[checkpoint, label] = class_weights[label]
        start = checkpoint * stride
        for entry in evidence.column[start : start + stride]:
            class_weights[label_of(entry)] += evidence.weights[row_of(entry)]


@inline
def max_gain_of(
    column: np.ndarray,
    weights: np.ndarray,
    least_support: float,
    class_weights: np.ndarray,
    lowest_gains: np.ndarray,
) -> float:
    """Return the most shortfall that any run of entries can make up, at `least_support` or more.

    A search whose shortfall is greater can stop, since no further rows could make it win. The
    bound has a small margin, so that rounding stops no search early.

    A run's gain for a class is that class's weight, less `least_support` times all the weight.
    The best run that ends at an entry begins where the running gain was lowest. `class_weights`
    and `lowest_gains` are scratch, by class.
    """
    clear(class_weights)
    clear(lowest_gains)
    total = 0.0
    max_gain = 0.0
    for entry in column:
        label = label_of(entry)
        weight = weights[row_of(entry)]
        gain_before = class_weights[label] - least_support * total
        lowest_gains[label] = min(lowest_gains[label], gain_before)
        class_weights[label] += weight
        total += weight
        gain_after = class_weights[label] - least_support * total
        max_gain = max(max_gain, gain_after - lowest_gains[label])
    return max_gain + _GAIN_MARGIN * total


@routine
def best_region(evidence: Evidence, start: int, stop: int, support_to_beat: float) -> Region:
    """Return the best supported region that grows from position `start` toward `stop`.

    The smallest wins a tie. If none beats `support_to_beat`, the result has a support of 0.
    """
    column = evidence.column
    class_weights = evidence.class_weights
    shift = evidence.checkpoint_shift
    checkpoint_mask = (1 << shift) - 1
    direction = 1 if start < stop else -1
    next_offset = 0 if start < stop else -1  # from the edge to the entry that joins next

    best = Region(support=0.0, label=0, edge=0, weight=0.0)
    clear(class_weights)
    total = 0.0
    hits = 0.0
    edge = start
    while edge != stop:
        entry = column[np.uint64(edge + next_offset)]
        edge += direction
        weight = evidence.weights[row_of(entry)]
        label = label_of(entry)
        class_weights[label] += weight
        total += weight
        hits = max(hits, class_weights[label])

        shortfall = support_to_beat * (total + 2.0) - (hits + 1.0)
        if shortfall < 0:
            ends_a_value = edge == stop or rank_of(column[edge + next_offset]) != rank_of(entry)
            if ends_a_value:
                best = Region(
                    support=support(hits, total),
                    label=majority_class(class_weights),
                    edge=edge,
                    weight=total,
                )
                support_to_beat = best.support + TOLERANCE
        elif shortfall > evidence.max_gain:
            break
        elif edge & checkpoint_mask == 0:
            max_gain_per_row = (1.0 - support_to_beat) * evidence.max_weight
            if shortfall > max_gain_per_row * abs(stop - edge):
                break
            if len(evidence.checkpoints):
                n_hopeless_rows = int(shortfall / max_gain_per_row)
                checkpoint = edge >> shift
                landing = checkpoint + direction * (n_hopeless_rows >> shift)
                if landing != checkpoint:
                    total, hits = _add_skipped_rows(evidence, checkpoint, landing, total, hits)
                    edge = landing << shift
    return best


@inline
def _add_skipped_rows(
    evidence: Evidence, checkpoint: int, landing: int, total: float, hits: float
) -> tuple[float, float]:
    """Add the rows between two checkpoints to a region, and return its new `total` and `hits`."""
    checkpoints = evidence.checkpoints
    class_weights = evidence.class_weights
    for label in range(len(class_weights)):
        skipped_weight = abs(checkpoints[landing, label] - checkpoints[checkpoint, label])
        class_weights[label] += skipped_weight
        total += skipped_weight
        hits = max(hits, class_weights[label])
    return total, hits
