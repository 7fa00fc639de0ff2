import gzip
import hashlib
import io
import shlex
import socket
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

from occamtree.data import download
from occamtree.data.download import fetch
from occamtree.errors import InputError
from occamtree.files import sha256
from occamtree.limits import LIMITS

ROOT = Path(__file__).parents[1]
_ENTRIES = yaml.safe_load((ROOT / "config/datasets.yaml").read_text())["catalogue"]
CATALOGUE = {name: entry for name, entry in _ENTRIES.items() if "uci" in entry}
BUNDLED = sorted((ROOT / "resources/data").iterdir())
DATA = b"5.1,3.5,a\n4.9,3.0,b\n" * 50
SHA = hashlib.sha256(DATA).hexdigest()
ATTEMPTS = 3


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        self.server.authorization = self.headers["Authorization"]
        answers = self.server.routes.get(self.path, [answer(b"", 404)])
        # The last answer repeats. The client may hang up at any time.
        with suppress(ConnectionError):
            (answers.pop(0) if len(answers) > 1 else answers[0])(self)

    def log_message(self, *args):
        pass


def answer(body=DATA, status=200, headers=None, then=None):
    def send(handler):
        handler.send_response(status)
        for name, value in ({"Content-Length": len(body)} if headers is None else headers).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body)
        if then:
            then(handler)

    return send


def hang_up(handler):
    handler.connection.shutdown(socket.SHUT_RDWR)


def stall(handler):
    handler.rfile.read()


def trickle(handler):
    while True:
        handler.wfile.write(b"1")
        threading.Event().wait(0.01)  # this may outlive its test, and the next may spy on `sleep`


def flood(handler):
    while True:
        handler.wfile.write(DATA)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """A loopback server that also stands in for UCI, so that no test can reach out."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.routes, server.seen = {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(download, "UCI_ARCHIVE", f"{server.url}/archive")
        monkeypatch.setattr(download, "UCI_ZIPS", f"{server.url}/zips")
        monkeypatch.setattr(download, "BACKOFF", 0)
        threading.Thread(target=server.serve_forever, args=(0.002,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def entry(server):
    urls = [f"{server.url}/first", f"{server.url}/second"]
    return {"uci": "toy/toy.data", "zip": "1/toy.zip", "urls": urls, "sha256": SHA}


@pytest.fixture
def own(server):
    return {"url": f"{server.url}/own", "sha256": SHA}


@pytest.fixture
def target(tmp_path):
    return tmp_path / "out" / "toy.data"


@pytest.fixture
def succeed(target):
    def run(source, snapshots=None, mirror=None):
        origin = fetch(source, target, snapshots=snapshots, mirror=mirror)
        assert target.read_bytes() == DATA
        assert list(target.parent.iterdir()) == [target]
        return origin

    return run


@pytest.fixture
def fail(target):
    def run(source, snapshots=None, mirror=None):
        with pytest.raises(InputError) as caught:
            fetch(source, target, snapshots=snapshots, mirror=mirror)
        assert not list(target.parent.iterdir())
        assert caught.value.__context__ is None  # a traceback would show the whole URL
        return str(caught.value)

    return run


ORDER = ["/mirror/toy/toy.data", "/archive/toy/toy.data", "/zips/1/toy.zip", "/first", "/second"]


@pytest.mark.parametrize("first", range(len(ORDER)))
def test_the_first_good_source_wins(server, entry, succeed, first):
    for path in ORDER[first:]:
        server.routes[path] = [answer(zipped({"toy.data": DATA}) if "zip" in path else DATA)]
    assert succeed(entry, mirror=f"{server.url}/mirror/").startswith(server.url + ORDER[first])
    assert server.seen == ORDER[: first + 1]


def test_the_error_lists_each_source_with_its_cause(server, entry, fail, tmp_path):
    server.routes["/zips/1/toy.zip"] = [answer(zipped({"other.data": DATA}))]
    server.routes["/first"] = [answer(status=502)]
    server.routes["/second"] = [answer(b"\n<!DOCTYPE html><p>Sign in")]
    assert fail(entry, mirror=str(tmp_path)).split("\n  ") == [
        f"no source gave toy.data with the SHA-256 {SHA}:",
        f"{tmp_path}/toy/toy.data: No such file or directory",
        f"{server.url}/archive/toy/toy.data: HTTP 404",
        f"{server.url}/zips/1/toy.zip (toy.data): no such member; the zip holds 'other.data'",
        f"{server.url}/first: HTTP 502",
        f"{server.url}/second: a web page, not the file",
    ]


def test_a_withdrawn_file_is_not_sought_at_uci(server, entry, fail):
    fail({**entry, "withdrawn": True}, mirror=f"{server.url}/mirror")
    assert server.seen == ["/mirror/toy/toy.data", "/first", "/second"]


def test_an_own_entry_uses_its_url_alone(server, own, succeed, tmp_path):
    (tmp_path / "own").write_text("a bundled file that happens to have the same name")
    server.routes["/own"] = [answer()]
    assert succeed({**own, "sha256": SHA.upper()}, tmp_path, f"{server.url}/mirror") == own["url"]
    assert server.seen == ["/own"]


def test_a_snapshot_comes_first_and_can_be_deleted(server, entry, succeed, tmp_path):
    server.routes["/mirror/toy/toy.data"] = [answer()]
    snapshot, mirror = tmp_path / "toy.data", f"{server.url}/mirror"
    snapshot.write_bytes(DATA)
    assert succeed(entry, tmp_path, mirror) == str(snapshot)
    assert not server.seen
    snapshot.unlink()
    assert succeed(entry, tmp_path, mirror) == f"{mirror}/toy/toy.data"


def test_a_corrupt_snapshot_is_refused_at_once(server, entry, fail, tmp_path):
    (tmp_path / "toy.data").write_bytes(DATA[:-1])
    assert f"{tmp_path}/toy.data has the wrong checksum; delete it" in fail(entry, tmp_path)
    assert not server.seen


def test_a_folder_mirror_is_checked_like_any_source(server, entry, succeed, tmp_path):
    server.routes["/archive/toy/toy.data"] = [answer()]
    copy = tmp_path / "toy" / "toy.data"
    copy.parent.mkdir()
    copy.write_bytes(DATA)
    assert succeed(entry, mirror=str(tmp_path)) == str(copy)
    assert not server.seen
    copy.write_bytes(DATA[:-1])
    assert succeed(entry, mirror=str(tmp_path)) == f"{server.url}/archive/toy/toy.data"


def test_a_local_file_does_not_import_requests(entry, target, tmp_path):
    (tmp_path / "toy.data").write_bytes(DATA)
    source = {**entry, "withdrawn": True}
    script = f"""
