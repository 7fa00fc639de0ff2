"""Where the workflow's files are, and how a rule gets at its script.

Each *stage* of the workflow is a rule, whose work is done by the script of the same name.
"""

import hashlib
import importlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from importlib import util
from pathlib import Path
from types import ModuleType

from occamtree.errors import InputError
from occamtree.fingerprint import dependencies, fingerprint
from occamtree.plugins import IMPORTING, is_plugin

_PACKAGE = Path(__file__).parents[1]


def workflow_root() -> Path:
    """Return the Snakefile's folder: inside the package if that is a wheel's, or the checkout."""
    packaged = _PACKAGE / "pipeline"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1]


class Scripts:
    """The stages' scripts in one folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def fingerprint(self, stage: str, *parts: str) -> str:
        """Hash a stage's code, and that of any of `parts` that is a user's `module:object`."""
        # Learners import the grafting code, but `train` leaves grafting to another rule.
        unused = "occamtree.trees.graft" if stage == "train" else None
        user_modules = [part.partition(":")[0] for part in parts if is_plugin(part)]
        digest = hashlib.sha256()
        digest.update(fingerprint(self.folder / f"{stage}.py", without=unused).encode())
        digest.update(fingerprint(*user_modules).encode())
        if stage == "report":
            for template in sorted(_PACKAGE.glob("study/report/templates/*")):
                digest.update(template.read_bytes())
        return digest.hexdigest()

    @contextmanager
    def stage(self, name: str, log: Sequence[str]) -> Iterator[ModuleType]:
        """Provide a stage's module. Its start, and its end or traceback, go to the job's log."""
        logger = logging.Logger(name)  # not `getLogger`, which jobs in other threads would share
        with closing(logging.FileHandler(log[0], "w", "utf-8")) as handler:
            handler.setFormatter(logging.Formatter("%(asctime)s %(name)s %(message)s"))
            logger.addHandler(handler)
            logger.info("started")
            try:
                with IMPORTING:
                    module = _load(self.folder / f"{name}.py")
                yield module
            except Exception as error:
                logger.exception("failed")
                if isinstance(error, InputError | OSError):  # the user needs only the message
                    raise InputError(f"occamtree: {error}") from None
                raise
            logger.info("finished")


@cache
def _load(script: Path) -> ModuleType:
    """Import a script by its path, since a host workflow may have scripts of the same names."""
    # What it would import lazily is imported now, while no other job is importing.
    for name in sorted(str(dependency) for dependency in dependencies(script)):
        if name.startswith("occamtree."):
            importlib.import_module(name)
    spec = util.spec_from_file_location(f"occamtree_{script.stem}", script)
    assert spec and spec.loader
    module = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
