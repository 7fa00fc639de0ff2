"""The options that choose a learner and set its parameters.

Each parameter of any learner is an option, and all that is known of a learner comes from its
record. A *family* is a value of `--learner`, and has a learner for each task that it can do.

Two traits of the record make the command line differ from Python. `command_line_defaults` replace
some defaults, and `--no-prune` stands for whatever parameters `without_pruning` sets.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from occamtree.cli.options import parse_value, passed_options, takes_number
from occamtree.errors import InputError
from occamtree.learners import LEARNERS, PARAMETERS, option_of
from occamtree.learners.base import Learner

if TYPE_CHECKING:
    from occamtree.data.table import Schema

_FAMILIES = list(dict.fromkeys(learner.family for learner in LEARNERS.values()))


class _Constraint(NamedTuple):
    column: str
    direction: int


def add_learner_options(parser: ArgumentParser) -> None:
    """Add `--learner`, and an option for each parameter. One that is not passed is None."""
    group = parser.add_argument_group("the tree")
    group.add_argument(
        "--learner",
        choices=_FAMILIES,
        help=f"default: {_FAMILIES[0]}, unless an option is another's",
    )
    for name, parameter in PARAMETERS.items():
        if name == "monotonic_cst":
            _add_monotone_options(group)
        elif not parameter.is_object:
            group.add_argument(option_of(name), dest=name, help=_help(name), **_value_syntax(name))


def _add_monotone_options(group: Any) -> None:
    """Add `--increasing` and `--decreasing`, which together give `monotonic_cst`."""
    families = ", ".join(_families_with("monotonic_cst"))
    for option, direction, never in ("--increasing", 1, "falls"), ("--decreasing", -1, "rises"):
        group.add_argument(
            option,
            dest="monotonic_cst",
            action="extend",
            nargs="+",
            type=partial(_Constraint, direction=direction),
            metavar="COLUMN",
            help=f"{families}: The prediction, or the probability of the second of two classes, "
            f"never {never} as these rise.",
        )


def _value_syntax(name: str) -> dict[str, Any]:
    """Return the arguments of `add_argument` that say how a parameter's value is written."""
    parameter = PARAMETERS[name]
    if name == "costs":
        return {"nargs": "+", "metavar": "TRUE[:PREDICTED]=COST"}
    if isinstance(parameter.default, bool):
        return {"action": "store_const", "const": not parameter.default}
    forms = [choice for choice in parameter.allowed.choices if isinstance(choice, str)]
    if takes_number(parameter.allowed):
        forms.append("N")
    return {"type": partial(parse_value, parameter.allowed), "metavar": "|".join(forms)}


def _help(name: str) -> str:
    """Return an option's help: the families that have it unless all do, its use and its default."""
    # The parameters' own help is for Python, where costs are a dict and `prune` switches on.
    if name == "costs":
        return "The cost of each mistake. One that is not listed costs 1."
    if name == "prune":
        return "Leave the tree as grown."

    families_by_help: dict[str, set[str]] = {}
    for learner in _learners_with(name):
        families_by_help.setdefault(learner.parameters()[name].help, set()).add(learner.family)
    text = " ".join(
        help if len(families) == len(_FAMILIES) else f"{', '.join(sorted(families))}: {help}"
        for help, families in families_by_help.items()
    )
    default = _common_default(name)
    if default is not None and not isinstance(default, bool):
        text += f" Default: {default}."
    return text


def _common_default(name: str) -> Any:
    """Return a parameter's default on the command line, or None if the learners differ in it."""
    defaults = [
        learner.command_line_defaults.get(name, learner.parameters()[name].default)
        for learner in _learners_with(name)
    ]
    if all(default == defaults[0] for default in defaults):
        return defaults[0]
    return None


def _learners_with(name: str) -> list[type[Learner]]:
    return [learner for learner in LEARNERS.values() if name in learner.parameters()]


def _families_with(name: str) -> list[str]:
    return sorted({learner.family for learner in _learners_with(name)})


