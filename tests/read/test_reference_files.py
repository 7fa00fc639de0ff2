import csv
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from occamtree import read_table
from occamtree.errors import InputError

BUNDLED = Path(__file__).parents[2] / "resources" / "data"
WEKA = Path("/usr/share/java/weka.jar")
ARFFS = sorted(Path("/usr/share/doc/weka/examples").glob("*.arff"))


def assert_cells(frame, rows, missing="?"):
    """Compare each cell with the text that another reader found."""
    for (name, column), cells in zip(frame.items(), zip(*rows, strict=True), strict=True):
        if isinstance(column.dtype, pd.CategoricalDtype):
            assert column.astype(object).fillna(missing).tolist() == list(cells), name
        else:
            numbers = [np.nan if cell == missing else float(cell) for cell in cells]
            np.testing.assert_array_equal(column, numbers, name)


def assert_reads_uci(path):
    lines = [line.partition("|")[0].strip().rstrip(".") for line in path.read_text().splitlines()]
    lines = [line.replace("\t", " ") for line in lines if line]
    rows = list(csv.reader(lines, delimiter="," if "," in lines[0] else " ", skipinitialspace=True))
    assert_cells(read_table(path), rows)


@pytest.mark.parametrize("path", sorted(BUNDLED.glob("*.data")), ids=lambda path: path.stem)
def test_bundled_files(path):
    assert_reads_uci(path)


def test_uci_files(shared):
    paths = [path for path in shared.glob("uci/*/*") if path.stem != "echocardiogram"]
    assert paths
    for path in paths:
        assert_reads_uci(path)
    with pytest.raises(InputError, match=r"line 50: 14 fields, but .* has 13"):
        read_table(shared / "uci/echocardiogram/echocardiogram.data")


@pytest.mark.parametrize("path", ARFFS, ids=lambda path: path.stem)
def test_wekas_examples_are_read_or_refused_as_text(path):
    if path.name.startswith("Reuters"):
        with pytest.raises(InputError, match="'Text' is free text"):
            read_table(path)
    else:
        frame = read_table(path)
        assert frame.attrs["target"] == frame.columns[-1]


@pytest.mark.slow
@pytest.mark.skipif(not (WEKA.exists() and shutil.which("java")), reason="needs Weka")
@pytest.mark.parametrize("path", ARFFS, ids=lambda path: path.stem)
def test_arff_values_are_those_that_weka_reads(path, tmp_path):
    saved = tmp_path / "t.xrff"
    command = ["java", "-cp", WEKA, "weka.core.converters.XRFFSaver", "-i", path, "-o", saved]
    subprocess.run(command, check=True, capture_output=True)
    root = ElementTree.fromstring(saved.read_text().replace("&#", "#"))
    attributes = list(root.iter("attribute"))
    texts = [each.get("name") for each in attributes if each.get("type") == "string"]
    frame = read_table(path, ignore=texts)
    kept = [at for at, each in enumerate(attributes) if each.get("type") != "string"]
    assert list(frame) == [attributes[at].get("name") for at in kept]
    for at, (_, column) in zip(kept, frame.items(), strict=True):
        if labels := [label.text for label in attributes[at].iter("label")]:
            assert list(column.cat.categories) == labels
    rows = [[row[at].text or "?" for at in kept] for row in root.iter("instance")]
    assert_cells(frame, rows)
