"""The commands' arguments and help.

The options that several commands share are in `data_options.py` and `learner_options.py`. All
three modules are loaded at every start, so they must not load a numerical library.
"""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from occamtree.checks import Allowed
from occamtree.cli.data_options import add_column_list, add_file, add_training_file
from occamtree.cli.learner_options import add_learner_options
from occamtree.cli.options import parse_value
from occamtree.complexity.compressors import COMPRESSORS
from occamtree.complexity.encodings import ENCODINGS
from occamtree.export import FORMATS

_EXAMPLES = """\
occamtree run --cores 2
occamtree run --study measures
occamtree study loans.csv --target repaid
occamtree fit loans.csv --target repaid -o model.json
occamtree fit loans.csv --target repaid --learner c45 --graft atbop
occamtree cut model.json --max-leaves 4 -o small.json
occamtree predict model.json new.csv --with customer --probabilities > predictions.csv
occamtree show model.json --format png > tree.png
occamtree show model.json --format sql --table loans
occamtree evaluate loans.csv --target repaid --folds 10 --repeats 5 -o model.json
occamtree evaluate loans.csv --target repaid --costs no=5 --json
occamtree evaluate later.csv --model model.json
occamtree complexity model.json held-out.csv"""

_CONVENTIONS = """
Data goes to standard output, messages to standard error.
exit codes: 0 done, 1 bad input or a failed run, 2 wrong usage, 130 interrupted"""


class _Command(NamedTuple):
    summary: str
    add_arguments: Callable[[ArgumentParser], None]
    starts_snakemake: bool = False  # which gets all the options that are not the command's


def parse_arguments(arguments: list[str] | None) -> Namespace:
    """Parse a command line, or exit with help or a usage error.

    The result also has the `command`, and as `snakemake` the options to pass on to Snakemake.
    """
    parser = make_parser()
    args, unrecognized = parser.parse_known_args(arguments)
    if unrecognized and not _COMMANDS[args.command].starts_snakemake:
        parser.error(f"unrecognized arguments: {' '.join(unrecognized)}")
    args.snakemake = unrecognized
    return args


def make_parser() -> ArgumentParser:
    """Return the parser of the whole program, with a subparser for each command."""
    parser = ArgumentParser(
        prog="occamtree",
        description="Readable decision trees, and a test of Occam's razor.",
        epilog=_epilog("occamtree"),
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, command in _COMMANDS.items():
        subparser = subparsers.add_parser(
            name,
            help=command.summary,
            description=command.summary,
            epilog=_epilog(f"occamtree {name}"),
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.add_arguments(subparser)
    return parser


def _epilog(prefix: str) -> str:
    """Return the end of a help text: the examples that start with `prefix`, and the conventions."""
    examples = [f"  {line}" for line in _EXAMPLES.splitlines() if line.startswith(prefix)]
    return "\n".join(["examples:", *examples, _CONVENTIONS])


def _add_run_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--study", help="a bundled study by name, or a config file")


def _add_study_arguments(parser: ArgumentParser) -> None:
    add_training_file(parser)
    parser.add_argument(
        "--name", help="its folder in results/ (default: from the file and options)"
    )
    parser.add_argument("--splits", type=int, metavar="N", help="default 100")
    parser.add_argument("--seed", type=int, metavar="N", help="default 0")
    parser.add_argument(
        "--models", nargs="+", metavar="NAME", help="default: c45 c45x pruned occam"
    )


def _add_fit_arguments(parser: ArgumentParser) -> None:
    _add_learning_arguments(parser, output_help="save the model here (default: print the tree)")


def _add_evaluate_arguments(parser: ArgumentParser) -> None:
    _add_learning_arguments(parser, output_help="then fit on all rows, and save the model here")
    method = parser.add_mutually_exclusive_group()
    method.add_argument(
        "--holdout", type=float, default=0.3, metavar="SHARE", help="to test on (0.3)"
    )
    method.add_argument(
        "--folds", "--cv", type=int, nargs="?", const=10, metavar="K", help="cross-validate (K: 10)"
    )
    parser.add_argument(
        "--repeats", type=int, default=1, metavar="N", help="with new random splits"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--time", metavar="COLUMN", help="train on earlier rows, test on later")
    parser.add_argument("--model", metavar="MODEL", help="score this saved model instead")
    parser.add_argument("--sizes", action="store_true", help="also score each size of the tree")
    parser.add_argument("--json", action="store_true", help="print the figures as one object")


def _add_learning_arguments(parser: ArgumentParser, output_help: str) -> None:
    """Add what `fit` and `evaluate` have in common."""
    add_training_file(parser)
    parser.add_argument("-o", "--output", metavar="MODEL", help=output_help)
    parser.add_argument("--weight", metavar="COLUMN", help="each row's weight")
    add_learner_options(parser)


def _add_predict_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    add_file(parser)
    parser.add_argument("--probabilities", action="store_true", help="add a column for each class")
    parser.add_argument("--explain", action="store_true", help="add each row's leaf and reason")
    add_column_list(parser, "--with", dest="copied", help="copy these to the output")


def _add_cut_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("--max-leaves", type=int, required=True, metavar="N")
    parser.add_argument("-o", "--output", metavar="MODEL", help="save it here (default: print it)")


def _add_show_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument("--table", metavar="NAME", help="sql: the table to read (default: data)")
    parser.add_argument(
        "--max-nodes",
        type=partial(parse_value, Allowed(choices=["all"], type=int, minimum=1)),
        metavar="N|all",
        help="pictures: summarise the rest (default 200)",
    )


def _add_complexity_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    add_file(parser)
    parser.add_argument("--compressor", default="compress", help=", ".join(COMPRESSORS))
    parser.add_argument("--numbers", choices=ENCODINGS, default="exact", help="how to write them")
    parser.add_argument("--target", metavar="COLUMN", help="default: the model's")
    parser.add_argument("--unlabelled", action="store_true", help="leave the target out")
    parser.add_argument("--blocks", action="store_true", help="print the blocks instead")


_COMMANDS = {
    "run": _Command(
        "run the paper's study, or another; further options go to Snakemake",
        _add_run_arguments,
        starts_snakemake=True,
    ),
    "study": _Command(
        "find a tree for your file, and test the razor on it; further options go to Snakemake",
        _add_study_arguments,
        starts_snakemake=True,
    ),
    "fit": _Command("learn a tree from a file, and save or print it", _add_fit_arguments),
    "evaluate": _Command(
        "estimate a tree's error by holdout or cross-validation", _add_evaluate_arguments
    ),
    "predict": _Command(
        "write a prediction for each row of a file, as CSV", _add_predict_arguments
    ),
    "cut": _Command("give a saved Occam tree another size, without refitting", _add_cut_arguments),
    "show": _Command("write a saved tree as text, a picture or a program", _add_show_arguments),
    "complexity": _Command(
        "measure a saved tree's K-complexity on a file", _add_complexity_arguments
    ),
}
