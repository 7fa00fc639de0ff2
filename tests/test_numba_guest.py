"""Compiling our kernels changes nothing about a user's own Numba code."""

import subprocess
import sys

SCRIPT = """
import numba
from numba.core import event
from numba.experimental import jitclass

def listeners():
    return {kind: list(found) for kind, found in event._registered.items() if found}

before = listeners()

import numpy as np
import occamtree
from occamtree.jit.notice import before_compiling

X = np.arange(20.0)[:, None]
assert occamtree.C45Classifier().fit(X, X[:, 0] > 9).get_n_leaves() == 2
assert listeners() == before, listeners()

@jitclass([("total", numba.float64)])
class Tally:
    def __init__(self):
        self.total = 0.0

    def add(self, values):
        self.total += values.copy().sum()

@numba.njit
def twice(tally, values):
    tally.add(values)
    tally.add(values)

with before_compiling(lambda: print("taken for one of our kernels")):
    assert listeners() == before, listeners()
    tally = Tally()
    twice(tally, np.arange(4.0))
print(tally.total)
"""


def test_a_users_jitclass_works_and_no_listener_of_ours_is_registered():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "12.0\n"), done.stderr
