"""C4.5 and C4.5X, slowly and word for word. Rows are {row: weight}; nodes are dictionaries."""

import math

import numpy as np

EPS = 1e-9


def info(weights):
    return sum(w * math.log2(sum(weights) / w) for w in weights if w > 0)


def tally(table, rows):
    counts = [0.0] * len(table.schema.target.levels)
    for row, weight in rows.items():
        counts[table.y[row]] += weight
    return counts


def first_best(scored):
    """The item of highest score; a later one must be clearly better."""
    best = None
    for score, item in scored:
        if best is None or score > best[0] + EPS:
            best = score, item
    return best


def heaviest(counts):
    return first_best((weight, label) for label, weight in enumerate(counts))[1]


def known_by_branch(table, rows, node):
    attribute = table.schema.attributes[node["attribute"]]
    branches = [{} for _ in range(len(attribute.levels) or 2)]
    for row, weight in rows.items():
        if not math.isnan(value := table.X[row, node["attribute"]]):
            branches[int(value if attribute.discrete else value > node["threshold"])][row] = weight
    return branches


def divide(table, rows, node):
    branches = known_by_branch(table, rows, node)
    known = sum(sum(branch.values()) for branch in branches)
    unknown = {r: w for r, w in rows.items() if math.isnan(table.X[r, node["attribute"]])}
    return [
        branch and branch | {r: w * sum(branch.values()) / known for r, w in unknown.items()}
        for branch in branches
    ]


def score(table, rows, test):
    counts = [tally(table, branch) for branch in known_by_branch(table, rows, test)]
    total, sizes = sum(rows.values()), [sum(each) for each in counts]
    gain = (info(np.sum(counts, axis=0)) - sum(map(info, counts))) / total
    return gain, info([*sizes, total - sum(sizes)]) / total, sizes


def candidate(table, rows, attribute, least):
    if table.schema.attributes[attribute].discrete:
        gain, split, sizes = score(table, rows, test := {"attribute": attribute})
        return (gain, split, test) if sum(size >= least - EPS for size in sizes) >= 2 else None
    column, tried = table.X[:, attribute], []
    values = sorted({column[row] for row in rows if not math.isnan(column[row])})
    for low, high in zip(values, values[1:], strict=False):  # noqa: RUF007
        middle = (low + high) / 2
        threshold = column[(column <= middle + 1e-12 * abs(middle)) & (column < high)].max()
        gain, split, sizes = score(
            table, rows, test := {"attribute": attribute, "threshold": threshold}
        )
        side = 0.1 * sum(sizes) / len(table.schema.target.levels)
        if min(sizes) >= (least if side <= least else min(side, 25)) - EPS:
            tried.append((gain, (split, test)))
    if not tried:
        return None
    gain, (split, test) = first_best(tried)
    gain -= math.log2(len(tried)) / sum(rows.values())
    return (gain, split, test) if gain > EPS else None


def grow(table, rows, least=2, training_weight=None):
    counts, total = tally(table, rows), sum(rows.values())
    training_weight = training_weight or total
    leaf = {"label": heaviest(counts), "errors": total - max(counts)}
    if leaf["errors"] < EPS or total < 2 * least - EPS:
        return leaf
    found = [c for a in range(table.X.shape[1]) if (c := candidate(table, rows, a, least))]
    many = table.schema.level_counts >= 0.3 * training_weight
    gains = [gain for gain, _, test in found if many.all() or not many[test["attribute"]]]
    best = gains and first_best(
        (gain / split, test)
        for gain, split, test in found
        if gain >= np.mean(gains) - 1e-3 and split > 1e-3
    )
    if not best:
        return leaf
    children = [
        grow(table, branch, least, training_weight) if branch else leaf | {"errors": 0}
        for branch in divide(table, rows, best[1])
    ]
    errors = sum(child["errors"] for child in children)
    if errors >= leaf["errors"] - 1e-3:
        return leaf
    return leaf | best[1] | {"children": children, "errors": errors}


