"""`occamtree show`."""

from argparse import Namespace

from occamtree.cli.terminal import emit
from occamtree.export import export
from occamtree.models.file import load_model


def run(args: Namespace) -> None:
    emit(export(load_model(args.model), args.format))
