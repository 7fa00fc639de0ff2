import gzip
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from occamtree import read_table
from occamtree.errors import InputError
from occamtree.limits import LIMITS

CLEAN = "city,age,rate\nKöln,31,1.5\nParis,45,\nKöln,27,1200.25\n"
EXPECTED = pd.DataFrame(
    {
        "city": pd.Categorical(["Köln", "Paris", "Köln"]),
        "age": [31, 45, 27],
        "rate": [1.5, np.nan, 1200.25],
    }
)
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAVINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "sep line": "sep=;\n" + SEMICOLONS,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "separate accents": CLEAN.replace("ö", "o\u0308", 1),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "title": "Survey, 2024\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "export details": "Rows:,3\nSource:,survey\n" + CLEAN,
    "group names": "Place,Values,\n" + CLEAN,
    "units": CLEAN.replace("rate\n", "rate\n,(years),%\n"),
    "empty rows": CLEAN.replace("Paris", "\n  \n,,\nParis") + ",,\n\n",
    "padded cells": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace("Paris", ' "Paris" '),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "trailing delimiter in the header": CLEAN.replace("rate", "rate,"),
    "totals": CLEAN + "Total,103,1201.75\n",
    "footnote": CLEAN + ",,\nSource: survey,,\n",
    "joined files": CLEAN.replace("Paris", "city,age,rate\nParis"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "no last newline": CLEAN.strip(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_saving_gives_the_clean_table(read, saving):
    assert_frame_equal(read(SAVINGS[saving]), EXPECTED)


@pytest.mark.parametrize("saving", ["title", "units", "totals", "footnote", "joined files"])
def test_skipped_rows_are_noted(read, saving):
    (note,) = read(SAVINGS[saving]).attrs["notes"]
    assert note.startswith("Skipped")


def test_a_clean_file_has_no_notes_and_can_be_edited(read):
    frame = read(CLEAN)
    frame.loc[0] = ["Paris", 1, 2.5]
    assert frame.attrs == {"notes": []}
    assert frame.loc[0].tolist() == ["Paris", 1, 2.5]


@pytest.mark.parametrize(
    "text",
    ["1,2\n3,4\n", "a,1.5\nb,2\n", "1,5;2,5\n3,5;4,5\n", "y,n\nn,n\ny,y\n", "?,x\n1,y\n2,z\n",
     "1,,\n2,3,4\n5,6,7\n", "7\n8\n", '1.0   8\t"a b"\n22.5  4\t"c"\n'],
)  # fmt: skip
def test_a_file_without_a_header_keeps_its_first_row(read, text):
    frame = read(text)
    assert len(frame) == text.count("\n")
    assert frame.columns[0] == "column1"
    assert "no header" in frame.attrs["notes"][0]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("a,b\nx,y\nx,z\n", ["a", "b"]),
        ("land,2019,2020\nx,5,3\ny,4,4\n", ["land", "2019", "2020"]),
        ("0,1,2\n5.5,3,1\n4,4,2\n", ["0", "1", "2"]),
        (",a\n0,x\n1,y\n", ["column1", "a"]),
        ("home town\nNew York\nParis\nSan Jose\n", ["home town"]),
        ("price\n1,5\n2,25\n", ["price"]),
        ("id,tags\n1,a;2;3\n2,b;4;5\n", ["id", "tags"]),
    ],
)
def test_headers_are_recognised(read, text, columns):
    frame = read(text)
    assert list(frame) == columns
    assert len(frame) == text.count("\n") - 1


def test_names_name_the_columns_and_skip_only_their_own_header(read):
    assert read("a,b\nc,d\n", names=["x", "y"])["x"].tolist() == ["a", "c"]
    assert read("X,Y\nc,d\n", names=["x", "y"])["x"].tolist() == ["c"]
    with pytest.raises(InputError, match="line 1: 2 fields, but the list of names has 3"):
        read("1,2\n3,4\n", names=["x", "y", "z"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n\n3,4,5\n6,7\n", "t.csv line 4: 3 fields, but the header has 2"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8\n", "line 4: 2 fields, but the header has 3"),
        ('a,b\n1,x\n2,"y\n3,z\n', "line 3: a quote is not closed"),
        ('a,b\n1,x\n2,"y\n3,"z\n4,w\n', "line 3: a quote is not closed"),
        ('T\n\nn,s\n1,"a\nb"\n\n,\n2,c\noops,d\n3,e\n', "line 9: 'oops' in column 'n' is not a"),
        ('"a,b\n1,x\n', "line 1: a quote is not closed"),
        ("a,a\n1,2\n", "2 columns are called 'a'"),
        ("a,b\n", "no rows of data"),
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        ("<!DOCTYPE html>\n<p>a,b</p>\n", "looks like HTML"),
        ('[{"a": 1, "b": 2}]', "looks like JSON"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cannot be read"),
        ("名前,都市\n太郎、東京\n".encode("cp932"), "set encoding"),
    ],
)
def test_a_refusal_names_the_place_and_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: no such file"):
        read_table(tmp_path / "absent.csv")


