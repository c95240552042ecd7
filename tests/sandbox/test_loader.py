"""Files as students really write them."""

import json

import pytest

ENTROPY = """
def entropy(y):
    p = np.unique(y, return_counts=True)[1] / len(y)
    return -(p * np.log2(p)).sum()
"""
GOOD = "import numpy as np\n" + ENTROPY


def notebook(*cells):
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": cell} for cell in cells]})


HARMLESS = {
    "a missing data file": "data = open('missing.csv').read()\n" + GOOD,
    "another package on the import line": "import pandas as pd, numpy as np\n" + ENTROPY,
    "its name in annotations": "import pandas as pd\n" + GOOD.replace("(y):", "(y: pd.Series | Unknown) -> pd.X:"),
    "an unused import inside": GOOD.replace("    p =", "    from scipy import stats\n    p ="),
    "a star import and a plot": "from pylab import *\nimport matplotlib.pyplot as plt\nplt.show()\n" + GOOD,
    "an isinstance check": "import pandas as pd\n"
    + GOOD.replace("    p =", "    if isinstance(y, (pd.Series, pd.DataFrame)): y = y.values\n    p ="),
    "a fallback": "try:\n  from numba import njit\nexcept ImportError:\n  njit = lambda f: f\n"
    + GOOD.replace("def ", "@njit\ndef "),
    "two definitions": "def entropy(y): return 7\n" + GOOD,
    "its result under its own name": GOOD + "entropy = entropy([0, 1])\n",
    "a comparison with a library": GOOD + "from scipy.stats import entropy\n",
    "a main block": GOOD + "if __name__ == '__main__':\n    entropy = None\n    while True: pass\n",
    "an open bracket above": "x = max(1,\n" + GOOD,
    "an open string above": 'def other():\n    """never closed\n\n' + GOOD,
    "a stray indent under the import": "import numpy as np\n   print(1)\n" + ENTROPY,
    "unindented text and an error": 'NOTE = """\ndef entropy(y):\nx\n"""\nT = [\n1,\n2]\n' + GOOD + "def f(:\n",
    "Python 2 below": GOOD + "print 'done'\n",
    "a stray return": GOOD + "return 1\n",
    "a dataclass": "import dataclasses\n@dataclasses.dataclass\nclass Node:\n    x: int = 0\nNode(1)\n" + GOOD,
    "a reconfigured console": "import sys\nsys.stdout.reconfigure(encoding='utf-8')\n" + GOOD,
}
HARMLESS["a database"] = GOOD.replace(
    "    p =", "    __import__('sqlite3').connect('d').execute('create table if not exists t(x)')\n    p ="
)
CALLER = "def entropy(y):\n    return helpers.entropy(y)\n"
HELPERS = GOOD.replace("def entropy", "def h") + "globals()['entropy'] = h\n"
LAYOUTS = {
    "a folder on sys.path": {
        "solution.py": "import sys\nsys.path.append('lib')\nimport helpers\n" + CALLER,
        "lib/helpers.py": HELPERS,
    },
    "importlib": {
        "solution.py": "import importlib\nhelpers = importlib.reload(importlib.import_module('helpers'))\n" + CALLER,
        "helpers.py": HELPERS,
    },
    "a sibling": {"solution.py": "from helpers import *\n", "helpers.py": "input()\n" + GOOD + "def f(:\n"},
    "a package": {"solution.py": "from lib.maths import entropy\n", "lib/maths.py": GOOD},
    "a package that imports its own module": {
        "solution.py": "import kit.maths\nentropy = kit.entropy\n",
        "kit/__init__.py": "from .maths import entropy\n",
        "kit/maths.py": GOOD,
    },
    "a relative import": {"solution.py": "from . import maths\nentropy = maths.entropy\n", "maths.py": GOOD},
    "a late sibling that hangs": {
        "solution.py": "def entropy(y):\n    import helpers\n    return helpers.entropy(y)\n",
        "helpers.py": GOOD + "while True: pass\n",
    },
    "their own data": {
        "solution.py": GOOD.replace("-(p", "int(open('sign.txt').read()) * (p"),
        "sign.txt": "-1",
    },
    "cells out of order": {
        "work.ipynb": notebook("LOG = np.log2", ENTROPY.replace("np.log2", "LOG"), "import numpy as np")
    },
}


@pytest.mark.parametrize(
    "files",
    [*({"solution.py": code} for code in HARMLESS.values()), *LAYOUTS.values()],
    ids=[*HARMLESS, *LAYOUTS],
)
def test_right_code_keeps_its_points_beside(grade, files):
    assert grade(files)["exercises"]["entropy"]["status"] == "passed"


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (
            "import pandas as pd\ndef entropy(y):\n  return pd.Series(y)",
            "error",
            "`pandas`, which is not allowed",
        ),
        (
            "import importlib\ndef entropy(y):\n  importlib.import_module('scipy')",
            "error",
            "`scipy`, which is not",
        ),
        ("x = 1\n\ndef entropy(y)\n  return 0", "error", "(solution.py, line 3)"),
        ("def Entropy(y): return 0", "missing", "rename it to `entropy`"),
        ("def calculate_entropy(y): return 0", "missing", "`calculate_entropy`"),
        ("class Tree:\n  def entropy(self, y): return 0", "missing", "`Tree.entropy`"),
        ("def entropy(self, y): return 0", "error", "You defined `entropy(self, y)`"),
        ("import numpy\n@numpy.errstate()\ndef entropy(y, b, c=1): return 0", "error", "`entropy(y, b, c=...)`"),
        ("def entropy(y):\n  '''To do.'''\n  pass", "missing", "not written yet"),
        ("BASE = int(input())\ndef entropy(y): return BASE", "error", "defines `BASE` (solution.py, line 1)"),
    ],
)
def test_code_that_cannot_run_is_told_why(grade, code, status, words):
    exercise = grade({"solution.py": code})["exercises"]["entropy"]
    assert exercise["status"] == status
    assert words in exercise["message"]


def test_an_error_in_a_notebook_is_placed_by_cell_and_line(grade):
    result = grade({"work.ipynb": notebook("x = 1", "%matplotlib inline\ndef entropy(y):\n    return 1 / 0")})
    assert "work.ipynb, cell 2, line 3" in result["exercises"]["entropy"]["message"]


def test_scikit_learn_can_count_its_threads(grade):
    code = "from sklearn.cluster import (\n  KMeans)\nprint(len(KMeans(2).fit([[0], [1], [5]]).labels_))"
    result = grade({"solution.py": code}, "tree-pruning")
    assert (result["printed"], result["notes"]) == ("3\n", [])


def test_random_code_gets_the_same_result_each_time(grade):
    code = "import random, numpy as np\ndef entropy(y):\n  return random.random() + np.random.default_rng().random()"
    first, second = (grade({"solution.py": code})["exercises"]["entropy"]["example"] for _ in range(2))
    assert first == second
