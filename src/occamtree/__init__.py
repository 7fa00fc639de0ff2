"""Exact, fast C4.5, grafting and CART, and a reproducible test of Occam's razor."""

from importlib import import_module
from typing import Any

# Imported on first use: scikit-learn alone takes a second, which the pipeline never needs.
_MODULE_OF = {
    "C45Classifier": "estimators.trees",
    "CARTClassifier": "estimators.trees",
    "CARTRegressor": "estimators.trees",
    "CompressionClassifier": "estimators.compression",
    "OccamClassifier": "estimators.trees",
    "OccamRegressor": "estimators.trees",
    "blocks": "estimators.measures",
    "blocks_text": "estimators.measures",
    "k_complexity": "estimators.measures",
    "k_conditional": "estimators.conditional",
    "load": "estimators.trees",
    "read_table": "data.read",
    "select_tree": "estimators.selection",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    """Return a public class or function, importing its module if need be."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_MODULE_OF[name]}")
    return getattr(module, name)


def __dir__() -> list[str]:
    return __all__
