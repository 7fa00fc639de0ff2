"""What the estimators share.

A tree estimator inherits its parameters from its `Learner`. Fitting gives it a `Model`, which does
the work of every other method.
"""

from dataclasses import is_dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from occamtree.data.table import Schema
from occamtree.estimators.inputs import FitData, training_data
from occamtree.estimators.teacher import OutsideTeacher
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
    """An estimator that takes text, categories and missing values as they are."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _record_columns(self, schema: Schema, named: bool) -> None:
        """Set the attributes in which scikit-learn looks for the training columns.

        `named` says whether those columns had names of their own.
        """
        self.n_features_in_ = len(schema.attributes)
        if named:
            names = [attribute.name for attribute in schema.attributes]
            self.feature_names_in_ = np.array(names, object)
        elif hasattr(self, "feature_names_in_"):  # from an earlier fit
            del self.feature_names_in_

    def _require_fit(self) -> None:
        if "n_features_in_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")


class TreeEstimator(TableEstimator, Learner):
    """A learner with scikit-learn's interface, and the exports of the model that it fits."""

    def __init_subclass__(cls) -> None:
        """Add the learner's parameters to the docstring, for `help`."""
        super().__init_subclass__()
        if not is_dataclass(cls):  # a base class, which has no learner yet
            return
        docstring = f"{cls.__doc__}\n\n    Parameters\n    ----------\n"
        for name, parameter in cls.parameters().items():
            docstring += f"    {name} : {parameter.allowed}, default={parameter.default!r}\n"
            docstring += f"        {parameter.help}\n"
        cls.__doc__ = docstring

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn the tree.

        Parameters
        ----------
        X : a DataFrame or array. Text, categories, dates and missing values need no preparing.
        y : the target of each row.
        sample_weight : counts of rows, or relative weights; see `weight_type`.
        groups : a label for each row. Rows that share one stay together in the inner folds.
        """
        data = self._training_data(X, y, sample_weight=sample_weight, groups=groups)
        settings = self.settings()
        if settings.get("teacher") is not None:
            self.parameters()["teacher"].allowed.check("teacher", settings["teacher"])
            settings["teacher"] = OutsideTeacher(settings["teacher"], X, data)
        model = fit_model(self.estimator_name, settings, data.table, data.weights)
        model = replace(model, labels=data.classes, named=data.named)
        return self._adopt(model)

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's class or number. Columns are matched by name, if they have names."""
        return self._model.predict(X)

    def apply(self, X: Any) -> np.ndarray:
        """Return each row's leaf. A row that C4.5 would share out takes the heaviest branch."""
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
        default_criterion = "entropy" if self.task == "classification" else "squared_error"
        criterion = self._model.parameters.get("criterion", default_criterion)
        return importances(self._model.tree, criterion, self.n_features_in_)

    def export(self, format: str, **options: Any) -> Any:
        """Return the tree in a format that is chosen by name.

        Parameters
        ----------
        format : "text", "rules", "dot", "svg", "html", "sql" or "python", which give text; or
            "png" or "pdf", which give bytes.
        options : those of the format's own method, such as `max_nodes` of `export_svg`.
        """
        return export(self._model, format, **options)

    def export_text(self) -> str:
        """Return the tree in C4.5's style. A leaf shows (training weight/misclassified weight)."""
        return export(self._model, "text")

    def export_rules(self) -> str:
        """Return an if-then rule for each leaf, with the tests on one column merged."""
        return export(self._model, "rules")

    def export_dot(self) -> str:
        """Return the tree for Graphviz."""
        return export(self._model, "dot")

    def export_svg(self, max_nodes: int | None = 200) -> str:
        """Return a picture of the tree.

        Parameters
        ----------
        max_nodes : past this many boxes, the parts with fewest rows are summarised; None draws all.
        """
        return export(self._model, "svg", max_nodes=max_nodes)

    def export_html(self) -> str:
        """Return the whole tree as a self-contained page, in which branches fold and unfold."""
        return export(self._model, "html")

    def export_sql(self, table: str = "data") -> str:
        """Return one SELECT that gives every column of a table, and a column `prediction`.

        Parameters
        ----------
        table : the name of a table or view with the columns that the tree tests.
        """
        return export(self._model, "sql", table=table)

    def export_python(self) -> str:
        """Return source that defines `predict(row: dict)` and needs only the standard library."""
        return export(self._model, "python")

    def for_shap(self, X: Any) -> tuple[dict[str, Any], pd.DataFrame]:
        """Return a binary tree and some rows, for `shap.TreeExplainer(tree).shap_values(rows)`.

        Parameters
        ----------
        X : the rows to explain. They come back as numbers, with a column for each test of levels.
        """
        return for_shap(self._model, X)

    def explain(self, row: Any) -> str:
        """Describe the path of one row: a Series, a dict, a sequence, or a table with one row."""
        is_mapping = hasattr(row, "keys") and np.ndim(row) < 2  # a DataFrame has keys too
        if is_mapping:
            table = pd.DataFrame([dict(row)])
        elif np.ndim(row) == 1:
            table = [row]
        else:
            table = row
        return explain(self._model, table)

    def plot(self, ax: Any = None, max_nodes: int | None = 200) -> Any:
        """Draw the tree with matplotlib, and return the axes.

        Parameters
        ----------
        ax : axes that the picture shrinks to fit; by default a new figure of the right size.
        max_nodes : as in `export_svg`.
        """
        from matplotlib import pyplot  # slow to import, and needed only here

        from occamtree.export.drawing import Drawing

        drawing = Drawing(self._model, max_nodes)
        if ax is None:
            figure = drawing.figure(pyplot.figure)
            return figure.axes[0]
        drawing.draw(ax)
        return ax

    def save(self, path: PathLike) -> None:
        """Write the model as JSON, which `occamtree.load` reads."""
        save_model(self._model, path)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """Show a fitted tree in a notebook as its picture."""
        if "model_" not in vars(self):
            return super()._repr_mimebundle_(**options)
        picture = self.export_svg()
        return {"text/plain": repr(self), "text/html": picture, "image/svg+xml": picture}

    def _training_data(self, X: Any, y: Any, sample_weight: Any, groups: Any = None) -> FitData:
        classify = self.task == "classification"
        return training_data(X, y, classify, sample_weight=sample_weight, groups=groups)

    def _adopt(self, model: Model) -> Self:
        """Become the fitted estimator of a model that was learned, loaded or cut."""
        self.model_ = model
        self._record_columns(model.schema, model.named)
        if model.schema.target.discrete:
            self.classes_ = model.classes
        return self

    @property
    def _model(self) -> Model:
        """The fitted model. Before `fit`, asking for it is a NotFittedError."""
        self._require_fit()
        return self.model_


class TreeClassifier(ClassifierMixin, TreeEstimator):
    """A tree estimator that predicts classes."""

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probabilities, in the order of `classes_`."""
        cells = self._model.encode(X)
        return self._model.expected(cells)
