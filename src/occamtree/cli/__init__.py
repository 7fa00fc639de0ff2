"""The command line.

Each command is the module of the same name here, with a function `run` that takes the parsed
arguments. It is imported only when it is used, so that help and mistakes in usage come at once.
"""

import atexit
import gc
import os
import sys
import warnings
from argparse import Namespace
from importlib import import_module

from occamtree.cli.arguments import parse_arguments
from occamtree.errors import InputError

# Exit codes. A shell reports 128 plus the number of the signal that ended a program.
_FAILED = 1
_INTERRUPTED = 130
_BROKEN_PIPE = 141

# At Python's default, the garbage collector searches the libraries' objects again and again.
_ALLOCATIONS_PER_COLLECTION = 50_000


def console_main() -> int:
    """Run `main` as a program of its own, which may change settings of the whole process."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)  # spares one last search at the end
    exit_code = main()
    if exit_code == _BROKEN_PIPE:  # Python would flush again as it exits, and complain
        devnull = os.open(os.devnull, os.O_WRONLY)
        os.dup2(devnull, sys.stdout.fileno())
    return exit_code


def main(arguments: list[str] | None = None) -> int:
    """Run a command line, by default that of `sys.argv`, and return its exit code.

    An error that the user can put right is printed as one line, without a traceback.
    """
    args = parse_arguments(arguments)
    try:
        return _run_command(args)
    except BrokenPipeError:  # as after `| head`
        return _BROKEN_PIPE
    except (InputError, OSError, MemoryError) as error:
        message = str(error) or "out of memory"  # a MemoryError may have no text
        print(f"occamtree: {message}", file=sys.stderr)
        return _FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run_command(args: Namespace) -> int:
    """Run the command's module. One that returns no exit code has succeeded."""
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        command = import_module(f"occamtree.cli.{args.command}")
        exit_code = command.run(args)
    sys.stdout.flush()  # here, so that a failure to write is reported like any other
    return 0 if exit_code is None else exit_code


def _show_warning(message: Warning | str, *_args: object, **_kwargs: object) -> None:
    """Print a warning as a sentence, without the place in the source that raised it."""
    print(f"{message}.", file=sys.stderr)
