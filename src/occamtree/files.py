"""Files that are written whole or not at all, and their checksums."""

import hashlib
import os
import shutil
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]

# NumPy reads an array's header with `ast`, which in Python 3.11 can fail if two threads use it.
LOADING_ARRAYS = threading.RLock()


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` only if the block ends without an error.

    The file is a draft in the same folder, which is renamed at the end. A pipe or a device, such
    as /dev/stdout, must not be replaced, so it is written to directly.
    """
    if Path(path).is_fifo() or Path(path).is_char_device():
        with Path(path).open("wb") as stream:
            yield stream
        return

    target = Path(path).resolve()  # so that a symbolic link stays one
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):  # a name that means nothing to the user
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def sha256(path: PathLike) -> str:
    """Return the SHA-256 checksum of a file, in hexadecimal."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
