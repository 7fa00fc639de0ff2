"""What the tree estimators share."""

from dataclasses import is_dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from occamtree.estimators.inputs import FitData, training_data
from occamtree.export import export
from occamtree.export.explain import explain
from occamtree.export.for_shap import for_shap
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
        if not is_dataclass(cls):  # a base class, which has no learner yet
            return
        lines = [
            f"    {name} : {each.allowed}, default={each.default!r}\n        {each.help}\n"
            for name, each in cls.parameters().items()
        ]
        cls.__doc__ = f"{cls.__doc__}\n\n    Parameters\n    ----------\n{''.join(lines)}"

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn the tree.

        Parameters
        ----------
        X : a DataFrame or array. Text, categories, dates and missing values need no preparing.
        y : the target of each row.
        sample_weight : counts of rows, or relative weights; see `weight_type`.
        groups : a label for each row. Rows that share one stay together in the inner folds.
        """
        data = self._training_data(X, y, sample_weight, groups)
        model = fit_model(self.estimator_name, self._own_parameters(), data.table, data.weights)
        return self._adopt(replace(model, labels=data.classes, named=data.named))

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class or number. Columns are matched by name, if they have names."""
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
        usual = "entropy" if self.task == "classification" else "squared_error"
        criterion = self._model.parameters.get("criterion", usual)
        return importances(self._model.tree, criterion, self.n_features_in_)

    def export(self, format: str, **options: Any) -> Any:
        """The tree as "text", "rules", "dot", "svg", "html", "sql" or "python", or as the bytes of
        a "png" or "pdf". The options are those of the methods below.
        """
        return export(self._model, format, **options)

    def export_text(self) -> str:
        """The tree in C4.5's style. A leaf shows (training weight/misclassified weight)."""
        return export(self._model, "text")

    def export_rules(self) -> str:
        """An if-then rule for each leaf, with the tests on one column merged."""
        return export(self._model, "rules")

    def export_dot(self) -> str:
        """The tree for Graphviz."""
        return export(self._model, "dot")

    def export_svg(self, max_nodes: int | None = 200) -> str:
        """A picture of the tree.

        Parameters
        ----------
        max_nodes : past this many boxes, the parts with fewest rows are summarised; None draws all.
        """
        return export(self._model, "svg", max_nodes=max_nodes)

    def export_html(self) -> str:
        """The whole tree as a self-contained page, in which branches fold and unfold."""
        return export(self._model, "html")

    def export_sql(self, table: str = "data") -> str:
        """One SELECT that gives every column of a table, and a column `prediction`.

        Parameters
        ----------
        table : the name of a table or view with the columns that the tree tests.
        """
        return export(self._model, "sql", table=table)

    def export_python(self) -> str:
        """Source that defines `predict(row: dict)`, and imports only the standard library."""
        return export(self._model, "python")

    def for_shap(self, X: Any) -> tuple[dict[str, Any], pd.DataFrame]:
        """A binary tree and some rows, for `shap.TreeExplainer(tree).shap_values(rows)`.

        Parameters
        ----------
        X : the rows to explain. They come back as numbers, with a column for each test of levels.
        """
        return for_shap(self._model, X)

    def explain(self, row: Any) -> str:
        """The path of one row: a Series, a dict, a sequence, or a table with one row."""
        if hasattr(row, "keys") and np.ndim(row) < 2:
            row = pd.DataFrame([dict(row)])
        return explain(self._model, [row] if np.ndim(row) == 1 else row)

    def plot(self, ax: Any = None, max_nodes: int | None = 200) -> Any:
        """Draw the tree with matplotlib, and return the axes.

        Parameters
        ----------
        ax : axes that the picture shrinks to fit; by default a new figure of the right size.
        max_nodes : as in `export_svg`.
        """
        from matplotlib import pyplot

        from occamtree.export.drawing import Drawing

        drawing = Drawing(self._model, max_nodes)
        if ax is None:
            return drawing.figure(pyplot.figure).axes[0]
        drawing.draw(ax)
        return ax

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
        return self._model.expected(self._model.encode(X))
