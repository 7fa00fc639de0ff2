"""A short cut for large delimited files: pandas' parser, checked for what it lets through."""

import re
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.columns import column_name, name_key
from occamtree.data.read.header import Header
from occamtree.data.read.options import Options
from occamtree.data.read.raw import Record
from occamtree.data.read.spellings import ALWAYS_MISSING, AMBIGUOUS
from occamtree.data.read.text import Text, blocks

_TEXT = pa.string()
_WHOLE = re.compile(r"-?[0-9]{1,15}")
_NUMBER = re.compile(r"-?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?")


def read_bulk(
    text: Text, delimiter: str, head: list[Record], header: Header, options: Options
) -> list[pa.ChunkedArray] | None:
    """The file's columns, or None if it needs the careful parser and its messages."""
    rows = [row for line, row in head if line >= header.first_line]
    samples = [set(cells) - ALWAYS_MISSING for cells in zip(*rows, strict=False)]
    if len(samples) != len(header.names):
        return None
    keep_text = set(map(name_key, options.discrete + options.dates))
    eligible = [
        position
        for position, name in enumerate(map(column_name, header.names, range(len(samples))))
        if samples[position] and options.decimal != "," and name_key(name) not in keep_text
    ]
    numbers = {at for at in eligible if _are_fractions(samples[at])}
    wholes = {at for at in eligible if all(map(_WHOLE.fullmatch, samples[at]))}
    delimiters, zero_padded, lone_return = _scan(text, delimiter, bool(wholes))
    if lone_return:  # pandas can lose the field that follows one
        return None
    if not zero_padded:  # or else they may be codes, which only their text can tell
        numbers |= wholes
    frame = _parse(text, delimiter, header, numbers)
    if frame is not None:
        # Where the first rows misled, or parsing hid something, the text is needed after all.
        sound = {at for at in numbers if _is_sound(frame[at], at in wholes and delimiter != ",")}
        if _may_have_blank_rows([frame[at] for at in sound]):
            sound = set()
        if sound != numbers:
            frame = _parse(text, delimiter, header, sound)
    if frame is None:
        return None
    columns = [
        pa.chunked_array([cells.to_numpy()])
        if cells.dtype.kind in "if"
        else pa.table({"": cells})[0]
        for _, cells in frame.items()
    ]

    delimiters -= "".join(islice(text.lines(), header.first_line - 1)).count(delimiter)
    if text.has_quotes:
        # Stray quotes may have swallowed lines, and a quote after a space was not seen as one.
        texts = [chunk for column in columns for chunk in column.chunks if column.type == _TEXT]
        if any(_count(chunk, '[\n\r]|^ +"', '\n\r"') for chunk in texts):
            return None
        delimiters -= sum(_count(chunk, f"[{delimiter}]", delimiter) for chunk in texts)
    # pandas pads short rows without a word, which only the number of delimiters gives away.
    return columns if delimiters == len(columns[0]) * (len(columns) - 1) else None


def _are_fractions(sample: set[str]) -> bool:
    """Whether texts are plain numbers, and some show that the point is a decimal point."""
    return all(map(_NUMBER.fullmatch, sample)) and any(
        "." in cell and not AMBIGUOUS.fullmatch(cell) for cell in sample
    )


def _scan(text: Text, delimiter: str, zeros_matter: bool) -> tuple[int, bool, bool]:
    """The number of delimiters; whether a field may start like 007; whether a line ends in CR."""
    count, lone_return, tail = 0, False, b"\n"
    zero_padded = b"00" not in "00".encode(text.encoding)  # UTF-16 cannot be searched so
    for block in blocks(text.path, text.gzipped):
        codes = np.frombuffer(block, np.uint8)
        count += int(np.count_nonzero(codes == ord(delimiter)))
        # The seam between two blocks is searched on its own, to save copying them.
        for part in (tail + block[:2], block):
            codes = np.frombuffer(part, np.uint8)
            if zeros_matter and not zero_padded:
                zero_padded = _has_leading_zero(codes, delimiter)
            if b"\r" in part and not lone_return:
                lone_return = bool(((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any())
        tail = block[-2:]
    return count, zero_padded, lone_return


def _has_leading_zero(codes: np.ndarray, delimiter: str) -> bool:
    # A field starts after a delimiter, or a line end, space or quote: these sort before digits.
    found = codes[:-2] <= ord(",")
    if delimiter > ",":
        found |= codes[:-2] == ord(delimiter)
    found &= codes[1:-1] == ord("0")
    found &= codes[2:] >= ord("0")
    if not found.any():
        return False
    found &= (codes[2:] <= ord("9")) & (codes[:-2] != ord("+"))  # not 0;5 or 1e+05
    return bool(found.any())


def _parse(text: Text, delimiter: str, header: Header, numbers: set[int]) -> pd.DataFrame | None:
    """The columns as text, but for those at the positions in `numbers`."""
    width = len(header.names)
    try:
        frame = pd.read_csv(
            text.path.absolute(),
            sep=delimiter,
            header=None,
            skiprows=header.first_line - 1,
            # Numbers are left to pandas' inference, which is quicker than naming their type.
            dtype={at: pd.ArrowDtype(_TEXT) for at in range(width) if at not in numbers},
            keep_default_na=False,
            na_values=dict.fromkeys(numbers, tuple(ALWAYS_MISSING)),
            encoding=text.encoding,
            compression="gzip" if text.gzipped else None,
        )
    except (ValueError, OverflowError, pd.errors.DtypeWarning):
        return None
    return frame if frame.shape[1] == width else None


def _is_sound(cells: pd.Series, must_be_whole: bool) -> bool:
    """Whether a column came out as numbers. A late 1.234 among whole ones may be thousands."""
    if cells.dtype == np.float64:
        return not must_be_whole or not (cells.to_numpy() != np.rint(cells))[cells.notna()].any()
    return cells.dtype == np.int64


def _may_have_blank_rows(numbers: list[pd.Series]) -> bool:
    """Once parsed, a blank row looks like one of "?"s, but only the second is a case."""
    blank = np.True_
    return all((blank := blank & np.isnan(cells.to_numpy())).any() for cells in numbers)


def _count(texts: pa.Array, pattern: str, signs: str) -> int:
    """How often `pattern` occurs. It needs one of `signs`, which are far quicker to look for."""
    content = bytes(texts.buffers()[2] or b"")
    if not any(sign in content for sign in signs.encode()):
        return 0
    return pc.sum(pc.count_substring_regex(texts, pattern), min_count=0).as_py()
