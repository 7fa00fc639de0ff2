"""Gradient boosting (Friedman, 2001), with the project's own grower and router.

Each row has a score: the predicted number, the log odds of the second of two classes, or else a
log probability for each class. A round grows a shallow regression tree on a random half of the
rows, toward each row's Newton step, gradient / hessian. Each leaf then adds to its rows' scores

    learning rate x sum of gradients / (sum of hessians + ridge)

With many classes one tree serves them all. It is grown on a random projection of the gradients
(Iosipoi and Vakhrushev, 2022), and its leaves take a step for every class.

Each fold has a booster. They advance together, and stop when their held-out rows gain no more. A
last booster then goes as far on all the rows, in twice as many half steps, which is smoother.
"""

import math
from dataclasses import replace

import numpy as np

from occamtree.data.table import Attribute, Table
from occamtree.trees.grow.builder import grow
from occamtree.trees.grow.columns import columns_of
from occamtree.trees.grow.criteria import SQUARED_ERROR
from occamtree.trees.grow.splitter import GrowthParams
from occamtree.trees.outputs import ScoredTree
from occamtree.trees.route import apply
from occamtree.trees.teaching.canonical import Canonical
from occamtree.trees.teaching.settings import Settings
from occamtree.trees.teaching.totals import label_matrix, node_totals

_MOST_BINNED_LEVELS = 1024  # a column with more is sorted instead
_MOST_LEAVES_OF_FEW_ROWS = 40  # a small table allows smaller leaves
_LEAST_HESSIAN = 0.02  # of the mean; it bounds the step of a row that was predicted very wrongly


