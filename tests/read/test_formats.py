from datetime import date
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

from occamtree import read_table
from occamtree.data.companions import companions
from occamtree.errors import InputError
from occamtree.limits import LIMITS

CSV = "n,x,ok,day,code\n1,0.1,true,2024-01-31,007\n2,,FALSE,2024-02-01,7\n"
ROWS = [
    ["n", "x", "ok", "day", "code"],
    [1, 0.1, True, date(2024, 1, 31), "007"],
    [2, None, False, date(2024, 2, 1), "7"],
]
ARFF = """% a comment
@RELATION t
@attribute 'the size' NUMERIC % another
@attribute day date "dd/MM/yyyy"
@attribute kind { z , ' a', 'it\\'s', '?' }
@data
1.5, 01/02/2024, 'it\\'s'
?,?,'?'
{1 02/02/2024}
{0 2, 1 ?, 2 ' a'}, {1}
"""
NAMES = """| a comment
good, bad.   | the classes

age: continuous.
id: ignore.
colour: red, dark  blue,
   a\\,b.
size: discrete 5
"""


def test_workbook_and_parquet_give_the_table_of_the_csv(read, workbook, parquet):
    assert_frame_equal(read_table(workbook(data=ROWS)), read(CSV))
    columns = {name: cells for name, *cells in zip(*ROWS, strict=True)}
    assert_frame_equal(read_table(parquet(columns)), read(CSV))
    for path in (workbook(data=ROWS), parquet(columns)):
        assert read_table(path, discrete=["n"])["n"].tolist() == ["1", "2"]


def test_the_largest_sheet_is_read_unless_one_is_named(workbook):
    path = workbook(notes=[["about"], ["this"]], data=[["Title"], [], *ROWS])
    frame = read_table(path)
    assert frame.shape == (2, 5)
    assert "sheet 'data'" in frame.attrs["notes"][0]
    assert list(read_table(path, sheet="NOTES")) == list(read_table(path, sheet=1)) == ["about"]
    with pytest.raises(InputError, match="did you mean 'data'"):
        read_table(path, sheet="dta")


def test_a_workbook_error_names_sheet_and_row(workbook):
    path = workbook(s=[[], [None, "a", "b"], [None, 1, 2], [], [None, "x", 4], [None, 5, 6]])
    with pytest.raises(InputError, match="sheet 's' row 5: 'x' in column 'a'"):
        read_table(path)


def test_stored_numbers_keep_their_value_beside_decimal_commas(workbook):
    path = workbook(s=[["a", "b"], [1.234, "2,5"], [2.345, "3,5"]])
    for options in ({}, {"decimal": ","}):
        assert read_table(path, **options).iloc[0].tolist() == [1.234, 2.5]


def test_a_cell_merged_downwards_fills_its_rows(workbook):
    path = workbook(merge="A2:A3", s=[["g", "n"], ["x", 1], [None, 2], ["y", 3]])
    assert read_table(path)["g"].tolist() == ["x", "x", "y"]


def test_parquet_types(parquet):
    path = parquet(
        {
            "money": [Decimal("0.10"), None],
            "grade": pa.array(["2", "1"]).dictionary_encode(),
            "small": pa.array([1, None], pa.uint8()),
            "when": pd.to_datetime(["2024-01-31T01:00+01:00", None]),
            "nested": [[1], [2]],
        }
    )
    frame = read_table(path, ignore=["nested"])
    assert frame.iloc[0].tolist() == [0.1, "2", 1, pd.Timestamp("2024-01-31", tz="UTC")]
    with pytest.raises(InputError, match="'nested' holds list"):
        read_table(path)


