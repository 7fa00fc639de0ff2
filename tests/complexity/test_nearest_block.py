import ncompress
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

from occamtree import CARTClassifier, CompressionClassifier, blocks, blocks_text
from occamtree.complexity.compressors import COMPRESSORS
from occamtree.complexity.lzw import Resumable

TEXTS = st.binary(min_size=1) | st.text("ab,\n", min_size=1, max_size=2000).map(str.encode)


def assert_resumes_exactly(text, rows):
    starts, longest = np.cumsum([0, *map(len, rows)]), max(map(len, rows))
    assert (state := Resumable(text)).has_room_for(longest)
    expected = [len(ncompress.compress(text + row)) for row in rows]
    assert state.sizes(b"".join(rows), starts, longest).tolist() == expected


@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=5))
def test_resumed_sizes_equal_a_full_recompression(text, rows):
    assert_resumes_exactly(text, rows)


@pytest.mark.parametrize("length", [250, 760, 1800, 9000, 40_000, 88_000])
def test_resuming_is_exact_across_changes_of_code_width(length):
    random = np.random.default_rng(length)
    assert_resumes_exactly(random.bytes(length), [random.bytes(size) for size in range(1, 90, 4)])


def test_a_full_dictionary_is_not_resumed():
    assert not Resumable(np.random.default_rng(0).bytes(200_000)).has_room_for(1)


FORMULAS = {
    "difference": lambda both, block, row: both - block,
    "ratio": lambda both, block, row: both / block,
    "relative": lambda both, block, row: (both - block) / block,
    "ncd": lambda both, block, row: (both - min(block, row)) / max(block, row),
}


@pytest.mark.parametrize("measure", FORMULAS)
@pytest.mark.parametrize("compressor", ["compress", "gzip"])
def test_predictions_and_ties_follow_the_definition(measure, compressor):
    X, y = load_iris(return_X_y=True)
    model = CompressionClassifier(measure=measure, compressor=compressor).fit(X[::2], y[::2])
    size, members = COMPRESSORS[compressor].size, blocks(model.estimator_, X[::2])
    texts = [blocks_text(model.estimator_, X[::2][rows], y[::2][rows]) for rows in members]
    for row, predicted, tied in zip(
        X[1::2], model.predict(X[1::2]), model.tied(X[1::2]), strict=True
    ):
        line = blocks_text(model.estimator_, row[None])
        distances = [FORMULAS[measure](size(text + line), size(text), size(line)) for text in texts]
        nearest = [
            rows for rows, each in zip(members, distances, strict=True) if each == min(distances)
        ]
        assert (predicted, tied) == (
            np.bincount(y[::2][max(nearest, key=len)]).argmax(),
            len(nearest) > 1,
        )


def test_a_row_still_finds_its_twin_in_a_block_longer_than_the_window():
    random = np.random.default_rng(0)
    X, y = random.random((4000, 3)), np.arange(4000) % 2
    X[:, 0] = y
    model = CompressionClassifier(CARTClassifier(), compressor="gzip").fit(X, y)
    early = X[:20] * [-1, 1, 1]
    early[:, 0] = 7
    assert (model.predict(early) == y[:20]).all()
