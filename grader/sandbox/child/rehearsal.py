"""Runs a little code in the fork server. What Python and numpy set up on first use is then set up once."""

import struct
import sys

import msgspec

from grader.sandbox.child.calls import run_case
from grader.sandbox.child.loader import Loader
from grader.sandbox.wire import Cell, Load, Routine
from grader.values.model import Array, Value

ROUNDS = 10  # the interpreter rewrites code once it has run a few times
# For each package, the operations that students' code is mostly made of.
SOURCES = {
    "numpy": """
import math
import numpy as np
from collections import Counter

def rehearse(table, keys):
    values, counts = np.unique(keys, return_counts=True)
    shares = np.bincount(keys) / counts.sum()
    column, chosen = np.unique(table[:, 0]), table[:, 0] <= 2
    table.T @ table, np.mean(table[chosen]), keys[~chosen], np.argsort(table[:, 1]), (column[1:] + column[:-1]) / 2
    np.where(shares > 0, shares, 1).argmax(), np.concatenate([values, counts]).tolist(), Counter(keys).most_common(1)
    return (-np.sum(shares * np.log(shares)), sorted(set(keys)), sum(math.sqrt(key) for key in keys), table)
""",
    "pandas": """
import numpy as np
import pandas as pd

def rehearse(table, keys):
    frame, labels = pd.DataFrame(table, columns=["a", "b"]), pd.Series(keys)
    shares = labels.value_counts(normalize=True)
    frame[frame["a"] <= 2].iloc[0], frame.groupby(labels)["b"].mean(), labels.unique(), labels.mode()[0]
    return (-(shares * np.log(shares)).sum(), shares.idxmax(), frame.sort_values("a"), labels)
""",
}
INPUTS: dict[str, Value] = {
    "table": Array("f8", [3, 2], struct.pack("<6d", 1, 2, 3, 0.5, 2, 2)),
    "keys": Array("i8", [3], struct.pack("<3q", 0, 1, 1)),
}

_kept: list[Loader] = []  # else each child would free the last one, and copy its pages to do so


def rehearse() -> None:
    for source in [source for package, source in SOURCES.items() if package in sys.modules] * ROUNDS:
        request = Load("rehearsal.py", {"rehearsal.py": [Cell(source)]}, list(SOURCES), [], ["rehearse"])
        loader = Loader(request, msgspec.msgpack.encode)
        _kept.append(loader)
        loader.load()
        run_case(Routine("rehearse(table, keys)", ["rehearse"], "result[:]"), loader.names, INPUTS, loader.origins)
        loader.unload()
