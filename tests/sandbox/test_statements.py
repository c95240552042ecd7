"""Compiling a statement straight from its text must give what its syntax tree gives."""

import dis

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from grader.sandbox import statements
from grader.sandbox.statements import Statement, split

PIECES = [
    *("", "# note", "    # note", "\f", "  stray = 1", "x = (", ")", "else:", "x = 1 + \\", '"""', "'''", "# '''"),
    *("x = 1", "x = y = 2", "x == 1", "x, y = 1, 2", "x: int = 3", "x = 1; y = 2", "x = f(a=1)", "é = 1", "x = ';'"),
    *("import a", "import a, b", "import a; import b", "from a import b as c", "from a import (\nb,\nc)"),
    *('# """', '"""a"""', '"""; x = 1', 'x = """', '""" # """'),
    *("x = (y, z) = w", "x = d['k'] = y = 3", "\fdef g(): pass"),
    *("from __future__ import division", "print(1)", "print 1", "assert x", "return", "if x:\n  y = 1", "@d"),
    *("def f(): pass", "def f(a):\n  return g(a)", "def f(a):\n  'To do.'\n  raise NotImplementedError(a.b)"),
    *("def f(a=g):\n  def inner(): ...\n  return None", "def f(a):\n  return a; a", "def f(:", "  return h"),
    *("def f(a):\n  return g(\n1,\n)", "def f(a: T) -> U: ...", "class C:\n  def m(self): pass", "async def f(): g"),
]


def described(source):
    def instructions(statement):
        try:
            code = statement.compiled("file")
        except SyntaxError as error:
            return error.msg, error.lineno
        return [(each.opname, getattr(each.argval, "co_firstlineno", each.argval)) for each in dis.Bytecode(code)]

    return [
        (each.line, each.names, each.is_definition and (each.last_line, each.is_empty()), instructions(each))
        if isinstance(each, Statement)
        else each
        for each in split.__wrapped__(source, "file")
    ]


def assert_same_both_ways(source):
    straight = described(source)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(statements, "MAX_PADDED", 0)
        assert straight == described(source)


@example(["def f(): pass", '# """', "print(1)", '# """'])
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_on_any_mix_of_lines(pieces):
    assert_same_both_ways("\n".join(pieces))


def test_on_the_constructed_samples(root):
    paths = [*root.glob("exercises/*/s*/**/*.py"), *root.glob("tests/course/submissions/**/*.py")]
    assert len(paths) > 20
    for path in paths:
        assert_same_both_ways(path.read_text(encoding="utf-8"))


def test_a_usual_file_needs_no_tree():
    source = '"""Week 3.\n\nBy me.\n"""\nimport math\nBASE = 2\n\n\ndef f(x):\n    return math.log(x)\n\nprint(f(1))\n'
    assert [isinstance(each.source, str) for each in split(source, "file")] == [True] * 5