class _Problem:
    """What the folds' boosters share."""

    def __init__(self, data: Canonical, settings: Settings) -> None:
        self.cells = data.table.X
        self.classifies = data.table.schema.target.discrete
        self.settings = settings
        labels = label_matrix(data.table)
        self.targets = labels[:, 1:].copy() if labels.shape[1] == 2 else labels
        self.coarse = _coarse(data.table, settings.booster_values)
        most_binned = max(settings.booster_values, data.table.schema.level_counts.max()) + 1
        columns = columns_of(
            self.coarse,
            share_missing=False,
            most_binned_values=min(int(most_binned), _MOST_BINNED_LEVELS),
        )
        self.columns = columns._replace(tracks_present=False)
        n_rows = len(self.cells)
        depth = settings.booster_depth + max(0, round(math.log10(n_rows / 1000)))
        if labels.shape[1] > 2:  # the one tree must part several classes
            depth += 3
        self.growth = GrowthParams(
            criterion=SQUARED_ERROR,
            gain_ratio=False,
            min_leaf_size=float(np.clip(n_rows // _MOST_LEAVES_OF_FEW_ROWS, 1, settings.leaf_rows)),
            midpoints=False,
            max_depth=depth,
            share_missing=False,
            level_penalty=True,
        )

    def link(self, scores: np.ndarray) -> np.ndarray:
        """From scores to what is expected of `targets`."""
        if not self.classifies:
            return scores
        if scores.shape[1] == 1:
            return 0.5 + 0.5 * np.tanh(scores / 2)  # the logistic function, without overflow
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


class Booster:
    """The booster of one training set."""

    def __init__(self, problem: _Problem, weights: np.ndarray, seed: int) -> None:
        """`weights` covers all the rows of the table, and is 0 outside the training set."""
        self.trees: list[ScoredTree] = []
        self._problem = problem
        self._weights = weights
        self._random = np.random.default_rng(seed)
        self._start = _starting_scores(problem, weights)
        self._scores = np.tile(self._start, (len(weights), 1))
        self.residuals = problem.targets - problem.link(self._scores)

    def expected(self, cells: np.ndarray) -> np.ndarray:
        """For each row, the probability of each class, or one column of numbers."""
        scores = np.tile(self._start, (len(cells), 1))
        for tree, outputs, _ in self.trees:
            scores += outputs.take(apply(tree, cells), axis=0)
        expected = self._problem.link(scores)
        if self._problem.classifies and expected.shape[1] == 1:
            return np.hstack([1 - expected, expected])
        return expected

    def add_tree(self, learning_rate: float) -> None:
        """One round. The `residuals` of all rows, held out or not, follow."""
        problem = self._problem
        expected = problem.targets - self.residuals
        hessians = expected * (1 - expected) if problem.classifies else np.ones_like(expected)
        gradient, hessian = self._projected(expected, hessians)
        hessian = hessian.clip(min=0) + _LEAST_HESSIAN * hessian.mean() + 1e-12

        # A row that is left out gets a weight of 0.
        in_sample = self._random.random(len(gradient)) < 0.5
        in_sample[self._weights.argmax()] = True  # so that a tiny table's sample has a row
        tree = grow(
            table=replace(problem.coarse, y=gradient / hessian),
            weights=self._weights * hessian * in_sample,
            params=problem.growth,
            whole=problem.columns,
        )
        leaves = apply(tree, problem.cells)
        gradient_sums = node_totals(tree, leaves, self._weights, self.residuals)
        hessian_sums = node_totals(tree, leaves, self._weights, hessians)
        steps = gradient_sums / (hessian_sums + problem.settings.ridge)
        outputs = learning_rate * steps

        self.trees.append(ScoredTree(tree, outputs))
        self._scores += outputs.take(leaves, axis=0)
        self.residuals = problem.targets - problem.link(self._scores)

    def _projected(
        self, expected: np.ndarray, hessians: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's gradient and hessian along one direction, drawn where the gradients vary."""
        if expected.shape[1] == 1:
            return self.residuals[:, 0], hessians[:, 0]
        mixture = self._random.normal(size=len(expected)) * self._weights
        direction = np.einsum("r,rk->k", mixture, self.residuals)
        direction /= np.linalg.norm(direction) + 1e-300
        mean = np.einsum("rk,k->r", expected, direction)
        variance = np.einsum("rk,k->r", expected, direction**2) - mean**2
        return np.einsum("rk,k->r", self.residuals, direction), variance


class Boosting:
    """The folds' boosters, with the rounds that are best on held-out rows, and the last one."""

    def __init__(self, data: Canonical, settings: Settings) -> None:
        self._data = data
        self._problem = _Problem(data, settings)
        self.of_folds = [self._new_booster(number) for number in range(len(data.folds))]
        _boost_while_it_gains(self.of_folds, data, settings)

    def on_all_rows(self) -> Booster:
        booster = self._new_booster(len(self._data.folds))
        for _ in range(2 * len(self.of_folds[0].trees)):
            booster.add_tree(self._problem.settings.learning_rate / 2)
        return booster

    def _new_booster(self, training_set: int) -> Booster:
        weights = np.where(self._data.training_sets[training_set], self._data.weights, 0)
        return Booster(self._problem, weights, seed=training_set)


def _boost_while_it_gains(boosters: list[Booster], data: Canonical, settings: Settings) -> None:
    """Add trees to the folds' boosters in step, and keep those up to the least held-out loss."""
    held_out_weights = [np.where(is_held_out, data.weights, 0) for is_held_out in data.folds]

    def held_out_loss() -> float:
        return sum(
            np.einsum("r,rk,rk->", weights, booster.residuals, booster.residuals)
            for booster, weights in zip(boosters, held_out_weights, strict=True)
        )

    best_loss = held_out_loss()
    best_rounds = 0
    for rounds in range(1, settings.rounds + 1):
        for booster in boosters:
            booster.add_tree(settings.learning_rate)
        loss = held_out_loss()
        if loss < best_loss:
            best_loss = loss
            best_rounds = rounds
        elif rounds - best_rounds >= settings.patience:
            break
    for booster in boosters:
        del booster.trees[best_rounds:]


def _starting_scores(problem: _Problem, weights: np.ndarray) -> np.ndarray:
    """The scores of a single leaf. Half a row more of each class keeps them finite."""
    totals = np.einsum("r,rk->k", weights, problem.targets)
    if not problem.classifies:
        return totals / weights.sum()
    if len(totals) == 1:
        others = np.maximum(weights.sum() - totals, 0)
        return np.log(totals + 0.5) - np.log(others + 0.5)
    return np.log(totals + 0.5)


def _coarse(table: Table, n_values: int) -> Table:
    """The table with each number raised to one of `n_values` quantiles of its column.

    The grower then bins the columns, which is many times quicker. It cuts at those quantiles, so
    the true values take the same branches.
    """
    cells = np.array(table.X, order="F")
    for position in np.flatnonzero(~table.schema.nominal):
        column = cells[:, position]
        is_known = ~np.isnan(column)
        known = np.sort(column[is_known])
        if np.count_nonzero(known[1:] != known[:-1]) >= n_values:
            ranks = np.linspace(0, len(known) - 1, n_values + 1)[1:]
            quantiles = known[ranks.round().astype(int)]
            column[is_known] = quantiles[quantiles.searchsorted(column[is_known])]
    schema = replace(table.schema, target=Attribute("step"))
    return Table(schema, cells, y=np.zeros(len(table)), sizes=np.ones(len(table)))
