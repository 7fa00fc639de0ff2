import subprocess
import sys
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


def test_reading_a_config_loads_no_numerical_library():
    script = "import sys, occamtree.study.outputs, occamtree.cli.run; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "numba", "sklearn", "scipy"} & set(loaded)
