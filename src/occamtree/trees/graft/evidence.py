"""The region, grown from one end of a sorted column, that best supports a class."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.presort import label_of, rank_of, row_of
from occamtree.trees.tree import TOLERANCE, clear, majority_class


class Evidence(NamedTuple):
    column: np.ndarray  # sorted entries
    weights: np.ndarray  # by row
    class_counts: np.ndarray  # scratch
    checkpoints: np.ndarray  # the class counts before every 2**shift entries; may be empty
    shift: int
    most_weight: float  # of one row
    most_gain: float  # see `most_gain`; infinity if it is not known


class Region(NamedTuple):
    support: float  # 0 if no region beat the support to beat
    label: int
    edge: int  # the position between entries at which it ends
    weight: float


@inline
def support(hits: float, total: float) -> float:
    """Laplace's estimate that a region has a class: (hits + 1) / (total + 2)."""
    return (hits + 1.0) / (total + 2.0)


@routine
def set_checkpoints(evidence: Evidence) -> None:
    class_counts, stride = evidence.class_counts, 1 << evidence.shift
    clear(class_counts)
    for segment in range((len(evidence.column) >> evidence.shift) + 1):
        for label in range(len(class_counts)):
            evidence.checkpoints[segment, label] = class_counts[label]
        for entry in evidence.column[segment * stride : (segment + 1) * stride]:
            class_counts[label_of(entry)] += evidence.weights[row_of(entry)]


@inline
def most_gain(evidence: Evidence, least_support: float, lowest: np.ndarray) -> float:
    """The most shortfall that any run of entries can make up, at `least_support` or more.

    A run's gain for a class is that class's weight, less `least_support` times all the weight.
    `lowest` is scratch for each class's lowest running sum of that.
    """
    class_counts, total, most = evidence.class_counts, 0.0, 0.0
    clear(class_counts)
    clear(lowest)
    for entry in evidence.column:
        label, weight = label_of(entry), evidence.weights[row_of(entry)]
        lowest[label] = min(lowest[label], class_counts[label] - least_support * total)
        class_counts[label] += weight
        total += weight
        most = max(most, class_counts[label] - least_support * total - lowest[label])
    return most + 1000 * TOLERANCE * total


@routine
def best_region(evidence: Evidence, start: int, stop: int, support_to_beat: float) -> Region:
    """Of the regions from position `start` toward `stop`, the smallest with the most support.

    One row adds little support, so while a region is far behind the search skips to a checkpoint.
    """
    column, class_counts, shift = evidence.column, evidence.class_counts, evidence.shift
    best, total, hits = Region(0.0, 0, 0, 0.0), 0.0, 0.0
    at, direction = start, 1 if start < stop else -1
    clear(class_counts)
    while at != stop:
        entry = column[np.uint64(at + (direction >> 1))]
        at += direction
        weight = evidence.weights[row_of(entry)]
        class_counts[label_of(entry)] += weight
        total, hits = total + weight, max(hits, class_counts[label_of(entry)])
        shortfall = support_to_beat * (total + 2.0) - (hits + 1.0)
        if shortfall < 0:
            if at == stop or rank_of(column[at + (direction >> 1)]) != rank_of(entry):
                best = Region(support(hits, total), majority_class(class_counts), at, total)
                support_to_beat = best.support + TOLERANCE
        elif shortfall > evidence.most_gain:
            break
        elif at & ((1 << shift) - 1) == 0:
            catch_up = (1.0 - support_to_beat) * evidence.most_weight  # by one more row, at most
            if shortfall > catch_up * abs(stop - at):
                break
            leap = int(shortfall / catch_up) >> shift if len(evidence.checkpoints) else 0
            here, there = at >> shift, (at >> shift) + direction * leap
            for label in range(len(class_counts) if leap else 0):
                more = abs(evidence.checkpoints[there, label] - evidence.checkpoints[here, label])
                class_counts[label] += more
                total, hits = total + more, max(hits, class_counts[label])
            at = there << shift
    return best
