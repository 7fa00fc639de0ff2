"""Prediction by compression as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, clone
from sklearn.utils import Tags

from occamtree.checks import Allowed
from occamtree.complexity.compressors import COMPRESSORS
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
        """Fit the estimator, and compress the blocks that it forms of the training rows."""
        Allowed(DISTANCES).check("measure", self.measure)
        encoding_named(self.encoding)  # checked even where `table` does not use it
        data = training_data(X, y, classify=True)
        self.classes_ = data.classes

        estimator = C45Classifier() if self.estimator is None else clone(self.estimator)
        labels = data.classes[data.table.y]  # `y` as a plain vector, whatever form it came in
        self.estimator_ = estimator.fit(X, labels)
        leaves = leaves_of(self.estimator_, X)
        self.blocks_ = NearestBlock(
            data.table, leaves, compressor=self.compressor, encoding=self.encoding
        )
        self.schema_ = data.table.schema
        self._record_columns(self.schema_, data.named)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the majority class of each row's nearest block."""
        positions = self.predict_proba(X).argmax(axis=1)
        return self.classes_[positions]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the class shares of each row's nearest block."""
        nearest = self._choose(X).blocks
        class_counts = self.blocks_.class_counts[nearest]
        return class_counts / class_counts.sum(axis=1, keepdims=True)

    def tied(self, X: Any) -> np.ndarray:
        """Return whether each row was equally near to several blocks."""
        return self._choose(X).tied

    def _choose(self, X: Any) -> Choice:
        """Find each row's nearest block."""
        self._require_fit()
        named = hasattr(self, "feature_names_in_")
        cells = matrix_for(self.schema_, named, X, owner=type(self).__name__, to_route=False)
        choices = self.blocks_.choose(cells, distances=[self.measure])
        return choices[self.measure]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # Tags are read before `fit` has checked the parameters, so an unknown name must pass.
        cell_readers = [name for name, compressor in COMPRESSORS.items() if compressor.reads_cells]
        reads_text = self.compressor not in cell_readers
        tags.classifier_tags.poor_score = reads_text  # text hides how near two numbers are
        return tags
