"""Files that are easy to misread without any error."""

import json
import subprocess
import sys
from datetime import datetime, time, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from occamtree import read_table
from occamtree.errors import InputError

TIME_OF_DAY = pd.ArrowDtype(pa.time64("us"))
AGES = [[20 + row, ["yes", "no"][row % 2]] for row in range(8)]
IMPORT_IDS = ['{"ImportId":"QID1"}', '{"ImportId":"QID2"}']
SURVEYS = {
    "questions": ([["Q1", "Q2"], ["Age", "Renew?"]], AGES, ["Q1 Age", "Q2 Renew?"]),
    "words": (
        [["Q1", "Q2"], ["Plan", "Renew"]],
        [["a", "yes"], ["b", "no"]] * 4,
        ["Q1 Plan", "Q2 Renew"],
    ),
    "qualtrics": (
        [["YourAge", "Q2"], ["Your Age", "Would\nyou?"], IMPORT_IDS],
        AGES,
        ["YourAge", "Q2 Would you?"],
    ),
    "ranks": (
        [["id", "Fan?", "Rank", "", ""], ["", "Response", "A", "B", "C"]],
        [[row, "Yes", 1, 2, 3] for row in range(5)],
        ["id", "Fan?", "Rank A", "Rank B", "Rank C"],
    ),
    "ticks": (
        [["id", "Seen", ""], ["", "Jaws", "Alien"]],
        [[1, "Jaws", ""], [2, "", "Alien"], [3, "Jaws", "Alien"]],
        ["id", "Seen Jaws", "Seen Alien"],
    ),
    "years": (
        [["land", "Sales", "", "Costs", ""], ["", 2019, 2020, 2019, 2020]],
        [["x", 1, 5, 3, 4], ["y", 7, 6, 2, 8]],
        ["land", "Sales 2019", "Sales 2020", "Costs 2019", "Costs 2020"],
    ),
}


def as_csv(rows):
    padded = [[*row, *[""] * (len(rows[-1]) - len(row))] for row in rows]
    return pd.DataFrame(padded).to_csv(header=False, index=False)


@pytest.mark.parametrize("survey", SURVEYS)
@pytest.mark.parametrize("title", [[], [["Our survey"], []]])
@pytest.mark.parametrize("in_workbook", [False, True])
def test_several_header_rows_are_asked_about(read, workbook, survey, title, in_workbook):
    header, data, names = SURVEYS[survey]
    rows = title + header + data

    def load(**options):
        if in_workbook:
            return read_table(workbook(s=rows), **options)
        return read(as_csv(rows), **options)

    with pytest.raises(InputError, match=f"header_rows to {len(header)} "):
        load()
    frame = load(header_rows=len(header))
    assert (list(frame), len(frame)) == (names, len(data))


def test_header_rows_is_obeyed(read):
    words = "Q1,Q2\nPlan,Renew\n" + "a,yes\nb,no\n" * 4
    assert read(words, header_rows=1)["Q1"][0] == "Plan"
    assert read(words, header_rows=0)["column1"][0] == "Q1"
    assert read(words, header_rows=2, names=["x", "y"])["x"][0] == "a"
    assert list(read("1,2\n3,4\n", header_rows=1)) == ["1", "2"]
    assert read("Size,\nw,h\n1,2\n", header_rows=2).to_dict("list") == {
        "Size w": [1],
        "Size h": [2],
    }
    with pytest.raises(InputError, match="no rows of data"):
        read(words, header_rows=99)
    with pytest.raises(InputError, match="header_rows must be"):
        read(words, header_rows=-1)


@pytest.mark.parametrize(
    "text",
    [
        "name,colour\nAnn,pink\n" + "".join(f"n{row},red\n" for row in range(90)),
        "age,k\nNA,maybe\n1,yes\n2,no\n3,yes\n",
        "day,08:00,09:00\nmon,1,2\ntue,3,4\n",
    ],
)
def test_an_unusual_first_row_is_data(read, text):
    assert len(read(text)) == text.count("\n") - 1


