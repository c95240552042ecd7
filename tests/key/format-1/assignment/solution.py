import numpy as np
import pandas as pd


def scaled(table, f):
    return f(table)


def forms(members):
    if len(members) == 1:
        raise ValueError
    return {(1, 2): members, "rest": (2**70, 1j, b"x", np.array(["a"]), np.array([1j, 2]), np.zeros((0, 2)))}


def tables():
    return pd.Series({"cat": 1, "dog": 2}), pd.DataFrame({"n": [1.5, None]})
