"""Checks on a config, each with a message that names the key."""

from pathlib import Path
from typing import Any

import jsonschema
import yaml

from occamtree.complexity.measures import check_measures, sees_test_labels
from occamtree.errors import InputError, listed, unknown

_INHERITED = ("missing", "encoding", "train_fraction", "folds")
_OPTIONS = {
    "C45Classifier": {"criterion", "min_cases", "prune", "confidence", "threshold"},
    "CARTClassifier": {"criterion", "max_depth", "min_samples_leaf", "ccp_alpha", "threshold"},
    "CARTRegressor": {"max_depth", "min_samples_leaf", "ccp_alpha", "threshold"},
    "sklearn": set(),
}


def check_config(config: dict[str, Any], schema: Path) -> None:
    _check_schema(config, yaml.load(schema.read_bytes(), yaml.CSafeLoader))
    check_measures([*config["measures"], *config["selection"]])
    if peeking := [name for name in config["selection"] if sees_test_labels(name)]:
        raise InputError(
            f"selection: {listed(peeking)} would see the test labels; "
            "use a measure that ends in _train or _unlabelled"
        )
    for name, learner in config["learners"].items():
        _check_learner(name, learner, config["learners"])
    entries = {name: dataset_entry(config, name) for name in config["datasets"]}
    for name, entry in entries.items():
        _check_dataset(name, entry, config["learners"])
    for pair in config["comparisons"]:
        if not any(set(pair) <= set(entry["models"]) for entry in entries.values()):
            raise InputError(f"comparisons: no data set has both {listed(pair)} among its models")


def dataset_entry(config: dict[str, Any], name: str) -> dict[str, Any]:
    """A data set's entry, completed from the one that it is `like` and from the top level."""
    catalogue = config["catalogue"]
    for each in name, catalogue.get(name, {}).get("like", name):
        if each not in catalogue:
            raise unknown("data set", each, catalogue)
    base = catalogue[catalogue[name].get("like", name)]
    entry = {"task": "classification", **{key: config[key] for key in _INHERITED}}
    entry |= base | catalogue[name]
    models = config["models" if entry["task"] == "classification" else "regression_models"]
    return {"models": models} | entry


def _check_schema(config: dict[str, Any], schema: dict[str, Any]) -> None:
    error = jsonschema.exceptions.best_match(_Validator(schema).iter_errors(config))
    if error is None:
        return
    place = "".join(f"{key}: " for key in error.absolute_path)
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        raise InputError(f"{place}{unknown('key', min(error.instance.keys() - known), known)}")
    raise InputError(f"{place}{error.schema.get('x-cure', '{}').format(error.message)}")


_Validator = jsonschema.validators.extend(  # by the standard, 5.0 would pass for a whole number
    jsonschema.Draft202012Validator,
    type_checker=jsonschema.Draft202012Validator.TYPE_CHECKER.redefine(
        "integer", lambda _, value: type(value) is int
    ),
)


def _check_learner(name: str, learner: dict[str, Any], learners: dict[str, Any]) -> None:
    if "extends" in learner:
        if learners.get(learner["extends"], {}).get("estimator") != "C45Classifier":
            raise InputError(
                f"learners: {name}: extends must name a learner that is a C45Classifier"
            )
        allowed = {"extends", "graft"}
    elif "estimator" in learner:
        allowed = {"estimator", *_OPTIONS[learner["estimator"]]}
    else:
        raise InputError(f"learners: {name}: give an estimator, or extends and graft")
    if stray := sorted(learner.keys() - allowed):
        raise InputError(f"learners: {name}: {listed(stray)} does not go with its other keys")


def _check_dataset(name: str, entry: dict[str, Any], learners: dict[str, Any]) -> None:
    sources = [key for key in ("path", "url", "uci") if key in entry]
    if len(sources) != 1:
        cure = (
            "give it a name that the catalogue does not use" if sources else "give a path or a url"
        )
        raise InputError(f"data set {name!r} needs exactly one source; {cure}")
    if "path" not in entry and "sha256" not in entry:
        raise InputError(f"data set {name!r} is downloaded, so it needs a sha256")
    for model in entry["models"]:
        if model not in learners:
            raise unknown("model", model, learners)
        if (learners[model].get("estimator") == "CARTRegressor") != (entry["task"] == "regression"):
            raise InputError(f"model {model!r} cannot do the {entry['task']} of data set {name!r}")
