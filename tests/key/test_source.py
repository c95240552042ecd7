"""What a function of the reference needs, and the source that is lent for it."""

import pytest

from grader.key.source import Outline

NEIGHBOURS = {
    "helpers": "from deeper import ONE\ndef double(x): return 2 * x * ONE\ndef later(): return 'SECRET'",
    "deeper": "ONE = 1",
}


def test_a_parameter_or_local_named_like_a_function_does_not_need_it():
    source = "def f(mean):\n    total = [g for g in mean]\n    return h(total)\n"
    source += "def mean(): ...\ndef total(): ...\ndef g(): ...\ndef h(x): ..."
    assert Outline(source, {}).reach(["f"]) == {"f", "h"}


@pytest.mark.parametrize(
    "source",
    [
        "from helpers import double as twice, later\ndef f(x): return twice(x)",
        "import math, helpers as h\ndef f(x): return h.double(math.floor(x))",
        "from helpers import *\ndef f(x): return double(x)",
        "from helpers import double as f",
        "def f(x):\n    from helpers import double\n    return double(x)",
        "T = {}\nfor i in range(9):\n    T[i] = 2 * i\ndef f(x): return T[x]",
        "T = []\nT.extend([0, 2, 4, 6])\ndef f(x): return T[x]",
        "import io\nwith io.StringIO('2') as file:\n    K = int(file.read())\ndef f(x): return K * x",
        "import os\nHERE = os.path.dirname(__file__)\ndef f(x): return 2 * x + len(HERE)",
        "K = 2\ndef f(x): return K * x\nif __name__ == '__main__':\n    K = 'SECRET'",
    ],
)
def test_lent_source_runs_alone_and_holds_nothing_more(source):
    lent, names = Outline(source + "\ndef g(): return 'SECRET'", NEIGHBOURS).extract("f"), {}
    exec(lent, names)
    assert names["f"](3) == 6
    assert "SECRET" not in lent
