"""The command line. Each command is a module here, which is imported only when it is used."""

import atexit
import gc
import os
import sys
import warnings
from importlib import import_module

from occamtree.cli.arguments import make_parser
from occamtree.errors import InputError


def main(arguments: list[str] | None = None) -> int:
    gc.set_threshold(50_000)  # by default, the libraries' objects are searched again and again
    atexit.register(gc.freeze)  # and once more at the end
    parser = make_parser()
    args, rest = parser.parse_known_args(arguments)
    if rest and args.command not in ("run", "study"):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    args.snakemake = rest
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"{message}.", file=sys.stderr)
            status = import_module(f"occamtree.cli.{args.command}").run(args)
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
