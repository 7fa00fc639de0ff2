"""Whole `fit` calls beside the exact peers. A ratio above 1 means that occamtree is faster."""

import learners
from inputs import INPUTS, classes, real
from learners import apart, estimator, installed
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from timing import duration, heading, row

from occamtree import C45Classifier, CARTClassifier, CARTRegressor


def warm_up():
    data = real("hypothyroid")
    cart = CARTClassifier(ccp_alpha="cv")
    for model in C45Classifier(graft="c45x"), C45Classifier(graft="atbop"), cart:
        model.fit(data.X, data.y).predict(data.X)


def chosen(names, only):
    for name in names:
        if only in name and (data := INPUTS[name]()):
            yield name, data.split()


def memory(result):
    return f"{result.memory:.1f}x" * (result.memory == result.memory)


def ratio(ours, peer):
    return f"**{peer.seconds / ours.seconds:.1f}x**"


def growing(only=""):
    warm_up()
    peers = "scikit-learn", "ydf", "C4.5", "scikit-learn"
    heading("Full trees", "input", "CART", "memory", *peers)
    for name, data in chosen(INPUTS, only):
        classify = data[0].y.dtype.kind != "f"
        cart = apart(
            estimator, (CARTClassifier if classify else CARTRegressor)(threshold="midpoint"), *data
        )
        rival = apart(
            estimator, DecisionTreeClassifier() if classify else DecisionTreeRegressor(), *data
        )
        cells = [duration(cart.seconds), memory(cart), ratio(cart, rival), "", "", ""]
        if installed("ydf") and "levels" not in name:  # which take it minutes
            cells[3] = ratio(cart, apart(learners.ydf_cart, *data))
        if classify:
            c45 = apart(estimator, C45Classifier(prune=False), *data)
            entropy = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)
            cells[4:] = duration(c45.seconds), ratio(c45, apart(estimator, entropy, *data))
        row(name, *cells)


def pruning(only=""):
    """Each step as a multiple of the fit without it, and with its memory."""
    warm_up()
    steps = 'CART, `ccp_alpha="cv"`', "`c45x`", "`atbop`"
    heading("Pruning and grafting, in fits", "input", *steps, "pruned C4.5", "Weka's J48")
    names = ["letter", "adult", "100,000 x 20", "5 distinct values", "100 classes", "1,000 levels"]
    for name, data in chosen([*names, "1,000 levels that decide"], only):
        cart, c45 = (apart(estimator, each(), *data) for each in (CARTClassifier, C45Classifier))
        cells = []
        for plain, model in (
            (cart, CARTClassifier(ccp_alpha="cv")),
            (c45, C45Classifier(graft="c45x")),
            (c45, C45Classifier(graft="atbop")),
        ):
            result = apart(estimator, model, *data)
            cells.append(
                f"{result.seconds / plain.seconds:.1f} ({memory(result)})".removesuffix(" ()")
            )
        weka = ratio(c45, learners.j48(*data)) if installed("weka") else ""
        row(name, *cells, duration(c45.seconds), weka)


def scaling(only=""):
    warm_up()
    heading("Threads, on 1,000,000 x 20", "learner", "one thread", "two threads")
    data = classes(1_000_000).split()
    for name, model in ("C4.5", C45Classifier()), ("CART", CARTClassifier()):
        one, two = (apart(estimator, model.set_params(n_jobs=jobs), *data) for jobs in (1, 2))
        assert (one.nodes, one.score) == (two.nodes, two.score)
        row(name, duration(one.seconds), duration(two.seconds))
