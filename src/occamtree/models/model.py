"""A fitted model, with all that it takes to use it on new rows."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from occamtree.checks import Allowed
from occamtree.data.features import matrix_for
from occamtree.data.table import Schema, Table
from occamtree.errors import InputError
from occamtree.models.probabilities import led_by, shrunk
from occamtree.trees.occam.sizes import Sizes
from occamtree.trees.route import Router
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

    def encode(self, X: Any, to_route: bool = True) -> np.ndarray:
        return matrix_for(self.schema, self.named, X, self.estimator, to_route)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        return self.classes.take(outputs) if self.schema.target.discrete else outputs

    def predict(self, X: Any) -> np.ndarray:
        return self.decode(self.outputs(self.encode(X)))

    def apply(self, X: Any) -> np.ndarray:
        return self.leaves(self.encode(X))

    def losses(self, table: Table) -> np.ndarray:
        return losses_of(self.outputs(table.X), table)

    def single_tree(self) -> Tree:
        if self.tree is None:
            raise InputError(f"this needs a single tree, which {self.estimator} is not")
        return self.tree

    @property
    def node_classes(self) -> np.ndarray:
        """What each node predicts."""
        return self.router.majorities

    @cached_property
    def router(self) -> Router:
        return Router(self.single_tree())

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
    sizes: Sizes | None = None  # what an Occam tree can be cut to
    costs: np.ndarray | None = None  # by true and predicted class, unless all mistakes are alike
    rows: np.ndarray | None = None  # by leaf, the training rows, if the weights do not count them
    reading: Mapping[str, Any] = field(default_factory=dict)  # options that read its training file

    def outputs(self, cells: np.ndarray) -> np.ndarray:
        if not self.schema.target.discrete:
            return self.router.mix(cells, self.tree.values)[0][:, 0].copy()
        if self.costs is None:
            return self.router.classes(cells)
        return (self.probabilities(cells) @ self.costs).argmin(axis=1)

    def probabilities(self, cells: np.ndarray) -> np.ndarray:
        smoothed = self.node_probabilities if self.parameters.get("smoothing") else None
        found, shared = self.router.mix(cells, smoothed)
        if len(shared):
            found[shared] = found[shared].clip(max=1)
            if smoothed is not None:
                found[shared] = led_by(found[shared], self.router.classes(cells[shared]))
        return found

    @property
    def node_classes(self) -> np.ndarray:
        if self.costs is None:
            return self.router.majorities
        return (self.node_probabilities @ self.costs).argmin(axis=1)

    @cached_property
    def node_probabilities(self) -> np.ndarray:
        if smoothing := self.parameters.get("smoothing"):
            return led_by(shrunk(self.tree, smoothing), self.router.majorities)
        return self.router.frequencies

    def leaves(self, cells: np.ndarray) -> np.ndarray:
        return self.router.apply(cells)

    def cut(self, max_leaves: int) -> "Model":
        Allowed(type=int, minimum=1).check("max_leaves", max_leaves)
        if self.sizes is None:
            raise InputError(
                f"only an Occam tree can be cut without refitting, not {self.estimator}"
            )
        tree, _, rows = self.sizes.cut(int(max_leaves))
        return replace(self, tree=tree, rows=None if self.rows is None else rows)


def losses_of(outputs: np.ndarray, table: Table) -> np.ndarray:
    """For each row whether it is misclassified, or its squared error."""
    return outputs != table.y if table.schema.target.discrete else (outputs - table.y) ** 2


def error_of(losses: np.ndarray) -> float:
    """The percentage misclassified, or the root of the mean squared error."""
    if losses.dtype == bool:
        return 100 * int(np.count_nonzero(losses)) / len(losses)
    return float(np.sqrt(losses.mean()))
