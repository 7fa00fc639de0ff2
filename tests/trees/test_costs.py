"""With costs, pruning and prediction decide by one rule, written out here word for word.

Rows are arrays of positions. A test is (attribute, threshold, left, right), and a leaf is None.
A node gets from `above` its parent's probabilities and the smoothing.
"""

import numpy as np
import pytest
from support.literal import extra
from support.pipeline import CHECKOUT

from occamtree import C45Classifier, CARTClassifier
from occamtree.trees.tree import LEAF

DATA = np.loadtxt(CHECKOUT / "resources/data/pima-indians-diabetes.data", delimiter=",")
X, Y = DATA[:, :-1], DATA[:, -1].astype(int)
ALL = np.arange(len(Y))
SHARES = np.bincount(Y) / len(Y)
COSTS = np.array([[0, 1], [5, 0]]) / 3  # by true and predicted class; a mean mistake costs 1


def fitted(kind, **options):
    return kind(costs={1: 5}, **options).fit(X, Y)


def shape_of(model, index=0):
    node = model.model_.tree.nodes[index]
    if node["kind"] == LEAF:
        return None
    children = (shape_of(model, node["child"] + branch) for branch in (0, 1))
    return node["attribute"], node["threshold"], *children


def smoothed(rows, above):
    """Given the shares of all rows as its parent's, the root gets those shares."""
    of_parent, smoothing = above
    prior = 0.7 * of_parent + 0.3 * SHARES
    return (np.bincount(Y[rows], minlength=2) + smoothing * prior) / (len(rows) + smoothing)


def cheapest(probabilities):
    return (probabilities @ COSTS).argmin(axis=-1)


def branches(test, rows, above):
    """Each child, with its rows and what it gets from above."""
    attribute, threshold, left, right = test
    goes_left, own = X[rows, attribute] <= threshold, (smoothed(rows, above), above[1])
    return (left, rows[goes_left], own), (right, rows[~goes_left], own)


def over_leaves(figure, node, rows, above):
    if node is None:
        return figure(rows, cheapest(smoothed(rows, above))) if len(rows) else 0
    return sum(over_leaves(figure, *branch) for branch in branches(node, rows, above))


def training_cost(rows, label):
    return COSTS[Y[rows], label].sum()


def estimated_cost(rows, label):
    further_errors = extra(len(rows), np.sum(Y[rows] != label))
    return training_cost(rows, label) + COSTS[1 - label, label] * further_errors


def pruned_as_c45(node, rows, above):
    if node is None:
        return None
    left, right = branches(node, rows, above)
    node = *node[:2], pruned_as_c45(*left), pruned_as_c45(*right)
    largest = node[2] if len(left[1]) > len(right[1]) else node[3]
    as_tree, as_leaf, as_branch = (
        over_leaves(estimated_cost, each, rows, above) for each in (node, None, largest)
    )
    if as_leaf <= min(as_branch, as_tree) + 0.1:
        return None
    return pruned_as_c45(largest, rows, above) if as_branch <= as_tree + 0.1 else node


def pruned_as_cart(node, rows, above, alpha):
    def priced(rows, label):
        return training_cost(rows, label) / len(Y) + alpha

    if node is None:
        return None
    node = *node[:2], *(pruned_as_cart(*each, alpha) for each in branches(node, rows, above))
    as_tree, as_leaf = (over_leaves(priced, each, rows, above) for each in (node, None))
    return None if as_leaf <= as_tree else node


@pytest.mark.parametrize("smoothing", [6, 12, 20])  # from 12, raw frequencies would prune otherwise
def test_c45_prunes_as_the_literal_recursion_does(smoothing):
    grown, pruned = (
        shape_of(fitted(C45Classifier, prune=each, smoothing=smoothing)) for each in (False, True)
    )
    assert pruned == pruned_as_c45(grown, ALL, (SHARES, smoothing))


@pytest.mark.parametrize("alpha", [0.00011, 0.0007, 0.0023])  # at which no two prunings tie
def test_cart_prunes_as_the_literal_recursion_does(alpha):
    full, pruned = (fitted(CARTClassifier, ccp_alpha=each) for each in (0, alpha))
    expected = pruned_as_cart(shape_of(full), ALL, (SHARES, full.smoothing), alpha)
    assert shape_of(pruned) == expected != shape_of(full)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (C45Classifier, {}),
        (C45Classifier, {"prune": False}),
        (CARTClassifier, {"ccp_alpha": 0.00011}),
        (CARTClassifier, {"ccp_alpha": "cv"}),
    ],
)
def test_each_leaf_has_its_cheapest_class_and_each_test_changes_a_prediction(kind, options):
    model = fitted(kind, **options)
    predicted, probabilities = model.predict(X), model.predict_proba(X)
    assert (predicted == cheapest(probabilities)).all()
    assert (predicted != probabilities.argmax(axis=1)).any()
    pending = [(shape_of(model), ALL, (SHARES, model.smoothing))]
    for node, rows, above in pending:
        if node is None:
            np.testing.assert_allclose(probabilities[rows], [smoothed(rows, above)] * len(rows))
        else:
            assert set(predicted[rows]) == {0, 1}
            pending += branches(node, rows, above)
