"""A matplotlib figure as the same bytes on every run."""

import io
import warnings
from typing import Any

from matplotlib import rc_context

_UNDATED = {
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}
_MOST_PIXELS = 100_000_000


def saved(figure: Any, format: str) -> bytes:
    """In SVG the text stays text, so the reader's fonts supply any letter that ours lack."""
    width, height = figure.get_size_inches()
    dpi = min(200, 60_000 / max(width, height), (_MOST_PIXELS / width / height) ** 0.5)
    with (
        rc_context({"svg.fonttype": "none", "svg.hashsalt": "occamtree"}),
        warnings.catch_warnings(),
    ):
        if format == "svg":
            warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(file := io.BytesIO(), format=format, dpi=dpi, metadata=_UNDATED.get(format))
    content = file.getvalue()
    return content[content.index(b"<svg") :] if format == "svg" else content