def test_an_encoding_can_be_given(read):
    assert read("a,b\nŁódź,1\n".encode("cp1250"), encoding="cp1250")["a"][0] == "Łódź"
    with pytest.raises(InputError, match="line 3: not utf-8 text"):
        read("a,b\nx,1\né,2\n".encode("cp1252"), encoding="utf-8")
    with pytest.raises(InputError, match="no encoding 'zip'"):
        read(CLEAN, encoding="zip")


def test_what_comes_after_the_first_rows_still_counts(read):
    start = "code,x,city\n" + "12345,0.5,Rome\n" * 20_000
    frame = read((start + "00701,NA,Málaga\n").encode("cp1252"))
    assert frame["code"].iloc[-1] == "00701"
    assert np.isnan(frame["x"].iloc[-1])
    assert frame["city"].iloc[-1] == "Málaga"
    assert read(start + "9007199254740993,1,Rome\n")["code"].iloc[-1] == 2**53 + 1
    with pytest.raises(InputError, match="line 20002: 'x'"):
        read(start + "1,x,Rome\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_full_of_symbols_is_decoded(read, encoding):
    frame = read(("n,s\n" + "1,±§©®°¶€†‡•™\n" * 9).encode(encoding))
    assert frame["s"][0] == "±§©®°¶€†‡•™"
    assert len(frame.attrs["notes"]) == (encoding == "cp1252")


def test_a_gzip_that_expands_too_far_is_refused(read, monkeypatch):
    monkeypatch.setitem(LIMITS, "bytes", 100_000)
    with pytest.raises(InputError, match=r"decompressed so far: .* the limit is 100,000"):
        read(gzip.compress(b"1,2\n" * 1_000_000))


@pytest.mark.parametrize("cell", ["x" * 1_000_000, "x\n" * 500 + "x", "x" * 10_000_000], ids=len)
def test_a_long_cell_is_read(read, cell):
    assert read(f'n,s,m\n1,"{cell}",2\n3,y,4\n')["s"].tolist() == [cell, "y"]


def test_a_quote_may_follow_a_space(read):
    assert read('n, s\n1, "a, b"\n2,"c, ""d"""\n')["s"].tolist() == ["a, b", 'c, "d"']


def test_rows_with_trailing_delimiters_keep_their_order(read):
    assert read("a,b\n1,x,\n2,y\n3,z,,\n4,w\n")["a"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("row", "cause"),
    [('2,"y', "a quote is not closed"), ("2,y,z", "3 fields"), ("two,y", "'two' in column")],
)
@pytest.mark.parametrize("rows_below", [0, 100_000])
def test_a_fault_deep_in_a_large_file_has_its_line(read, row, cause, rows_below):
    usual = "1," + "x" * 100 + "\n"
    with pytest.raises(InputError, match=f"line 50005: {cause}"):
        read('a,b\n1,"x\ny"\n\n' + usual * 50_000 + row + "\n" + usual * rows_below)


def test_a_row_of_unknowns_is_not_a_blank_row(read):
    assert len(read("a,b\n1,2.5\n?,?\n,\n3,4.5\n")) == 3


def test_a_lone_carriage_return_loses_no_field(read):
    assert read("a,b\n1,x\n\r,y\n")["b"].tolist() == ["x", "y"]


def test_codes_keep_their_digits(read):
    frame = read("a,b\n007,12345678901234567890\n7,12345678901234567891\n")
    assert frame.iloc[0].tolist() == ["007", "12345678901234567890"]


def test_an_unnamed_column_can_be_made_discrete(read):
    frame = read("1.50,1\n2.0,2\n", discrete=["column1"])
    assert frame["column1"].tolist() == ["1.50", "2.0"]


def test_threads_can_read_at_once(tmp_path):
    (tmp_path / "t.csv").write_bytes(SAVINGS["windows"])
    with ThreadPoolExecutor(4) as pool:
        for frame in pool.map(read_table, [tmp_path / "t.csv"] * 8):
            assert_frame_equal(frame, EXPECTED)
