"""A lighter search in one fold, which scores each size on the rows that the fold holds out."""

from typing import NamedTuple

import numpy as np

from occamtree.trees.occam.loss import Loss
from occamtree.trees.occam.real_rows import RealRows
from occamtree.trees.occam.task import Task
from occamtree.trees.prune.optimal import Prunings
from occamtree.trees.route import apply
from occamtree.trees.teaching.canonical import Canonical
from occamtree.trees.teaching.held_out import Figures, HeldOut
from occamtree.trees.teaching.lesson import Teaching
from occamtree.trees.tree import Tree, n_leaves


class FoldTrial(NamedTuple):
    """A fold's unpruned tree, and the held-out figures of its prunings and of its teacher."""

    full_tree: Tree
    by_budget: list[Figures]
    of_teacher: Figures
    weight: float  # of the held-out rows


def trial_of_fold(
    data: Canonical, teaching: Teaching, task: Task, budgets: list[int], number: int
) -> FoldTrial:
    """Grow a tree on the fold's lesson, and score its best pruning to each budget of leaves."""
    loss = Loss(teaching.lesson_of_fold(number), task.relative_costs)
    full_tree = task.grown(loss.lesson, by_gini=number % 2 == 1)  # varied starts for the ladder
    prunings = Prunings(full_tree, loss.of_nodes(full_tree), budgets[-1])
    rows = RealRows(data, kept=~data.folds[number])
    held_out = HeldOut(data, number, loss.of_predictions, task.costs)

    # Without constraints, a node's outputs are the same in every pruning.
    outputs = task.free_outputs(full_tree, loss, rows)
    leaves = apply(full_tree, held_out.cells)
    by_budget: list[Figures] = []
    for position, budget in enumerate(budgets):
        is_exhausted = position > 0 and budgets[position - 1] >= n_leaves(full_tree)
        if is_exhausted:
            by_budget.append(by_budget[-1])
        elif task.directions is None:
            by_budget.append(held_out.figures(outputs, prunings.holders(budget)[leaves]))
        else:
            tree = prunings.tree(budget)
            in_order = task.outputs(tree, loss, rows)
            by_budget.append(held_out.figures(in_order, apply(tree, held_out.cells)))

    expected = data.in_users_units(teaching.of_held_out(number))
    of_teacher = held_out.figures(expected, leaves=np.arange(len(expected)))
    return FoldTrial(full_tree, by_budget, of_teacher, held_out.weight)