import pathlib, sys
from occamtree.data.download import fetch
fetch({source!r}, {str(target)!r}, snapshots=pathlib.Path({str(tmp_path)!r}), mirror=None)
print("requests" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_redirects_are_followed(server, own, succeed):
    server.routes["/own"] = [answer(b"", 301, {"Location": "/next"})]
    server.routes["/next"] = [answer(b"", 307, {"Location": f"{server.url}/last"})]
    server.routes["/last"] = [answer()]
    assert succeed(own) == own["url"]


def test_a_redirect_loop_ends(server, own, fail):
    server.routes["/own"] = [answer(b"", 302, {"Location": "/own"})]
    assert fail(own).endswith("too many redirects")


def test_a_gzip_file_is_saved_as_sent(server, own, target):
    packed = gzip.compress(DATA)
    server.routes["/own"] = [answer(packed, headers={"Content-Encoding": "gzip"})]
    source = {**own, "sha256": hashlib.sha256(packed).hexdigest()}
    fetch(source, target, snapshots=None, mirror=None)
    assert target.read_bytes() == packed


def test_compression_in_transit_is_not_asked_for(server, own, succeed):
    def compress_if_asked(handler):
        answer(gzip.compress(DATA) if "gzip" in handler.headers["Accept-Encoding"] else DATA)(
            handler
        )

    server.routes["/own"] = [compress_if_asked]
    assert succeed(own) == own["url"]


TRANSIENT = [
    (answer(status=429), "HTTP 429"),
    (answer(status=502), "HTTP 502"),
    (answer(b"", 503, {}, trickle), "HTTP 503"),
    (hang_up, "the connection failed"),
    (answer(DATA[:500], headers={"Content-Length": len(DATA)}), "cut short"),
    (answer(b"5\r\n5.1,3\r\n", headers={"Transfer-Encoding": "chunked"}), "cut short"),
]


@pytest.mark.parametrize(("fault", "cause"), TRANSIENT)
def test_a_transient_fault_is_retried_a_few_times(server, own, succeed, fail, fault, cause):
    server.routes["/own"] = [fault] * (2 * ATTEMPTS - 1) + [answer()]
    assert cause in fail(own)
    assert len(server.seen) == ATTEMPTS
    assert succeed(own) == own["url"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (answer(status=403), "HTTP 403"),
        (answer(status=404), "HTTP 404"),
        (answer(b"<html>Not here</html>"), "a web page"),
        (answer(b""), "wrong checksum: 0 bytes"),
        (answer(DATA[:500], headers={}), "wrong checksum: 500 bytes"),
        (answer(DATA.upper()), hashlib.sha256(DATA.upper()).hexdigest()),
    ],
)
def test_a_lasting_fault_is_not_retried(server, own, fail, fault, cause):
    server.routes["/own"] = [fault]
    assert cause in fail(own)
    assert server.seen == ["/own"]


@pytest.mark.parametrize(
    ("status", "retry_after", "pause"),
    [
        (429, "7", 7),
        (503, "7", 7),
        (429, "86400", download.LONGEST_PAUSE),
        (503, "Fri, 01 Jan 2100 00:00:00 GMT", download.LONGEST_PAUSE),
        (503, "soon", 0),
    ],
)
def test_retry_after_is_honoured_but_capped(
    server, own, succeed, monkeypatch, status, retry_after, pause
):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    server.routes["/own"] = [answer(b"", status, {"Retry-After": retry_after}), answer()]
    succeed(own)
    assert sum(pauses) == pause


