"""Check and mend the quotes of CSV text, which ends with a line break."""

import re
from collections.abc import Callable

import numpy as np

CHUNK = 1 << 20  # bytes; this much stays in the processor's cache

_QUOTED = '"[^"]*(?:""[^"]*)*"'


def quoted_line_ends(utf8: bytes, delimiter: str) -> np.ndarray | None:
    """For each line, whether it ends inside a quoted field.

    None if a quote neither encloses a whole field nor is doubled, since counting then misleads.
    """
    codes, count, inside = np.frombuffer(utf8, np.uint8), 0, []
    may_adjoin = np.zeros(256, bool)
    may_adjoin[list(f'{delimiter}\n"'.encode())] = True
    for at in range(0, len(codes), CHUNK):
        quotes, ends = (np.flatnonzero(codes[at : at + CHUNK] == ord(each)) + at for each in '"\n')
        opening, closing = quotes[count % 2 :: 2], quotes[1 - count % 2 :: 2]
        if not (may_adjoin[codes[opening - 1]].all() and may_adjoin[codes[closing + 1]].all()):
            return None
        inside.append((count + np.searchsorted(quotes, ends)) % 2 == 1)
        count += len(quotes)
    return None if count % 2 else np.concatenate(inside)


def without_spaces_before_quotes(utf8: bytes, delimiter: str) -> bytes:
    """Arrow sees a quote only at the very start of a field, but people write `1, "a, b"`."""
    if utf8.find(b' "') < 0 or quoted_line_ends(utf8, delimiter) is not None:
        return utf8
    if not re.search(f'(?:^|[{delimiter}\n]) +"'.encode(), utf8):
        return utf8
    return re.sub(f"(?<![^{delimiter}\n]) *({_QUOTED}?)".encode(), rb"\1", utf8)


def row_matcher(delimiter: str) -> Callable[[bytes, int, int], object]:
    """A test of whether the text between two offsets is one well-formed row."""
    field = f'(?:{_QUOTED}|[^"{delimiter}\n][^{delimiter}\n]*|)'
    return re.compile(f"{field}(?:[{delimiter}]{field})*\n".encode()).fullmatch
