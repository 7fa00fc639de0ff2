"""Get a data file from the first source that has the right bytes."""

import hashlib
import shutil
import time
import zipfile
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from occamtree.errors import InputError, listed
from occamtree.files import PathLike, atomic_write, sha256
from occamtree.limits import check_limit

if TYPE_CHECKING:
    from requests import Response

UCI_ARCHIVE = "https://archive.ics.uci.edu/ml/machine-learning-databases"
UCI_ZIPS = "https://archive.ics.uci.edu/static/public"

TIMEOUT = 20.0  # seconds to connect, and between two reads
DEADLINE = 120.0  # seconds for one attempt, plus one for every SLOWEST bytes received
SLOWEST = 50_000
PAUSES = (1.0, 2.0)  # seconds before each retry
LONGEST_PAUSE = 30.0  # whatever Retry-After asks for
TRANSIENT_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
CHUNK = 1 << 16


class _Place(NamedTuple):
    """A local file or a URL; with `member`, a file inside the zip found there."""

    address: Path | str
    member: str | None = None

    def __str__(self) -> str:
        address = str(self.address) if isinstance(self.address, Path) else _public(self.address)
        return f"{address} ({self.member})" if self.member else address


class _Transient(InputError):
    """A failure that another attempt may not meet; `wait` is what the server asked for."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


def fetch(
    source: Mapping[str, Any], destination: PathLike, *, snapshots: Path | None, mirror: str | None
) -> str:
    """Write the file that has `source["sha256"]` to `destination`; return where it came from.

    `source` is a catalogue entry, or a user's `url` with an optional zip `member`.
    """
    checksum = source["sha256"].lower()
    target = Path(destination)
    target.parent.mkdir(parents=True, exist_ok=True)

    if snapshots and "uci" in source:
        snapshot = snapshots / PurePosixPath(source["uci"]).name
        if snapshot.exists():
            if sha256(snapshot) != checksum:
                raise InputError(
                    f"{snapshot} has the wrong checksum; delete it and the project will download it"
                )
            with snapshot.open("rb") as file, atomic_write(target) as copy:
                shutil.copyfileobj(file, copy)
            return str(snapshot)

    causes = ""
    for place in _places(source, mirror):
        try:
            with closing(_read(place, target.parent)) as chunks:
                _save(chunks, target, checksum)
            return str(place)
        except InputError as error:
            causes += f"\n  {place}: {error}"
    raise InputError(f"no source gave {target.name} with the SHA-256 {checksum}:{causes}")


def _places(source: Mapping[str, Any], mirror: str | None) -> Iterator[_Place]:
    if "url" in source:
        yield _Place(source["url"], source.get("member"))
        return
    path = source["uci"]
    if mirror:
        yield _Place(f"{mirror.rstrip('/')}/{path}" if "://" in mirror else Path(mirror, path))
    if not source.get("withdrawn"):
        yield _Place(f"{UCI_ARCHIVE}/{path}")
        if "zip" in source:
            yield _Place(f"{UCI_ZIPS}/{source['zip']}", PurePosixPath(path).name)
    yield from map(_Place, source.get("urls", ()))


def _public(url: str) -> str:
    """The URL without the parts that may be secret: user, password and query."""
    with suppress(ValueError):
        parts = urlsplit(url)
        # Reading the port fails where a stray / or ? has cut a password in two.
        if parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    return "a malformed URL"


def _save(chunks: Iterator[bytes], target: Path, checksum: str) -> None:
    digest, size, start = hashlib.sha256(), 0, b""
    with atomic_write(target) as file:
        for chunk in chunks:
            size += file.write(chunk)
            check_limit("bytes", size, "too large")
            digest.update(chunk)
            start = start or chunk
        if digest.hexdigest() != checksum:
            if start.lstrip().lower().startswith((b"<!doctype html", b"<html")):
                raise InputError("a web page, not the file")
            raise InputError(f"wrong checksum: {size:,} bytes with SHA-256 {digest.hexdigest()}")


def _read(place: _Place, scratch: Path) -> Generator[bytes, None, None]:
    """The content at `place`. A fault there is an InputError; a full disk stays an OSError."""
    if isinstance(place.address, Path):
        try:
            with place.address.open("rb") as local:
                yield from _chunks(local)
        except OSError as error:
            raise InputError(error.strerror) from None
    else:
        with TemporaryFile(dir=scratch) as body:
            _download(place.address, body)
            body.seek(0)
            yield from _unzip(body, place.member) if place.member else _chunks(body)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(CHUNK), b"")


def _unzip(file: IO[bytes], member: str) -> Iterator[bytes]:
    try:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            matches = [name for name in names if f"/{name}".endswith(f"/{member}")]
            if matches:
                with archive.open(min(matches, key=len)) as content:
                    yield from _chunks(content)
                return
    except Exception as error:  # zipfile and its decompressors raise errors of many kinds
        raise InputError(f"not a readable zip ({error})") from None
    raise InputError(f"no such member; the zip holds {listed(names)}")


def _download(url: str, file: IO[bytes]) -> None:
    # Not urllib3's Retry: it stops at the headers, so it would never repeat half a file.
    for pause in PAUSES:
        try:
            return _attempt(url, file)
        except _Transient as error:
            time.sleep(min(max(pause, error.wait), LONGEST_PAUSE))
            file.seek(0)
            file.truncate()
    return _attempt(url, file)


def _attempt(url: str, file: IO[bytes]) -> None:
    import requests
    import urllib3

    deadline = time.monotonic() + DEADLINE
    hooks = {"response": _skip_redirect_body}
    try:
        with requests.get(url, stream=True, timeout=TIMEOUT, hooks=hooks) as response:
            _check_status(response)
            check_limit("bytes", response.raw.length_remaining or 0, "too large")
            # Unlike iter_content, read1 returns what has arrived, so a trickle meets the deadline.
            while chunk := response.raw.read1(CHUNK, decode_content=True):
                file.write(chunk)
                check_limit("bytes", file.tell(), "too large")
                if time.monotonic() > deadline + file.tell() / SLOWEST:
                    raise InputError("too slow")
    except InputError:
        raise
    # The libraries' own messages quote the URL, secrets and all.
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise _Transient(f"no answer for {TIMEOUT:g} s") from None
    except requests.exceptions.SSLError:
        raise InputError("no trusted TLS connection") from None
    except requests.TooManyRedirects:
        raise InputError("too many redirects") from None
    except ValueError:
        raise InputError("not a valid http(s) address") from None
    except requests.RequestException:
        raise _Transient("the connection failed") from None
    except urllib3.exceptions.HTTPError:
        raise _Transient("the answer was cut short or garbled") from None


def _skip_redirect_body(response: "Response", **_: object) -> None:
    """requests would read it into memory, with no limit on size or time."""
    if response.is_redirect:
        response.close()


def _check_status(response: "Response") -> None:
    import urllib3

    cause = f"HTTP {response.status_code}"
    if response.status_code in TRANSIENT_STATUSES:
        wait = None
        with suppress(urllib3.exceptions.InvalidHeader):
            wait = urllib3.Retry().get_retry_after(response.raw)
        raise _Transient(cause, wait or 0)
    if response.status_code != 200:
        raise InputError(cause)
