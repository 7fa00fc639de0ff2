"""A fitted model: one or more trees whose leaves' outputs add up.

    row -> a leaf of each tree -> the sum of their outputs -> link -> a number, or probabilities
    probabilities and costs -> `decision` -> a class

Every learner's result has this shape. Saving, exports and `explain` see nothing else.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from occamtree.checks import Allowed
from occamtree.errors import InputError
from occamtree.models.links import LINKS
from occamtree.models.predictor import Predictor, one_number_per_row
from occamtree.trees.decision import decisions
from occamtree.trees.outputs import ScoredTree, counts_and_totals, frequencies, led_by
from occamtree.trees.route import Router
from occamtree.trees.sharing import average_over_leaves
from occamtree.trees.sizes import Sizes
from occamtree.trees.tree import TOLERANCE, Tree, depth, n_leaves


@dataclass(frozen=True, kw_only=True)
class Model(Predictor):
    trees: tuple[ScoredTree, ...]
    link: str = "identity"  # a key of LINKS
    costs: np.ndarray | None = None  # by true and predicted class, unless all mistakes are alike
    sizes: Sizes | None = None  # what it can be cut to

    # These are kept for the user, and play no part in a prediction.
    parameters: Mapping[str, Any] = field(default_factory=dict)  # of the estimator
    findings: Mapping[str, float] = field(default_factory=dict)  # that the learner made, by name
    reading: Mapping[str, Any] = field(default_factory=dict)  # options that read its training file

    def predictions(self, cells: np.ndarray) -> np.ndarray:
        if not self.is_single_tree:
            return self._decided(self.expected(cells))
        # The same, but quicker: each leaf is decided once, and not again for every row.
        leaves, shared = self.routers[0].destinations(cells)
        predictions = self.node_predictions.take(leaves, mode="clip")
        if len(shared):
            predictions[shared] = self._decided(self._expected_of_shared(cells[shared]))
        return predictions

    def expected(self, cells: np.ndarray) -> np.ndarray:
        """For each row, the probability of each class, or one column with the predicted number."""
        if self.is_single_tree:
            leaves, shared = self.routers[0].destinations(cells)
            expected = self.node_expected.take(leaves, axis=0, mode="clip")
            if len(shared):
                expected[shared] = self._expected_of_shared(cells[shared])
            return expected
        sums = np.zeros((len(cells), self.trees[0].outputs.shape[1]))
        for scored, router in zip(self.trees, self.routers, strict=True):
            sums += scored.outputs[router.apply(cells)]
        return LINKS[self.link].function(sums)

    def leaves(self, cells: np.ndarray) -> np.ndarray:
        if self.is_single_tree:
            return self.routers[0].apply(cells)
        return one_number_per_row(np.column_stack([router.apply(cells) for router in self.routers]))

    def cut(self, max_leaves: int) -> "Model":
        """The model that its learner found for another size."""
        Allowed(type=int, minimum=1).check("max_leaves", max_leaves)
        if self.sizes is None:
            raise InputError(f"a {self.estimator} keeps no other sizes, so it must be fitted again")
        return replace(self, trees=self.sizes.cut(max_tests=int(max_leaves) - 1))

    @property
    def is_single_tree(self) -> bool:
        return len(self.trees) == 1

    @property
    def scored_tree(self) -> ScoredTree:
        """The model's one tree, with its outputs."""
        if not self.is_single_tree:
            raise InputError(f"this needs a single tree, which {self.estimator} is not")
        return self.trees[0]

    @property
    def tree(self) -> Tree:
        return self.scored_tree.tree

    @property
    def leaf_rows(self) -> np.ndarray | None:
        return self.scored_tree.rows

    @cached_property
    def node_expected(self) -> np.ndarray:
        """By node of the one tree, what `expected` gives a row that ends there."""
        return LINKS[self.link].function(self.scored_tree.outputs)

    @cached_property
    def node_predictions(self) -> np.ndarray:
        return self._decided(self.node_expected)

    @cached_property
    def routers(self) -> list[Router]:
        return [Router(scored.tree) for scored in self.trees]

    def get_n_nodes(self) -> int:
        return sum(len(scored.tree.nodes) for scored in self.trees)

    def get_n_leaves(self) -> int:
        return sum(n_leaves(scored.tree) for scored in self.trees)

    def get_depth(self) -> int:
        return max(depth(scored.tree) for scored in self.trees)

    def _decided(self, expected: np.ndarray) -> np.ndarray:
        """From each row of `expected` to its class or number."""
        if self.schema.target.discrete:
            return decisions(expected, self.costs)
        return np.ascontiguousarray(expected[:, 0])

    def _expected_of_shared(self, cells: np.ndarray) -> np.ndarray:
        """`expected`, for rows that the one tree shares among several leaves.

        It is the leaves' average. C4.5 lets their raw frequencies vote on such a row's class, so
        smoothed probabilities are then moved until that class leads.
        """
        tree = self.tree
        if self.schema.target.discrete:
            votes = average_over_leaves(tree, cells, *self._counts_and_totals)
            if self._is_unsmoothed:
                return votes.clip(max=1)
        average = average_over_leaves(tree, cells, self.node_expected, np.ones(len(tree.nodes)))
        if not self.schema.target.discrete:
            return average
        is_top = votes >= votes.max(axis=1, keepdims=True) - TOLERANCE
        return led_by(average.clip(max=1), classes=is_top.argmax(axis=1))

    @cached_property
    def _counts_and_totals(self) -> tuple[np.ndarray, np.ndarray]:
        return counts_and_totals(self.tree)

    @cached_property
    def _is_unsmoothed(self) -> bool:
        return np.array_equal(self.node_expected, frequencies(self.tree))
