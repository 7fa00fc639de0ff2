"""The region, grown from one end of a sorted column, that best supports a class."""

from typing import NamedTuple

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.columns import label_of, rank_of, row_of
from occamtree.trees.tree import TOLERANCE, clear, heaviest


class Evidence(NamedTuple):
    column: np.ndarray  # sorted entries
    weights: np.ndarray  # by row
    tally: np.ndarray  # scratch
    checkpoints: np.ndarray  # the tally before every 2**shift entries; may be empty
    shift: int
    most_weight: float  # of one row


class Region(NamedTuple):
    support: float  # 0 if none was good enough
    label: int
    edge: int  # the position between entries at which it ends
    weight: float


@inline
def support(hits: float, total: float) -> float:
    """Laplace's estimate that a region has a class: (hits + 1) / (total + 2)."""
    return (hits + 1.0) / (total + 2.0)


@routine
def set_checkpoints(evidence: Evidence) -> None:
    tally, stride = evidence.tally, 1 << evidence.shift
    clear(tally)
    for block in range((len(evidence.column) >> evidence.shift) + 1):
        for label in range(len(tally)):
            evidence.checkpoints[block, label] = tally[label]
        for entry in evidence.column[block * stride : (block + 1) * stride]:
            tally[label_of(entry)] += evidence.weights[row_of(entry)]


@routine
def best_region(evidence: Evidence, start: int, stop: int, bar: float) -> Region:
    """Of the regions from position `start` toward `stop`, the smallest of most support over `bar`.

    A region that falls far short cannot catch up soon, so the search leaps between checkpoints.
    """
    column, tally, shift = evidence.column, evidence.tally, evidence.shift
    best, total, hits = Region(0.0, 0, 0, 0.0), 0.0, 0.0
    at, direction = start, 1 if start < stop else -1
    clear(tally)
    while at != stop:
        entry = column[np.uint64(at + (direction >> 1))]
        at += direction
        weight = evidence.weights[row_of(entry)]
        tally[label_of(entry)] += weight
        total, hits = total + weight, max(hits, tally[label_of(entry)])
        shortfall = bar * (total + 2.0) - (hits + 1.0)
        if shortfall < 0:
            if at == stop or rank_of(column[at + (direction >> 1)]) != rank_of(entry):
                best = Region(support(hits, total), heaviest(tally), at, total)
                bar = best.support + TOLERANCE
        elif at & ((1 << shift) - 1) == 0:
            catch_up = (1.0 - bar) * evidence.most_weight  # the most that one more row can make up
            if shortfall > catch_up * abs(stop - at):
                break
            leap = int(shortfall / catch_up) >> shift if len(evidence.checkpoints) else 0
            here, there = at >> shift, (at >> shift) + direction * leap
            for label in range(len(tally) if leap else 0):
                more = abs(evidence.checkpoints[there, label] - evidence.checkpoints[here, label])
                tally[label] += more
                total, hits = total + more, max(hits, tally[label])
            at = there << shift
    return best
