"""When two texts count as the same name or level.

This uses `unicodedata` because Arrow's `utf8_normalize` leaves accents apart in some versions.
"""

import unicodedata


def composed(text: str) -> str:
    """Return `text` with each letter and its accent as one character, however they were stored."""
    return unicodedata.normalize("NFC", text)


def name_key(name: object) -> str:
    """Return a key that is equal for names that differ only in case, character width or spacing."""
    words = unicodedata.normalize("NFKC", str(name)).lower().split()
    return " ".join(words)


def level_key(level: str) -> str:
    """Return a key like `name_key`'s, in which a final full stop does not count either."""
    return name_key(level).rstrip(".")
