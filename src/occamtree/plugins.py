"""Users' own code, named as `module:object`."""

import pkgutil
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from occamtree.errors import InputError
from occamtree.fingerprint import is_library, locate

IMPORTING = threading.RLock()  # libraries with circular imports fail if two threads import them


def is_plugin(name: object) -> bool:
    return isinstance(name, str) and ":" in name


def check_exists(name: str) -> None:
    """Find the module without running it."""
    module = name.partition(":")[0]
    if locate(module) is None:
        raise InputError(f"{name}: there is no module {module!r}, installed or in {Path.cwd()}")


def load(name: str) -> Any:
    check_exists(name)
    with IMPORTING, blame(name):
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))  # last, so that a user's file hides no library
        return pkgutil.resolve_name(name)


def function(name: str, returns: Any, described: str) -> Callable[[Any], Any]:
    """The named function of one argument, with a check on the type of its result."""

    def call(argument: Any) -> Any:
        loaded = load(name)
        with blame(name):
            result = loaded(argument)
        if not isinstance(result, returns) or result != result:
            raise InputError(f"{name} must return {described}, not {result!r:.60}")
        return result.item() if hasattr(result, "item") else result  # JSON takes no NumPy number

    return call


@contextmanager
def blame(name: str) -> Iterator[None]:
    """Turn an error into a message with the last line of the user's own that it passed through."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [
            (each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
        own = [
            f"{file} line {line}: "
            for file, line in frames
            if Path(file).is_file() and not is_library(Path(file)) and not file.startswith(_PACKAGE)
        ]
        raise InputError(
            f"{''.join(own[-1:])}{type(error).__name__}: {error} (in {name})"
        ) from error


_PACKAGE = str(Path(__file__).parent) + "/"
