"""What a measure is handed: a fitted model and the rows that it may see, never a test label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from occamtree.complexity import code_lengths
from occamtree.complexity.blocks import class_counts
from occamtree.complexity.conditional import Code
from occamtree.complexity.measures import NO_ROWS, UNLABELLED_ROWS, Measure
from occamtree.data.encode import decode
from occamtree.data.table import Table
from occamtree.models.predictor import Predictor


@dataclass
class Fit:
    """A model with its rows. `X_train`, `y_train` and `X_test` are for users' own measures."""

    model: Predictor
    training: Table
    unlabelled: np.ndarray | None = None  # the cells of the test rows
    code: Code | None = None  # for predictions on those, if it has been made already

    def measure(self, measure: Measure) -> float:
        """Compute a measure, and hide from it the rows that it may not see."""
        assert measure.function
        if measure.sees == NO_ROWS:
            visible = Fit(self.model, self.training.take(np.arange(0)))
        elif measure.sees == UNLABELLED_ROWS:
            visible = Fit(self.model, self.training, unlabelled=self.unlabelled, code=self.code)
        else:
            visible = Fit(self.model, self.training)
        return measure.function(visible)

    def k_conditional(self) -> float:
        """Return the bits of the predictions for the unlabelled rows, given the training rows."""
        assert self.unlabelled is not None
        code = self.code
        if code is None:
            code = Code.of(self.training, self.unlabelled)
        return code.bits(self.model.predictions(self.unlabelled))

    def mdl(self) -> float:
        return code_lengths.mdl(self.model.tree, self.training, self.class_counts)

    def mml(self) -> float:
        return code_lengths.mml(self.model.tree, self.training, self.class_counts)

    def partition_code(self) -> float:
        return code_lengths.partition_code(self.class_counts)

    @cached_property
    def X_train(self) -> pd.DataFrame:
        return decode(self.training.columns(labelled=False))

    @cached_property
    def y_train(self) -> pd.Series:
        target_column = self.training.columns(labelled=True)[-1]
        return decode([target_column]).iloc[:, 0]

    @cached_property
    def X_test(self) -> pd.DataFrame:
        """The unlabelled rows. It has the columns but no rows if there are none to see."""
        cells = self.training.X[:0] if self.unlabelled is None else self.unlabelled
        columns = list(zip(self.training.schema.attributes, cells.T, strict=True))
        return decode(columns)

    @cached_property
    def class_counts(self) -> np.ndarray:
        """The number of training rows by block and class."""
        leaves = self.model.leaves(self.training.X)
        n_classes = len(self.training.schema.target.levels)
        return class_counts(leaves, self.training.y, n_classes)