@pytest.mark.parametrize("fault", [stall, answer(DATA[:500], headers={}, then=stall)])
def test_a_stall_times_out(server, own, fail, monkeypatch, fault):
    monkeypatch.setattr(download, "TIMEOUT", 0.1)
    server.routes["/own"] = [fault]
    assert fail(own).endswith("no answer for 0.1 s")


def test_a_refused_connection_is_reported(fail):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/own"
        assert fail({"url": url, "sha256": SHA}).endswith("the connection failed")


@pytest.mark.parametrize(
    ("fault", "member"),
    [
        (answer(b"", headers={"Content-Length": 10**12}, then=stall), None),
        (answer(headers={}, then=flood), None),
        (answer(zipped({"toy.data": DATA * 100})), "toy.data"),
    ],
    ids=["declared", "endless", "zip member"],
)
def test_an_oversized_file_is_refused(server, own, fail, monkeypatch, fault, member):
    monkeypatch.setitem(LIMITS, "bytes", 5000)
    server.routes["/own"] = [fault]
    assert fail({**own, "member": member}).endswith("but the limit is 5,000")
    assert server.seen == ["/own"]


@pytest.mark.parametrize(
    ("members", "member"),
    [
        ({"old/toy.data": b"", "toy.data": DATA}, "toy.data"),
        ({"my-toy.data": b"", "folder/toy.data": DATA}, "toy.data"),
        ({"toy.data": b"", "folder/toy.data": DATA}, "folder/toy.data"),
    ],
)
def test_a_zip_member_is_found(server, own, succeed, members, member):
    server.routes["/own"] = [answer(zipped(members))]
    assert succeed({**own, "member": member}) == f"{own['url']} ({member})"


ZIP = zipped({"toy.data": DATA})


@pytest.mark.parametrize(
    "body", [b"<html>", ZIP[:-30], ZIP[:40] + bytes(8) + ZIP[48:]], ids=["html", "cut", "garbled"]
)
def test_a_damaged_zip_is_refused(server, own, fail, body):
    server.routes["/own"] = [answer(body)]
    assert "not a readable zip" in fail({**own, "member": "toy.data"})


def test_credentials_are_sent_but_never_shown(server, own, succeed, fail):
    source = {**own, "url": own["url"].replace("//", "//ann:secret@") + "?token=secret"}
    server.routes["/own?token=secret"] = [hang_up] * ATTEMPTS + [answer()]
    assert fail(source).endswith(f"\n  {own['url']}: the connection failed")
    assert succeed(source) == own["url"]
    assert server.authorization == "Basic YW5uOnNlY3JldA=="


@pytest.mark.parametrize("start", ["ann:secret@", "ftp://ann:secret@", "http://127.0.0.1:secret/@"])
def test_a_malformed_url_keeps_its_secrets(own, fail, start):
    message = fail({**own, "url": own["url"].replace("http://", start)})
    assert message.endswith("not a valid http(s) address")
    assert "secret" not in message


def test_a_failure_leaves_the_older_file(server, own, succeed, target):
    server.routes["/own"] = [answer(), answer(b"something else")]
    succeed(own)
    with pytest.raises(InputError, match="wrong checksum"):
        fetch(own, target, snapshots=None, mirror=None)
    assert target.read_bytes() == DATA


def test_a_fault_at_the_destination_is_not_blamed_on_the_source(server, entry, target):
    server.routes["/archive/toy/toy.data"] = [answer()]
    target.mkdir(parents=True)
    with pytest.raises(IsADirectoryError):
        fetch(entry, target, snapshots=None, mirror=None)
    assert server.seen == ["/archive/toy/toy.data"]


def test_threads_can_fetch_at_once(server, own, tmp_path):
    server.routes["/own"] = [answer()]
    targets = [tmp_path / f"{number % 3}.data" for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda path: fetch(own, path, snapshots=None, mirror=None), targets))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [DATA] * 3


def assert_matches(path, entry):
    assert sha256(path) == entry["sha256"]
    lines = filter(None, path.read_text().splitlines())
    widths = {len(line.split(",") if "," in line else shlex.split(line)) for line in lines}
    assert widths == {len(entry["names"])}


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.name)
def test_a_bundled_file_matches_the_catalogue(path):
    entries = [entry for entry in CATALOGUE.values() if Path(entry["uci"]).name == path.name]
    assert entries
    for entry in entries:
        assert_matches(path, entry)


def test_the_reference_files_match_the_catalogue(shared):
    entries = [entry for entry in CATALOGUE.values() if (shared / "uci" / entry["uci"]).exists()]
    assert entries
    for entry in entries:
        assert_matches(shared / "uci" / entry["uci"], entry)


def test_catalogue_entries_name_their_own_columns():
    for name, entry in CATALOGUE.items():
        attributes = set(entry["names"]) - {entry["target"]}
        assert len(attributes) == len(entry["names"]) - 1, name
        for key in ("ignore", "keep", "discrete", "continuous"):
            assert set(entry.get(key, ())) <= attributes, name