@pytest.mark.parametrize("delimiter", ",;\t")
def test_choices_or_decimal_commas(column, delimiter):
    cells = ["1", "2", "1,2", "1,3", "3", "NA"]
    with pytest.raises(InputError, match=r"line 4: '1,2' .* under discrete, or set decimal"):
        column(cells, delimiter)
    assert column(cells, delimiter, discrete=["x"])[0][2] == "1,2"
    assert column([*cells, "1,2,3"], delimiter)[0][2] == "1,2"
    for options in ({"decimal": ","}, {"spellings": {"x": {"decimal": ","}}}):
        assert column(cells, delimiter, **options)[0][2] == 1.2
    for settling in ("0,5", "2,75", "3,0", "2,2", "-1,2"):
        assert column([*cells, settling], delimiter)[0][2] == 1.2


def test_other_columns_settle_choices_unless_they_are_choices_too(read):
    assert read("a;b\n1;0,25\n2;1,5\n1,2;3\n")["a"][2] == 1.2
    assert read("a;b\n1;0.25\n2;1.5\n1,2;3\n")["a"][2] == "1,2"
    assert read("a;b\n1;x\n1,5;x\n4,5;y\n5;y\n")["a"][1] == 1.5
    with pytest.raises(InputError, match="list of choices"):
        read("a;b\n1;1\n2;2\n1,2;1,2\n")


@pytest.mark.parametrize("options", [{}, {"dates": ["x"]}, {"date_format": "%d/%m/%Y"}])
def test_times_of_day(column, options):
    cells = ["00:15", "7:05:30", "7:15 PM", "12:01am", "12 p.m.", "23:59:59.25", "NA"]
    assert column(cells, **options)[0] == [
        *(time(0, 15), time(7, 5, 30), time(19, 15), time(0, 1), time(12)),
        *(time(23, 59, 59, 250_000), None),
    ]


def test_times_of_day_have_one_dtype(read, workbook, parquet):
    times = [time(0, 15), time(19, 5)]
    for options in ({}, {"dates": ["t"]}):
        for frame in (
            read("t\n00:15\n19:05\n", **options),
            read("t\n12:15 AM\n7:05 PM\n", **options),
            read("t,k\n00h15,a\n19h05,b\n", date_format="%Hh%M", **options),
            read("t,k\n00:15,a\n19:05,b\n", date_format="%H:%M", **options),
            read_table(workbook(s=[["t"], *zip(times)]), **options),
            read_table(parquet({"t": pa.array(times, pa.time32("ms"))}), **options),
            read_table(parquet({"t": pa.array(times, pa.time64("ns"))}), **options),
        ):
            assert (frame["t"].dtype, frame["t"].tolist()) == (TIME_OF_DAY, times)
    assert len(read("00:15,a\n01:15,b\n02:15,c\n")) == 3


def test_what_is_not_a_time_of_day(column, workbook):
    cells = ["01:00", "12:30", "25:30"]
    assert column(cells)[0] == cells
    assert read_table(workbook(s=[["t"], [timedelta(hours=25)]]))["t"][0] == 90_000
    with pytest.raises(InputError, match=r"line 4: '25:30' .* not a time of day"):
        column(cells, dates=["x"])
    with pytest.raises(InputError, match=r"line 4: 'late' .* not a time of day"):
        column(["01:00", "12:30", "late"])


@pytest.mark.parametrize("mark", [";", ",", "|", ", "])
@pytest.mark.parametrize(
    "cells",
    [
        "red blue red+blue blue+red blue+green",
        "red+blue blue+red green+red",
        "red+blue red+green red+pink red",
        "cat dog red+blue pink+green",
        "red red+blue",
        "red+blue red+green red+tan+pink",
    ],
)
def test_one_column_of_lists_keeps_its_rows(read, cells, mark):
    rows = [cell.replace("+", mark) for cell in cells.split()]
    assert read("\n".join(["colour", *rows])).to_dict("list") == {"colour": rows}


