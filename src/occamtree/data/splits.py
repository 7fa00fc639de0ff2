"""The paper's splits: rows drawn at random, with no regard to class, copies or groups.

A split is a mask of its test rows. It depends only on a study's `seed` and its own `number`, so
any job can make it again.
"""

import numpy as np

from occamtree.errors import InputError


def shuffled(n_rows: int, *key: int) -> np.ndarray:
    """Return a permutation of the rows that depends on `key` alone.

    NumPy promises that a bit generator's raw stream never changes; `Generator.permutation` may.
    """
    random_bits = np.random.PCG64(key).random_raw(n_rows)
    return np.argsort(random_bits, kind="stable")


def holdout(n_rows: int, seed: int, number: int, train_fraction: float) -> np.ndarray:
    """Mark the test rows of one split, in which round(train_fraction * n_rows) rows train."""
    n_train = round(train_fraction * n_rows)
    if not 0 < n_train < n_rows:
        empty_side = "train" if n_train < 1 else "test"
        raise InputError(
            f"training on {train_fraction:.0%} of {n_rows} rows leaves none to {empty_side} on; "
            "give more rows or another share"
        )
    order = shuffled(n_rows, seed, number)
    is_test = np.zeros(n_rows, bool)
    is_test[order[n_train:]] = True
    return is_test


def fold(n_rows: int, seed: int, number: int, folds: int) -> np.ndarray:
    """Mark the test rows of one fold. Each run of `folds` numbers covers every row once."""
    if not 2 <= folds <= n_rows:
        raise InputError(f"{n_rows} rows cannot be cut into {folds} folds")
    repeat, fold_in_repeat = divmod(number, folds)
    order = shuffled(n_rows, seed, repeat)
    is_test = np.zeros(n_rows, bool)
    is_test[order[fold_in_repeat::folds]] = True
    return is_test
