"""Sorting inside compiled code, without allocating."""

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.tree import clear

_FEW_KEYS = 100  # comparing all their pairs has no branches, and so is faster


@routine
def sort_together(keys: np.ndarray, items: np.ndarray) -> None:
    """Shell-sort `items` by `keys`, and by their own value where keys tie."""
    gap = len(keys)
    while gap > 1:
        gap = 1 if gap < 12 else (gap * 4 // 11) | 1
        for start in range(gap, len(keys)):
            key, item, at = keys[start], items[start], start
            while at >= gap and (
                keys[at - gap] > key or (keys[at - gap] == key and items[at - gap] > item)
            ):
                keys[at], items[at] = keys[at - gap], items[at - gap]
                at -= gap
            keys[at], items[at] = key, item


@inline
def order_by(keys: np.ndarray, order: np.ndarray) -> None:
    """The positions of the keys, from the least; the first on a tie. It may reorder the keys."""
    for i in range(len(keys)):
        place = i
        if len(keys) <= _FEW_KEYS:
            place = 0
            for other in range(len(keys)):
                place += (keys[other] < keys[i]) | ((keys[other] == keys[i]) & (other < i))
        order[place] = i
    if len(keys) > _FEW_KEYS:
        sort_together(keys, order)


@routine
def sort_entries(entries: np.ndarray, spare: np.ndarray, buckets: np.ndarray) -> None:
    """Sort integers that are not negative: deal them into about as many buckets, then tidy up.

    `buckets` needs two places more than there are entries.
    """
    size, least, most = len(entries), entries[0], entries[0]
    for entry in entries:
        least, most = min(least, entry), max(most, entry)
    shift = 0
    while (most - least) >> shift >= size:
        shift += 1
    clear(buckets[: size + 2])
    for i in range(size):
        spare[i] = entries[i]
        buckets[((entries[i] - least) >> shift) + 1] += 1
    for bucket in range(size):
        buckets[bucket + 1] += buckets[bucket]
    for entry in spare[:size]:
        bucket = (entry - least) >> shift
        entries[buckets[bucket]] = entry
        buckets[bucket] += 1
    start = 0
    for end in buckets[:size]:
        if end - start > 1:
            sort_together(entries[start:end], spare[start:end])
        start = end
