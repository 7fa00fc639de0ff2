from math import log2

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier

from occamtree import C45Classifier, CARTClassifier, k_complexity, select_tree
from occamtree.complexity.code_lengths import label_bits
from occamtree.complexity.fit import Fit
from occamtree.complexity.measures import MEASURES
from occamtree.data.table import Table


def bits(measure, model, X, y):
    fitted = model.fit(X, y).model_
    training = Table(fitted.schema, fitted.encode(X), np.array(y))
    return Fit(fitted, training).measure(MEASURES[measure])


def test_labels_are_coded_one_after_another():
    assert label_bits(np.array([[2, 1]])) == pytest.approx(-log2(1 / 2 * 3 / 4 * 1 / 6))
    assert label_bits(np.array([[1, 0, 0], [0, 2, 0]])) == pytest.approx(
        -log2(1 / 3 * 1 / 3 * 3 / 5)
    )


def test_a_cut_worked_by_hand():
    """Two attributes; the tested one has five gaps; the leaves hold (3, 0) and (1, 3)."""
    X, y = [[1, 0], [2, 0], [3, 0], [4, 0], [5, 0], [5, 0], [6, 0]], [0, 0, 0, 1, 1, 0, 1]
    stump, test = CARTClassifier(max_depth=1), 1 + log2(5)
    exceptions = log2(2) + (log2(3) + log2(4))
    labels = -log2(1 / 2 * 3 / 4 * 5 / 6) - log2(1 / 2 * 3 / 4 * 5 / 6 * 1 / 8)
    assert bits("mdl", stump, X, y) == pytest.approx(3 + test + 2 + exceptions)
    assert bits("mml", stump, X, y) == pytest.approx(3 + test + labels)
    assert bits("partition_code", stump, X, y) == pytest.approx(labels + log2(7) / 2)


def test_levels_worked_by_hand():
    X, y = pd.DataFrame({"a": list("ppqqrr")}), [0, 0, 1, 1, 0, 0]
    pair, four = -log2(1 / 2 * 3 / 4), -log2(1 / 2 * 3 / 4 * 5 / 6 * 7 / 8)
    assert bits("mml", C45Classifier(prune=False), X, y) == pytest.approx(
        1 - 3 * log2(2 / 3) + 3 * pair
    )
    assert bits("mml", CARTClassifier(), X, y) == pytest.approx(3 + log2(2) + log2(3) + pair + four)


def test_selection_takes_the_least_complex_candidate():
    X, y = make_classification(
        400, 5, n_clusters_per_class=1, flip_y=0.2, class_sep=2, random_state=0
    )
    candidates = [
        DecisionTreeClassifier(random_state=0),
        CARTClassifier(max_depth=1),
        CARTClassifier(max_depth=0),
    ]
    _, stump, leaf = (model.fit(X, y) for model in candidates)
    assert select_tree(candidates, X, y, "mdl") is select_tree(candidates, X, y, "mml") is stump
    assert select_tree(candidates, X, y, "nodes") is leaf
    chosen = select_tree(candidates, X, None, "k_complexity")
    assert k_complexity(chosen, X) == min(k_complexity(model, X) for model in candidates)
