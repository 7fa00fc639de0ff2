"""A hash of the code behind a module, so that no cache outlives an edit or an upgrade.

Starting from some modules or scripts, we follow what each one imports, without running any of
them. A *dependency* is a script, given by its path, or a module, given by its dotted name.

- A script, a module of occamtree and a module of the user's count by the hash of their *source
  file*, and their imports are followed in turn.
- A *library*, which is any other module, counts by its version, and the search stops there.

The search errs towards finding too much. That costs a needless rerun at worst, whereas a missed
dependency would leave a stale result.
"""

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

Dependency = str | Path

# A pattern costs a tenth of parsing. It may find too much, as in a string, which does no harm.
_IMPORT_STATEMENT = re.compile(
    r"(?:^|[;:]) *\t*"  # where a statement can start
    r"(?:from +([\w.]+) +)?"  # the origin of the names, if any
    r"import\b *"
    r"(\((?:#.*|[^)#])*\)"  # the names, either in brackets and perhaps with comments
    r"|(?:\\\n|[^\n;#])+)",  # or up to the end of the statement
    re.MULTILINE,
)
_ALIAS_OR_COMMENT = re.compile(r"\bas +\w+|#.*")
_DOTTED_NAME = re.compile(r"[\w.]+")
_DYNAMIC_IMPORT = re.compile(r"\bimport_module[(]")
_SEARCH_PATH_CHANGE = re.compile(r"sys\.path\.(?:insert|append).*")
_QUOTED_TEXT = re.compile(r"""['"](.*?)['"]""")

# Libraries that are installed under another name. Any others are found by a slow search.
_DISTRIBUTIONS = {"bs4": "beautifulsoup4", "sklearn": "scikit-learn", "yaml": "pyyaml"}
_HEX_DIGITS = 16  # of a fingerprint, which is part of file names


@cache
def fingerprint(*roots: Dependency, without: str | None = None) -> str:
    """Hash modules or scripts, all the source that they import, and their libraries' versions."""
    identities = [_identity(dependency) for dependency in dependencies(*roots, without=without)]
    text = "\n".join(sorted(identities))
    return hashlib.sha256(text.encode()).hexdigest()[:_HEX_DIGITS]


def dependencies(*roots: Dependency, without: str | None = None) -> set[Dependency]:
    """Return the roots and all that they import, however indirectly.

    The package `without` is left out, and so is whatever is reached only through it.
    """
    visited = set()
    pending = list(roots)
    while pending:
        dependency = pending.pop()
        is_left_out = without and str(dependency).startswith(without)
        if dependency not in visited and not is_left_out:
            visited.add(dependency)
            pending.extend(_direct_dependencies(dependency))
    return visited


@cache
def locate(module: str) -> machinery.ModuleSpec | None:
    """Find a module, installed or in the working folder, without importing its package."""
    package, _, name = module.rpartition(".")
    if not package:
        return _locate_top_level(name)
    package_spec = locate(package)
    if package_spec is None or not package_spec.submodule_search_locations:
        return None
    return machinery.PathFinder.find_spec(name, list(package_spec.submodule_search_locations))


def _locate_top_level(name: str) -> machinery.ModuleSpec | None:
    """Find a module that is in no package. An installed one hides one in the working folder."""
    if name.isidentifier() and name != "__main__":  # find_spec may raise an error for the others
        installed = util.find_spec(name)
        if installed is not None:
            return installed
    return machinery.PathFinder.find_spec(name, [os.getcwd()])  # noqa: PTH109


def is_library(file: Path) -> bool:
    """Tell whether a file belongs to an installed package or to the standard library."""
    is_installed = "site-packages" in file.parts or "dist-packages" in file.parts
    return is_installed or file.is_relative_to(sysconfig.get_path("stdlib"))


@cache
def version(library: str) -> str:
    """Return the version of a library, by the name that it is imported under; or "absent"."""
    if library == "zlib":  # the system upgrades it apart from Python
        return zlib.ZLIB_RUNTIME_VERSION
    if library == "python" or library in sys.stdlib_module_names:
        return sys.version.split()[0]
    try:
        return metadata.version(_DISTRIBUTIONS.get(library, library))
    except metadata.PackageNotFoundError:
        return _versions_of_providers(library) or "absent"


