"""A saved model as an estimator."""

from dataclasses import replace

from occamtree.errors import InputError
from occamtree.estimators.base import TreeEstimator
from occamtree.estimators.c45 import C45Classifier
from occamtree.estimators.cart import CARTClassifier, CARTRegressor
from occamtree.files import PathLike
from occamtree.trees.model import Model

_ESTIMATORS = {each._kind: each for each in (C45Classifier, CARTClassifier, CARTRegressor)}


def load(path: PathLike) -> TreeEstimator:
    """Read what `save` or `occamtree fit` wrote. The file is checked, and no code in it is run."""
    model = Model.load(path)
    try:
        estimator = _ESTIMATORS[model.estimator](**model.parameters)
    except TypeError as error:
        raise InputError(f"{path} is not a model that can be read: {error}") from None
    return estimator._adopt(replace(model, parameters=estimator.get_params()))
