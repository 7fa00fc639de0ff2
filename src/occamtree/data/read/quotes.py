"""Check and mend the quotes of CSV text, which must end with a line break.

Quotes are *regular* if each one opens a field, closes a field, or is doubled inside one. Then a
position is inside a quoted field just if an odd number of quotes come before it, which is much
quicker to find out than to parse the text.
"""

import re

import numpy as np

CHUNK_BYTES = 1 << 20  # this much stays in the processor's cache

_QUOTED_TEXT = '[^"]*(?:""[^"]*)*'  # what stands between a field's opening and closing quotes


def quoted_line_ends(utf8: bytes, delimiter: str) -> np.ndarray | None:
    """Return for each line whether it ends inside a quoted field; None if a quote is irregular."""
    codes = np.frombuffer(utf8, np.uint8)
    # A doubled quote counts as closing the field and opening it again, so a quote may adjoin one.
    may_adjoin_quote = np.zeros(256, bool)
    may_adjoin_quote[list(f'{delimiter}\n"'.encode())] = True

    n_quotes = 0  # in the chunks so far
    is_inside_by_chunk = []
    for start in range(0, len(codes), CHUNK_BYTES):
        chunk = codes[start : start + CHUNK_BYTES]
        quotes = start + np.flatnonzero(chunk == ord('"'))
        line_ends = start + np.flatnonzero(chunk == ord("\n"))

        first_opening = n_quotes % 2
        first_closing = 1 - first_opening
        # Before a quote at offset 0 comes the final line break, which suits a field's start.
        before_opening = codes[quotes[first_opening::2] - 1]
        after_closing = codes[quotes[first_closing::2] + 1]
        if not (may_adjoin_quote[before_opening].all() and may_adjoin_quote[after_closing].all()):
            return None

        quotes_before_line_end = n_quotes + np.searchsorted(quotes, line_ends)
        is_inside_by_chunk.append(quotes_before_line_end % 2 == 1)
        n_quotes += len(quotes)

    if n_quotes % 2 == 1:  # the last quote is never closed
        return None
    return np.concatenate(is_inside_by_chunk)


def without_spaces_before_quotes(utf8: bytes, delimiter: str) -> bytes:
    """Remove the spaces between a field's start and its opening quote.

    People write `1, "a, b"`, but Arrow sees a quote only at the very start of a field.
    """
    # Three ways to see that there are no such spaces, the quickest first.
    if utf8.find(b' "') < 0:
        return utf8
    if quoted_line_ends(utf8, delimiter) is not None:
        return utf8
    if not re.search(f'(?:^|[{delimiter}\n]) +"'.encode(), utf8):
        return utf8

    field_start = f"(?<![^{delimiter}\n])"
    # Each quoted field is matched whole, closed or not, so that nothing inside it is changed.
    quoted_field = f'"{_QUOTED_TEXT}"?'
    return re.sub(f"{field_start} *({quoted_field})".encode(), rb"\1", utf8)


def well_formed_row(delimiter: str) -> re.Pattern[bytes]:
    """Return a pattern for one row whose fields are wholly quoted, not quoted, or empty."""
    quoted_field = f'"{_QUOTED_TEXT}"'
    bare_field = f'[^"{delimiter}\n][^{delimiter}\n]*'
    field = f"(?:{quoted_field}|{bare_field}|)"
    return re.compile(f"{field}(?:[{delimiter}]{field})*\n".encode())
