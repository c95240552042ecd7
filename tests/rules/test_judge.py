"""Which code breaks a rule, and on which line."""

import pytest

from grader.rules.judge import broken_rule
from grader.rules.model import EntryPoint, Rules
from grader.sandbox.wire import Cell
from grader.submission.model import Submission

F = EntryPoint(["f"], frozenset())
TREE = "class T:\n def insert(self, x):\n  {}\ndef f(x):\n T().insert(x)\n"
LINK = "class Link:\n def __str__(self):\n  while self: str(self)\ndef f(x):\n return {}\n"


def judged(source, rules, start=F, **others):
    modules = {"solution.py": [Cell(source)]} | {f"{name}.py": [Cell(text)] for name, text in others.items()}
    return broken_rule(rules, start, Submission(student="s", main="solution.py", modules=modules))


@pytest.mark.parametrize(
    "rule, line, source",
    [
        ("sorted", 2, "def f(x):\n return sorted(x)"),
        ("sorted", 1, "f = sorted"),
        ("sorted", 3, "s = sorted\ndef f(x):\n return s(x)"),
        ("sorted", 1, "def f(x, sorted=sorted):\n return sorted(x)"),
        ("sorted", 4, "def f(x):\n return g(x)\ndef g(x):\n return sorted(x)"),
        ("sorted", 3, "from builtins import sorted as s\ndef f(x):\n return s(x)"),
        ("sorted", 3, "import builtins as b\ndef f(x):\n return getattr(b, 'sorted')(x)"),
        ("sorted", 2, "def f(x):\n return __builtins__['sorted'](x)"),
        ("sorted", 2, "def f(x):\n return eval('sorted(x)')"),
        ("sorted", 2, "def f(x):\n return f'{sorted(x)}'"),
        ("sorted", 2, "T = {}\nT['s'] = sorted\ndef f(x):\n return T['s'](x)"),
        ("sorted", 1, "globals()['f'] = sorted"),
        ("sorted", 4, "def g(:\n pass\ndef f(x):\n return sorted(x)"),
        ("sorted", 2, "def d(g):\n return lambda x: sorted(x)\n@d\ndef f(x):\n return x"),
        (".sort", 2, "def f(x):\n x.sort()"),
        (".sort", 2, "def f(x):\n getattr(x, 'sort')()"),
        (".sort", 2, "def f(x):\n list.sort(x)"),
        (".sort", 4, "def sort(x):\n pass\ndef f(x):\n x.sort()"),
        (".sort", 4, "class S:\n def sort(self): pass\ndef f(x):\n x.sort()"),
        (".sort", 2, "f = [2, 1]\nf.sort()"),
        (".insert", 4, TREE.format("self.items = []\n  self.items.insert(0, x)")),
        ("numpy", 3, "import numpy as np\ndef f(x):\n return np.sort(x)"),
        ("np.sort", 4, "import numpy\nm = numpy\ndef f(x):\n return m.sort(x)"),
        ("numpy.linalg", 3, "def f(x):\n from numpy.linalg import inv as z\n return z(x)"),
        ("numpy", 1, "from numpy import sort as f"),
        ("heapq", 2, "def f(x):\n return __import__('heapq').nsmallest(1, x)"),
        ("sqrt", 3, "from math import *\ndef f(x):\n return sqrt(x)"),
        ("math.sqrt", 4, "from math import *\nfrom os import *\ndef f(x):\n return sqrt(x)"),
        ("loop", 3, "def f(x):\n def g():\n  while x: pass\n g()"),
        ("loop", 2, "f = 0\nfor i in range(3):\n f += i"),
        ("loop", 3, TREE.format("for _ in x: pass")),
        ("loop", 3, LINK.format("str(Link())")),
        ("comprehension", 2, "def f(x):\n return sum(i for i in x)"),
        ("global", 2, "def f(x):\n global n\n n = x"),
        ("recursion", 2, "def f(x):\n return list(map(f, x))"),
        ("recursion", 1, "f = lambda n: n and f(n - 1)"),
        ("recursion", 3, "def f(x):\n def go(n):\n  return go(n - 1)\n return go(x)"),
        ("recursion", 3, "class T:\n def depth(self):\n  return self.left.depth()\ndef f(x):\n T().depth()"),
    ],
)
def test_a_forbidden_use_is_found_on_its_line(rule, line, source):
    broken = judged(source, Rules(forbid=[rule]))
    assert (broken.rule, broken.place.line) == (rule, line)
    assert judged(source, Rules(require=[rule])) is None


