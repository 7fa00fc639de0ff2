import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import literal
from support.tables import nested, random_table, weighted_tables

from occamtree.learners.c45 import C45
from occamtree.trees.graft import graft


def assert_all_steps_agree(table, weights, pruned):
    rows = dict(enumerate(weights))
    slow = literal.grow(table, rows)
    slow = literal.prune(table, rows, slow) if pruned else slow
    tree = C45(prune=pruned).learn(table, weights).trees[0].tree
    assert nested(tree, table.schema) == literal.nested(slow, table.schema)
    grafted = graft(tree, table, weights, "c45x")
    expected = literal.nested(literal.c45x(table, rows, slow), table.schema)
    assert nested(grafted, table.schema) == expected


@settings(max_examples=120)
@given(weighted_tables(), st.booleans())
def test_growing_pruning_and_c45x_equal_their_literal_versions(data, pruned):
    assert_all_steps_agree(*data, pruned)


@pytest.mark.parametrize(("n_classes", "missing"), [(2, 0), (2, 0.1), (3, 0)])
def test_skipping_blocks_and_leaping_lose_nothing_on_larger_tables(n_classes, missing):
    table = random_table(n_classes, 700, n_classes, missing, level_counts=(-1, -1, -1, 4))
    assert_all_steps_agree(table, np.ones(len(table)), pruned=True)
