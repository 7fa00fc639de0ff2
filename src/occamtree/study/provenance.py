"""What software a study's results came from."""

import hashlib
from pathlib import Path

from occamtree.fingerprint import fingerprint, version

_LIBRARIES = """occamtree python snakemake numpy numba pandas pyarrow scipy sklearn ncompress
zstandard pyppmd zlib""".split()  # noqa: SIM905


def versions() -> dict[str, str]:
    return {library: version(library) for library in _LIBRARIES}


def report_code() -> str:
    """The fingerprint of the report's code and templates."""
    templates = sorted(Path(__file__).with_name("report").glob("templates/*"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in templates)).hexdigest()
    return fingerprint("occamtree.study.report") + digest[:16]
