"""Tables and tree shapes for tests."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from occamtree.data.encode import encode, encode_column
from occamtree.data.table import Attribute, Schema, Table
from occamtree.models.model import Model
from occamtree.trees.outputs import OutputRule
from occamtree.trees.tree import CUT, LEAF, LEVELS, SHARED


def reference_frame(shared, name):
    path = shared / "reference" / "data" / f"{name}.csv"
    return pd.read_csv(path, na_values="?", keep_default_na=False, dtype={"class": str})


def table_of(frame, target="class"):
    attributes, X = encode(frame.drop(columns=target))
    classes, y = encode_column(target, frame[target])
    return Table(Schema(attributes, classes), X, y.astype(np.int32))


def random_table(seed, n_rows, n_classes=2, missing=0.0, level_counts=(-1, -1, -1, 3, 5)):
    """Columns of few and of many values, and a class that follows them loosely."""
    random = np.random.default_rng(seed)
    columns, attributes = [], []
    for position, count in enumerate(level_counts):
        if count < 0:
            columns.append(random.normal(size=n_rows).round(random.integers(3)))
            attributes.append(Attribute(f"a{position}"))
        else:
            columns.append(random.binomial(count - 1, 0.4, n_rows).astype(float))
            attributes.append(Attribute(f"a{position}", "discrete", tuple(map(str, range(count)))))
    X = np.column_stack(columns)
    # Column by column, since the last bits of a matrix product depend on the machine's BLAS.
    score = sum((X * random.normal(size=X.shape[1])).T) + random.normal(size=n_rows) * 0.7
    X[random.random(X.shape) < missing] = np.nan
    if not n_classes:
        return Table(Schema(tuple(attributes), Attribute("y")), X, score)
    y = (score.argsort().argsort() * n_classes // n_rows).astype(np.int32)
    target = Attribute("class", "discrete", tuple("ABCDEFGH"[:n_classes]))
    return Table(Schema(tuple(attributes), target), X, y)


@st.composite
def weighted_tables(draw, most_rows=120):
    seed, n_rows = draw(st.integers(0, 10**6)), draw(st.integers(5, most_rows))
    table = random_table(seed, n_rows, draw(st.integers(2, 4)), draw(st.sampled_from([0, 0, 0.15])))
    weighted = draw(st.booleans())
    weights = np.random.default_rng(seed).uniform(0.2, 3, n_rows) if weighted else np.ones(n_rows)
    return table, weights


def nested(tree, schema, index=0):
    """A tree as dictionaries: a leaf is its class."""
    node = tree.nodes[index]
    if node["kind"] == LEAF:
        return schema.target.levels[node["label"]]
    attribute = schema.attributes[node["attribute"]]
    children = [nested(tree, schema, node["child"] + branch) for branch in range(node["arity"])]
    if node["kind"] == CUT:
        return {"attribute": attribute.name, "threshold": node["threshold"], "children": children}
    assert node["kind"] == LEVELS
    return {
        "attribute": attribute.name,
        "children": dict(zip(attribute.levels, children, strict=True)),
    }


def literal_leaf(tree, row):
    """None if the row is shared."""
    index = 0
    while (node := tree.nodes[index])["kind"] != LEAF:
        value = row[node["attribute"]]
        if np.isnan(value):
            if node["on_missing"] == SHARED:
                return None
            branch = node["missing"]
        elif node["kind"] == CUT:
            branch = value > node["threshold"]
        elif node["kind"] == LEVELS:
            branch = value
        else:
            branch = value not in tree.subsets[node["subset"] :][: node["subset_size"]]
        index = node["child"] + int(branch)
    return index


def same_tree(one, other):
    return all(a.tobytes() == b.tobytes() for a, b in zip(one, other, strict=True))


def same_partition(one, other):
    return len(set(zip(one, other, strict=True))) == len(set(one)) == len(set(other))


def plain_model(tree, schema):
    """A model that predicts the tree's raw frequencies, or its means."""
    return Model(schema=schema, trees=(OutputRule(schema.target.discrete).scored(tree),))
