"""Messages and progress, which go to standard error, and data, which goes to standard output."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from occamtree.progress import listener

_SECONDS_BEFORE_PROGRESS = 1.0  # a quicker task shows nothing
_SECONDS_PER_TICK = 0.5
_CLOCK_ONLY = "{desc} {elapsed}"  # in place of a bar, when the number of steps is unknown


def say(*lines: str) -> None:
    """Print messages for the user."""
    for line in lines:
        print(line, file=sys.stderr)


def emit(text: str) -> None:
    """Write output as UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode())


@contextmanager
def progress(activity: str, steps: int | None = None) -> Iterator[tqdm]:
    """On a terminal, show a clock that runs even inside a long step, and a bar for any `steps`."""
    finished = threading.Event()
    with tqdm(
        desc=activity,
        total=steps,
        disable=None,  # unless standard error is a terminal
        leave=False,
        delay=_SECONDS_BEFORE_PROGRESS,
        bar_format=None if steps else _CLOCK_ONLY,
        miniters=0,  # redraw even if no step was made
    ) as bar:

        def keep_clock_running() -> None:
            while not finished.wait(_SECONDS_PER_TICK):
                bar.update(0)

        threading.Thread(target=keep_clock_running, daemon=True).start()
        try:
            yield bar
        finally:
            finished.set()


@contextmanager
def fit_progress() -> Iterator[None]:
    """Show the progress of a fit: a clock, which becomes a bar if the learner reports steps."""
    with progress("fitting") as bar:

        def show_steps(done: int, total: int) -> None:
            bar.total = total
            bar.bar_format = None
            bar.n = done

        token = listener.set(show_steps)
        try:
            yield
        finally:
            listener.reset(token)
