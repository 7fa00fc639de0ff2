"""Whole `fit` calls beside the peers. A ratio above 1 means that occamtree is faster."""

import learners
from inputs import INPUTS, NOT_TUNED_TO, classes, real
from learners import apart, estimator, installed
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from timing import duration, heading, row

from occamtree import C45Classifier, CARTClassifier, CARTRegressor

COLUMNS = "input", "learner", "time", "memory", "nodes", "score"


def warm_up():
    data = real("hypothyroid")
    for model in C45Classifier(graft="c45x"), C45Classifier(graft="atbop"), CARTClassifier():
        model.fit(data.X, data.y).predict(data.X)


def pairs(data):
    """Each of ours, the nearest thing in scikit-learn, and the least rows in a leaf of both."""
    if data.y.dtype.kind == "f":
        return [("CART", CARTRegressor(threshold="midpoint"), DecisionTreeRegressor(), 1)]
    entropy = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)
    return [
        ("C4.5 unpruned", C45Classifier(prune=False), entropy, 2),
        ("CART", CARTClassifier(threshold="midpoint"), DecisionTreeClassifier(), 1),
    ]


def own_cells(ours):
    return (
        duration(ours.seconds),
        f"{ours.memory:.1f}x" * (ours.memory == ours.memory),
        f"{ours.nodes:,}",
        f"{ours.score:.3f}",
    )


def peer_cell(ours, peer):
    memory = f"{peer.memory:.1f}x, " * (peer.memory == peer.memory)
    return f"**{peer.seconds / ours.seconds:.1f}x** ({memory}{peer.nodes:,}, {peer.score:.3f})"


def chosen(inputs, only):
    for name, make in inputs.items():
        if only in name and (data := make()):
            yield name, *data.split()


def growing(only="", inputs=INPUTS, title="Growing, one thread"):
    warm_up()
    heading(title, *COLUMNS, "scikit-learn", "ydf")
    for name, train, test in chosen(inputs, only):
        for learner, model, rival, least in pairs(train):
            ours, peers = (
                apart(estimator, model, train, test),
                [apart(estimator, rival, train, test)],
            )
            if installed("ydf"):
                peers.append(apart(learners.ydf_cart, least, train, test))
            row(name, learner, *own_cells(ours), *(peer_cell(ours, peer) for peer in peers))


def fresh(only=""):
    growing(only, NOT_TUNED_TO, "Growing, on inputs that were not tuned to")


def pruning(only=""):
    warm_up()
    heading("Pruning and grafting, one thread", *COLUMNS, "against the fit", "Weka", "c50py")
    names = "letter", "adult", "20,000 x 20", "100,000 x 20", "100 classes", "1,000 levels"
    for name, train, test in chosen({name: INPUTS[name] for name in names}, only):
        pruned = apart(estimator, C45Classifier(), train, test)
        for graft, rival in (None, "J48"), ("c45x", None), ("atbop", "J48graft"):
            ours = apart(estimator, C45Classifier(graft=graft), train, test) if graft else pruned
            extra = f"+{ours.seconds / pruned.seconds - 1:.1f}x" if graft else ""
            peers = ["", ""]
            if rival and installed("weka") and (not graft or name in names[:3]):
                peers[0] = peer_cell(ours, learners.j48(rival, train, test))
            if not graft and installed("c50py") and name in ("letter", "20,000 x 20"):
                peers[1] = peer_cell(ours, apart(learners.c50, train, test))
            row(name, graft or "C4.5", *own_cells(ours), extra, *peers)


def scaling(only=""):
    warm_up()
    heading(
        "Threads and scale", "learner", "1,000,000 rows against 100,000", "two threads against one"
    )
    small, large = classes(100_000).split(), classes(1_000_000).split()
    for name, model in (
        ("C4.5", C45Classifier()),
        ("C4.5 unpruned", C45Classifier(prune=False)),
        ("CART", CARTClassifier()),
    ):
        few, many = (apart(estimator, model, *data) for data in (small, large))
        shared = apart(estimator, model.set_params(n_jobs=2), *large)
        assert (shared.nodes, shared.score) == (many.nodes, many.score)
        row(
            name,
            f"{many.seconds / few.seconds:.1f}x the time",
            f"{many.seconds / shared.seconds:.2f}x as fast",
        )
