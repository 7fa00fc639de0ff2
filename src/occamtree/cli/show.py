"""`occamtree show`."""

import sys
from argparse import Namespace

from occamtree.cli.terminal import given
from occamtree.errors import InputError
from occamtree.export import export
from occamtree.models.file import load_model


def run(args: Namespace) -> None:
    options = given(args, ["table", "max_nodes"])
    for name, formats in ("table", ["sql"]), ("max_nodes", ["svg", "png", "pdf"]):
        if name in options and args.format not in formats:
            raise InputError(
                f"--{name.replace('_', '-')} goes with --format {' or '.join(formats)}"
            )
    if options.get("max_nodes") == "all":
        options["max_nodes"] = None
    content = export(load_model(args.model), args.format, **options)
    if isinstance(content, bytes) and sys.stdout.isatty():
        raise InputError(f"send the {args.format} to a file, as in > tree.{args.format}")
    sys.stdout.buffer.write(content if isinstance(content, bytes) else content.encode())
