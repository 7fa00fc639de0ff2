"""From a stored model of an earlier format to the current one, with the same predictions."""

from typing import Any

VERSION = 3

Stored = dict[str, Any]


def migrated(stored: Stored) -> Stored:
    if stored["version"] == 1:
        stored = _from_format_1(stored)
    if stored["version"] == 2:
        stored = stored | {"version": 3, "sizes": None}
    if stored["version"] != VERSION:
        raise ValueError(f"its format version is {stored['version']!r}; upgrade occamtree")
    return stored


def _from_format_1(stored: Stored) -> Stored:
    """It had raw probabilities, shared all missing values, and kept no zone or precision."""
    behaviour: Stored = {
        "C45Classifier": {"smoothing": 0.0, "max_levels": None},
        "CARTClassifier": {"smoothing": 0.0, "share_missing": True},
        "CARTRegressor": {"share_missing": True},
    }
    pairs = [
        [name, {"pairs": value} if isinstance(value, list) else value]
        for name, value in (dict(stored["parameters"]) | behaviour[stored["estimator"]]).items()
    ]
    unknown, zeros = {"zone": None, "precision": None}, [0] * len(stored["tree"]["kind"])
    schema = {
        "attributes": [each | unknown for each in stored["schema"]["attributes"]],
        "target": stored["schema"]["target"] | unknown,
    }
    tree = stored["tree"] | {"on_missing": zeros, "missing": zeros}
    return stored | {
        "version": 2,
        "parameters": {"pairs": pairs},
        "schema": schema,
        "tree": tree,
        "rows": None,
    }