def extra(n, e, z=0.84 - (0.84 - 0.25) / 4):
    if e < 1e-6:
        return n * (1 - 0.25 ** (1 / n))
    if e < 0.9999:
        return extra(n, 0) + e * (extra(n, 1) - extra(n, 0))
    if (f := e + 0.5) >= n:
        return 0.67 * (n - e)
    return n * (f + z * z / 2 + z * math.sqrt(f * (1 - f / n) + z * z / 4)) / (n + z * z) - e


def charge(table, rows, node):
    if "children" in node:
        parts = zip(divide(table, rows, node), node["children"], strict=True)
        return sum(charge(table, branch, child) for branch, child in parts if branch)
    counts = tally(table, rows)
    return sum(counts) - max(counts) + extra(sum(counts), sum(counts) - max(counts))


def prune(table, rows, node):
    counts = tally(table, rows)
    leaf = {
        "label": heaviest(counts) if max(counts) > counts[node["label"]] + EPS else node["label"]
    }
    if "children" not in node:
        return leaf
    parts = zip(divide(table, rows, node), node["children"], strict=True)
    node = (
        node | leaf | {"children": [prune(table, b, child) if b else child for b, child in parts]}
    )
    sizes = [sum(branch.values()) for branch in known_by_branch(table, rows, node)]
    largest = node["children"][max(b for b, size in enumerate(sizes) if size >= max(sizes) - EPS)]
    as_tree, as_leaf, as_branch = (charge(table, rows, each) for each in (node, leaf, largest))
    if as_leaf <= as_branch + 0.1 and as_leaf <= as_tree + 0.1:
        return leaf
    return prune(table, rows, largest) if as_branch <= as_tree + 0.1 else node


def c45x(table, rows, node, ancestors=(), bounds=None):
    bounds = bounds or {}
    if "children" not in node:
        return graft_leaf(table, rows, node, ancestors, bounds)
    children = []
    for branch, own in enumerate(divide(table, rows, node)):
        narrower = dict(bounds)
        if "threshold" in node:
            low, high = bounds.get(node["attribute"], (-math.inf, math.inf))
            cut = node["threshold"]
            narrower[node["attribute"]] = (max(low, cut), high) if branch else (low, min(high, cut))
        children.append(c45x(table, own, node["children"][branch], (*ancestors, rows), narrower))
    return node | {"children": children}


def graft_leaf(table, rows, leaf, ancestors, bounds):
    counts = tally(table, rows)
    own = heaviest(counts) if rows else leaf["label"]
    best = first_best(
        offer
        for below in (True, False)
        for ancestor in ancestors
        for attribute in np.flatnonzero(~table.schema.nominal)
        for offer in offers(table, rows, ancestor, attribute, bounds, below)
    )
    if not best or best[0] <= (counts[own] + 1) / (sum(counts) + 2) + EPS or best[1][0] == own:
        return leaf
    label, attribute, threshold, below = best[1]
    children = [{"label": label}, leaf] if below else [leaf, {"label": label}]
    return {"attribute": attribute, "threshold": threshold, "children": children}


def offers(table, rows, ancestor, attribute, bounds, below):
    column = table.X[:, attribute]
    low, high = bounds.get(attribute, (-math.inf, math.inf))
    own = [column[row] for row in rows if not math.isnan(column[row])]
    values = sorted({column[row] for row in ancestor if not math.isnan(column[row])})
    for value in values if below else values[:0:-1]:
        free = value < min(own, default=math.inf) if below else value > max(own, default=-math.inf)
        if not (free and low < value <= high):
            continue
        inside = (
            (low < column) & (column <= value) if below else (value <= column) & (column <= high)
        )
        counts = tally(table, {row: weight for row, weight in ancestor.items() if inside[row]})
        threshold = value if below else values[values.index(value) - 1]
        for label, hits in enumerate(counts):
            yield (hits + 1) / (sum(counts) + 2), (label, attribute, threshold, below)


def nested(node, schema):
    if "children" not in node:
        return schema.target.levels[node["label"]]
    attribute = schema.attributes[node["attribute"]]
    children = [nested(child, schema) for child in node["children"]]
    if attribute.discrete:
        return {
            "attribute": attribute.name,
            "children": dict(zip(attribute.levels, children, strict=True)),
        }
    return {"attribute": attribute.name, "threshold": node["threshold"], "children": children}