@pytest.mark.parametrize(
    "text", ["Sales\n2024\nyear;n\n2024;1\n2025;2\n", "Title\nBy us\na;b\nx;y\nx;z\nw;y\n"]
)
def test_titles_are_not_one_column(read, text):
    assert read(text).shape[1] == 2


@pytest.mark.parametrize(
    ("rows", "last", "is_total"),
    [
        ("1;2 2;4 3;6", "Sum;7;8", False),
        ("1;2 2;4 3;6", "Sum;6;8", False),
        ("1;2 2;4 3;6", "Total;2;4", False),
        ("1;2 2;4 3;6", "Sum;6;12", True),
        ("1;2 2;4 3;6", "Sum;;12", True),
        ("1;2 2;4 3;6", "Sum;-;12", True),
        ("1;2 2;4 3;6", "Sum;6;4", True),
        ("1.26;2 2.31;NA 3.12;", "Total;6.7;2", True),
        ("1,26;$2 2,31;$4 3,12;$6", "Total;7;$12", True),
        ("33%;1.200,5 33%;2 33%;3", "Total;100%;1.205,5", True),
    ],
)
def test_a_total_is_skipped_only_if_it_adds_up(read, rows, last, is_total):
    text = "k;a;b\n" + "".join(f"x;{row}\n" for row in rows.split()) + last
    assert len(read(text)) == 4 - is_total


def test_int96_keeps_far_dates(parquet):
    days = [datetime(9999, 12, 31), datetime(1500, 1, 1)]
    path = parquet({"d": days}, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read_table(path)["d"].tolist() == days


@pytest.mark.parametrize("frequency", ["M", "Q-MAR", "Y", "W", "D", "h", "2M", "15min"])
def test_periods_are_their_first_moments(parquet, frequency):
    periods = pd.Series(pd.PeriodIndex(["2024-01-01", None, "2025-06-01"], freq=frequency))
    found = read_table(parquet(pd.DataFrame({"p": periods})))["p"]
    assert found.equals(periods.dt.start_time.astype("datetime64[us]"))


def test_periods_are_read_before_pandas_has_registered_their_type(parquet):
    path = parquet(pd.DataFrame({"p": pd.period_range("2024-01", periods=2, freq="M")}))
    code = "import sys, occamtree; print(occamtree.read_table(sys.argv[1])['p'][1])"
    assert subprocess.check_output([sys.executable, "-c", code, path]).startswith(b"2024-02-01")


@pytest.mark.parametrize("options", [{}, {"discrete": ["size"]}])
def test_ordered_levels_keep_their_order(parquet, options):
    sizes = pd.Categorical(["l", None, "s", "l"], ["s", "m", "l", "xl"], ordered=True)
    path = parquet(pd.DataFrame({"size": sizes}), row_group_size=2)
    pd.testing.assert_extension_array_equal(read_table(path, **options)["size"].array, sizes)


def test_float32_is_kept(parquet):
    path = parquet({"x": np.float32([2.7, -9.9]), "whole": np.float32([1, 2])})
    frame = read_table(path, missing_values=[-9.9])
    assert list(frame.dtypes) == ["float32"] * 2
    assert frame["x"].isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("2024-01-31T01:00:00+01:00", {}),
        ("2024-01-31 00:00Z", {}),
        ("2024-01-31 00:00:00 UTC", {}),
        ("30/01/2024 19:00 -0500", {"date_format": "%d/%m/%Y %H:%M %z"}),
    ],
)
def test_times_with_a_zone_keep_one(read, cell, options):
    times = read(f"t,k\n{cell},a\n,b\n", **options)["t"]
    assert times.dtype == "datetime64[us, UTC]"
    assert times[0] == pd.Timestamp("2024-01-31", tz="UTC")
    with pytest.raises(InputError, match=r"line 3: .* has no time zone"):
        read(f"t,k\n{cell},a\n2024-01-31 10:00,b\n", **options)


