"""Where the workflow's files are, and how a rule gets at its script."""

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
    """Inside the package when it was installed from a wheel, or else the checkout."""
    return _PACKAGE / "pipeline" if (_PACKAGE / "pipeline").is_dir() else _PACKAGE.parents[1]


class Scripts:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def fingerprint(self, stage: str, *names: str) -> str:
        """Of a stage's code, and of those of `names` that are a user's `module:object`."""
        modules = [name.partition(":")[0] for name in names if is_plugin(name)]
        without = "occamtree.trees.graft" if stage == "train" else None  # that is another rule's
        code = fingerprint(self.folder / f"{stage}.py", without=without) + fingerprint(*modules)
        templates = sorted(_PACKAGE.glob("study/report/templates/*")) if stage == "report" else []
        return hashlib.sha256(
            b"".join([code.encode(), *map(Path.read_bytes, templates)])
        ).hexdigest()

    @contextmanager
    def stage(self, name: str, log: Sequence[str]) -> Iterator[ModuleType]:
        """A stage's module. Its start, and its end or traceback, go to the job's log."""
        logger = logging.Logger(name)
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
    """By its path, since a workflow that includes this one may have scripts of the same names."""
    for name in sorted(map(str, dependencies(script))):
        if name.startswith("occamtree."):
            importlib.import_module(name)  # now, while no other job is importing
    spec = util.spec_from_file_location(f"occamtree_{script.stem}", script)
    assert spec and spec.loader
    spec.loader.exec_module(module := util.module_from_spec(spec))
    return module
