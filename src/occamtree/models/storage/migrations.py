"""From a stored model of an earlier format to the current one, with the same predictions."""

from functools import partial

from occamtree.checks import Allowed
from occamtree.data.table import Schema
from occamtree.models.storage.arrays import Stored, packed
from occamtree.models.storage.parameters_json import restored
from occamtree.models.storage.tree_json import tree_from_dict
from occamtree.trees.outputs import OutputRule

VERSION = 4

# The parameters with which today's learners do what they all did in format 1.
_FORMAT_1_BEHAVIOUR: Stored = {
    "C45Classifier": {"smoothing": 0.0, "max_levels": None},
    "CARTClassifier": {"smoothing": 0.0, "share_missing": True},
    "CARTRegressor": {"share_missing": True},
}


def migrated(stored: Stored) -> Stored:
    """The stored model in the current format, after as many steps as it needs."""
    if stored["version"] == 1:
        stored = _from_format_1(stored)
    if stored["version"] == 2:
        stored = stored | {"version": 3, "sizes": None}
    if stored["version"] == 3:
        stored = _from_format_3(stored)
    if stored["version"] != VERSION:
        raise ValueError(f"its format version is {stored['version']!r}; upgrade occamtree")
    return stored


def _from_format_1(stored: Stored) -> Stored:
    """Format 1 had raw probabilities, shared all missing values, and kept no zone or precision."""
    parameters = dict(stored["parameters"]) | _FORMAT_1_BEHAVIOUR[stored["estimator"]]
    pairs = []
    for name, value in parameters.items():
        was_a_dict = isinstance(value, list)
        pairs.append([name, {"pairs": value} if was_a_dict else value])

    not_recorded = {"zone": None, "precision": None}
    schema = {
        "attributes": [attribute | not_recorded for attribute in stored["schema"]["attributes"]],
        "target": stored["schema"]["target"] | not_recorded,
    }
    zeros = [0] * len(stored["tree"]["kind"])  # as `on_missing`, 0 shares the row
    return stored | {
        "version": 2,
        "parameters": {"pairs": pairs},
        "schema": schema,
        "tree": stored["tree"] | {"on_missing": zeros, "missing": zeros},
        "rows": None,
    }


def _from_format_3(stored: Stored) -> Stored:
    """Format 3 had one tree, and worked out its outputs from its counts on every loading."""
    schema = Schema.from_dict(stored["schema"])
    smoothing = dict(restored(stored["parameters"])).get("smoothing", 0)
    Allowed(type=float).check("smoothing", smoothing)
    # No costs here: these outputs led with the commonest class, whatever the costs were.
    rule = OutputRule(classifies=schema.target.discrete, smoothing=smoothing)
    with_outputs = partial(_with_outputs, schema=schema, rule=rule)

    sizes = stored["sizes"]
    if sizes is not None:
        alternatives = []
        for rung in sizes["rungs"]:
            rows = None if stored["rows"] is None else rung["rows"]
            trees = [with_outputs(rung["tree"], rows)]
            alternatives.append({"trees": trees, "losses": rung["losses"]})
        error_name = "error" if schema.target.discrete else "rmse"
        table = {"leaves": sizes["leaves"], error_name: sizes["errors"]}
        sizes = {"table": table, "alternatives": alternatives, "ceiling": {}, "why_no_test": ""}

    is_cart = stored["estimator"] in ("CARTClassifier", "CARTRegressor")
    return stored | {
        "version": 4,
        "trees": [with_outputs(stored["tree"], stored["rows"])],
        "link": "identity",
        "findings": {"ccp_alpha": stored["ccp_alpha"]} if is_cart else {},
        "sizes": sizes,
    }


def _with_outputs(tree: Stored, rows: object, schema: Schema, rule: OutputRule) -> Stored:
    outputs = rule.outputs(tree_from_dict(tree, schema))
    return tree | {"outputs": packed(outputs), "rows": rows}
