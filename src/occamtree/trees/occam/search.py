"""The Occam tree.

An accurate teacher is trained, and its predictions replace the labels' noise. A full tree is grown
on them, and pruned optimally to each size. In the small ones, each test is then refined with its
subtrees held fixed. Teacher and tree are also made in each of five folds, and every size is scored
on the real labels that the fold held out. The size whose loss plus price is least is chosen. If
the teacher itself finds nothing, the tree is one leaf.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from occamtree import progress
from occamtree.data.table import Table
from occamtree.limits import check_limit
from occamtree.trees.occam.folds import FoldTrial, trial_of_fold
from occamtree.trees.occam.ladder import Ladder
from occamtree.trees.occam.real_rows import RealRows
from occamtree.trees.occam.task import Task
from occamtree.trees.outputs import ScoredTree
from occamtree.trees.sizes import Alternative, Sizes, ladder
from occamtree.trees.teaching.canonical import Canonical, canonical
from occamtree.trees.teaching.choice import priced_losses
from occamtree.trees.teaching.held_out import Figures, pooled
from occamtree.trees.teaching.lesson import Teaching
from occamtree.trees.teaching.sample import search_sample
from occamtree.trees.teaching.teacher import DefaultTeacher
from occamtree.trees.threads import CELLS_PER_THREAD, thread_count
from occamtree.trees.tree import blank_tree, n_leaves

_EVERY_SIZE_UP_TO = 32  # leaves; a monotone tree gets a budget for each size below this
_NO_TEST_PAYS = "no test that the limits allow predicts held-out rows better"


class Found(NamedTuple):
    trees: tuple[ScoredTree, ...]
    sizes: Sizes


def search(table: Table, weights: np.ndarray, task: Task) -> Found:
    """The tree of the chosen size, and those of the other sizes."""
    n_classes = len(table.schema.target.levels)
    check_limit("soft labels", len(table) * n_classes, "the Occam tree's rows times classes")
    settings = task.settings
    all_rows = canonical(
        table, weights, part_counts=task.part_counts, seed=task.seed, settings=settings
    )
    data = search_sample(all_rows, settings)
    if not data.folds:
        return _without_folds(all_rows)

    teacher = task.teacher or DefaultTeacher(settings)
    trusts_labels = task.teacher is None and settings.trusts_clean_labels
    teaching = Teaching(data, teacher, settings, trusts_labels)
    task = _completed(task, all_rows, teaching.clarity)
    budgets = _budgets(task, n_rows=len(data.table))
    n_threads = thread_count(task.n_jobs, n_cells=CELLS_PER_THREAD)  # a lesson is never small
    with _steps(n_threads, total=len(data.folds) + len(budgets)) as each:
        trials = each(partial(trial_of_fold, data, teaching, task, budgets), range(len(data.folds)))
        figures = [_pooled(trials, position) for position in range(len(budgets))]
        trees = Ladder(all_rows, teaching.lesson, task, budgets[-1], trials)
        budgets = _worth_keeping(budgets, figures, data, task, most_leaves=trees.most_leaves)
        alternatives = each(trees.alternative, budgets)

    sizes = _sizes(figures, alternatives, data.table, task)
    if teacher.is_held_out:
        ceiling = pooled([trial.of_teacher for trial in trials], [trial.weight for trial in trials])
        sizes = sizes._replace(ceiling=ceiling)
    has_signal = teaching.finds_signal(settings.evidence)
    if task.max_leaves is not None:  # a leaf leans on the teacher, so more of them do no harm
        chosen = len(sizes.alternatives) - 1
    elif has_signal:
        chosen = int(np.argmin(sizes.table["priced_loss"]))
    else:
        chosen = 0
    if chosen == 0 and task.max_leaves != 1:
        why = _NO_TEST_PAYS if has_signal else _no_signal(all_rows, task)
        sizes = sizes._replace(why_no_test=why)
    return Found(sizes.alternatives[chosen].trees, sizes)


def _completed(task: Task, data: Canonical, clarity: float) -> Task:
    """The task in the canonical columns, and with the defaults that depend on the table."""
    settings = task.settings
    if task.directions is not None:
        task = replace(task, directions=task.directions[data.columns])
    if task.min_leaf_rows is None:
        rows_per_class = data.row_counts.sum() / max(len(data.table.schema.target.levels), 2)
        affordable = round(rows_per_class / settings.rows_per_leaf_row)
        task = replace(task, min_leaf_rows=min(max(affordable, 1), settings.leaf_rows))
    if task.teacher_rows is None:
        task = replace(task, teacher_rows=settings.teacher_rows * (1 - clarity) ** 2)
    return task


def _budgets(task: Task, n_rows: int) -> list[int]:
    """The numbers of leaves to try. A monotone tree cannot be pruned later, so it gets more."""
    largest = min(task.max_leaves or task.settings.most_leaves, n_rows)
    budgets = set(ladder(largest))
    if task.directions is not None:
        budgets.update(range(1, min(largest, _EVERY_SIZE_UP_TO)))
    return sorted(budgets)


def _pooled(trials: list[FoldTrial], position: int) -> Figures:
    """The figures of the budget at this position, over all the folds."""
    by_fold = [trial.by_budget[position] for trial in trials]
    return pooled(by_fold, [trial.weight for trial in trials])


def _worth_keeping(
    budgets: list[int], figures: list[Figures], data: Canonical, task: Task, most_leaves: int
) -> list[int]:
    """The budgets for which a final tree is made: up to the first that holds the full tree.

    Unless the user has set a budget, they end sooner if one reaches both twice a page (see
    `Settings.page`) and twice the size that is likely to be chosen.
    """
    largest = most_leaves
    if task.max_leaves is None:
        losses = np.array([of_size["loss"] for of_size in figures])
        priced = priced_losses(np.array(budgets), losses, data.table, task.settings)
        likely = budgets[priced.argmin()]
        largest = min(largest, 2 * max(likely, task.settings.page))
    return budgets[: np.searchsorted(budgets, largest) + 1]


def _sizes(
    figures: list[Figures], alternatives: list[Alternative], table: Table, task: Task
) -> Sizes:
    """The alternatives that differ in size, with their figures. Both lists are by budget.

    Where several budgets gave as many leaves, the one with the least held-out loss stands for all.
    """
    by_leaves = {1: 0}  # from a number of leaves to the position of its budget
    by_loss = sorted(range(len(alternatives)), key=lambda position: figures[position]["loss"])
    for position in by_loss:
        by_leaves.setdefault(n_leaves(alternatives[position].trees[0].tree), position)
    leaves = sorted(by_leaves)
    kept = [by_leaves[size] for size in leaves]

    columns: dict[str, list[float]] = {"leaves": list(leaves)}
    if task.max_leaves is None:
        losses = np.array([figures[position]["loss"] for position in kept])
        priced = priced_losses(np.array(leaves), losses, table, task.settings)
        columns["priced_loss"] = priced.tolist()
    for name in figures[0]:
        columns[name] = [figures[position][name] for position in kept]
    return Sizes(columns, [alternatives[position] for position in kept])


def _no_signal(data: Canonical, task: Task) -> str:
    """Why a tree has no test if its teacher found nothing, with the cure where there may be one."""
    why = "even the teacher predicts held-out rows no better than a constant does"
    if data.row_counts.max() > 1 and not task.part_counts:
        why += (
            ". Each row was held out whole; if its weight counts independent cases, "
            "set weight_type (--weight-type) to 'counts'"
        )
    return why


def _without_folds(data: Canonical) -> Found:
    """One leaf, for a table of which no part can be held out."""
    rows = RealRows(data)
    tree = rows.counted(blank_tree(n_nodes=1, width=1))
    outputs = rows.outputs(tree, of_teacher=np.zeros(1), teacher_rows=0)
    trees = (ScoredTree(tree, outputs),)
    why = "all the rows are one group or copies of one row, so none can be held out"
    return Found(trees, Sizes({"leaves": [1]}, [Alternative(trees)], why_no_test=why))


@contextmanager
def _steps(n_threads: int, total: int) -> Iterator[Callable[[Callable, Iterable], list]]:
    """A function like `map`, which uses threads, and reports each result as a step of progress."""
    pool = ThreadPoolExecutor(n_threads)
    n_done = 0

    def each(function: Callable, arguments: Iterable) -> list:
        nonlocal n_done
        arguments = list(arguments)
        mapper = pool.map if n_threads > 1 and len(arguments) > 1 else map
        results = []
        for result in mapper(function, arguments):
            results.append(result)
            n_done += 1
            progress.listener.get()(n_done, total)
        return results

    try:
        yield each
    finally:
        pool.shutdown(cancel_futures=True)
