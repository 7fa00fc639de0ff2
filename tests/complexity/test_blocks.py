import bz2
import gzip
import lzma

import ncompress
import numpy as np
import pyppmd
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from support.tables import plain_model, random_table, same_partition

from occamtree import CARTClassifier, blocks, blocks_text, k_complexity
from occamtree.complexity.compressors import COMPRESSORS
from occamtree.complexity.lines import Lines
from occamtree.data.table import Attribute
from occamtree.models.from_sklearn import fit_sklearn, tree_of
from occamtree.trees.route import apply


class Fixed:
    def __init__(self, *leaves):
        self.leaves = leaves

    def apply(self, X):
        return self.leaves


ROWS = [[33.6, "a"], [1e-9, "b"], [np.nan, "c"], [6.0, None]]


def test_the_text_depends_on_the_partition_alone():
    expected = b"33.6,a,p\n?,c,r\n\n1e-09,b,q\n6,?,s\n"
    assert blocks_text(Fixed(7, 2, 7, 2), ROWS, list("pqrs")) == expected
    assert k_complexity(Fixed(1, 9, 1, 9), ROWS, list("pqrs")) == len(ncompress.compress(expected))
    assert [block.tolist() for block in blocks(Fixed(7, 2, 7, 2), ROWS)] == [[0, 2], [1, 3]]


def test_the_papers_encoding_rounds_to_single_precision():
    assert (
        blocks_text(Fixed(0, 0, 0, 0), ROWS, encoding="c45")
        == b"33.599998,a\n0.000000,b\n?,c\n6.000000,?\n"
    )


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.floats(-1e11, 1e11), min_size=1)
)
def test_exact_numbers_are_the_shortest_that_read_back(values):
    text = Lines([(Attribute("a"), np.array(values))], exact_numbers=True).text(
        [np.arange(len(values))]
    )
    assert text.decode().split() == [repr(value + 0.0).removesuffix(".0") for value in values]


def test_every_compressor_is_lossless():
    text = b"5.1,3.5,setosa\n" * 99
    readers = [
        ncompress.decompress,
        gzip.decompress,
        bz2.decompress,
        lzma.decompress,
        zstandard.decompress,
        pyppmd.decompress,
    ]
    for name, read in zip([name for name in COMPRESSORS if name != "table"], readers, strict=True):
        assert read(COMPRESSORS[name].compress(text)) == text


def test_any_model_with_apply_is_measured():
    X, y = load_iris(return_X_y=True, as_frame=True)
    ours, theirs = (
        kind(max_depth=2).fit(X, y) for kind in (CARTClassifier, DecisionTreeClassifier)
    )
    assert (
        k_complexity(ours, X[X.columns[::-1]], y)
        == k_complexity(theirs, X, y)
        > k_complexity(ours, X)
    )
    assert len(blocks(RandomForestClassifier(3, random_state=0).fit(X, y), X)) > 3


def test_text_beyond_the_window_is_not_measured_silently():
    X = np.random.default_rng(0).random((1000, 3))
    with pytest.warns(UserWarning, match="window of the compressor"):
        k_complexity(Fixed(*[0] * 1000), X, compressor="gzip")


def test_a_scikit_learn_tree_keeps_its_paths_even_at_its_thresholds():
    table = random_table(0, 300, 3, level_counts=(-1,) * 4)
    fitted = DecisionTreeClassifier(random_state=0).fit(table.X, table.y)
    tree = tree_of(fitted, table.schema)
    edges = np.concatenate(
        [fitted.tree_.threshold, tree.nodes["threshold"], np.nextafter(tree.nodes["threshold"], 9)]
    )
    new = np.random.default_rng(0).choice(edges, (5000, 4))
    assert same_partition(apply(tree, new), fitted.apply(new))
    assert (plain_model(tree, table.schema).predictions(new) == fitted.predict(new)).all()


def test_scikit_learn_learns_from_levels_too():
    table = random_table(0, 200, 3, level_counts=(-1, 7, -1, -1, -1, 4))
    model = fit_sklearn("sklearn.tree:DecisionTreeClassifier", {}, table)
    assert (model.predictions(table.X) == table.y).all()
    assert (plain_model(model.tree, table.schema).predictions(table.X) == table.y).all()


def test_a_scikit_learn_regression_tree_is_converted_too():
    table = random_table(0, 200, 0)
    model = fit_sklearn("sklearn.tree:DecisionTreeRegressor", {"max_depth": 3}, table)
    converted = plain_model(model.tree, table.schema).predictions(table.X)
    np.testing.assert_allclose(converted, model.predictions(table.X))


def test_a_forest_counts_the_nodes_of_all_its_trees():
    table = random_table(0, 200, 3)
    model = fit_sklearn("sklearn.ensemble:RandomForestClassifier", {"n_estimators": 4}, table)
    assert model.get_n_nodes() == sum(each.tree_.node_count for each in model.fitted)
