"""Ways to read a tree. Each module in `formats/` is one, with a function `render`."""

import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any

from occamtree.checks import Allowed

FORMATS = [each.name for each in pkgutil.iter_modules([str(Path(__file__).with_name("formats"))])]


def export(model: Any, format: str, **options: Any) -> Any:
    """Text, or bytes for png and pdf."""
    Allowed(FORMATS).check("format", format)
    return import_module(f"{__name__}.formats.{format}").render(model, **options)
