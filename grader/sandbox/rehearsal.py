"""Runs a little code in the fork server. What Python and numpy set up on first use is then set up once."""

import sys

import msgspec

from grader.sandbox.calls import run_case
from grader.sandbox.loader import Loader
from grader.sandbox.wire import Cell, Load, Routine

ROUNDS = 10  # the interpreter rewrites code once it has run a few times
SOURCE = """
import math
import numpy as np
from collections import Counter

def rehearse(table, keys):
    values, counts = np.unique(keys, return_counts=True)
    shares = np.bincount(keys) / counts.sum()
    column, chosen = np.unique(table[:, 0]), table[:, 0] <= 2
    table.T @ table, np.mean(table[chosen]), keys[~chosen], np.argsort(table[:, 1]), (column[1:] + column[:-1]) / 2
    np.where(shares > 0, shares, 1).argmax(), np.concatenate([values, counts]).tolist(), Counter(keys).most_common()
    return (-np.sum(shares * np.log(shares)), sorted(set(keys)), sum(math.sqrt(key) for key in keys), table)
"""
INPUTS = {
    "table": {"array": [[[1.0, 2.0], [3.0, 0.5], [2.0, 2.0]], "f8", [3, 2]]},
    "keys": {"array": [[0, 1, 1], "i8", [3]]},
}

_kept: list[Loader] = []  # else each child would free the last one, and copy its pages to do so


def rehearse() -> None:
    if "numpy" not in sys.modules:
        return
    finders = list(sys.meta_path)
    request = Load("rehearsal.py", {"rehearsal.py": [Cell(SOURCE)]}, ["numpy"], [], ["rehearse"])
    for _ in range(ROUNDS):
        loader = Loader(request, msgspec.msgpack.encode)
        _kept.append(loader)
        loader.load()
        run_case(Routine("rehearse(table, keys)", ["rehearse"], "result[:]"), loader.names, INPUTS, loader.origins)
    sys.meta_path[:] = finders
    del sys.modules["rehearsal"]
