"""What stages, measures and pictures need of any fitted model, ours or another library's."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from occamtree.data.features import matrix_for
from occamtree.data.table import Schema
from occamtree.trees.tree import Tree, depth, n_leaves


@dataclass(frozen=True, kw_only=True)
class Predictor(ABC):
    """`predict` and `apply` take a user's rows. `predictions` and `leaves` take encoded cells."""

    schema: Schema
    estimator: str = "the model"  # the name of its class
    labels: np.ndarray | None = None  # the classes as the user gave them, if not as text
    named: bool = True  # columns are matched by name, not by position

    @abstractmethod
    def predictions(self, cells: np.ndarray) -> np.ndarray:
        """Each row's class, as a position among the target's levels, or its predicted number."""

    @abstractmethod
    def leaves(self, cells: np.ndarray) -> np.ndarray:
        """A number that rows share if they reach the same leaf of every tree."""

    @property
    @abstractmethod
    def is_single_tree(self) -> bool: ...

    @property
    @abstractmethod
    def tree(self) -> Tree:
        """The model's one tree. Asking any other model for it is an `InputError`."""

    @property
    @abstractmethod
    def node_predictions(self) -> np.ndarray:
        """The class or number that each node of that tree would predict as a leaf."""

    @property
    def leaf_rows(self) -> np.ndarray | None:
        """By leaf of that tree, the training rows, if their weights do not count them."""
        return None

    @property
    def classes(self) -> np.ndarray:
        """The labels that `predict` returns, in the order of the target's levels."""
        if self.labels is None:
            return np.array(self.schema.target.levels, object)
        return self.labels

    def encode(self, X: Any, to_route: bool = True) -> np.ndarray:
        """A user's rows as cells. With `to_route`, they are made ready to meet thresholds."""
        return matrix_for(self.schema, self.named, X, self.estimator, to_route)

    def decode(self, predictions: np.ndarray) -> np.ndarray:
        """`predictions` as the user's own labels. Numbers stay as they are."""
        if self.schema.target.discrete:
            return self.classes.take(predictions)
        return predictions

    def predict(self, X: Any) -> np.ndarray:
        return self.decode(self.predictions(self.encode(X)))

    def apply(self, X: Any) -> np.ndarray:
        return self.leaves(self.encode(X))

    def get_n_nodes(self) -> int:
        return len(self.tree.nodes)

    def get_n_leaves(self) -> int:
        return n_leaves(self.tree)

    def get_depth(self) -> int:
        return depth(self.tree)


def one_number_per_row(leaves: np.ndarray) -> np.ndarray:
    """From a column of leaves for each tree, a number that rows share if they agree in all."""
    if leaves.shape[1] == 1:
        return leaves[:, 0]
    return np.unique(leaves, axis=0, return_inverse=True)[1].ravel()
