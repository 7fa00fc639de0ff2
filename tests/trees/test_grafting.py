import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import weka
from support.tables import plain_model, random_table, same_partition, same_tree, weighted_tables

from occamtree import C45Classifier, read_table
from occamtree.data.splits import holdout
from occamtree.learners.c45 import C45
from occamtree.trees.graft import atbop, graft
from occamtree.trees.route import apply

METHODS = st.sampled_from(["c45x", "atbop"])


@given(weighted_tables(most_rows=400), METHODS, st.booleans())
def test_training_predictions_never_change(data, method, pruned):
    table, weights = data
    tree = C45(prune=pruned).learn(table, weights).trees[0].tree
    grafted = graft(tree, table, weights, method)
    before, after = plain_model(tree, table.schema), plain_model(grafted, table.schema)
    assert (after.predictions(table.X) == before.predictions(table.X)).all()
    np.testing.assert_allclose(after.expected(table.X), before.expected(table.X), atol=1e-12)
    assert same_partition(apply(grafted, table.X), apply(tree, table.X))


@given(weighted_tables(most_rows=400), METHODS, st.booleans())
def test_the_grafted_partition_refines_the_original(data, method, pruned):
    table, weights = data
    tree = C45(prune=pruned).learn(table, weights).trees[0].tree
    grafted, new = graft(tree, table, weights, method), random_table(1, 500, missing=0.2).X
    finer = apply(grafted, new)
    assert len(set(zip(finer, apply(tree, new), strict=True))) == len(set(finer))
    np.testing.assert_allclose(plain_model(grafted, table.schema).expected(new).sum(axis=1), 1)


@pytest.mark.parametrize("method", ["c45x", "atbop"])
def test_grafting_adds_leaves_without_rows(method):
    table = random_table(3, 600, 3)
    tree = C45().learn(table, np.ones(600)).trees[0].tree
    nodes = graft(tree, table, np.ones(600), method).nodes
    assert len(nodes) == len(tree.nodes) + 2 * nodes["grafted"].sum() > len(tree.nodes)
    assert not nodes["weight"][nodes["grafted"]].any()


def branches_of(listing):
    """Each line's depth, test and class, with thresholds as Weka rounds them."""
    found = re.findall(r"^((?:\|   )*)(\w+) (<=|>|=) ([^:\n]+)(?:: (\w+))?", listing, re.M)
    return [
        (*head, op, value if op == "=" else round(float(value), 5), label)
        for *head, op, value, label in found
    ]


def complete_frame(name):
    if name == "credit":
        frame = read_table(
            weka.ROOT / "resources/data/crx.data", continuous=["column11", "column14"]
        )
    else:
        frame = read_table(weka.EXAMPLES / f"{name}.arff")
    frame = frame.dropna().set_axis([f"a{at}" for at in range(frame.shape[1])], axis=1)
    for name in frame.select_dtypes("category"):
        column = frame[name].cat.remove_unused_categories()
        frame[name] = column.cat.rename_categories([f"v{at:02}" for at in range(column.nunique())])
    return frame


@pytest.mark.skipif(not weka.INSTALLED, reason="needs Debian's weka")
@pytest.mark.parametrize("name", ["diabetes", "glass", "credit", "credit-g", "ionosphere"])
@pytest.mark.parametrize("splits", [range(2), pytest.param(range(20), marks=pytest.mark.slow)])
def test_atbop_equals_j48graft_wherever_the_pruned_trees_agree(name, splits, tmp_path):
    frame, compared = complete_frame(name), 0
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1].astype(str)
    for number in splits:
        held = holdout(len(frame), 0, number, 0.8)
        train = ["-t", weka.write_arff(tmp_path / "train.arff", frame[~held])]
        test = ["-T", weka.write_arff(tmp_path / "test.arff", frame[held])]
        pruned = C45Classifier().fit(X[~held], y[~held])
        if branches_of(weka.run("J48", *train, "-no-cv")) != branches_of(pruned.export_text()):
            continue
        compared += 1
        grafted = C45Classifier(graft="atbop").fit(X[~held], y[~held])
        size = weka.figure(weka.run("J48graft", *train, "-no-cv"), "Size of the tree")
        listing = weka.run("J48graft", *train, *test, "-p", "0")
        assert grafted.get_n_nodes() == size
        assert list(grafted.predict(X[held])) == re.findall(r"\d+:v\d+ +\d+:(v\d+)", listing)
    print(f"{name}: compared {compared} of {len(splits)}")
    assert compared >= len(splits) // 2


@pytest.mark.parametrize("missing", [0, 0.1])
def test_evidence_from_the_sorted_columns_gives_the_same_grafts(missing, monkeypatch):
    table = random_table(3, 1500, 3, missing, level_counts=(-1, -1, -1, -1, 12))
    weights = np.ones(len(table))
    tree = C45().learn(table, weights).trees[0].tree
    gathered = graft(tree, table, weights, "atbop")
    monkeypatch.setattr(atbop, "_WIDE_ARITY", 0)
    assert len(gathered.nodes) > len(tree.nodes)
    assert same_tree(graft(tree, table, weights, "atbop"), gathered)
