"""What every learner has, and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from occamtree.learners.parameters import Parameter

if TYPE_CHECKING:
    import numpy as np

    from occamtree.data.table import Schema, Table
    from occamtree.trees.outputs import OutputRule, ScoredTree
    from occamtree.trees.sizes import Sizes


@dataclass(frozen=True, kw_only=True)
class Learned:
    """The fields of a `Model` that come from its learner."""

    trees: "tuple[ScoredTree, ...]"
    link: str = "identity"
    sizes: "Sizes | None" = None
    findings: Mapping[str, float] = field(default_factory=dict)


class Learner:
    """A subclass is a dataclass, whose fields are its parameters in the order of its arguments."""

    estimator_name: ClassVar[str]  # in Python, in a config and in a saved model
    family: ClassVar[str]  # the value of --learner
    task: ClassVar[str] = "classification"
    is_binary: ClassVar[bool] = True  # each test has two branches
    has_sizes: ClassVar[bool] = False  # its models can be cut to other sizes
    # The defaults that differ on the command line, where nobody tunes a model before reading it.
    command_line_defaults: ClassVar[Mapping[str, Any]] = {"n_jobs": -1}
    # What `--no-prune` sets; None if the learner cannot leave a tree as grown.
    without_pruning: ClassVar[Mapping[str, Any] | None] = None

    # The values for a learner that lacks these parameters.
    costs: Any = None
    smoothing: float = 0.0

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Parameter]:
        declared = fields(cls)  # type: ignore[arg-type]
        return {field.name: field.metadata["parameter"] for field in declared}

    def settings(self) -> dict[str, Any]:
        """The value of each parameter."""
        return {name: getattr(self, name) for name in self.parameters()}

    def learn(self, table: "Table", weights: "np.ndarray") -> Learned:
        """Learn from rows whose weights `weights.weigh` has settled."""
        raise NotImplementedError

    def relative_costs(self, schema: "Schema") -> "np.ndarray | None":
        """The costs that decisions go by, as a matrix; None if all mistakes are alike."""
        from occamtree.learners.costs import relative_costs

        return relative_costs(self.costs, schema.target.levels)

    def output_rule(self, schema: "Schema") -> "OutputRule":
        """How its trees' outputs follow from their training counts."""
        from occamtree.trees.outputs import OutputRule

        return OutputRule(
            classifies=schema.target.discrete,
            smoothing=self.smoothing,
            costs=self.relative_costs(schema),
        )
