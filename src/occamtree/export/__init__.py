"""Ways to read a tree. Each module in `formats/` is one, with a function `render`."""

import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any

from occamtree.checks import Allowed

_FORMATS_FOLDER = Path(__file__).with_name("formats")

# The formats are listed without being imported, because those that draw load matplotlib.
FORMATS = [module.name for module in pkgutil.iter_modules([str(_FORMATS_FOLDER)])]


def export(model: Any, format: str, **options: Any) -> Any:
    """Return the model in one of the `FORMATS`: as text, or as bytes for png and pdf."""
    Allowed(choices=FORMATS).check("format", format)
    module = import_module(f"{__name__}.formats.{format}")
    return module.render(model, **options)
