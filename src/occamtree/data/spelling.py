"""When two texts count as the same name or level.

This uses `unicodedata` because Arrow's `utf8_normalize` leaves accents apart in some versions.
"""

import unicodedata


def composed(text: str) -> str:
    """`text` with each letter and its accent as one character, however they were stored."""
    return unicodedata.normalize("NFC", text)


def name_key(name: object) -> str:
    """Equal for names that differ only in letter case, character width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).lower().split())


def level_key(level: str) -> str:
    """Like `name_key`, but a final full stop does not count either."""
    return name_key(level).rstrip(".")
