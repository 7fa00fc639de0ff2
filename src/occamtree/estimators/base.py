"""What the tree estimators share."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from occamtree.estimators.inputs import FitData, training_data
from occamtree.export import export
from occamtree.export.explain import explain
from occamtree.files import PathLike
from occamtree.learners.base import Learner
from occamtree.models.file import save_model
from occamtree.models.fit import fit_model
from occamtree.models.model import Model
from occamtree.trees.importance import importances


class TableEstimator(BaseEstimator):
    """Takes text, categories and missing values as they are."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _describe_input(self, attribute_names: list[str], named: bool) -> None:
        self.n_features_in_ = len(attribute_names)
        if named:
            self.feature_names_in_ = np.array(attribute_names, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _require_fit(self) -> None:
        if "n_features_in_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")


class TreeEstimator(TableEstimator, Learner):
    def __init_subclass__(cls) -> None:
        """Add the learner's parameters to the docstring, for `help`."""
        super().__init_subclass__()
        lines = [
            f"    {name} : {each.allowed}, default={each.default!r}\n        {each.help}\n"
            for name, each in cls.parameters().items()
        ]
        cls.__doc__ = f"{cls.__doc__}\n\n    Parameters\n    ----------\n{''.join(lines)}"

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from a DataFrame or array. Rows of one of the `groups` share their inner fold."""
        data = self._training_data(X, y, sample_weight, groups)
        model = fit_model(self.estimator_name, self._own_parameters(), data.table, data.weights)
        return self._adopt(replace(model, labels=data.classes, named=data.named))

    def predict(self, X: Any) -> np.ndarray:
        return self._model.predict(X)

    def apply(self, X: Any) -> np.ndarray:
        """Each row's leaf. A row that C4.5 would share out takes the heaviest branch."""
        return self._model.apply(X)

    def get_n_nodes(self) -> int:
        return self._model.get_n_nodes()

    def get_n_leaves(self) -> int:
        return self._model.get_n_leaves()

    def get_depth(self) -> int:
        return self._model.get_depth()

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the impurity that the tree removes."""
        criterion = self._model.parameters.get("criterion", "squared_error")
        return importances(self._model.tree, criterion, self.n_features_in_)

    def export(self, format: str) -> str:
        """The tree in any format of `occamtree show`."""
        return export(self._model, format)

    def export_text(self) -> str:
        """The tree in C4.5's style. A leaf shows (training weight/misclassified weight)."""
        return export(self._model, "text")

    def export_rules(self) -> str:
        """An if-then rule for each leaf, with the tests on one column merged."""
        return export(self._model, "rules")

    def export_dot(self) -> str:
        """The tree for Graphviz."""
        return export(self._model, "dot")

    def export_svg(self, max_nodes: int = 200) -> str:
        return export(self._model, "svg", max_nodes=max_nodes)

    def explain(self, row: Any) -> str:
        """The path of one row: a Series, a dict, a sequence, or a table with one row."""
        if hasattr(row, "keys") and np.ndim(row) < 2:
            row = pd.DataFrame([dict(row)])
        return explain(self._model, [row] if np.ndim(row) == 1 else row)

    def plot(self, ax: Any = None, max_nodes: int = 200) -> Any:
        """Draw the tree with matplotlib, and return the axes."""
        from occamtree.export.plot import plot

        return plot(self._model, ax, max_nodes)

    def save(self, path: PathLike) -> None:
        """Write the model as JSON, which `occamtree.load` reads."""
        save_model(self._model, path)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if "model_" not in vars(self):
            return super()._repr_mimebundle_(**options)
        picture = self.export_svg()
        return {"text/plain": repr(self), "text/html": picture, "image/svg+xml": picture}

    def _training_data(self, X: Any, y: Any, sample_weight: Any, groups: Any = None) -> FitData:
        return training_data(X, y, self.task == "classification", sample_weight, groups)

    def _own_parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameters()}

    def _adopt(self, model: Model) -> Self:
        self.model_ = model
        self._describe_input([attribute.name for attribute in model.schema.attributes], model.named)
        if model.schema.target.discrete:
            self.classes_ = model.classes
        return self

    @property
    def _model(self) -> Model:
        self._require_fit()
        return self.model_


class TreeClassifier(ClassifierMixin, TreeEstimator):
    def predict_proba(self, X: Any) -> np.ndarray:
        """Each row's probabilities, in the order of `classes_`."""
        return self._model.probabilities(self._model.encode(X))
