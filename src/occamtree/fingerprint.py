"""A hash of the code behind a module, so that no cache outlives an edit or an upgrade."""

import hashlib
import os
import re
import sys
import sysconfig
import zlib
from collections.abc import Iterator
from functools import cache
from importlib import machinery, metadata, util
from pathlib import Path

# A pattern costs a tenth of parsing. It may find too much, as in a string, which does no harm.
_IMPORT = re.compile(
    r"(?:^|[;:]) *\t*(?:from +([\w.]+) +)?import\b *(\((?:#.*|[^)#])*\)|(?:\\\n|[^\n;#])+)", re.M
)
_DISTRIBUTIONS = {"bs4": "beautifulsoup4", "sklearn": "scikit-learn", "yaml": "pyyaml"}


@cache
def fingerprint(*roots: str | Path, without: str | None = None) -> str:
    """Hash modules or scripts, all the source that they import, and their libraries' versions."""
    parts = sorted(map(_identity, dependencies(*roots, without=without)))
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def dependencies(*roots: str | Path, without: str | None = None) -> set[str | Path]:
    """The roots and all that they import, however indirectly, but for the package `without`."""
    found, pending = set(), list(roots)
    while pending:
        name = pending.pop()
        if name not in found and not (without and str(name).startswith(without)):
            found.add(name)
            pending.extend(_imports(name))
    return found


@cache
def locate(module: str) -> machinery.ModuleSpec | None:
    """Find a module, installed or in the working folder, without importing its package."""
    package, _, name = module.rpartition(".")
    if not package:
        installed = util.find_spec(name) if name.isidentifier() and name != "__main__" else None
        return installed or machinery.PathFinder.find_spec(name, [os.getcwd()])  # noqa: PTH109
    folders = getattr(locate(package), "submodule_search_locations", None)
    return machinery.PathFinder.find_spec(name, list(folders)) if folders else None


def is_library(file: Path) -> bool:
    installed = {"site-packages", "dist-packages"} & set(file.parts)
    return bool(installed) or file.is_relative_to(sysconfig.get_path("stdlib"))


@cache
def version(library: str) -> str:
    """The installed version of a library, by the name that it is imported under."""
    if library == "zlib":  # the system upgrades it apart from Python
        return zlib.ZLIB_RUNTIME_VERSION
    if library == "python" or library in sys.stdlib_module_names:
        return sys.version.split()[0]
    try:
        return metadata.version(_DISTRIBUTIONS.get(library, library))
    except metadata.PackageNotFoundError:
        providers = metadata.packages_distributions().get(library, []) if locate(library) else []
        return " ".join(map(metadata.version, providers)) or "absent"


@cache
def _file(name: str | Path) -> Path | None:
    """The file of a script, of a module of this package or of a user's; None for a library."""
    if isinstance(name, Path):
        return name
    top = name.partition(".")[0]
    spec = None if top in sys.stdlib_module_names else locate(name)
    file = Path(spec.origin) if spec and spec.origin and spec.has_location else None
    return file if file and (top == "occamtree" or not is_library(file)) else None


@cache
def _identity(name: str | Path) -> str:
    if file := _file(name):
        return f"{getattr(name, 'name', name)} {hashlib.sha256(file.read_bytes()).hexdigest()}"
    top = str(name).partition(".")[0]
    return f"{top} {version(top)}"


@cache
def _imports(name: str | Path) -> set[str | Path]:
    """The modules with source that `name` imports, and the libraries by their top-level names."""
    return {each if _file(each) else str(each).partition(".")[0] for each in _mentioned(name)}


def _mentioned(name: str | Path) -> Iterator[str | Path]:
    """The modules that a file imports."""
    if not (file := _file(name)) or file.suffix != ".py":
        return
    source, is_package = file.read_text("latin-1"), file.stem == "__init__"
    package = str(name) if is_package else str(name).rpartition(".")[0]
    if isinstance(name, str) and "." in name and not name.startswith("occamtree."):
        yield name.rpartition(".")[0]  # its __init__ runs too; ours hold nothing that matters
    for origin, members in _IMPORT.findall(source):
        if dots := len(origin) - len(origin.lstrip(".")):
            origin = f"{package.rsplit('.', dots - 1)[0]}.{origin[dots:]}".rstrip(".")
        names = re.findall(r"[\w.]+", re.sub(r"\bas +\w+|#.*", "", members))
        for each in [f"{origin}.{each}" for each in names or ["*"]] if origin else names:
            yield each if _file(each) or not origin else origin
    if isinstance(name, str) and re.search(r"\bimport_module[(]", source):
        for path in file.parent.glob("**/*.py" if is_package else "*.py"):  # it may load any
            parts = [package, *path.relative_to(file.parent).with_suffix("").parts]
            yield ".".join(part for part in parts if part not in ("", "__init__"))
    for line in re.findall(r"sys\.path\.(?:insert|append).*", source):  # any there may be loaded
        folder = Path(*re.findall(r"""['"](.*?)['"]""", line))
        for base in {Path.cwd(), file.parent} if folder.parts else ():
            yield from [*(base / folder).glob("*.py"), *(base / folder).glob("*/*.py")]
