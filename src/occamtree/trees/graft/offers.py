"""Choosing one leaf's grafts from its nearby rows, in the all-tests-but-one method (see `atbop`).

An *offer* is a candidate graft. A continuous attribute offers its best region below the leaf's
rows and its best region above them. A nominal attribute offers each level that the leaf's rows
lack (see `nearby`).

Let L be the leaf's support for its class (see `evidence`). An offer whose rows weigh `total`, with
`hits` in its class, stands if its support is above L and a binomial test finds that significant:

    (hits - 0.5 - total L) / sqrt(total L (1 - L)) > 1.64.

The offers that stand are grafted as a chain, with the best supported nearest the root. Of two
with equal support, the later offer is the nearer.
"""

import math
from typing import NamedTuple

import numpy as np

from occamtree.data.table import Table
from occamtree.jit import Record, inline, int64, routine
from occamtree.trees.graft.attach import ABOVE, AT_LEVEL, BELOW, GRAFT
from occamtree.trees.graft.evidence import (
    LEAST_CHECKPOINT_SHIFT,
    Evidence,
    Region,
    best_region,
    support,
)
from occamtree.trees.graft.nearby import Gathering, Projection, gather_open_entries, new_gathering
from occamtree.trees.graft.regions import Regions
from occamtree.trees.presort import (
    MISSING,
    Ranking,
    count_below,
    midpoint,
    rank_of,
    row_of,
    value_at,
)
from occamtree.trees.sorting import order_by, sort_entries
from occamtree.trees.tree import TOLERANCE, Tree, class_of

_CRITICAL_Z = 1.64  # one-sided, at 5%
_SUPPORT_STEPS = 2.0**40  # supports are sorted this finely, so that rounding errors break no ties


class Scratch(NamedTuple):
    """The memory for one leaf after another."""

    offers: np.ndarray  # of GRAFT; as many as one leaf can have
    offer_keys: np.ndarray  # for sorting the offers
    offer_order: np.ndarray
    gathering: Gathering
    spare_entries: np.ndarray  # for sorting the gathered entries
    buckets: np.ndarray
    class_weights: np.ndarray  # for `Evidence`
    no_checkpoints: np.ndarray  # each entry is searched about once, so they would not pay


def new_scratch(table: Table, tree: Tree, sorted_columns: np.ndarray) -> Scratch:
    """Allocate the memory for `graft_leaf`. The table's `sorted_columns` may be empty."""
    n_classes = tree.values.shape[1]
    max_offers = int(np.maximum(table.schema.level_counts, 2).sum())  # its levels, or two sides
    return Scratch(
        offers=np.empty(max_offers, GRAFT),
        offer_keys=np.empty(max_offers),
        offer_order=np.empty(max_offers, np.int64),
        gathering=new_gathering(table, sorted_columns),
        spare_entries=np.empty(len(table), np.int64),
        buckets=np.empty(len(table) + 2, np.int64),
        class_weights=np.empty(n_classes),
        no_checkpoints=np.empty((0, n_classes)),
    )


@inline
def graft_leaf(
    tree: Tree,
    ranking: Ranking,
    regions: Regions,
    leaf: int,
    parent: int,
    rows: np.ndarray,
    scratch: Scratch,
    grafts: np.ndarray,
) -> int:
    """Write the grafts that a leaf's nearby `rows` support, the best first, and count them."""
    # An empty leaf says nothing about its class, so the offers must beat its parent instead.
    reference = leaf if tree.nodes[leaf].weight > 0 else parent
    hits = tree.values[reference, class_of(tree, reference)]
    leaf_support = support(hits, tree.nodes[reference].weight)

    weights = scratch.gathering.weights
    max_weight = 0.0
    for row in rows:
        weight = row.inside + row.beside
        weights[row_of(row.entry)] = weight
        max_weight = max(max_weight, weight)

    n_offers = int64(0)
    for attribute in range(len(ranking.nominal)):
        projection = Projection(
            attribute=attribute,
            is_nominal=ranking.nominal[attribute],
            span=regions.spans[regions.first_leaf[leaf], attribute],
            rows=rows,
            ranks=regions.ranks[attribute],
        )
        n_offers += _add_offers(ranking, projection, leaf_support, max_weight, scratch, n_offers)

    for row in rows:
        weights[row_of(row.entry)] = 0.0
    return _chain_offers(scratch, n_offers, leaf, class_of(tree, leaf), grafts)


@inline
def _add_offers(
    ranking: Ranking,
    projection: Projection,
    leaf_support: float,
    max_weight: float,
    scratch: Scratch,
    n_offers: int,
) -> int:
    """Write the offers of one attribute after the first `n_offers`, and count them."""
    size, is_sorted = gather_open_entries(projection, scratch.gathering)
    max_hits = size * max_weight
    if not _is_significant(hits=max_hits, total=max_hits, leaf_support=leaf_support):
        return 0  # too few rows, even if all were of one class

    column = scratch.gathering.column[:size]
    if not is_sorted:
        sort_entries(column, scratch.spare_entries, scratch.buckets)
    evidence = Evidence(
        column=column,
        weights=scratch.gathering.weights,
        class_weights=scratch.class_weights,
        checkpoints=scratch.no_checkpoints,
        checkpoint_shift=LEAST_CHECKPOINT_SHIFT,
        max_weight=max_weight,
        max_gain=np.inf,
    )
    offers = scratch.offers[n_offers:]
    if projection.is_nominal:
        return _offer_levels(projection.attribute, evidence, leaf_support, offers)
    return _offer_sides(ranking, projection, evidence, leaf_support, offers)


