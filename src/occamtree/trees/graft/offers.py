"""What one leaf's evidence offers in the all-tests-but-one method, and which offers are kept."""

import math
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import Record, inline, int64, routine
from occamtree.trees.graft.attach import ABOVE, AT_LEVEL, BELOW, GRAFT
from occamtree.trees.graft.evidence import Evidence, Region, best_region, support
from occamtree.trees.graft.regions import Regions
from occamtree.trees.presort import (
    MISSING,
    RANK_SHIFT,
    Ranking,
    count_below,
    midpoint,
    rank_of,
    row_of,
    value_at,
)
from occamtree.trees.sorting import order_by, sort_entries
from occamtree.trees.tree import TOLERANCE, Tree, class_of

NEARBY = np.dtype(
    [
        ("entry", "i8"),
        ("inside", "f8"),  # the weight with which the row has passed every test
        ("beside", "f8"),  # and that with which it has failed exactly one
    ]
)
_SIGNIFICANT = 1.64  # one-sided, at 5%


class Scratch(NamedTuple):
    offers: np.ndarray
    keys: np.ndarray  # by offer
    order: np.ndarray
    has_level: np.ndarray
    weights: np.ndarray  # by row; 0 outside the leaf's evidence
    column: np.ndarray
    spare: np.ndarray
    buckets: np.ndarray
    class_counts: np.ndarray
    no_checkpoints: np.ndarray
    sorted_columns: np.ndarray  # of the whole table, if they are kept


def offer_scratch(table: Table, tree: Tree, sorted_columns: np.ndarray) -> Scratch:
    levels, n_rows, n_classes = table.schema.level_counts, len(table), tree.values.shape[1]
    most = int(np.maximum(levels, 2).sum())
    return Scratch(
        np.empty(most, GRAFT),
        np.empty(most),
        np.empty(most, np.int64),
        np.zeros(levels.max(initial=0), bool),
        np.zeros(n_rows),
        np.empty(n_rows, np.int64),
        np.empty(n_rows, np.int64),
        np.empty(n_rows + 2, np.int64),
        np.empty(n_classes),
        np.empty((0, n_classes)),
        sorted_columns,
    )


@inline
def offer_grafts(
    tree: Tree,
    ranking: Ranking,
    regions: Regions,
    leaf: int,
    parent: int,
    rows: np.ndarray,
    scratch: Scratch,
    grafts: np.ndarray,
) -> int:
    """Write a leaf's grafts, the best first, and return how many they are."""
    judge = leaf if tree.nodes[leaf].weight > 0 else parent
    hits = tree.values[judge, class_of(tree, judge)]
    needed, most_weight = support(hits, tree.nodes[judge].weight), 0.0
    for row in rows:
        scratch.weights[row_of(row.entry)] = row.inside + row.beside
        most_weight = max(most_weight, row.inside + row.beside)
    count = 0
    for attribute in range(len(ranking.level_counts)):
        span, ranks = regions.spans[regions.first_leaf[leaf], attribute], regions.ranks[attribute]
        discrete = ranking.nominal[attribute]
        size = -1 if discrete else _outside_in_order(attribute, span, len(rows), scratch)
        in_order = size >= 0
        if not in_order:
            size = _outside_leaf(rows, ranks, span, discrete, scratch)
        if not _is_significant(size * most_weight, size * most_weight, needed):
            continue
        column = scratch.column[:size]
        if not in_order:
            sort_entries(column, scratch.spare, scratch.buckets)
        evidence = Evidence(
            column,
            scratch.weights,
            scratch.class_counts,
            scratch.no_checkpoints,
            3,
            most_weight,
            np.inf,
        )
        if discrete:
            count = _offer_levels(evidence, attribute, needed, scratch.offers, count)
        else:
            count = _offer_sides(
                ranking, evidence, rows, ranks, span, attribute, needed, scratch.offers, count
            )
    for row in rows:
        scratch.weights[row_of(row.entry)] = 0.0
    return _keep_best(scratch, count, leaf, class_of(tree, leaf), grafts)


@inline
def _outside_in_order(attribute: int, span: Record, n_rows: int, scratch: Scratch) -> int:
    """Pick what `_outside_leaf` gathers from the sorted column; -1 if that would take longer."""
    if len(scratch.sorted_columns) == 0:
        return -1
    column = scratch.sorted_columns[attribute]
    below = column[count_below(column, span.low) : count_below(column, span.own_low)]
    start = count_below(column, max(span.own_low, span.own_high))
    above, size = column[start : count_below(column, span.high)], 0
    if len(below) + len(above) > 2 * n_rows:
        return -1
    for part in below, above:
        for entry in part:
            scratch.column[size] = entry
            size += scratch.weights[row_of(entry)] > 0
    return size


