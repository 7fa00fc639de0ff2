"""A config's learners: swept, checked, and with grafting as a step of its own.

A planned learner takes one of two forms. The rule `train` makes those with an `estimator` and its
parameters. The rule `graft` makes those with `extends` and `graft`, from the trees of the learner
that they extend, so that several kinds of graft can share one tree.
"""

from occamtree import plugins
from occamtree.errors import InputError
from occamtree.learners import LEARNERS, learner_for
from occamtree.study.config import Config
from occamtree.study.sweeps import base_name, settings_of, variant_name, variants

_NEVER_SWEPT = {"estimator", "extends", "costs"}  # a list of costs is a matrix
_SHORTHANDS = {"sklearn": "sklearn.tree:DecisionTreeClassifier"}
_BEFORE_GRAFTING = "+base"  # ends the name of a learner that only exists to be grafted


def planned_learners(configured: dict[str, Config]) -> dict[str, Config]:
    """Return the planned learner of each variant of the config's `learners`."""
    planned: dict[str, Config] = {}
    bases_first = sorted(configured, key=lambda name: "extends" in configured[name])
    for name in bases_first:
        sweepable = configured[name].keys() - _NEVER_SWEPT
        try:
            for variant, learner in variants(name, configured[name], sweepable).items():
                if "extends" in learner:
                    planned |= _plan_extension(variant, learner, planned)
                else:
                    planned |= _plan_estimator(variant, learner)
        except InputError as error:
            problem = str(error).removeprefix(f"{name}: ")
            raise InputError(f"learners: {name}: {problem}") from None
    return planned


def variants_of(model: str, planned: dict[str, Config]) -> list[str]:
    """Return the names of the variants of one of the config's learners."""
    return [
        name for name in planned if base_name(name) == model and not name.endswith(_BEFORE_GRAFTING)
    ]


def _plan_estimator(name: str, learner: Config) -> dict[str, Config]:
    """Plan a learner that names its estimator. If it grafts, it becomes two."""
    parameters = dict(learner)
    estimator = parameters.pop("estimator", None)
    if not estimator:
        raise InputError("give an estimator, or extends and graft")
    if estimator in _SHORTHANDS:
        return {name: learner | {"estimator": _SHORTHANDS[estimator]}}
    if plugins.is_plugin(estimator):
        return {name: learner}

    learner_for(estimator, parameters)  # checks the parameters
    graft = parameters.pop("graft", None)
    if not graft:
        return {name: learner}
    base = name + _BEFORE_GRAFTING
    return {
        base: {"estimator": estimator, **parameters},
        name: {"extends": base, "graft": graft},
    }


def _plan_extension(name: str, learner: Config, planned: dict[str, Config]) -> dict[str, Config]:
    """Plan a learner that extends another: once for each variant of that other."""
    bases = variants_of(learner["extends"], planned)
    # Variants share their estimator, and one that is grafted already has none of its own.
    estimators = [planned[base].get("estimator", "") for base in bases]
    graftable = [kind for kind, record in LEARNERS.items() if "graft" in record.parameters()]
    if not bases or any(estimator not in graftable for estimator in estimators):
        raise InputError(f"extends must name a {' or '.join(graftable)} that is not grafted")
    if learner.keys() != {"extends", "graft"} or not learner["graft"]:
        raise InputError("extends goes with graft, and with no other key")
    learner_for(estimators[0], {"graft": learner["graft"]})  # checks the kind of graft

    extensions = {}
    for base in bases:
        variant = variant_name(base_name(name), settings_of(base, name))
        extensions[variant] = learner | {"extends": base}
    return extensions
