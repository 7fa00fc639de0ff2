"""A short cut for large delimited files: pandas' parser, checked for what it lets through."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from occamtree.data.read.columns import name_key
from occamtree.data.read.header import Header
from occamtree.data.read.options import Options
from occamtree.data.read.raw import EXACT, Record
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
        for position, name in enumerate(header.names)
        if samples[position] and options.decimal != "," and name_key(name) not in keep_text
    ]
    numbers = {at for at in eligible if _are_fractions(samples[at])}
    wholes = {at for at in eligible if all(map(_WHOLE.fullmatch, samples[at]))}
    with ThreadPoolExecutor(1) as pool:
        scan = pool.submit(_scan, text, delimiter, bool(wholes))
        columns = _parse(text, delimiter, header, numbers | wholes)
        delimiters, zero_padded = scan.result()
    if columns is None and (numbers or wholes):
        columns = _parse(text, delimiter, header, set())
    elif zero_padded and wholes:  # they may be codes, which only their text can tell
        columns = _parse(text, delimiter, header, numbers)
    if columns is None:
        return None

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


def _scan(text: Text, delimiter: str, zeros_matter: bool) -> tuple[int, bool]:
    """How often the delimiter occurs, and whether any field may start like 007."""
    count, tail = 0, b"\n"
    zero_padded = b"00" not in "00".encode(text.encoding)  # UTF-16 cannot be searched so
    for block in blocks(text.path, text.gzipped):
        codes = np.frombuffer(tail + block if zeros_matter else block, np.uint8)
        is_delimiter = codes == ord(delimiter)
        count += int(np.count_nonzero(is_delimiter[-len(block) :]))
        if zeros_matter and not zero_padded:
            # A field starts after a delimiter, or a line end, space or quote, which sort lowest.
            found = is_delimiter[:-2] | (codes[:-2] <= ord('"'))
            found &= codes[1:-1] == ord("0")
            found &= codes[2:] - np.uint8(ord("0")) < 10
            zero_padded, tail = bool(found.any()), block[-2:]
    return count, zero_padded


def _parse(
    text: Text, delimiter: str, header: Header, numbers: set[int]
) -> list[pa.ChunkedArray] | None:
    """The columns at the positions in `numbers` as floats, and the others as text."""
    width = len(header.names)
    try:
        frame = pd.read_csv(
            text.path.absolute(),
            sep=delimiter,
            header=None,
            skiprows=header.first_line - 1,
            dtype={at: float if at in numbers else pd.ArrowDtype(_TEXT) for at in range(width)},
            keep_default_na=False,
            na_values=dict.fromkeys(numbers, sorted(ALWAYS_MISSING)),
            encoding=text.encoding,
            compression="gzip" if text.gzipped else None,
        )
    except ValueError:
        return None
    if frame.shape[1] != width:
        return None
    columns = []
    for position, series in frame.items():
        if position in numbers:
            values = series.to_numpy()
            if EXACT <= max(np.fmax.reduce(values), -np.fmin.reduce(values)) < 2**63:
                return None  # whole numbers that a float may have rounded
            columns.append(pa.chunked_array([values]))
        else:
            columns.append(pa.table({"cells": series})[0])
    return columns


def _count(texts: pa.Array, pattern: str, signs: str) -> int:
    """How often `pattern` occurs. It needs one of `signs`, which are far quicker to look for."""
    content = bytes(texts.buffers()[2] or b"")
    if not any(sign in content for sign in signs.encode()):
        return 0
    return pc.sum(pc.count_substring_regex(texts, pattern), min_count=0).as_py()
