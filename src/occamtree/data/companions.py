"""The other files that reading a table depends on."""

from pathlib import Path

from occamtree.files import PathLike

_PARTNER_SUFFIXES = {".data": ".names", ".test": ".names", ".names": ".data"}


def companions(path: PathLike) -> list[Path]:
    """Return the other half of a C4.5 pair if it exists: `x.names` for `x.data`, and the reverse.

    Either half may be compressed with gzip.
    """
    path = Path(path)
    if path.suffix.lower() == ".gz":
        path = path.with_suffix("")
    suffix = _PARTNER_SUFFIXES.get(path.suffix.lower())
    if suffix is None:
        return []
    for spelling in (suffix, suffix.upper(), f"{suffix}.gz"):
        partner = path.with_suffix(spelling)
        if partner.is_file():
            return [partner]
    return []
