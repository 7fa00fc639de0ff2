"""Prediction by compression as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, clone
from sklearn.utils import Tags

from occamtree.checks import Allowed
from occamtree.complexity.compressors import TABLE
from occamtree.complexity.encodings import encoding_named
from occamtree.complexity.nearest_block import DISTANCES, Choice, NearestBlock
from occamtree.data.features import matrix_for
from occamtree.estimators.base import TableEstimator
from occamtree.estimators.inputs import training_data
from occamtree.estimators.trees import C45Classifier
from occamtree.models.from_sklearn import leaves_of


class CompressionClassifier(ClassifierMixin, TableEstimator):
    """Gives a row the majority class of the training block that grows least when it is added.

    The row is added without a label. A tie goes to the larger block, then to the earlier one.

    Parameters
    ----------
    estimator : any classifier with `apply`, which forms the blocks; by default `C45Classifier()`
    measure : "difference", "ratio", "relative" (increase) or "ncd" (normalised distance)
    compressor : "table", which knows about columns, or a compressor of text such as "compress"
    encoding : "exact" or "c45", the way that numbers are written for a compressor of text
    """

    def __init__(
        self,
        estimator: Any = None,
        measure: str = "difference",
        compressor: str = "table",
        encoding: str = "exact",
    ) -> None:
        self.estimator = estimator
        self.measure = measure
        self.compressor = compressor
        self.encoding = encoding

    def fit(self, X: Any, y: Any) -> Self:
        Allowed(DISTANCES).check("measure", self.measure)
        encoding_named(self.encoding)  # checked even where `table` does not use it
        table, _, self.classes_, named = training_data(X, y, classify=True)
        tree = C45Classifier() if self.estimator is None else clone(self.estimator)
        self.estimator_ = tree.fit(X, self.classes_[table.y])
        leaves = leaves_of(self.estimator_, X)
        self.blocks_ = NearestBlock(table, leaves, self.compressor, self.encoding)
        self.schema_ = table.schema
        self._describe_input([attribute.name for attribute in table.schema.attributes], named)
        return self

    def predict(self, X: Any) -> np.ndarray:
        positions = self.predict_proba(X).argmax(axis=1)
        return self.classes_[positions]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The class shares of each row's nearest block."""
        nearest = self._choose(X).blocks
        class_counts = self.blocks_.class_counts[nearest]
        return class_counts / class_counts.sum(axis=1, keepdims=True)

    def tied(self, X: Any) -> np.ndarray:
        """Whether each row was equally near to several blocks."""
        return self._choose(X).tied

    def _choose(self, X: Any) -> Choice:
        self._require_fit()
        named = hasattr(self, "feature_names_in_")
        cells = matrix_for(self.schema_, named, X, type(self).__name__, to_route=False)
        return self.blocks_.choose(cells, [self.measure])[self.measure]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = (
            self.compressor != TABLE
        )  # text hides how near numbers are
        return tags
