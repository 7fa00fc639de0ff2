"""What a measure is handed: a fitted model and the rows that it may see, never a test label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from occamtree.complexity.blocks import class_counts
from occamtree.complexity.conditional import Code
from occamtree.complexity.measures import NO_ROWS, UNLABELLED_ROWS, Measure
from occamtree.data.encode import decode
from occamtree.data.table import Table
from occamtree.models.predictor import Predictor


@dataclass
class Fit:
    model: Predictor
    training: Table
    unlabelled: np.ndarray | None = None  # the cells of the test rows
    code: Code | None = None  # for predictions on those, if it has been made already

    def measure(self, measure: Measure) -> float:
        """Call a measure on a `Fit` of its own, without the rows that it may not see."""
        assert measure.function
        training = self.training.take(np.arange(0)) if measure.sees == NO_ROWS else self.training
        new = (self.unlabelled, self.code) if measure.sees == UNLABELLED_ROWS else (None, None)
        return measure.function(Fit(self.model, training, *new))

    def k_conditional(self) -> float:
        assert self.unlabelled is not None
        code = self.code or Code.of(self.training, self.unlabelled)
        return code.bits(self.model.predictions(self.unlabelled))

    @cached_property
    def X_train(self) -> pd.DataFrame:
        return decode(self.training.columns(labelled=False))

    @cached_property
    def y_train(self) -> pd.Series:
        return decode(self.training.columns(labelled=True)[-1:]).iloc[:, 0]

    @cached_property
    def X_test(self) -> pd.DataFrame:
        cells = self.training.X[:0] if self.unlabelled is None else self.unlabelled
        return decode(list(zip(self.training.schema.attributes, cells.T, strict=True)))

    @cached_property
    def class_counts(self) -> np.ndarray:
        """By block of the training rows, and class."""
        leaves, levels = self.model.leaves(self.training.X), self.training.schema.target.levels
        return class_counts(leaves, self.training.y, len(levels))
