"""The other files that reading a table depends on."""

from pathlib import Path

from occamtree.files import PathLike

_PARTNERS = {".data": ".names", ".test": ".names", ".names": ".data"}


def companions(path: PathLike) -> list[Path]:
    """The existing other half of a C4.5 pair: `x.names` for `x.data`, and the reverse."""
    path = Path(path)
    if path.suffix.lower() == ".gz":
        path = path.with_suffix("")
    partner = _PARTNERS.get(path.suffix.lower())
    if partner is None:
        return []
    spellings = (partner, partner.upper(), f"{partner}.gz")
    return [file for each in spellings if (file := path.with_suffix(each)).is_file()][:1]
