"""The commands' arguments and help."""

import argparse
from functools import partial
from typing import Any

from occamtree.checks import Allowed
from occamtree.complexity.compressors import COMPRESSORS
from occamtree.complexity.encodings import ENCODINGS
from occamtree.export import FORMATS
from occamtree.learners import LEARNERS, PARAMETERS, option_of
from occamtree.learners.parameters import Parameter

FILE_OPTIONS = [
    "names",
    "missing_values",
    "sheet",
    "date_format",
    "decimal",
    "file_encoding",
    "header_rows",
]
COLUMN_OPTIONS = {
    "ignore": "leave these out",
    "keep": "use these even if they look like row identifiers",
    "discrete": "read these as levels",
    "continuous": "read these as numbers",
    "dates": "read these as dates",
}
TABLE_OPTIONS = [*FILE_OPTIONS, "target", "task", "group", *COLUMN_OPTIONS, "missing"]
DEFAULTS = {"ccp_alpha": "cv", "n_jobs": -1}  # where they differ from scikit-learn's conventions

_CODES = """
Data goes to standard output, messages to standard error.
exit codes: 0 done, 1 bad input or a failed run, 2 wrong usage, 130 interrupted"""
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


def make_parser() -> argparse.ArgumentParser:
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
        "study",
        "find a tree for your file, and test the razor on it; further options go to Snakemake",
    )
    _add_training_file(study)
    study.add_argument("--name", help="its folder in results/ (default: from the file and options)")
    study.add_argument("--splits", type=int, metavar="N", help="default 100")
    study.add_argument("--seed", type=int, metavar="N", help="default 0")
    study.add_argument("--models", nargs="+", metavar="NAME", help="default: c45 c45x pruned occam")

    fit = command("fit", "learn a tree from a file, and save or print it")
    _add_learning(fit, "save the model here (default: print the tree)")

    evaluate = command("evaluate", "estimate a tree's error by holdout or cross-validation")
    _add_learning(evaluate, "then fit on all rows, and save the model here")
    how = evaluate.add_mutually_exclusive_group()
    how.add_argument("--holdout", type=float, default=0.3, metavar="SHARE", help="to test on (0.3)")
    how.add_argument(
        "--folds", "--cv", type=int, nargs="?", const=10, metavar="K", help="cross-validate (K: 10)"
    )
    evaluate.add_argument(
        "--repeats", type=int, default=1, metavar="N", help="with new random splits"
    )
    evaluate.add_argument("--seed", type=int, default=0, metavar="N")
    evaluate.add_argument("--time", metavar="COLUMN", help="train on earlier rows, test on later")
    evaluate.add_argument("--model", metavar="MODEL", help="score this saved model instead")
    evaluate.add_argument("--sizes", action="store_true", help="also score each size of the tree")
    evaluate.add_argument("--json", action="store_true", help="print the figures as one object")

    predict = command("predict", "write a prediction for each row of a file, as CSV")
    _add_model_and_file(predict)
    predict.add_argument("--probabilities", action="store_true", help="add a column for each class")
    predict.add_argument("--explain", action="store_true", help="add each row's leaf and reason")
    predict.add_argument("--with", dest="copied", **_columns("copy these to the output"))

    cut = command("cut", "give a saved Occam tree another size, without refitting")
    cut.add_argument("model", metavar="MODEL")
    cut.add_argument("--max-leaves", type=int, required=True, metavar="N")
    cut.add_argument("-o", "--output", metavar="MODEL", help="save it here (default: print it)")

    show = command("show", "write a saved tree as text, a picture or a program")
    show.add_argument("model", metavar="MODEL")
    show.add_argument("--format", choices=FORMATS, default="text")
    show.add_argument("--table", metavar="NAME", help="sql: the table to read (default: data)")
    show.add_argument(
        "--max-nodes",
        type=partial(_value, Parameter(200, "", Allowed(["all"], int, 1))),
        metavar="N|all",
        help="pictures: summarise the rest (default 200)",
    )

    complexity = command("complexity", "measure a saved tree's K-complexity on a file")
    _add_model_and_file(complexity)
    complexity.add_argument("--compressor", default="compress", help=", ".join(COMPRESSORS))
    complexity.add_argument(
        "--numbers", choices=ENCODINGS, default="exact", help="how to write them"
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
    group.add_argument(
        "--header-rows", type=int, metavar="N", help="how many rows name the columns"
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
    group.add_argument(
        "--group", metavar="COLUMN", help="rows that share it stay together in splits"
    )
    for name, summary in COLUMN_OPTIONS.items():
        group.add_argument(f"--{name}", **_columns(summary))
    group.add_argument(
        "--missing", choices=["keep", "drop"], default="keep", help="incomplete rows (default keep)"
    )


def _add_learning(parser: argparse.ArgumentParser, output: str) -> None:
    _add_training_file(parser)
    parser.add_argument("-o", "--output", metavar="MODEL", help=output)
    parser.add_argument("--weight", metavar="COLUMN", help="each row's weight")
    group = parser.add_argument_group("the tree")
    families = list(dict.fromkeys(each.family for each in LEARNERS.values()))
    group.add_argument(
        "--learner", choices=families, help="default: occam, unless an option is another's"
    )
    for name, about in PARAMETERS.items():
        owners = families_with(name)
        default = DEFAULTS.get(name, about.default)
        summary = f"{', '.join(owners)}: " * (len(owners) < len(families)) + about.help
        how: dict[str, Any] = {"action": "store_const", "const": not default}
        if name == "costs":
            how = {"nargs": "+", "metavar": "TRUE[:PREDICTED]=COST"}
            summary = "The cost of each mistake. One that is not listed costs 1."
        elif not isinstance(default, bool):
            words = [each for each in about.allowed.choices if isinstance(each, str)]
            kinds = "|".join(words + ["N"] * (about.allowed.type in (int, float)))
            how = {"type": partial(_value, about), "metavar": kinds}
            summary += f" Default: {default}." * (default is not None and name != "criterion")
        group.add_argument(
            option_of(name),
            dest=name,
            help="Leave the tree as grown." if name == "prune" else summary,
            **how,
        )


def families_with(parameter: str) -> list[str]:
    return sorted({each.family for each in LEARNERS.values() if parameter in each.parameters()})


def _value(about: Parameter, text: str) -> Any:
    if text in about.allowed.choices:
        return text
    try:
        return {int: int, float: float}[about.allowed.type](text)
    except (KeyError, ValueError):
        raise argparse.ArgumentTypeError(f"must be {about.allowed}, not {text!r}") from None
