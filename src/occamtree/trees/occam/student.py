"""Growing a full tree on a lesson, with CART's grower.

The grower takes one label for each row, so a soft label is handed to it in one of three ways.

    a number       as it is
    two classes    as the number arcsin √p. Squared distance on that scale is close to log loss, so
                   a step from 1% to 5% counts for as much as one from 40% to 52%.
    more classes   as a few draws from it, which share the row's weight, and are parted by entropy

That ranks the rows best. Growing `by_gini`, which for two classes is squared distance in p itself,
tends to other tests, and at times makes fewer errors with few leaves.
"""

from dataclasses import replace

import numpy as np

from occamtree.data.table import Attribute, Table
from occamtree.trees.grow.builder import grow
from occamtree.trees.grow.criteria import ENTROPY, GINI, SQUARED_ERROR
from occamtree.trees.grow.splitter import GrowthParams
from occamtree.trees.teaching.lesson import Lesson
from occamtree.trees.tree import Tree

_MOST_DRAWS = 4  # for one row
_ENOUGH_DRAWS = 120_000  # in all; a long lesson needs fewer for each row


def grow_student(
    lesson: Lesson, min_leaf_rows: float, max_depth: int, n_jobs: int | None, by_gini: bool
) -> Tree:
    """Only real rows count toward `min_leaf_rows`, or as evidence about many levels."""
    if lesson.soft_labels.shape[1] > 2:
        table, weights = _as_draws(lesson)
        criterion = GINI if by_gini else ENTROPY
    else:
        table, weights = _as_numbers(lesson, by_gini)
        criterion = SQUARED_ERROR
    params = GrowthParams(
        criterion=criterion,
        gain_ratio=False,
        min_leaf_size=float(min_leaf_rows),
        midpoints=True,
        max_depth=max_depth,
        share_missing=False,
        level_penalty=True,
    )
    return grow(table, weights, params, n_jobs)


def _as_numbers(lesson: Lesson, by_gini: bool) -> tuple[Table, np.ndarray]:
    """The lesson as a regression: on its number, or on the probability of its last class."""
    targets = lesson.soft_labels[:, -1].copy()
    if lesson.schema.target.discrete and not by_gini:
        targets = np.arcsin(np.sqrt(targets.clip(0, 1)))
    schema = replace(lesson.schema, target=Attribute("soft label"))
    return Table(schema, lesson.cells, targets, sizes=lesson.row_counts), lesson.weights


def _as_draws(lesson: Lesson) -> tuple[Table, np.ndarray]:
    """A row for each class that is drawn. Evenly spaced draws follow the probabilities closest."""
    n_rows = len(lesson.cells)
    n_draws = int(np.clip(_ENOUGH_DRAWS // n_rows, 1, _MOST_DRAWS))
    offsets = np.random.default_rng(0).random((n_rows, 1))
    # The draws lie 1 / n_draws apart along a row's cumulative probabilities, from a random offset.
    drawn_so_far = np.floor(n_draws * lesson.soft_labels.cumsum(axis=1) + offsets)
    draws = np.diff(drawn_so_far, prepend=0)
    rows, classes = np.nonzero(draws > 0)
    shares = draws[rows, classes] / n_draws
    table = Table(
        lesson.schema,
        X=lesson.cells[rows],
        y=classes.astype(np.int32),
        sizes=shares * lesson.row_counts[rows],
    )
    return table, shares * lesson.weights[rows]
