"""`occamtree show`."""

from argparse import Namespace
from collections.abc import Callable

from occamtree.commands.terminal import emit
from occamtree.trees.export.dot import as_dot
from occamtree.trees.export.svg import as_svg
from occamtree.trees.export.text import as_rules, as_text
from occamtree.trees.model import Model

_FORMATS: dict[str, Callable[..., str]] = {
    "text": as_text,
    "rules": as_rules,
    "dot": as_dot,
    "svg": as_svg,
}


def run(args: Namespace) -> None:
    model = Model.load(args.model)
    emit(_FORMATS[args.format](model.tree, model.schema))
