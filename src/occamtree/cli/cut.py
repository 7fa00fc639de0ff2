"""`occamtree cut`: give a saved model another of the sizes that its learner found."""

from argparse import Namespace

from occamtree.cli.scores import size_table
from occamtree.cli.terminal import emit, say
from occamtree.export import export
from occamtree.models.file import load_model, save_model


def run(args: Namespace) -> None:
    """List the sizes, and save or print the model of the one that was asked for."""
    model = load_model(args.model).cut(args.max_leaves)
    say(*size_table(model))
    if args.output:
        save_model(model, args.output)
        say(f"Saved to {args.output}")
    else:
        emit(export(model, "text"))
