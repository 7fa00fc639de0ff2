import csv
import io
from unittest.mock import patch

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from occamtree import read_table
from occamtree.data.read import frame as typing_step
from occamtree.data.read.csv_rows import parse
from occamtree.errors import InputError

quick = settings(max_examples=60)
numbers = st.floats(allow_nan=False, allow_infinity=False)
words = st.text("xy ,;'\"\\%{}|:.<é\t", max_size=5).map(lambda text: f"w{text}w")
rows = st.lists(st.tuples(numbers, words), min_size=1, max_size=6)


def soup(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=25).map("".join)


def outcome(path, text, **options):
    """The table, or the message that refuses it; any other exception fails the test."""
    path.write_bytes(text.encode())
    try:
        frame = read_table(path, **options)
    except InputError as error:
        assert path.stem in str(error)
        return str(error)
    assert len(frame) > 0
    assert set(map(str, frame.dtypes)) <= {"int64", "float64", "category", "datetime64[us]"}
    return frame


def assert_holds(frame, rows):
    assert list(zip(frame.iloc[:, 0].astype(float), frame.iloc[:, 1], strict=True)) == rows


@quick
@given(rows, st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]))
def test_csv_round_trips(scratch, rows, delimiter, end):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end).writerows([("n", "s"), *rows])
    frame = outcome(scratch / "table.csv", text.getvalue(), discrete=["s"], decimal=".")
    assert_holds(frame, rows)


@quick
@given(rows, st.booleans())
def test_arff_round_trips(scratch, rows, sparse):
    def quoted(word):
        return "'" + word.replace("\\", "\\\\").replace("'", "\\'") + "'"

    levels = ",".join(quoted(word) for _, word in rows)
    form = "{{0 {!r}, 1 {}}}\n" if sparse else "{!r},{}\n"
    data = "".join(form.format(number, quoted(word)) for number, word in rows)
    text = f"@relation t\n@attribute n real\n@attribute s {{{levels}}}\n@data\n{data}"
    assert_holds(outcome(scratch / "table.arff", text), rows)


@quick
@given(rows)
def test_c45_round_trips(scratch, rows):
    def escaped(word):
        return "".join("\\" + each if each in ",:|.\\" else each for each in word)

    rows = [(number, " ".join(word.split())) for number, word in rows]
    classes = ", ".join(escaped(word) for _, word in rows)
    (scratch / "pair.names").write_text(f"other, {classes}.\nn: continuous.\n", "utf-8")
    data = "".join(f"{number!r}, {escaped(word)}.\n" for number, word in rows)
    assert_holds(outcome(scratch / "pair.data", data), rows)


@quick
@given(
    st.lists(st.dates(pd.Timestamp("1900").date(), pd.Timestamp("2100").date()), min_size=1),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
)
def test_dates_are_right_or_refused_as_ambiguous(scratch, days, form):
    result = outcome(scratch / "table.csv", "n,day\n" + "".join(f"1,{d:{form}}\n" for d in days))
    if isinstance(result, str):
        assert "day or the month" in result
        assert max(day.day for day in days) <= 12
    else:
        assert result["day"].dt.date.tolist() == days


@settings(max_examples=200)
@given(
    st.sampled_from(["", "a,b\n1,x\n", "a;b\n1.5;2\n"]),
    soup(*',,;\n\n\r" \t10.-%$(e?x', "NA", "1,2\n", "2024-01-31", "1/2/2024", "inf", "True"),
)
def test_the_quick_cast_changes_no_result(scratch, start, text):
    assert_same_without_quick_cast(scratch / "table.csv", start + text)


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            ["-20", "007", "2.0", "1e3", "1.234", "?", "NA", "NaN", "-", ".", "x", "", " na"]
        )
    ),
    st.sampled_from([[], ["NA"], ["-20"]]),
)
def test_the_quick_cast_notes_the_same_placeholders(scratch, cells, missing_values):
    text = "a,b\n" + "".join(f"{cell},x\n" for cell in ["1", *cells])
    assert_same_without_quick_cast(scratch / "table.csv", text, missing_values=missing_values)


def assert_same_without_quick_cast(path, text, **options):
    quick = outcome(path, text, **options)
    with patch.object(typing_step, "plain_numbers", return_value=None):
        careful = outcome(path, text, **options)
    if isinstance(careful, str):
        assert quick == careful
    else:
        assert_frame_equal(quick, careful, check_exact=True)
        assert quick.attrs == careful.attrs


@settings(max_examples=200)
@given(soup(*',,\n\n"" xé'))
def test_rows_and_lines_are_those_of_the_csv_module(text):
    reader = csv.reader(io.StringIO(text.removesuffix("\n") + "\n"), skipinitialspace=True)
    expected, line = [], 1
    for row in reader:
        if row:
            expected.append((line, [cell.strip() for cell in row]))
        line = reader.line_num + 1
    records = parse(text.encode(), ",", "t.csv", [False] * 2).records()
    assert [(line, [cell.strip() for cell in row]) for line, row in records] == expected


@quick
@given(
    soup("@attribute a ", "@attribute b ", "real\n", "date ", "string\n", "{x,y}\n", *"{}'%\n"),
    soup(*"{}',?% \n\nx01", "2024-01-31"),
)
def test_any_arff_is_read_or_refused(scratch, header, data):
    result = outcome(scratch / "table.arff", f"@attribute z real\n{header}\n@data\n{data}")
    assert isinstance(result, str) or result.columns[0] == "z"


@quick
@given(soup("x, y.\n", "a: ", "b: ", "continuous", "ignore", *".,:|\\\n"), soup(*"x1,.|\\?\n"))
def test_any_c45_pair_is_read_or_refused(scratch, names, data):
    (scratch / "pair.names").write_text(names)
    result = outcome(scratch / "pair.data", data)
    assert isinstance(result, str) or len(result) <= data.count("\n") + 1
