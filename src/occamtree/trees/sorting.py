"""Sorting inside compiled code, without allocating."""

import numpy as np

from occamtree.jit import inline, routine
from occamtree.trees.tree import clear

_FEW_KEYS = 100  # comparing all their pairs has no branches, and so is faster
_SMALL_GAP = 12  # below this, Shell sort goes straight to its last pass


@routine
def sort_together(keys: np.ndarray, items: np.ndarray) -> None:
    """Sort both arrays by `keys`, and by `items` where keys tie.

    This is Shell sort: insertion sort among elements a gap apart, with a gap that shrinks to 1.
    """
    gap = len(keys)
    while gap > 1:
        # Gaps are odd, since an even one never compares an even position with an odd one.
        # Each is 4/11 of the last: the gaps shrink by a factor of 2.75.
        gap = 1 if gap < _SMALL_GAP else (gap * 4 // 11) | 1
        for start in range(gap, len(keys)):
            key = keys[start]
            item = items[start]
            position = start
            while position >= gap:
                earlier = position - gap
                goes_first = keys[earlier] > key or (keys[earlier] == key and items[earlier] > item)
                if not goes_first:
                    break
                keys[position] = keys[earlier]
                items[position] = items[earlier]
                position = earlier
            keys[position] = key
            items[position] = item


@inline
def order_by(keys: np.ndarray, order: np.ndarray) -> None:
    """Fill `order` with the positions of the keys from least to greatest, as a stable argsort does.

    The keys themselves may be reordered.
    """
    if len(keys) > _FEW_KEYS:
        for i in range(len(keys)):
            order[i] = i
        sort_together(keys, order)
        return
    for i in range(len(keys)):
        n_before = 0
        for other in range(len(keys)):
            wins_tie = (keys[other] == keys[i]) & (other < i)  # `and` and `or` would branch
            n_before += (keys[other] < keys[i]) | wins_tie
        order[n_before] = i


@routine
def sort_entries(entries: np.ndarray, spare: np.ndarray, buckets: np.ndarray) -> None:
    """Sort integers that are not negative, by dealing them into buckets and sorting each bucket.

    There are about as many buckets as entries, so most hold one entry or none. `spare` and
    `buckets` are scratch, and `buckets` needs two places more than there are entries.
    """
    size = len(entries)
    least = greatest = entries[0]
    for entry in entries:
        least = min(least, entry)
        greatest = max(greatest, entry)
    shift = 0  # each bucket spans 2 ** shift integers
    while (greatest - least) >> shift >= size:
        shift += 1

    # Count each bucket one place further on, so that the running sums are where the buckets start.
    clear(buckets[: size + 2])
    for i in range(size):
        spare[i] = entries[i]
        bucket = (entries[i] - least) >> shift
        buckets[bucket + 1] += 1
    for bucket in range(size):
        buckets[bucket + 1] += buckets[bucket]

    # Dealing moves each bucket's start to its end.
    for entry in spare[:size]:
        bucket = (entry - least) >> shift
        entries[buckets[bucket]] = entry
        buckets[bucket] += 1

    start = 0
    for end in buckets[:size]:
        if end - start > 1:
            sort_together(entries[start:end], spare[start:end])  # only the keys matter here
        start = end
