from pathlib import Path

import pytest

from occamtree.fingerprint import dependencies

SOURCE = Path(__file__).parents[1] / "src"
LAYERS = {
    "data": 1,
    "trees": 2,
    "complexity": 3,
    "study": 4,
    "estimators": 4,
    "commands": 5,
    "cli": 6,
}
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


@pytest.mark.parametrize("module", ["occamtree.study.plan", "occamtree.study.report"])
def test_what_must_start_quickly_needs_no_numerical_library(module):
    assert not dependencies(module) & {"numpy", "pandas", "numba", "sklearn", "scipy"}
