"""A matplotlib figure as the same bytes on every run.

matplotlib takes its SVG options only from `rcParams`, which the whole process shares, as it does
the warning filters. So they are changed only while an SVG is written, and by one thread at a time.
Otherwise a second thread would note the first one's changes as the state to go back to.
"""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib

_USUAL_DPI = 200
_MOST_PIXELS = 100_000_000  # at four bytes each, this bounds the memory of a PNG
_MOST_PIXELS_A_SIDE = 60_000  # older versions of matplotlib refuse 2**16

# None leaves out an entry that would change with the date or with matplotlib's version.
_METADATA = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None},
}
_SVG_SETTINGS: dict[Any, str] = {
    "svg.fonttype": "none",  # text stays text, so the reader's fonts supply letters that ours lack
    "svg.hashsalt": "occamtree",  # or the elements get random IDs
}
_SVG_LOCK = threading.Lock()


def saved(figure: Any, format: str) -> bytes:
    """Return the contents of a figure's file. An SVG has no XML header, so a page can embed it."""
    if format != "svg":
        return _file_contents(figure, format)
    with _SVG_LOCK, _svg_settings(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph")  # that is missing from our font
        contents = _file_contents(figure, format)
    return contents[contents.index(b"<svg") :]


def _file_contents(figure: Any, format: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=format, dpi=_dpi(figure), metadata=_METADATA.get(format))
    return file.getvalue()


def _dpi(figure: Any) -> float:
    """Return the usual resolution, or a lower one if the figure would have too many pixels."""
    width, height = figure.get_size_inches()
    by_side = _MOST_PIXELS_A_SIDE / max(width, height)
    by_area = (_MOST_PIXELS / width / height) ** 0.5
    return min(_USUAL_DPI, by_side, by_area)


@contextmanager
def _svg_settings() -> Iterator[None]:
    """Apply our SVG settings, and afterwards put back those alone.

    `rc_context` puts back every setting, which would undo what other threads have set meanwhile.
    """
    previous = {name: matplotlib.rcParams[name] for name in _SVG_SETTINGS}
    try:
        matplotlib.rcParams.update(_SVG_SETTINGS)
        yield
    finally:
        matplotlib.rcParams.update(previous)