def chosen_learner(args: Namespace, schema: "Schema") -> tuple[type[Learner], dict[str, Any]]:
    """Return the learner that the options ask for, and its parameters.

    It is the one of the family that was named, or else the first that takes all the options.
    """
    options = passed_options(args, PARAMETERS)
    _check_pruning(options)
    for_task = [learner for learner in LEARNERS.values() if learner.task == schema.task]
    for learner in for_task:
        is_wanted = args.learner is None or args.learner == learner.family
        if is_wanted and all(_takes(learner, name) for name in options):
            return learner, _parameters(learner, options, schema)
    raise _no_learner_error(for_task, family=args.learner, options=list(options))


def _takes(learner: type[Learner], option: str) -> bool:
    if option == "prune":
        return learner.without_pruning is not None
    return option in learner.parameters()


def _check_pruning(options: dict[str, Any]) -> None:
    """Refuse `--no-prune` beside an option for a parameter that it would set itself."""
    if "prune" not in options:
        return
    for learner in LEARNERS.values():
        for name in learner.without_pruning or {}:
            if name != "prune" and name in options:
                raise InputError(f"--no-prune and {option_of(name)} contradict each other")


def _parameters(
    learner: type[Learner], options: dict[str, Any], schema: "Schema"
) -> dict[str, Any]:
    """Translate options that the learner takes into its parameters."""
    parameters = {**learner.command_line_defaults, **options}
    if "prune" in options:
        del parameters["prune"]
        parameters.update(learner.without_pruning or {})
    if "costs" in options:
        parameters["costs"] = _parse_costs(options["costs"], schema.target.levels)
    if "monotonic_cst" in options:
        parameters["monotonic_cst"] = _directions(options["monotonic_cst"], schema)
    return parameters


def _directions(constraints: list[_Constraint], schema: "Schema") -> dict[str, int]:
    """Return each constrained column's direction, by the name that the table gives it."""
    from occamtree.data.read.columns import find_column

    names = [attribute.name for attribute in schema.attributes]
    directions: dict[str, int] = {}
    for column, direction in constraints:
        name = find_column(column, names)
        if directions.setdefault(name, direction) != direction:
            raise InputError(f"{name!r} cannot be both --increasing and --decreasing")
    return directions


def _parse_costs(texts: Iterable[str], classes: tuple[str, ...]) -> dict[Any, float]:
    """Read the values of `--costs` as a dict, by true class or by true and predicted class."""
    costs: dict[Any, float] = {}
    for text in texts:
        mistake, _, number = text.rpartition("=")
        try:
            cost = float(number)
        except ValueError:
            message = f"--costs takes TRUE=COST or TRUE:PREDICTED=COST, not {text!r}"
            raise InputError(message) from None
        is_pair = ":" in mistake and mistake not in classes  # a class's name may have a colon
        if is_pair:
            true_class, predicted_class = mistake.split(":", maxsplit=1)
            costs[true_class, predicted_class] = cost
        else:
            costs[mistake] = cost
    return costs


def _no_learner_error(
    for_task: list[type[Learner]], family: str | None, options: list[str]
) -> InputError:
    """Return the error that says why none of the task's learners fits the family and options."""
    for name in options:
        if not any(_takes(learner, name) for learner in for_task):
            return _only_for_classes_error(option_of(name))

    if family is None:
        owned = [f"{option_of(name)} ({', '.join(_families_with(name))})" for name in options]
        return InputError(f"no learner has all of {', '.join(owned)}")

    of_family = [learner for learner in for_task if learner.family == family]
    if not of_family:
        return _only_for_classes_error(family)
    refused = next(name for name in options if not _takes(of_family[0], name))
    return InputError(f"{option_of(refused)} needs --learner {_families_with(refused)[0]}")


def _only_for_classes_error(option_or_family: str) -> InputError:
    return InputError(
        f"the target is a quantity, but {option_or_family} is for classes; "
        "leave it out, or pass --task classification"
    )