def test_parquet_keeps_its_zone(parquet):
    times = pd.to_datetime(["2024-07-01 12:00", None]).tz_localize("Europe/Paris")
    found = read_table(parquet({"t": times}))["t"]
    assert (found.dtype, found[0]) == ("datetime64[us, Europe/Paris]", times[0])


@pytest.mark.parametrize(
    ("trained", "options", "entry", "cell", "value"),
    [
        ("9.100", {"decimal": ","}, {"decimal": ","}, "9.100", 9100),
        ("900", {"decimal": ","}, {"decimal": ","}, "9.100", 9100),
        ("2,25", {}, {"decimal": ","}, "9,100", 9.1),
        ("2,25", {}, {"decimal": ","}, "9.5", 9.5),
        ("2.25", {}, {"decimal": "."}, "9.100", 9.1),
        ("1,200,300", {}, {"decimal": "."}, "9,100", 9100),
        ("5%", {}, {"unit": "%"}, "6%", 0.06),
        ("31/01/2024", {}, {"order": "day first"}, "01/02/2024", datetime(2024, 2, 1)),
        ("31/01/2024", {}, {"order": "day first"}, "01/13/2024", datetime(2024, 1, 13)),
        ("01.02.2024", {"date_format": "%m.%d.%Y"}, {"order": "month first"}, "03.04.2024",
         datetime(2024, 3, 4)),
        ("24/01/02", {"date_format": "%y/%m/%d"}, {"format": "%y/%m/%d"}, "24/03/04",
         datetime(2024, 3, 4)),
    ],
)  # fmt: skip
@pytest.mark.parametrize("delimiter", ",;")
def test_a_later_file_is_read_as_in_training(
    read, column, trained, options, entry, cell, value, delimiter
):
    spellings = read(f"k;X\na;{trained}\n", **options).attrs["spellings"]
    assert json.loads(json.dumps(spellings)) == {"X": entry}
    assert column([cell], delimiter, spellings=spellings)[0] == [value]


def test_options_win_over_spellings(column):
    spellings = {"x": {"decimal": ",", "order": "day first"}}
    assert column(["9.100"], spellings=spellings, decimal=".")[0] == [9.1]
    assert column(["01/02/2024"], spellings=spellings, date_format="%m/%d/%Y")[0][0].month == 1


def test_a_bare_number_for_a_percentage_is_ambiguous(column, parquet):
    spellings = {"x": {"unit": "%"}}
    for cells in (["0", "5"], ["0.0", "5.5"]):
        with pytest.raises(InputError, match=r"line 3: 5.* could mean .* % sign"):
            column(cells, spellings=spellings, continuous=["x"])
    with pytest.raises(InputError, match="5% or 500%"):
        read_table(parquet({"x": [5]}), spellings=spellings)
    assert column(["0", ""], spellings=spellings)[0] == [0, None]


@pytest.mark.parametrize(
    "spellings",
    [[1], "x", {"gone": {"unit": "%"}}, {"x": None}, {1: 2}, {"x": {"decimal": ["."]}},
     {"x": {"decimal": "[", "order": "odd", "format": "%Q%"}}],
)  # fmt: skip
def test_malformed_spellings_are_ignored(column, spellings):
    assert column(["1.500"], spellings=spellings)[0] == [1.5]
    assert column(["31/01/2024"], spellings=spellings)[0] == [datetime(2024, 1, 31)]


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("rows_above", [0, 200])
def test_a_cell_of_a_megabyte_is_read(read, quote, rows_above):
    cell = "x" * 2**20
    text = "n,s\n" + "1,y\n" * rows_above + f"2,{quote}{cell}{quote}\n3,z\n"
    assert read(text)["s"][rows_above] == cell


@pytest.mark.parametrize("options", [{}, {"discrete": ["x"]}])
def test_accents_stay_composed(column, parquet, options):
    cells = ["M\u00e1laga", "\uff14 M\u00e1laga"]
    assert column(cells, **options)[0] == cells
    assert read_table(parquet({"x": cells}), **options)["x"].tolist() == cells
