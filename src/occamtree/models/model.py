"""A fitted model, with all that it takes to use it on new rows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from occamtree.data.features import matrix_for
from occamtree.data.table import Schema, Table
from occamtree.errors import InputError
from occamtree.trees import route
from occamtree.trees.tree import Tree, depth, n_leaves


@dataclass(frozen=True, kw_only=True)
class Predictor(ABC):
    """`predict` and `apply` take a user's rows; `outputs` and `leaves` take encoded cells."""

    schema: Schema
    tree: Tree | None
    estimator: str = "the model"  # the name of its class
    labels: np.ndarray | None = None  # the classes as the user gave them, if not as text
    named: bool = True  # columns are matched by name, not by position

    @abstractmethod
    def outputs(self, cells: np.ndarray) -> np.ndarray:
        """Each row's class, as a position among the target's levels, or its predicted number."""

    @abstractmethod
    def leaves(self, cells: np.ndarray) -> np.ndarray:
        """A number that rows share if they reach the same leaf."""

    @property
    def classes(self) -> np.ndarray:
        return np.array(self.schema.target.levels, object) if self.labels is None else self.labels

    def encode(self, X: Any) -> np.ndarray:
        return matrix_for(self.schema, self.named, X, self.estimator)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        return self.classes[outputs] if self.schema.target.discrete else outputs

    def predict(self, X: Any) -> np.ndarray:
        return self.decode(self.outputs(self.encode(X)))

    def apply(self, X: Any) -> np.ndarray:
        return self.leaves(self.encode(X))

    def losses(self, table: Table) -> np.ndarray:
        """For each row whether it is misclassified, or its squared error."""
        outputs = self.outputs(table.X)
        return outputs != table.y if self.schema.target.discrete else (outputs - table.y) ** 2

    def single_tree(self) -> Tree:
        if self.tree is None:
            raise InputError(f"this needs a single tree, which {self.estimator} is not")
        return self.tree

    def get_n_nodes(self) -> int:
        return len(self.single_tree().nodes)

    def get_n_leaves(self) -> int:
        return n_leaves(self.single_tree())

    def get_depth(self) -> int:
        return depth(self.single_tree())


@dataclass(frozen=True, kw_only=True)
class Model(Predictor):
    """A tree of this package's learners."""

    tree: Tree
    parameters: Mapping[str, Any] = field(default_factory=dict)  # of the estimator
    ccp_alpha: float = 0.0  # what CART pruned with
    reading: Mapping[str, Any] = field(default_factory=dict)  # options that read its training file

    def outputs(self, cells: np.ndarray) -> np.ndarray:
        if self.schema.target.discrete:
            return route.predict_classes(self.tree, cells)
        return route.predict_values(self.tree, cells, classify=False)[:, 0]

    def leaves(self, cells: np.ndarray) -> np.ndarray:
        return route.apply(self.tree, cells)


def error_of(losses: np.ndarray) -> float:
    """The percentage misclassified, or the root of the mean squared error."""
    if losses.dtype == bool:
        return 100 * int(np.count_nonzero(losses)) / len(losses)
    return float(np.sqrt(losses.mean()))