def _versions_of_providers(library: str) -> str:
    """Return the versions of the distributions that install `library` under another name."""
    if locate(library) is None:  # spares reading the metadata of everything that is installed
        return ""
    providers = metadata.packages_distributions().get(library, [])
    return " ".join(metadata.version(provider) for provider in providers)


def _top_level(dependency: Dependency) -> str:
    return str(dependency).partition(".")[0]


@cache
def _source_file(dependency: Dependency) -> Path | None:
    """Return the file of a script, or of a module of occamtree or the user's; else None."""
    if isinstance(dependency, Path):
        return dependency
    top_level = _top_level(dependency)
    if top_level in sys.stdlib_module_names:
        return None
    spec = locate(dependency)
    if spec is None or not spec.origin or not spec.has_location:
        return None
    file = Path(spec.origin)
    if top_level != "occamtree" and is_library(file):
        return None
    return file


@cache
def _identity(dependency: Dependency) -> str:
    """Return a line that changes if the dependency does: its name, and its hash or version."""
    file = _source_file(dependency)
    if file is None:
        library = _top_level(dependency)
        return f"{library} {version(library)}"
    # A script's folder is left out, so that moving the project changes nothing.
    name = dependency.name if isinstance(dependency, Path) else dependency
    return f"{name} {hashlib.sha256(file.read_bytes()).hexdigest()}"


@cache
def _direct_dependencies(dependency: Dependency) -> set[Dependency]:
    """Return what one dependency may load itself, with libraries by their top-level names."""
    return {
        loaded if _source_file(loaded) else _top_level(loaded) for loaded in _may_load(dependency)
    }


def _may_load(dependency: Dependency) -> Iterator[Dependency]:
    """Yield the modules and files that a dependency's source may load, in any of four ways."""
    file = _source_file(dependency)
    if file is None or file.suffix != ".py":
        return
    source = file.read_text("latin-1")  # accepts any bytes, whatever the file's real encoding
    parent = str(dependency).rpartition(".")[0]
    package = str(dependency) if file.stem == "__init__" else parent

    yield from _imported_modules(source, package)
    yield from _files_on_added_paths(source, file)
    if isinstance(dependency, str):
        # The parent's __init__ runs too. Those of occamtree hold nothing that matters.
        if "." in dependency and not dependency.startswith("occamtree."):
            yield parent
        if _DYNAMIC_IMPORT.search(source):
            yield from _neighbouring_modules(file, package)


def _imported_modules(source: str, package: str) -> Iterator[str]:
    """Yield the modules that the import statements name, in source that belongs to `package`."""
    for written_origin, names_text in _IMPORT_STATEMENT.findall(source):
        origin = _absolute(written_origin, package)
        names = _DOTTED_NAME.findall(_ALIAS_OR_COMMENT.sub("", names_text))
        if not origin:
            yield from names
        elif not names:  # a star
            yield origin
        else:
            for name in names:  # either a module of its own, or something that the origin defines
                submodule = f"{origin}.{name}"
                yield submodule if _source_file(submodule) else origin


def _absolute(module: str, package: str) -> str:
    """Resolve a name's leading dots: the first means `package`, and each further one its parent."""
    rest = module.lstrip(".")
    n_dots = len(module) - len(rest)
    if n_dots == 0:
        return module
    ancestor = package.rsplit(".", n_dots - 1)[0]
    return f"{ancestor}.{rest}".rstrip(".")


def _neighbouring_modules(file: Path, package: str) -> Iterator[str]:
    """Yield the modules beside `file`, and those below it if it is a package's __init__.

    Source that computes the name of a module may load any of them.
    """
    pattern = "**/*.py" if file.stem == "__init__" else "*.py"
    for path in file.parent.glob(pattern):
        relative = path.relative_to(file.parent).with_suffix("")
        parts = [package, *relative.parts]
        yield ".".join(part for part in parts if part not in ("", "__init__"))


def _files_on_added_paths(source: str, file: Path) -> Iterator[Path]:
    """Yield the Python files in the folders that the source adds to the search path.

    A folder is guessed from the quoted texts on the line, and may be relative either to the
    working folder or to the source file.
    """
    for line in _SEARCH_PATH_CHANGE.findall(source):
        folder = Path(*_QUOTED_TEXT.findall(line))
        if not folder.parts:
            continue
        for base in (Path.cwd(), file.parent):
            yield from (base / folder).glob("*.py")
            yield from (base / folder).glob("*/*.py")
