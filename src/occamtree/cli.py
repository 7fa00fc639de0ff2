"""The command line: its arguments and exit codes. Each command is a module of `commands`."""

import argparse
import os
import sys
import warnings
from importlib import import_module
from typing import Any

from occamtree.complexity.measures import COMPRESSOR_NAMES
from occamtree.errors import InputError

_CODES = """
Data goes to standard output, messages to standard error.
exit codes: 0 done, 1 bad input or a failed run, 2 wrong usage, 130 interrupted"""
_EXAMPLES = """\
occamtree run --cores 2
occamtree run --study measures
occamtree study loans.csv --target repaid
occamtree fit loans.csv --target repaid --graft atbop -o model.json
occamtree predict model.json new.csv --with customer --probabilities > predictions.csv
occamtree show model.json --format rules
occamtree evaluate loans.csv --target repaid --folds 10 --repeats 5 -o model.json
occamtree complexity model.json held-out.csv"""


def main(arguments: list[str] | None = None) -> int:
    parser = _parser()
    args, rest = parser.parse_known_args(arguments)
    if rest and args.command not in ("run", "study"):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    args.snakemake = rest
    warnings.filterwarnings("ignore", "Columns .* have mixed types")  # the reader settles those
    try:
        status = import_module(f"occamtree.commands.{args.command}").run(args)
        sys.stdout.flush()
        return status or 0
    except BrokenPipeError:  # as after `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError, MemoryError) as error:
        print(f"occamtree: {str(error) or 'out of memory'}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    style: dict[str, Any] = {
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }
    about = "Readable decision trees, and a test of Occam's razor."
    parser = argparse.ArgumentParser("occamtree", description=about, epilog=_epilog(""), **style)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=summary, epilog=_epilog(name), **style
        )

    run = command("run", "run the paper's study, or another; further options go to Snakemake")
    run.add_argument("--study", help="a bundled study by name, or a config file")

    study = command(
        "study", "run the paper's experiment on your file; further options go to Snakemake"
    )
    _add_training_file(study)
    study.add_argument("--name", help="its folder in results/ (default: from the file and options)")
    study.add_argument("--splits", type=int, metavar="N", help="default 100")
    study.add_argument("--seed", type=int, metavar="N", help="default 0")
    study.add_argument("--models", nargs="+", metavar="NAME", help="default: c45 c45x")

    fit = command("fit", "learn a tree from a file, and save or print it")
    _add_learning(fit, "save the model here (default: print the tree)")

    evaluate = command("evaluate", "estimate a tree's error by holdout or cross-validation")
    _add_learning(evaluate, "then fit on all rows, and save the model here")
    how = evaluate.add_mutually_exclusive_group()
    how.add_argument(
        "--holdout",
        type=float,
        default=0.3,
        metavar="SHARE",
        help="of the rows to test on (default 0.3)",
    )
    how.add_argument(
        "--folds", "--cv", type=int, nargs="?", const=10, metavar="K", help="cross-validate (K: 10)"
    )
    evaluate.add_argument(
        "--repeats", type=int, default=1, metavar="N", help="with new random splits"
    )
    evaluate.add_argument("--seed", type=int, default=0, metavar="N")

    predict = command("predict", "write a prediction for each row of a file, as CSV")
    _add_model_and_file(predict)
    predict.add_argument("--probabilities", action="store_true", help="add a column for each class")
    predict.add_argument("--with", dest="copied", **_columns("copy these to the output"))

    show = command("show", "print a saved tree")
    show.add_argument("model", metavar="MODEL")
    show.add_argument("--format", choices=["text", "rules", "dot", "svg"], default="text")

    complexity = command("complexity", "measure a saved tree's K-complexity on a file")
    _add_model_and_file(complexity)
    complexity.add_argument("--compressor", choices=COMPRESSOR_NAMES, default="compress")
    complexity.add_argument(
        "--numbers", choices=["exact", "c45"], default="exact", help="how to write them"
    )
    complexity.add_argument("--target", metavar="COLUMN", help="default: the model's")
    complexity.add_argument("--unlabelled", action="store_true", help="leave the target out")
    complexity.add_argument("--blocks", action="store_true", help="print the blocks instead")
    return parser


def _epilog(command: str) -> str:
    examples = [
        f"  {line}" for line in _EXAMPLES.splitlines() if line.startswith(f"occamtree {command}")
    ]
    return "\n".join(["examples:", *examples, _CODES])


def _columns(summary: str) -> dict[str, Any]:
    return {"nargs": "+", "action": "extend", "metavar": "COLUMN", "help": summary}


def _add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, Excel, Parquet, ARFF or C4.5 .data")
    group = parser.add_argument_group("reading the file")
    group.add_argument("--names", **_columns("for a file without a header"))
    group.add_argument(
        "--missing-values", nargs="+", metavar="TEXT", help="cells that mean missing"
    )
    group.add_argument("--sheet", metavar="NAME")
    group.add_argument("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    group.add_argument("--encoding", dest="file_encoding", metavar="NAME", help="such as cp1251")


def _add_model_and_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    _add_file(parser)


def _add_training_file(parser: argparse.ArgumentParser) -> None:
    _add_file(parser)
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict")
    parser.add_argument(
        "--task", choices=["classification", "regression"], help="default: by the target"
    )
    group = parser.add_argument_group("columns and rows")
    group.add_argument("--ignore", **_columns("leave these out"))
    group.add_argument("--keep", **_columns("use these even if they look like row identifiers"))
    group.add_argument("--discrete", **_columns("read these as levels"))
    group.add_argument("--continuous", **_columns("read these as numbers"))
    group.add_argument("--dates", **_columns("read these as dates"))
    group.add_argument(
        "--missing", choices=["keep", "drop"], default="keep", help="incomplete rows (default keep)"
    )


def _add_learning(parser: argparse.ArgumentParser, output: str) -> None:
    _add_training_file(parser)
    parser.add_argument("-o", "--output", metavar="MODEL", help=output)
    group = parser.add_argument_group("the tree")
    group.add_argument(
        "--learner", choices=["c45", "cart"], help="default: c45, or cart for regression"
    )
    group.add_argument(
        "--criterion", choices=["gain_ratio", "entropy", "gini", "misclassification"]
    )
    group.add_argument("--threshold", choices=["observed", "midpoint"])
    group.add_argument("--graft", choices=["c45x", "atbop"], help="C4.5")
    group.add_argument(
        "--no-prune",
        dest="prune",
        action="store_false",
        default=None,
        help="leave the tree as grown",
    )
    group.add_argument("--min-cases", type=float, metavar="N", help="C4.5 (default 2)")
    group.add_argument("--confidence", type=float, metavar="CF", help="C4.5 (default 0.25)")
    group.add_argument("--max-depth", type=int, metavar="N", help="CART")
    group.add_argument("--min-samples-leaf", type=float, metavar="N", help="CART (default 1)")
    group.add_argument(
        "--ccp-alpha", type=alpha, metavar="ALPHA", help="CART: a number, or cv (the default)"
    )
    group.add_argument(
        "--jobs", dest="n_jobs", type=int, default=-1, metavar="N", help="threads (default: all)"
    )


def alpha(text: str) -> float | str:
    return text if text == "cv" else float(text)
