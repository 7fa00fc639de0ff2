"""Steps that spare the reader work must not change what it reads."""

import re
import unicodedata
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occamtree.data.read import quotes
from occamtree.data.read.categories import PLAIN
from occamtree.data.read.numbers import Numbers
from occamtree.data.read.patterns import DATE_PATTERN, ROUGH_NUMBER, TIME_PATTERN
from occamtree.data.read.text_column import TextColumn, matches
from occamtree.data.spelling import name_key
from occamtree.errors import InputError

LONG = "word " * 12 + "wor"  # one character short of the start that is compared


def text_column(texts):
    return TextColumn("x", pa.chunked_array([texts], pa.string()), str)


def test_arrow_gives_plain_characters_their_key():
    plain = re.findall(f"[{PLAIN}]", "".join(map(chr, range(0xD800))))
    assert pc.utf8_lower(pa.array(plain)).to_pylist() == list(map(name_key, plain))
    assert not any(map(unicodedata.combining, plain))


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("New York", "new\t york."),
        ("Émile", "E\u0301MILE"),
        ("fine", "\ufb01ne"),
        (LONG + "é end", LONG.upper() + "E\u0301 end"),
        (LONG + "d", LONG + "d..."),
        (LONG + " end", LONG + "\n\nend"),
    ],
)
def test_spellings_merge_among_many_levels(column, usual, other):
    rest = [f"{start} {n}" for n in range(60) for start in ("level", LONG)]
    values, _ = column([usual, other, usual, *rest])
    assert values == [usual] * 3 + rest


@given(st.lists(st.sampled_from(["a", "b", "c", "1", "2", "3", None]), min_size=1))
def test_mostly_counts_rows(texts):
    cells = text_column(texts)
    known = [text for text in texts if text not in ("c", None)]
    expected = 2 * sum(map(str.isdigit, known)) > len(known)
    assert cells.mostly(~cells.exactly(["c", ""]), "[0-9]") == expected


@given(st.lists(st.sampled_from([*"112.,-+e$%() \u2212\uff15\uff45", "inf"]), max_size=6))
def test_every_number_has_the_rough_shape(pieces):
    cells = text_column(["".join(pieces), "1.5"])
    assert matches(cells.texts, ROUGH_NUMBER)[Numbers.find(cells, None).is_number].all()


@pytest.mark.parametrize("pattern", [DATE_PATTERN, ROUGH_NUMBER, TIME_PATTERN])
def test_few_texts_match_as_many_do(pattern):
    texts = ["", "1e-5", "INF", "5 pm", "3 MAR 2024", "2024-01-31 10:00", "A-1"]
    few, many = (matches(pa.array(texts * times), pattern).tolist() for times in (1, 100))
    assert few * 100 == many


def test_numbers_are_found_below_many_words(column):
    words = [a + b for a in "abcdefghijkl" for b in "mnopqrstuvwx"]
    _, notes = column([*words, *["1"] * 200])
    assert "among its numbers" in notes


@pytest.mark.parametrize(
    ("cells", "moments"),
    [
        (
            ["2024-01-31T10:00+02:00", "2024-02-01 09:00Z"],
            ["2024-01-31 08:00Z", "2024-02-01 09:00Z"],
        ),
        (["2024-01-31 10:00", "2024-02"], ["2024-01-31 10:00", "2024-02-01"]),
        (["1969-12-31 23:59:59.9999999"], ["1969-12-31 23:59:59.999999"]),
        (["1/31/2024 1:05 PM", "2/1/24"], ["2024-01-31 13:05", "2024-02-01"]),
        (
            ["2024/1/31 1:05", "1 Feb 2024 2:00:01.5"],
            ["2024-01-31 01:05", "2024-02-01 02:00:01.5"],
        ),
    ],
)
def test_days_and_times_are_joined(column, cells, moments):
    assert column(cells)[0] == list(map(pd.Timestamp, moments))


def test_a_far_year_does_not_overflow(column):
    with suppress(InputError):  # pandas 2 refuses it
        assert column(["2024-01-31", "2024-02-01", "9999-12-31"])[0][-1].year == 9999


def test_a_good_day_with_a_bad_time_is_refused(column):
    with pytest.raises(InputError, match="25:00' in column 'x' is not a date"):
        column(["1/31/2024 10:00", "1/30/2024 11:00", "1/31/2024 25:00"])


@pytest.mark.parametrize("chunk", [1, 3, 100])
@pytest.mark.parametrize(
    ("text", "inside"),
    [
        (b'"a\n\n, ""b""",1\n"",2\n', [True, True, False, False]),
        (b'1, "a"\n', None),
        (b'"a"b,1\n', None),
        (b'1,"a\n', None),
    ],
)
def test_only_regular_quotes_are_counted(monkeypatch, chunk, text, inside):
    monkeypatch.setattr(quotes, "CHUNK_BYTES", chunk)
    found = quotes.quoted_line_ends(text, ",")
    assert (found if found is None else found.tolist()) == inside
