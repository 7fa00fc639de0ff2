"""`read_table` beside `pandas.read_csv`, on files of several shapes."""

from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
from timing import duration, heading, row, seconds

from occamtree import read_table

ROWS = 100_000


def words(random, count, letters="abcdefghijklmnopqrstuvwxyz"):
    return ["".join(random.choice(list(letters), size)) for size in random.integers(3, 10, count)]


def moments(random):
    return pd.to_datetime(random.integers(1_500_000_000, 1_700_000_000, ROWS), unit="s")


def numbers(random, rows=ROWS):
    return pd.DataFrame(random.normal(size=(rows, 20)).round(5)).add_prefix("x")


def gaps(random):
    """As R writes them."""
    return numbers(random).astype(object).mask(random.random((ROWS, 20)) < 0.05, "NA")


def identifiers(random):
    return pd.DataFrame(
        {
            "order": [f"ORD-{number:07}" for number in random.permutation(ROWS)],
            "session": [random.bytes(16).hex() for _ in range(ROWS)],
            "customer": [f"C{number}" for number in random.integers(0, ROWS // 5, ROWS)],
            "placed": moments(random),
            "shipped": moments(random).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "status": random.choice(["open", "paid", "returned"], ROWS),
            "amount": random.gamma(2, 40, ROWS).round(2),
        }
    )


def prose(random, rows=20_000):
    vocabulary = np.array([*words(random, 5_000), "12", "2024"], object)
    gaps = np.array([" ", ", ", ". ", ".\n"], object)
    reviews = [
        "".join(
            random.choice(vocabulary, size) + random.choice(gaps, size, p=[0.85, 0.08, 0.06, 0.01])
        )
        for size in random.integers(20, 150, rows)
    ]
    stars = random.integers(1, 6, rows)
    return pd.DataFrame({"review": [text.capitalize() for text in reviews], "stars": stars})


def wide(random):
    columns = [random.choice(words(random, 5), 500) for _ in range(3_000)]
    return pd.DataFrame(dict(enumerate(columns))).add_prefix("question")


def local_dates(random):
    formats = {"opened": "%m/%d/%Y %I:%M %p", "due": "%d.%m.%Y", "closed": "%d %b %Y"}
    return pd.DataFrame({name: moments(random).strftime(each) for name, each in formats.items()})


def links(random):
    a, b, c, d = random.choice(np.array(words(random, 3_000), object), (4, ROWS))
    page = "https://www." + c + ".org/articles/" + d + "?from=" + a
    return pd.DataFrame({"email": a + "." + b + "@" + c + ".com", "page": page})


def accents(random):
    names = [word.title() for word in words(random, 3_000, "abcdeilmnorstéèñöüłž")]
    first, last, town = random.choice(np.array(names, object), (3, ROWS))
    return pd.DataFrame(
        {"name": first + " " + last, "town": town, "age": random.integers(18, 90, ROWS)}
    )


FILES = {
    "numbers, 100,000 x 20": numbers,
    "numbers with NA, 100,000 x 20": gaps,
    "numbers, 1,000 x 20": partial(numbers, rows=1_000),
    "IDs and time stamps, 100,000 x 7": identifiers,
    "prose, 20,000 x 2": prose,
    "text columns, 500 x 3,000": wide,
    "dates that are not ISO, 100,000 x 3": local_dates,
    "e-mails and URLs, 100,000 x 2": links,
    "accented names, 100,000 x 3": accents,
}


@contextmanager
def one_thread():
    with ExitStack() as stack:
        stack.callback(pa.set_cpu_count, pa.cpu_count())
        stack.callback(pa.set_io_thread_count, pa.io_thread_count())
        pa.set_cpu_count(1)
        pa.set_io_thread_count(1)
        if hasattr(pd.options.mode, "max_threads"):  # older versions have only one
            stack.enter_context(pd.option_context("mode.max_threads", 1))
        yield


def reading(only=""):
    heading(f"Reading CSV on one thread, beside pandas {pd.__version__}", "file", "time", "ratio")
    with one_thread(), TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        for name, make in FILES.items():
            if only in name:
                make(np.random.default_rng(0)).to_csv(path, index=False)
                ours, theirs = (seconds(partial(read, path)) for read in (read_table, pd.read_csv))
                row(name, duration(ours), f"**{theirs / ours:.2f}x**")
