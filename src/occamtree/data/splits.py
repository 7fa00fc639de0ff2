"""The paper's splits: rows drawn at random, with no regard to class, copies or groups."""

import numpy as np

from occamtree.errors import InputError


def shuffled(n_rows: int, *key: int) -> np.ndarray:
    """A permutation that depends on `key` alone.

    NumPy promises that a bit generator's raw stream never changes; `Generator.permutation` may.
    """
    return np.argsort(np.random.PCG64(key).random_raw(n_rows), kind="stable")


def holdout(n_rows: int, seed: int, number: int, train_fraction: float) -> np.ndarray:
    """Mark the test rows of one split, in which round(train_fraction * n_rows) rows train."""
    n_train = round(train_fraction * n_rows)
    if not 0 < n_train < n_rows:
        side = "train" if n_train < 1 else "test"
        raise InputError(
            f"training on {train_fraction:.0%} of {n_rows} rows leaves none to {side} on; "
            "give more rows or another share"
        )
    held_out = np.zeros(n_rows, bool)
    held_out[shuffled(n_rows, seed, number)[n_train:]] = True
    return held_out


def fold(n_rows: int, seed: int, number: int, folds: int) -> np.ndarray:
    """Mark the test rows of one fold. Each run of `folds` numbers covers every row once."""
    if not 2 <= folds <= n_rows:
        raise InputError(f"{n_rows} rows cannot be cut into {folds} folds")
    repeat, which = divmod(number, folds)
    held_out = np.zeros(n_rows, bool)
    held_out[shuffled(n_rows, seed, repeat)[which::folds]] = True
    return held_out
