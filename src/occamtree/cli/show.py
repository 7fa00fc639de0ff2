"""`occamtree show`: a saved model in one of the export formats."""

import sys
from argparse import Namespace
from typing import Any

from occamtree.cli.options import passed_options
from occamtree.cli.terminal import emit
from occamtree.errors import InputError
from occamtree.export import export
from occamtree.models.file import load_model

# The options that only some formats take.
_FORMATS_OF_OPTION = {
    "table": ["sql"],
    "max_nodes": ["svg", "png", "pdf"],
}


def run(args: Namespace) -> None:
    """Write the export to standard output, unless that would put binary data on a terminal."""
    options = _format_options(args)
    content = export(load_model(args.model), args.format, **options)
    if not isinstance(content, bytes):
        emit(content)
    elif sys.stdout.isatty():
        raise InputError(f"send the {args.format} to a file, as in > tree.{args.format}")
    else:
        sys.stdout.buffer.write(content)


def _format_options(args: Namespace) -> dict[str, Any]:
    """Return the options as `export` takes them. One that the format lacks is an error."""
    options = passed_options(args, _FORMATS_OF_OPTION)
    for name in options:
        formats = _FORMATS_OF_OPTION[name]
        if args.format not in formats:
            option = "--" + name.replace("_", "-")
            raise InputError(f"{option} goes with --format {' or '.join(formats)}")
    if options.get("max_nodes") == "all":
        options["max_nodes"] = None
    return options
