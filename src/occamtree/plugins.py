"""Plugins: users' own functions and classes, named as `module:object`.

The module is installed, or lies in the working folder.
"""

import math
import pkgutil
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Rational, Real
from pathlib import Path
from typing import Any

from occamtree.errors import InputError
from occamtree.fingerprint import is_library, locate

IMPORTING = threading.RLock()  # libraries with circular imports fail if two threads import them

_OCCAMTREE_FOLDER = str(Path(__file__).parent) + "/"


def is_plugin(name: object) -> bool:
    return isinstance(name, str) and ":" in name


def check_exists(name: str) -> None:
    """Raise an InputError if the plugin's module cannot be found. The module is not run."""
    module = name.partition(":")[0]
    if locate(module) is None:
        raise InputError(f"{name}: there is no module {module!r}, installed or in {Path.cwd()}")


def load(name: str) -> Any:
    """Import the plugin's module, and return the object that is named."""
    check_exists(name)
    with IMPORTING, blame(name):
        _make_working_folder_importable()
        return pkgutil.resolve_name(name)


def _make_working_folder_importable() -> None:
    """Put the working folder last on the search path, where a user's file hides no library."""
    # The entry has to stay. A plugin may import a neighbouring file at any later call, pickle
    # looks for the modules of a saved model's classes, and worker processes start from a copy of
    # the path. Nor can it be lent for each call: jobs are threads that share the one path.
    folder = str(Path.cwd())
    if folder not in sys.path:
        sys.path.append(folder)


def function(name: str, returns: Any, described: str) -> Callable[[Any], Any]:
    """Return the named function of one argument, which is loaded only when it is called.

    Its result must have the type `returns`, which a message calls `described`, and not be NaN.
    """

    def call(argument: Any) -> Any:
        plugin = load(name)
        with blame(name):
            result = plugin(argument)
        if not isinstance(result, returns) or _is_nan(result):
            raise InputError(f"{name} must return {described}, not {result!r:.60}")
        if hasattr(result, "item"):  # a NumPy number, which JSON would refuse
            return result.item()
        return result

    return call


def _is_nan(value: object) -> bool:
    if isinstance(value, Rational):  # never NaN, and perhaps too large to convert to a float
        return False
    return isinstance(value, Real) and math.isnan(value)


@contextmanager
def blame(name: str) -> Iterator[None]:
    """Turn any error in the block into an InputError that names the plugin and the user's line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        place = _last_line_of_user(error)
        raise InputError(f"{place}{type(error).__name__}: {error} (in {name})") from error


def _last_line_of_user(error: BaseException) -> str:
    """Return "FILE line N: " for the innermost of the user's lines in a traceback, or else ""."""
    lines = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):  # its line never ran, so the traceback lacks it
        lines.append((error.filename or "", error.lineno))
    for file, number in reversed(lines):
        if _is_users_file(file):
            return f"{file} line {number}: "
    return ""


def _is_users_file(file: str) -> bool:
    path = Path(file)
    return path.is_file() and not is_library(path) and not file.startswith(_OCCAMTREE_FOLDER)
