import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

from occamtree.fingerprint import dependencies

SOURCE = Path(__file__).parents[1] / "src"
ORDER = [
    "data",
    "trees",
    "learners",
    "models",
    "export",
    "complexity",
    "study",
    "estimators",
    "cli",
]
LAYERS = {package: layer for layer, package in enumerate(ORDER, 1)}
MODULES = [
    ".".join(path.relative_to(SOURCE).with_suffix("").parts)
    for path in SOURCE.glob("occamtree/**/[!_]*.py")
]


def package_of(module):
    return module.split(".")[1]


def test_imports_point_one_way():
    upward = [
        (module, other)
        for module in MODULES
        for other in dependencies(module)
        if other.startswith("occamtree.")
        and package_of(other) != package_of(module)
        and LAYERS.get(package_of(other), 0) >= LAYERS.get(package_of(module), 0.5)
    ]
    assert not upward


def module_name(path):
    return ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")


def imports_of(path, modules):
    """The modules that a file's import statements name, even inside a function."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in modules else node.module


def test_no_modules_import_each_other_in_a_cycle():
    paths = {module_name(path): path for path in SOURCE.glob("occamtree/**/*.py")}
    imports = {module: set(imports_of(path, paths)) for module, path in paths.items()}
    TopologicalSorter(imports).prepare()  # raises a CycleError that lists the modules


def test_reading_a_config_loads_no_numerical_library():
    script = "import sys, occamtree.study.outputs, occamtree.cli.run; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "numba", "sklearn", "scipy"} & set(loaded)
