"""Settings of the whole Python process that make a run start and end sooner.

They affect all code in the process, so they are only for when ours is the main workflow.
"""

import atexit
import gc
import os
import threading
from pathlib import Path

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def collect_garbage_rarely() -> None:
    """Spare the collector searching the libraries' objects again and again, and at exit."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def cancel_scheduler_timers_at_exit() -> None:
    """Keep Python from waiting for the timers that Snakemake's limit on the rate of jobs leaves.

    This takes a thread, since `atexit` functions run only after that wait.
    """
    threading.Thread(target=_cancel_after_main_thread, daemon=True).start()


def _cancel_after_main_thread() -> None:
    threading.main_thread().join()
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer) and _belongs_to_scheduler(thread):
            thread.cancel()


def _belongs_to_scheduler(timer: threading.Timer) -> bool:
    """Tell Snakemake's timers from any that a user's learner or measure has started."""
    module = getattr(timer.function, "__module__", None) or ""
    return module.startswith("snakemake.scheduling.")


def isolate_matplotlib() -> None:
    """Have matplotlib use only its own font and style, unless the user has configured it.

    Listing the system's fonts would take up to a second, and write to the home folder.
    """
    if "MPLCONFIGDIR" not in os.environ:
        os.environ["MPLCONFIGDIR"] = str(Path(".snakemake/matplotlib").absolute())
        os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
