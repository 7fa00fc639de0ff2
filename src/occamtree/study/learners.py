"""A config's learners: swept, checked, and with grafting as a step of its own."""

from occamtree import plugins
from occamtree.errors import InputError
from occamtree.learners import LEARNERS, learner_for
from occamtree.study.config import Config
from occamtree.study.sweeps import base_name, settings_of, variant_name, variants


def planned_learners(given: dict[str, Config]) -> dict[str, Config]:
    """By variant. One that has `graft` extends one that does not."""
    learners: dict[str, Config] = {}
    for name, learner in sorted(given.items(), key=lambda each: "extends" in each[1]):
        keys = learner.keys() - {"estimator", "extends", "costs"}  # a list of costs is a matrix
        try:
            for variant, each in variants(name, learner, keys).items():
                learners |= _extending(variant, each, learners) or _standing(variant, each)
        except InputError as error:
            raise InputError(f"learners: {name}: {str(error).removeprefix(f'{name}: ')}") from None
    return learners


def variants_of(model: str, learners: dict[str, Config]) -> list[str]:
    return [each for each in learners if base_name(each) == model and not each.endswith("+base")]


def _standing(name: str, learner: Config) -> dict[str, Config]:
    parameters = dict(learner)
    if not (estimator := parameters.pop("estimator", None)):
        raise InputError("give an estimator, or extends and graft")
    if estimator == "sklearn":
        return {name: learner | {"estimator": "sklearn.tree:DecisionTreeClassifier"}}
    if not plugins.is_plugin(estimator):
        learner_for(estimator, parameters)
    if estimator in LEARNERS and (graft := parameters.pop("graft", None)):
        base = {"estimator": estimator, **parameters}
        return {f"{name}+base": base, name: {"extends": f"{name}+base", "graft": graft}}
    return {name: learner}


def _extending(name: str, learner: Config, learners: dict[str, Config]) -> dict[str, Config]:
    """It is swept along with the learner that it extends."""
    if "extends" not in learner:
        return {}
    bases = variants_of(learner["extends"], learners)
    if {learners[each].get("estimator") for each in bases} != {"C45Classifier"}:
        raise InputError("extends must name a C45Classifier that is not grafted")
    if learner.keys() != {"extends", "graft"} or not learner["graft"]:
        raise InputError("extends goes with graft, and with no other key")
    learner_for("C45Classifier", {"graft": learner["graft"]})
    return {
        variant_name(base_name(name), settings_of(each, name)): learner | {"extends": each}
        for each in bases
    }
