"""The learners: each is a record of its parameters and traits, with a method that learns.

The command line and the config read these records at every start, so a method imports the
numerical code when it is called.
"""

from collections.abc import Mapping
from typing import Any

from occamtree.errors import unknown
from occamtree.learners.base import Learner
from occamtree.learners.c45 import C45
from occamtree.learners.cart import CART, RegressionCART
from occamtree.learners.occam import Occam, RegressionOccam

# The command line takes the first that has all the options it was given.
LEARNERS: dict[str, type[Learner]] = {
    learner.estimator_name: learner
    for learner in (Occam, RegressionOccam, C45, CART, RegressionCART)
}
PARAMETERS = {
    name: parameter
    for learner in LEARNERS.values()
    for name, parameter in learner.parameters().items()
}


def option_of(parameter: str) -> str:
    """A parameter's name on the command line. One that is on by default gets `--no-`."""
    if parameter == "monotonic_cst":
        return "--increasing or --decreasing"
    name = parameter.removeprefix("n_").replace("_", "-")
    if PARAMETERS[parameter].default is True:
        return f"--no-{name}"
    return f"--{name}"


def learner_for(estimator: str, parameters: Mapping[str, Any]) -> Learner:
    """The learner behind an estimator, with its parameters checked."""
    if estimator not in LEARNERS:
        raise unknown("estimator", estimator, LEARNERS)
    known = LEARNERS[estimator].parameters()
    for name, value in parameters.items():
        if name not in known:
            raise unknown(f"{estimator} parameter", name, known)
        known[name].allowed.check(name, value)
    return LEARNERS[estimator](**parameters)