@pytest.mark.parametrize(("name", "kind"), [("t.xlsx", "workbook"), ("t.parquet", "Parquet")])
def test_half_a_file_is_refused(read, workbook, parquet, name, kind):
    whole = (workbook(data=ROWS) if kind == "workbook" else parquet({"a": [1]})).read_bytes()
    with pytest.raises(InputError, match=f"not a readable {kind}"):
        read(whole[: len(whole) // 2], name)


def test_a_stored_nan_is_not_a_level(parquet):
    frame = read_table(parquet({"x": [1.0, float("nan")]}), discrete=["x"])
    assert list(frame["x"].cat.categories) == ["1"]


def test_arff(read):
    frame = read(ARFF, "t.arff")
    assert frame["the size"].fillna(-1).tolist() == [1.5, -1, 0, 2]
    assert frame["day"][0] == pd.Timestamp("2024-02-01")
    assert frame["kind"].tolist() == ["it's", "?", "z", " a"]
    assert list(frame["kind"].cat.categories) == ["z", " a", "it's", "?"]
    assert frame.attrs["target"] == "kind"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,?,other", "'other' in column 'kind' is not one of its declared levels"),
        ("1,?", "2 values, but there are 3 attributes"),
        ("1,?,z,{5}", "the row has a weight"),
        ("{3 1}", "'3' is not an index"),
        ("1,?,'z", "a quote is not closed"),
    ],
)
def test_a_bad_arff_row_is_named(read, row, message):
    with pytest.raises(InputError, match=f"line 11: {message}"):
        read(ARFF + row, "t.arff")


def test_arff_text_must_be_ignored_or_made_discrete(read):
    text = "@relation t\n@attribute s string\n@attribute n real\n@data\n'a b',1\n"
    with pytest.raises(InputError, match="'s' is free text"):
        read(text, "t.arff")
    assert list(read(text, "t.arff", ignore=["s"])) == ["n"]
    assert read(text, "t.arff", discrete=["s"])["s"][0] == "a b"


def test_a_c45_pair_is_read_from_either_file(tmp_path):
    names, data = tmp_path / "t.names", tmp_path / "t.data"
    names.write_text(NAMES)
    data.write_text("| cases\n01, 9, dark blue, 3, bad.|77\n\n?, 8, a\\,b, 1, good\n")
    frame = read_table(data)
    assert_frame_equal(frame, read_table(names))
    assert frame.iloc[0].to_dict() == {"age": 1, "colour": "dark blue", "size": "3", "class": "bad"}
    assert list(frame["colour"].cat.categories) == ["red", "dark blue", "a,b"]
    assert frame.attrs["target"] == "class"
    assert (companions(data), companions(names)) == ([names], [data])
    data.write_text("1,9,red,3,bad\n\n1,9,pink,3,bad\n")
    with pytest.raises(InputError, match=r"t\.data line 3: 'pink'"):
        read_table(names)


def test_names_may_name_the_target(read, tmp_path):
    (tmp_path / "t.names").write_text("y.\ny: a, b.\nx: continuous.\n")
    frame = read("a,1\n", "t.data")
    assert (list(frame), frame.attrs["target"]) == (["y", "x"], "y")


@pytest.mark.parametrize("prose", ["1. Title: Iris\n\n2. Sources: a, b\n", "Title: Iris\n", ""])
def test_prose_in_names_is_passed_over(read, tmp_path, prose):
    (tmp_path / "t.names").write_text(prose)
    frame = read("1,a\n2,b\n", "t.data")
    assert frame.shape == (2, 2)
    assert "Did not use the .names file" in frame.attrs["notes"][0]


@pytest.mark.parametrize("limit", ["rows", "columns", "cells", "levels", "bytes"])
def test_limits_hold_in_every_format(read, workbook, parquet, monkeypatch, limit):
    monkeypatch.setitem(LIMITS, limit, 1)
    for attempt in (
        lambda: read(CSV),
        lambda: read(ARFF, "t.arff"),
        lambda: read_table(workbook(data=ROWS)),
        lambda: read_table(parquet({"a": ["x", "y"], "b": [1, 2]})),
    ):
        with pytest.raises(InputError, match=f"{limit}, but the limit is 1"):
            attempt()
