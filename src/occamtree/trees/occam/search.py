"""The search: grow on real rows and probes, prune to each size, refine, and choose a size."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from occamtree import progress
from occamtree.data.hashing import content_order
from occamtree.data.splitter import Splitter, unfolded
from occamtree.data.table import Table
from occamtree.trees.grow.builder import grow
from occamtree.trees.grow.criteria import ENTROPY, GINI, SQUARED_ERROR
from occamtree.trees.grow.splitter import GrowthParams
from occamtree.trees.occam import choice
from occamtree.trees.occam.finish import finished
from occamtree.trees.occam.loss import ClassLoss, Loss, SquaredError
from occamtree.trees.occam.refine import Refiner
from occamtree.trees.occam.rows import Rows
from occamtree.trees.occam.teacher import taught
from occamtree.trees.outputs import OutputRule, ScoredTree
from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.sizes import Alternative, Sizes, ladder
from occamtree.trees.threads import thread_count
from occamtree.trees.tree import Tree, n_leaves

LARGEST = 4096  # leaves, unless more are asked for
FOLDS, ENOUGH_HELD_OUT = 5, 20_000  # once this many rows are tested, the other folds are skipped
FOLD_EFFORT = 0.25
RANKING = 0.2  # the weight of the Brier score beside the mistakes
REFINED_UP_TO = 32  # leaves; a larger tree gains little
_THOROUGH_CELLS = 1_000_000  # times the starts that are refined, for a size that the user names


def search(
    table: Table,
    weights: np.ndarray,
    max_leaves: int | None,
    rule: OutputRule,
    seed: int,
    n_jobs: int | None,
) -> tuple[tuple[ScoredTree, ...], Sizes]:
    costs = rule.costs
    real, origin, unit = _prepared(table, weights)
    job = _Search(real, costs, seed, ladder(min(max_leaves or LARGEST, len(real.table))), n_jobs)
    budgets, tests, loss = job.budgets, job.folds(), job.loss(RANKING)
    steps = len(tests) + 2 + sum(size <= REFINED_UP_TO for size in budgets)
    with _stepping(thread_count(n_jobs, 10 * real.table.X.size), steps) as each:
        trials = each(job.trial, enumerate(tests))
        ((sample, main),) = each(job.grown, [(real, seed, 1, ENTROPY)])
        starts = [job.prunings(tree, sample) for tree in (main, *(tree for tree, _ in trials))]
        curve = np.array([starts[0].least(size) for size in budgets]) / sample.weights.sum()
        held = [scores for _, scores in trials]
        pick, kept, errors = choice.chosen(held, budgets, curve, loss, max_leaves is not None)
        budgets = budgets[: kept + 1]
        rungs = [size for size in budgets if size <= REFINED_UP_TO or size == budgets[-1]]
        refine = partial(job.refined, Refiner(sample, loss), starts)
        found = each(refine, [(size, size == budgets[-1] and bool(max_leaves)) for size in rungs])
    sizes = Sizes({}, [])
    for _, tree in sorted({n_leaves(tree): tree for tree in found}.items()):
        scored = rule.scored(finished(tree, real, origin, unit))
        if table.sizes is not None:
            scored = scored._replace(rows=real.counts(tree))
        sizes.alternatives.append(Alternative((scored,), loss.of_nodes(sample.totals(tree))))
    errors = 100 * errors if table.schema.target.discrete else unit * np.sqrt(errors)
    by_leaves: dict[float, float] = {}
    for budget, error in zip(budgets, errors.tolist(), strict=False):
        leaves = n_leaves(sizes.cut(budget - 1)[0].tree)
        if leaves > max(by_leaves, default=0):
            by_leaves[leaves] = error
    sizes.table["leaves"] = list(by_leaves)
    sizes.table["error" if table.schema.target.discrete else "rmse"] = list(by_leaves.values())
    return sizes.cut(budgets[pick] - 1), sizes


@dataclass
class _Search:
    real: Rows
    costs: np.ndarray | None
    seed: int
    budgets: list[int]
    n_jobs: int | None

    def loss(self, ranking: float) -> Loss:
        table, weights = self.real
        if not (n_classes := len(table.schema.target.levels)):
            return SquaredError()
        return ClassLoss(np.bincount(table.y, weights, n_classes), self.costs, ranking)

    def folds(self) -> list[np.ndarray]:
        splitter = Splitter(*self.real)
        folds = min(FOLDS, splitter.n_units)
        needed = min(folds, math.ceil(folds * ENOUGH_HELD_OUT / len(self.real.table)))
        return [splitter.fold(self.seed, number, folds) for number in range(needed * (folds > 1))]

    def grown(self, real: Rows, seed: int, effort: float, criterion: int) -> tuple[Rows, Tree]:
        sample = taught(real, self.costs, seed, effort)
        params = GrowthParams(
            criterion=criterion if real.table.schema.target.discrete else SQUARED_ERROR,
            gain_ratio=False,
            min_leaf_size=1.0,
            midpoints=True,
            share_missing=False,
            level_penalty=True,
        )
        # In units of real rows, so that probes do not pass for evidence about many levels.
        weights = sample.weights * (real.weights.sum() / sample.weights.sum())
        return sample, real.occupied(grow(sample.table, weights, params, self.n_jobs))

    def prunings(self, tree: Tree, sample: Rows) -> Prunings:
        return Prunings(tree, self.loss(RANKING).of_nodes(sample.totals(tree)), self.budgets[-1])

    def trial(self, number: int, test: np.ndarray) -> tuple[Tree, choice.HeldOut]:
        """A lighter search on the other folds. Its tree is also a start for the main one."""
        training = self.real.take(~test)
        sample, tree = self.grown(training, self.seed * FOLDS + number + 1, FOLD_EFFORT, GINI)
        prunings, loss = self.prunings(tree, sample), self.loss(choice.RANKING)
        totals = choice.blended(loss, training.totals(tree), sample.totals(tree))
        return tree, choice.held_out(loss, totals, prunings, self.budgets, self.real.take(test))

    def refined(self, refiner: Refiner, starts: list[Prunings], size: int, asked: bool) -> Tree:
        """The best start's pruning, refined. The size that was `asked` for gets more tries."""
        tries, passes = 1, (size <= REFINED_UP_TO) + (size <= 4)
        if asked:
            tries, passes = max(1, _THOROUGH_CELLS // refiner.rows.table.X.size), 3
        best = sorted(starts, key=lambda start: start.least(size))[:tries]
        trees = [self.real.occupied(refiner.refined(each.tree(size), passes)) for each in best]
        return min(trees, key=refiner.loss_of) if len(trees) > 1 else trees[0]


@contextmanager
def _stepping(threads: int, total: int) -> Iterator[Callable[[Callable, Iterable[tuple]], list]]:
    """A function like `starmap`, which uses threads and reports progress."""
    done, pool = 0, ThreadPoolExecutor(threads)

    def each(function: Callable, arguments: Iterable[tuple]) -> list:
        nonlocal done
        results = []
        for result in (pool.map if threads > 1 else map)(lambda own: function(*own), arguments):
            results.append(result)
            progress.listener.get()(done := done + 1, max(total, done))
        return results

    try:
        yield each
    finally:
        pool.shutdown(cancel_futures=True)


def _prepared(table: Table, weights: np.ndarray) -> tuple[Rows, float, float]:
    """The rows that counts stand for, in an order of their own, with a standardised target."""
    table, weights = unfolded(table, weights) or (table, weights)
    table, weights = Rows(table, weights).take(content_order(table.X, table.y))
    if table.schema.target.discrete:
        return Rows(table, weights), 0.0, 1.0
    origin, unit = float(np.median(table.y)), float(np.ptp(table.y)) or 1.0
    return Rows(replace(table, y=(table.y - origin) / unit), weights), origin, unit
