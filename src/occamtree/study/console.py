"""What a run says on the terminal."""

import logging
import sys
from collections.abc import Callable
from pathlib import Path

_CHATTER = (
    "Select jobs to execute",
    "Execute ",
    "Config file ",
    "Assuming unrestricted",
    "Using shell",
    "Conda environments",
)


class Console(logging.Filter):
    """A filter on Snakemake's log: no chatter, a progress line, and each failure said once."""

    def __init__(self, answer: Callable[[], Path | None], counts_steps: bool) -> None:
        super().__init__()
        self.answer, self.counts_steps = answer, counts_steps and sys.stderr.isatty()
        self.failures: list[str] = []

    def filter(self, record: logging.LogRecord) -> bool:
        message = str(record.msg)
        if self.counts_steps and hasattr(record, "done"):
            steps = "{done} of {total} steps".format(**vars(record))
            print(f"\033[K{steps}", end="\r", file=sys.stderr)
        if message.startswith("Nothing to be done"):
            self.show_answer()
        return not message.startswith(_CHATTER) and not any(
            each in message for each in self.failures
        )

    def show_answer(self) -> None:
        if answer := self.answer():
            text = "\n" + answer.read_text("utf-8") + "\n"
            sys.stdout.buffer.write(text.encode())
            sys.stdout.flush()

    def show_failures(self) -> None:
        for failure in dict.fromkeys(self.failures):
            print(f"\noccamtree: {failure}\n", file=sys.stderr)
