"""Messages, progress and output."""

import sys
import threading
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from occamtree.progress import listener

_PATIENCE = 1.0  # seconds before progress appears


def say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def emit(text: str) -> None:
    """Output is UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode())


def given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of the named options that the user set."""
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


@contextmanager
def progress(doing: str, steps: int | None = None, of_fit: bool = False) -> Iterator[tqdm]:
    """On a terminal, show a clock that runs even inside a long step.

    With `of_fit`, the steps are those that the learner reports.
    """
    style, done = None if steps else "{desc} {elapsed}", threading.Event()
    with tqdm(
        desc=doing,
        total=steps,
        disable=None,
        leave=False,
        delay=_PATIENCE,
        bar_format=style,
        miniters=0,
    ) as bar:

        def tick() -> None:
            while not done.wait(_PATIENCE / 2):
                bar.update(0)

        def follow(count: int, total: int) -> None:
            if of_fit:
                bar.total, bar.bar_format, bar.n = total, None, count

        threading.Thread(target=tick, daemon=True).start()
        token = listener.set(follow)
        try:
            yield bar
        finally:
            listener.reset(token)
            done.set()
