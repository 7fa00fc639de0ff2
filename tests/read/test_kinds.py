import pandas as pd
import pytest

from occamtree.data.read.columns import find_column
from occamtree.errors import InputError


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1", "2.0", "3."], [1, 2, 3]),
        (["+1e3", ".5", "-inf"], [1000.0, 0.5, float("-inf")]),
        (["9007199254740993", "1"], [2**53 + 1, 1]),
        (["1,234,567", "1 000", "1'000", "12,34,567"], [1234567, 1000, 1000, 1234567]),
        (["1.234,5", "2,5"], [1234.5, 2.5]),
        (["\u22121.5", "(2.5)", "3.5-", "\uff14"], [-1.5, -2.5, -3.5, 4.0]),
        (["$1,200.50", "-$3", "4"], [1200.5, -3.0, 4.0]),
        (["1.1%", "50 %"], [0.011, 0.5]),
        (["1", "NA", "n/a", "None", "-", "?", "#DIV/0!", "NaN"], [1.0] + [None] * 7),
    ],
)
def test_numbers_as_people_write_them(column, cells, numbers):
    values, _ = column(cells)
    assert values == numbers
    assert type(values[0]) is type(numbers[0])


def test_a_thousand_or_one_is_settled_by_the_file_or_the_caller(read, column):
    assert read("a;b\n1.234;2,5\n")["a"][0] == 1234
    assert read("a;b\n1.234;2.5\n")["a"][0] == 1.234
    assert read("a;b\n1.234;2,5\n", only=["a"])["a"][0] == 1234
    assert "thousands separators" in column(["1,234"])[1]
    assert column(["1,234"], decimal=",")[0] == [1.234]
    with pytest.raises(InputError, match=r"line 3: '1.234' .* set decimal"):
        column(["5", "1.234"], delimiter=";")


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        (["1", "2", "two", "3"], 4),
        (["unknown"] * 8 + [str(number) for number in range(20)], 2),
        (["5%", "6%", "7"], 4),
        (["$5", "$6", "€7"], 4),
        (["1.5", "2.5", "3,5"], 4),
    ],
)
def test_a_stray_word_among_numbers_is_an_error(column, cells, line):
    with pytest.raises(InputError, match=f"line {line}: .* not a number.* under discrete"):
        column(cells)
    assert column(cells, discrete=["x"])[0] == cells


@pytest.mark.parametrize(
    "cells", [["007", "07", "7"], ["2", "3", "4", "5more"] * 2, ["0", "1"] * 20 + ["3+"] * 2]
)
def test_codes_and_scales_are_discrete_with_a_note(column, cells):
    values, notes = column(cells)
    assert values == cells
    assert "as discrete" in notes


def test_overrides(column):
    assert column(["007", "07"], continuous=[" X "])[0] == [7, 7]
    assert column(["1", "1.0", "N/A", ""], discrete="x")[0] == ["1", "1.0", "N/A", None]
    assert column(["-9", "-9.0", "3", "gone"], missing_values=[-9, "gone"])[0] == [
        None,
        None,
        3,
        None,
    ]
    with pytest.raises(InputError, match="under both discrete and continuous"):
        column(["1"], discrete=["x"], continuous=["x"])


def test_none_and_na_are_levels_in_a_text_column(column):
    values, notes = column(["None", "NA", "EU", "-", "NULL", "?"])
    assert values == ["None", "NA", "EU", "-", None, None]
    assert "kept 'NA', 'None'" in notes
    assert "read 'NULL' as missing" in notes
    assert column(["NA", "EU"], missing_values=["NA"])[0] == [None, "EU"]


def test_booleans_have_one_spelling(column):
    assert column(["TRUE", "false", "NA"])[0] == ["True", "False", None]
    assert column(["TRUE", "false"], discrete=["x"])[0] == ["True", "False"]


def test_slips_of_spelling_are_merged_but_short_codes_are_not(column):
    values, notes = column(["Paris", "Paris", "paris", "Paris.", "AA", "Aa"])
    assert values == ["Paris"] * 4 + ["AA", "Aa"]
    assert "'paris' as 'Paris'" in notes


def test_accents_are_stored_composed(column):
    assert column(["Ma\u0301laga", "M\u00e1laga", "Rome"])[0] == ["M\u00e1laga"] * 2 + ["Rome"]
    assert column(["Maße", "Masse"])[0] == ["Maße", "Masse"]


def test_levels_are_sorted_as_text(read):
    levels = read("x,y\n10,1\n9,2\n", discrete=["x"])["x"].cat.categories
    assert list(levels) == ["10", "9"]
    assert levels.dtype == pd.Index(["text"]).dtype


@pytest.mark.parametrize(
    ("cell", "options"),
    [
        *[
            (cell, {})
            for cell in ("2024-01-31", "31/01/2024", "1/31/24", "31.01.2024", "2024/1/31")
        ],
        *[(cell, {}) for cell in ("31-Jan-24", "January 31, 2024", "1/31/2024 12:00 AM")],
        ("45322", {"dates": ["x"]}),
        ("20240131", {"dates": ["x"]}),
        ("31 of 01, 2024", {"date_format": "%d of %m, %Y"}),
    ],
)
def test_dates_as_people_write_them(column, cell, options):
    assert column([cell, "NA"], **options)[0] == [pd.Timestamp("2024-01-31"), None]


def test_the_order_of_day_and_month_is_never_guessed(column):
    cells = ["01/01/2024", "01/02/2024"]
    with pytest.raises(InputError, match=r"line 3: '01/02/2024' .* day or the month"):
        column(cells)
    assert column(cells, date_format="%d/%m/%Y")[0][1].month == 2
    assert column([*cells, "01/13/2024"])[0][1].month == 1


@pytest.mark.parametrize("stray", ["2024-02-30", "today"])
def test_a_stray_word_among_dates_is_an_error(column, stray):
    with pytest.raises(InputError, match=r"line 4: .* is not a date"):
        column(["2024-01-01", "2024-01-02", stray])


def test_day_numbers_get_a_note(column):
    assert "under dates" in column([str(45_000 + day) for day in range(9)])[1]


def test_unwanted_columns_are_not_typed(read):
    text = "a,junk,b\n1,1,x\n2,2,y\n3,oops,z\n"
    assert list(read(text, ignore=["JUNK"])) == ["a", "b"]
    assert list(read(text, only=["B", "a"])) == ["a", "b"]
    with pytest.raises(InputError, match=r"t\.csv: there is no column 'jnuk'; did you mean 'junk'"):
        read(text, only=["jnuk"])


def test_an_exact_name_comes_first():
    assert find_column("age", ["Age", "age"]) == "age"
    assert find_column(" AGE", ["Age", "sex"]) == "Age"
    with pytest.raises(InputError, match="could be any of"):
        find_column("AGE", ["Age", "age"])
