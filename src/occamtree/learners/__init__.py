"""The learners: each is a record of its parameters, with a method that learns a tree.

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

LEARNERS: dict[str, type[Learner]] = {
    each.estimator_name: each for each in (Occam, RegressionOccam, C45, CART, RegressionCART)
}
PARAMETERS = {
    name: about for each in LEARNERS.values() for name, about in each.parameters().items()
}


def option_of(parameter: str) -> str:
    """Its name on the command line."""
    negated = "no-" * (PARAMETERS[parameter].default is True)
    return "--" + negated + parameter.removeprefix("n_").replace("_", "-")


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
