"""A user's scikit-learn estimator as the teacher of a small model."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from occamtree.data.features import as_matrix_or_frame
from occamtree.data.levels import level_positions
from occamtree.errors import InputError, listed
from occamtree.estimators.inputs import FitData, fitted_columns
from occamtree.estimators.own_rows import rows_like
from occamtree.trees.teaching.canonical import Canonical


class OutsideTeacher:
    """One that is fitted is asked as it is. One that is not is fitted on each training set.

    Either sees rows in the form of the user's `X`, and labels as the user gave them.
    """

    def __init__(self, estimator: Any, X: Any, training: FitData) -> None:
        self._estimator = estimator
        self.is_held_out = not _is_fitted(estimator)
        has_weight = training.weights > 0  # the other rows were not encoded
        self._X = as_matrix_or_frame(X)[has_weight]
        self._encoded = training.table.X[has_weight]
        self._target = training.table.schema.target
        self._classes = training.classes

    def predict(self, X: Any) -> Any:
        """It stands in for the estimator as the learner's parameter, so it must be one too."""
        return self._estimator.predict(X)

    def soft_labels(self, data: Canonical, cells: np.ndarray) -> list[np.ndarray]:
        """What it expects of `cells`, for each of the `training_sets`, in the units of `data`."""
        rows = self._as_users_rows(data, cells)
        if self.is_held_out:
            teachers = (self._fitted(data, is_training) for is_training in data.training_sets)
            by_set = [self._expected(teacher, rows) for teacher in teachers]
        else:
            by_set = [self._expected(self._estimator, rows)] * len(data.training_sets)
        if self._target.discrete:
            return by_set
        # As the labels were clipped, so that its wildest predictions get no leaves of their own.
        bounds = data.table.y.min(), data.table.y.max()
        return [((expected - data.origin) / data.scale).clip(*bounds) for expected in by_set]

    def _as_users_rows(self, data: Canonical, cells: np.ndarray) -> Any:
        """Canonical cells with the columns and types of the user's `X`, as the teacher needs."""
        whole_rows = np.tile(self._encoded[0], (len(cells), 1))  # for the constant columns
        whole_rows[:, data.columns] = cells
        return rows_like(self._X, self._encoded, whole_rows)

    def _fitted(self, data: Canonical, is_training: np.ndarray) -> Any:
        """A copy of the estimator, fitted on the marked rows, with weights if it takes them."""
        X = self._as_users_rows(data, data.table.X[is_training])
        y = data.users_y[is_training]
        if self._target.discrete:
            y = self._classes[y]
        weights = data.users_weights[is_training]
        if self._target.discrete and (y == y[0]).all():  # which many classifiers refuse
            return DummyClassifier().fit(X, y)
        estimator = clone(self._estimator)
        if (weights != 1).any() and has_fit_parameter(estimator, "sample_weight"):
            return estimator.fit(X, y, sample_weight=weights)
        return estimator.fit(X, y)

    def _expected(self, fitted: Any, rows: Any) -> np.ndarray:
        """For each row the probability of each of our classes, or one column of numbers."""
        rows = fitted_columns(fitted, rows)
        if not self._target.discrete:
            expected = np.asarray(fitted.predict(rows), float).reshape(-1, 1)
        elif hasattr(fitted, "predict_proba"):
            expected = np.zeros((len(rows), len(self._classes)))
            expected[:, self._positions(fitted.classes_)] = fitted.predict_proba(rows)
        else:
            labels, label_of_row = np.unique(fitted.predict(rows), return_inverse=True)
            expected = np.eye(len(self._classes))[self._positions(labels)[label_of_row.ravel()]]
        if len(expected) != len(rows) or not np.isfinite(expected).all():
            raise InputError("the teacher must predict one finite value for each row")
        return expected

    def _positions(self, labels: np.ndarray) -> np.ndarray:
        """The positions of the teacher's classes among ours."""
        positions = np.array(level_positions(labels.tolist(), self._target.levels))
        if np.isnan(positions).any():
            strange = labels[np.isnan(positions)].tolist()
            raise InputError(
                f"the teacher predicts {listed(strange, most=5)}, "
                f"but the classes are {listed(self._target.levels)}"
            )
        return positions.astype(int)


def _is_fitted(estimator: Any) -> bool:
    """Whether it can be asked as it is. One without `fit` can be used in no other way."""
    if not hasattr(estimator, "fit"):
        return True
    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return False
    return True