@routine
def _outside_leaf(
    rows: np.ndarray, ranks: np.ndarray, span: Record, discrete: bool, scratch: Scratch
) -> int:
    """Gather the entries whose value the path allows, but the leaf's own rows do not cover."""
    low, high, own_low, own_high = span.low, span.high, span.own_low, span.own_high
    size = 0
    if discrete:
        own_low, own_high = high, low
    for row in rows:
        rank = int64(ranks[row_of(row.entry)])
        scratch.column[size] = row.entry | rank << RANK_SHIFT
        size += (low <= rank) & (rank < high) & ((rank < own_low) | (own_high <= rank))
    if not discrete or size == 0:
        return size
    for entry in scratch.column[:size]:
        scratch.has_level[rank_of(entry)] = False
    for row in rows:
        if row.inside > 0 and ranks[row_of(row.entry)] != MISSING:
            scratch.has_level[ranks[row_of(row.entry)]] = True
    kept = 0
    for entry in scratch.column[:size]:
        scratch.column[kept] = entry
        kept += not scratch.has_level[rank_of(entry)]
    return kept


@inline
def _is_significant(hits: float, total: float, needed: float) -> bool:
    """The normal approximation to a binomial test against the leaf's support."""
    return hits - 0.5 - total * needed > _SIGNIFICANT * math.sqrt(total * needed * (1 - needed))


@inline
def _convinces(region: Region, needed: float) -> bool:
    hits = region.support * (region.weight + 2) - 1
    return region.support > 0 and _is_significant(hits, region.weight, needed)


@inline
def _write(offer: Record, attribute: int, side: int, value: float, region: Region) -> None:
    offer.attribute, offer.side, offer.value = attribute, side, value
    offer.label, offer.support = region.label, region.support


@inline
def _offer_levels(
    evidence: Evidence, attribute: int, needed: float, offers: np.ndarray, count: int
) -> int:
    start = int64(0)
    while start < len(evidence.column):
        level = rank_of(evidence.column[start])
        stop = count_below(evidence.column, level + 1)
        region = best_region(evidence, start, stop, needed + TOLERANCE)
        if _convinces(region, needed):
            _write(offers[count], attribute, int64(AT_LEVEL), float(level), region)
            count += 1
        start = stop
    return count


@inline
def _offer_sides(
    ranking: Ranking,
    evidence: Evidence,
    rows: np.ndarray,
    ranks: np.ndarray,
    span: Record,
    attribute: int,
    needed: float,
    offers: np.ndarray,
    count: int,
) -> int:
    column = evidence.column
    for side in range(BELOW, ABOVE + 1):
        start = 0 if side == BELOW else len(column)
        stop = count_below(column, span.own_low if side == BELOW else span.own_high)
        region = best_region(evidence, start, stop, needed + TOLERANCE)
        if _convinces(region, needed):
            edge = rank_of(column[region.edge - (side == BELOW)])
            inner = value_at(ranking, attribute, edge)
            outer = value_at(ranking, attribute, _next_rank(rows, ranks, edge, side))
            threshold = midpoint(min(inner, outer), max(inner, outer))
            _write(offers[count], attribute, side, threshold, region)
            count += 1
    return count


@routine
def _next_rank(rows: np.ndarray, ranks: np.ndarray, edge: int, side: int) -> int:
    """The nearest rank of the evidence past a region's edge; the edge itself if there is none."""
    direction, nearest = 1 if side == BELOW else -1, MISSING
    for row in rows:
        rank = ranks[row_of(row.entry)]
        distance = (rank - edge) * direction
        nearest = min(nearest, distance if distance > 0 and rank != MISSING else MISSING)
    return edge if nearest == MISSING else edge + nearest * direction


@inline
def _keep_best(scratch: Scratch, count: int, leaf: int, own: int, grafts: np.ndarray) -> int:
    """Order the offers; those of the leaf's own class matter only above one of another."""
    for i in range(count):
        scratch.keys[i] = np.rint(scratch.offers[i].support * 2.0**40)
    order_by(scratch.keys[:count], scratch.order[:count])
    dropped = 0
    while dropped < count and scratch.offers[scratch.order[dropped]].label == own:
        dropped += 1
    for i in range(count - dropped):
        grafts[i] = scratch.offers[scratch.order[count - 1 - i]]
        grafts[i].leaf = leaf
    return count - dropped
