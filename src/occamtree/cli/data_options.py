"""The options that say how to read a file, and which of its columns and rows to learn from."""

from argparse import ArgumentParser, _ActionsContainer

# The options of every command that reads a file.
FILE_OPTIONS = [
    "names",
    "missing_values",
    "sheet",
    "date_format",
    "decimal",
    "file_encoding",
    "header_rows",
]
# The options that list columns of a training file, each with its help.
COLUMN_OPTIONS = {
    "ignore": "leave these out",
    "keep": "use these even if they look like row identifiers",
    "discrete": "read these as levels",
    "continuous": "read these as numbers",
    "dates": "read these as dates",
}
# All the options of a training file, under the names that `prepare` takes.
TABLE_OPTIONS = [*FILE_OPTIONS, "target", "task", "group", *COLUMN_OPTIONS, "missing"]


def add_file(parser: ArgumentParser) -> None:
    """Add the argument FILE, and the `FILE_OPTIONS`."""
    parser.add_argument("file", metavar="FILE", help="CSV, TSV, Excel, Parquet, ARFF or C4.5 .data")
    group = parser.add_argument_group("reading the file")
    add_column_list(group, "--names", help="for a file without a header")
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


def add_training_file(parser: ArgumentParser) -> None:
    """Add the argument FILE, and the `TABLE_OPTIONS`."""
    add_file(parser)
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict")
    parser.add_argument(
        "--task", choices=["classification", "regression"], help="default: by the target"
    )
    group = parser.add_argument_group("columns and rows")
    group.add_argument(
        "--group", metavar="COLUMN", help="rows that share it stay together in splits"
    )
    for name, help in COLUMN_OPTIONS.items():
        add_column_list(group, f"--{name}", help=help)
    group.add_argument(
        "--missing", choices=["keep", "drop"], default="keep", help="incomplete rows (default keep)"
    )


def add_column_list(
    parser: _ActionsContainer, option: str, help: str, dest: str | None = None
) -> None:
    """Add, to a parser or a group, an option that names columns and may be repeated."""
    parser.add_argument(option, dest=dest, nargs="+", action="extend", metavar="COLUMN", help=help)