@inline
def _offer_levels(
    attribute: int, evidence: Evidence, leaf_support: float, offers: np.ndarray
) -> int:
    """Write an offer for each level of the evidence that stands the test, and count them."""
    n_offers = 0
    start = int64(0)
    while start < len(evidence.column):
        level = rank_of(evidence.column[start])
        stop = count_below(evidence.column, level + 1)
        region = best_region(evidence, start, stop, leaf_support + TOLERANCE)
        if _stands(region, leaf_support):
            _write_offer(offers[n_offers], attribute, int64(AT_LEVEL), float(level), region)
            n_offers += 1
        start = stop
    return n_offers


@inline
def _offer_sides(
    ranking: Ranking,
    projection: Projection,
    evidence: Evidence,
    leaf_support: float,
    offers: np.ndarray,
) -> int:
    """Write an offer for the best region on each side, if it stands the test, and count them.

    Its threshold is midway from the region's last value to the next one among the nearby rows.
    """
    attribute = projection.attribute
    column = evidence.column
    n_offers = 0
    for side in range(BELOW, ABOVE + 1):
        if side == BELOW:
            start = 0
            stop = count_below(column, projection.span.rows_low)
        else:
            start = len(column)
            stop = count_below(column, projection.span.rows_high)
        region = best_region(evidence, start, stop, leaf_support + TOLERANCE)
        if not _stands(region, leaf_support):
            continue

        last_position = region.edge - 1 if side == BELOW else region.edge
        last_rank = rank_of(column[last_position])
        last_value = value_at(ranking, attribute, last_rank)
        next_value = value_at(ranking, attribute, _next_rank(projection, last_rank, side))
        threshold = midpoint(min(last_value, next_value), max(last_value, next_value))
        _write_offer(offers[n_offers], attribute, side, threshold, region)
        n_offers += 1
    return n_offers


@routine
def _next_rank(projection: Projection, last_rank: int, side: int) -> int:
    """Return the nearby rows' first rank past a region's `last_rank`; that itself if none is."""
    direction = 1 if side == BELOW else -1
    out_of_reach = MISSING  # no two ranks are this far apart
    least_distance = out_of_reach
    for row in projection.rows:
        rank = projection.ranks[row_of(row.entry)]
        distance = (rank - last_rank) * direction
        is_past = distance > 0 and rank != MISSING
        least_distance = min(least_distance, distance if is_past else out_of_reach)
    if least_distance == out_of_reach:
        return last_rank
    return last_rank + least_distance * direction


@inline
def _stands(region: Region, leaf_support: float) -> bool:
    """Return whether a search found a region, and one significantly better than the leaf."""
    hits = region.support * (region.weight + 2) - 1  # the inverse of `support`
    return region.support > 0 and _is_significant(hits, region.weight, leaf_support)


@inline
def _is_significant(hits: float, total: float, leaf_support: float) -> bool:
    """Return whether `hits` of `total` are too many for a class of probability `leaf_support`.

    This is the normal approximation to the binomial test, with a continuity correction.
    """
    expected_hits = total * leaf_support
    deviation = math.sqrt(expected_hits * (1 - leaf_support))
    return hits - 0.5 - expected_hits > _CRITICAL_Z * deviation


@inline
def _write_offer(offer: Record, attribute: int, side: int, value: float, region: Region) -> None:
    offer.attribute = attribute
    offer.side = side
    offer.value = value
    offer.label = region.label
    offer.support = region.support


@inline
def _chain_offers(
    scratch: Scratch, n_offers: int, leaf: int, leaf_class: int, grafts: np.ndarray
) -> int:
    """Copy a leaf's offers to `grafts`, the best supported first, and return how many are kept.

    An offer of the leaf's class only shields its region from weaker offers of other classes. So
    those at the weak end of the chain change nothing, and are dropped.
    """
    offers = scratch.offers
    weakest_first = scratch.offer_order[:n_offers]
    for i in range(n_offers):
        scratch.offer_keys[i] = np.rint(offers[i].support * _SUPPORT_STEPS)
    order_by(scratch.offer_keys[:n_offers], weakest_first)

    n_dropped = 0
    while n_dropped < n_offers and offers[weakest_first[n_dropped]].label == leaf_class:
        n_dropped += 1
    n_kept = n_offers - n_dropped
    for i in range(n_kept):
        grafts[i] = offers[weakest_first[n_offers - 1 - i]]
        grafts[i].leaf = leaf
    return n_kept