@pytest.mark.parametrize(
    "rule, source",
    [
        ("sorted", "def f(x):\n 'sorted(x)'\n return x  # sorted(x)"),
        ("sorted", "def sorted(x):\n return x\ndef f(x):\n return sorted(x)"),
        ("sorted", "def f(x):\n sorted = list(x)\n return sorted"),
        ("sorted", "def f(x):\n return x\nassert f([1]) == sorted([1])\nx = sorted([1])"),
        ("sorted", "def f(x):\n return sorted(x)\ndef f(x):\n return x"),
        ("sorted", "def f(x):\n return x\ndef other(x):\n return sorted(f(x))"),
        ("sorted", "N = 1\ndef f(x):\n return N\nif __name__ == '__main__':\n N = sorted([])"),
        ("sorted", "def f(x:\n return x\nprint(sorted([1]))"),
        ("max", "def f(x):\n return [max for max in x]"),
        ("max", "import numpy as np\ndef f(x):\n return np.max(x)"),
        ("list", "def f(x: list) -> list:\n y: list = x\n return y"),
        ("sort", "def sort(x):\n return x\ndef f(x):\n return sort(x)"),
        (".sort", "def sort(x):\n return x\ndef f(x):\n return sort(x)"),
        (".sort", "import numpy as np\ndef f(x):\n return np.abs(x)\nnp.sort([1])"),
        (".insert", TREE.format("self.left.insert(x)")),
        (".count", "class C:\n def __init__(self):\n  self.count = 0\ndef f(x):\n return C().count"),
        ("str", LINK.format("Link()")),
        ("loop", LINK.format("print('trying') or Link()")),
        ("numpy", "import numpy as np\ndef f(np):\n return np"),
        ("loop", "def f(x):\n return [i for i in x]\nfor i in range(3):\n print(f([i]))"),
        ("loop", "class C:\n def a(self): pass\n def b(self):\n  while 1: pass\ndef f(x):\n C().a()"),
        ("recursion", "def f(x):\n f.calls += 1\n x = x + 1\n return x"),
        ("recursion", TREE.format("self.items.insert(0, x)")),
        ("recursion", "class A(dict):\n def __init__(self):\n  super().__init__()\ndef f(x):\n return A()"),
    ],
)
def test_harmless_code_breaks_nothing(rule, source):
    assert judged(source, Rules(forbid=[rule])) is None


@pytest.mark.parametrize(
    "source",
    [
        "def f(x):\n return x\ndef g(x):\n return g(x)",
        "def f(x):\n def unused():\n  unused()\n return x",
        "def f(x):\n if False:\n  f(x)\n return x\n f(x)",
        "def f(f):\n return f(1)",
    ],
)
def test_recursion_that_never_runs_meets_no_requirement(source):
    assert judged(source, Rules(require=["recursion"])).place.line == 1


def test_a_method_that_a_print_may_run_meets_a_requirement():
    assert judged(LINK.format("print(Link())"), Rules(require=["loop"])) is None


def test_mutual_recursion_is_recursion():
    source = "def f(n):\n return n == 0 or odd(n - 1)\ndef odd(n):\n return n != 0 and f(n - 1)"
    assert judged(source, Rules(require=["recursion"])) is None
    assert judged(source, Rules(forbid=["recursion"]))


@pytest.mark.parametrize(
    "head, call", [("import tools as t", "t.{}"), ("from tools import *", "{}"), ("from tools import sort, bad", "{}")]
)
def test_the_students_other_modules_are_followed(head, call):
    tools = "def sort(x):\n return x\ndef bad(x):\n x.sort()"
    source = f"{head}\ndef f(x):\n return {call}(x)"
    assert judged(source.format("sort"), Rules([".sort"]), tools=tools) is None
    assert str(judged(source.format("bad"), Rules([".sort"]), tools=tools).place) == "tools.py, line 4"


def test_the_top_level_counts_only_in_a_script():
    source = "def main():\n pass\nif __name__ == '__main__':\n while main(): pass\nprint(sorted([]))"
    assert judged(source, Rules(["loop", "sorted"]), EntryPoint()) is None
    assert judged(source, Rules(["loop"], is_script=True), EntryPoint()).place.line == 4


def test_odd_code_is_judged_without_a_crash():
    source = f"def f(x):\n a = b; b = a.c; a.sort()\n return {'+'.join('x' * 400)}{'.a' * 400}"
    assert judged(source, Rules([".sort"])).place.line == 2
