"""The part of a long table that the search learns from. All rows still count in the leaves.

A small model gains little from more than some tens of thousands of rows, unless they are of a rare
class. So each class keeps the same number of rows, or all that it has. The rows that are kept take
over the weight of those that are not, which leaves every probability as it was.
"""

import math
from dataclasses import replace

import numpy as np

from occamtree.trees.teaching.canonical import Canonical
from occamtree.trees.teaching.settings import Settings


def search_sample(data: Canonical, settings: Settings) -> Canonical:
    """The sample, with only as many folds as hold out enough of it."""
    n_rows = len(data.table)
    n_wanted = max(settings.search_rows, round(settings.search_share * n_rows))
    if n_rows > n_wanted:
        data = _thinned(data, n_wanted)
    n_units = len(np.unique(data.units))  # the rows of one group are a single piece of evidence
    n_needed = math.ceil(len(data.folds) * settings.enough_held_out / n_units)
    folds = [is_held_out for is_held_out in data.folds if 0 < is_held_out.mean() < 1]
    return data._replace(folds=folds[:n_needed])


def _thinned(data: Canonical, n_wanted: int) -> Canonical:
    """The first rows of each class. The canonical order is a shuffled one."""
    table = data.table
    classes = table.y if table.schema.target.discrete else np.zeros(len(table), int)
    class_sizes = np.bincount(classes)
    quota = _quota(class_sizes, n_wanted)
    by_class = classes.argsort(kind="stable")
    class_starts = class_sizes.cumsum() - class_sizes
    place_in_class = np.arange(len(table)) - class_starts[classes[by_class]]
    rows = np.sort(by_class[place_in_class < quota])

    stands_for = np.maximum(class_sizes / quota, 1)[classes[rows]]
    weights = data.weights[rows] * stands_for
    return data._replace(
        table=replace(table.take(rows), sizes=data.row_counts[rows] * stands_for),
        weights=weights / weights.mean(),
        units=data.units[rows],
        folds=[is_held_out[rows] for is_held_out in data.folds],
        users_y=data.users_y[rows],
        users_weights=data.users_weights[rows] * stands_for,
    )


def _quota(class_sizes: np.ndarray, n_wanted: int) -> int:
    """The most rows that a class may keep, if about `n_wanted` are kept in all."""
    rising = np.sort(class_sizes)
    in_smaller_classes = rising.cumsum() - rising
    n_sharing = np.arange(len(rising), 0, -1)
    # If the classes before this one are kept whole, the rest share what is left equally.
    return max(1, int(((n_wanted - in_smaller_classes) / n_sharing).max()))
