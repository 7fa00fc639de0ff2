"""A hash of the code behind a module, so that no cache outlives an edit or an upgrade."""

import hashlib
import re
import sys
import zlib
from functools import cache
from importlib import metadata
from pathlib import Path

_ROOT = Path(__file__).parent.parent
# Imports are absolute throughout, so a pattern finds them, at a tenth of the cost of parsing.
_IMPORT = re.compile(rb"^ *(?:from ([\w.]+) import (?:\(([^)]*)\)|(.*))|import ([\w.]+))", re.M)
_LOADS_BY_NAME = re.compile(rb"^from importlib import import_module", re.M)
_DISTRIBUTIONS = {"sklearn": "scikit-learn", "yaml": "pyyaml"}


@cache
def fingerprint(module: str) -> str:
    """Hash `module`, the package's modules that it reaches, and their libraries' versions."""
    parts = [f"{name} {_identity(name)}" for name in sorted(dependencies(module))]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def dependencies(module: str) -> set[str]:
    """The module itself, and every package module and library that it imports, however far."""
    found, pending = set(), [module]
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending.extend(_imports(name))
    return found


@cache
def _source(module: str) -> bytes | None:
    if module.partition(".")[0] != "occamtree":
        return None
    stem = _folder(module)
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    return path.read_bytes() if path.is_file() else None


@cache
def _imports(module: str) -> set[str]:
    found = set()
    for origin, bracketed, inline, plain in _IMPORT.findall(_source(module) or b""):
        name = (origin or plain).decode()
        library = name.partition(".")[0]
        if library == "occamtree":
            members = re.findall(r"\w+", (bracketed or inline).decode())
            found |= {name} | {m for each in members if _source(m := f"{name}.{each}")}
        else:
            standard = library in sys.stdlib_module_names and library != "zlib"
            found.add("python" if standard else library)
    if _LOADS_BY_NAME.search(_source(module) or b""):  # any module beside it
        package = module if _folder(module).is_dir() else module.rpartition(".")[0]
        found |= {f"{package}.{path.stem}" for path in _folder(package).glob("[!_]*.py")}
    return found


def _folder(package: str) -> Path:
    return _ROOT.joinpath(*package.split("."))


@cache
def _identity(name: str) -> str:
    if (source := _source(name)) is not None:
        return hashlib.sha256(source).hexdigest()
    return version(name)


@cache
def version(library: str) -> str:
    """The installed version of a library, by the name that it is imported under."""
    if library == "python":
        return sys.version.split()[0]
    if library == "zlib":  # the system upgrades it apart from Python
        return zlib.ZLIB_RUNTIME_VERSION
    try:
        return metadata.version(_DISTRIBUTIONS.get(library, library))
    except metadata.PackageNotFoundError:
        return "absent"
