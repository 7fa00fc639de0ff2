import numpy as np
import pytest
from support.tables import literal_leaf, random_table

from occamtree.learners.c45 import C45
from occamtree.learners.cart import CART
from occamtree.trees.route import Router
from occamtree.trees.tree import LEVELS, SUBSET


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("learner", [CART(), CART(share_missing=True), C45(graft="atbop")])
def test_rows_reach_the_leaves_of_a_literal_walk(learner, order):
    """The levels of the last column lie on both sides of 63, the most that a mask holds."""
    shape = {"n_classes": 3, "missing": 0.05, "level_counts": (-1, -1, 5, 158)}
    table, new = random_table(0, 1500, **shape), random_table(1, 401, **shape).X
    new[::9, 0], new[::11, 1] = np.inf, -np.inf
    tree = learner.learn(table, np.ones(len(table))).trees[0].tree
    assert np.isin(tree.nodes["kind"], [SUBSET, LEVELS]).any()
    router, new = Router(tree), np.asarray(new, order=order)
    found = np.where(router.is_shared(new), None, router.apply(new))
    assert found.tolist() == [literal_leaf(tree, row) for row in new]
    assert router.apply(new[:0]).shape == (0,)
