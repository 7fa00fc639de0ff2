"""The default study against the published table."""

import shutil
import subprocess

import pandas as pd
import pytest
from support.pipeline import CHECKOUT, Folder, cells_that_miss


def test_all_sixty_cells_reproduce(paper):
    assert cells_that_miss(paper.results) == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_all_sixty_cells_reproduce_with_other_seeds(tmp_path, seed):
    folder = Folder(tmp_path, {"study": "paper", "seed": seed})
    folder.run()
    assert cells_that_miss(folder.results) == []


@pytest.mark.skipif(not shutil.which("compress"), reason="needs the ncompress package")
def test_stored_files_equal_the_output_of_compress(paper):
    texts = list(paper.results.glob("blocks/**/*.txt"))
    assert len(texts) == 7 * 2 * 100
    for text in texts:
        packed = subprocess.run(["compress", "-c"], input=text.read_bytes(), capture_output=True)
        assert text.with_suffix(".txt.Z").read_bytes() == packed.stdout, text


def test_the_tables_behind_the_docs_are_what_the_study_gives(paper):
    for kept in (CHECKOUT / "docs/results/paper").iterdir():
        pd.testing.assert_frame_equal(pd.read_csv(kept), pd.read_csv(paper.results / kept.name))
