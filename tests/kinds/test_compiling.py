"""What the grader compiles for a child, section by section, is what the child would have made of the whole."""

import marshal

from hypothesis import given, settings
from hypothesis import strategies as st

from grader.kinds.compiling import MOST_LINES, compiled_ahead
from grader.sandbox.child.statements import Statement, split
from grader.sandbox.wire import Cell
from grader.submission.sections import sections

PARTS = [
    '"""Text\ndef unindented(): pass\n"""',
    "'more text'; after = 1",
    "# a comment",
    "",
    "import math, os",
    "try:\n    import numpy, pandas\nexcept ImportError:\n    pass",
    "@first\n# between\n@second(1)\ndef f(x):\n    return x",
    "async def later():\n    await ready",
    "def at_once(x=await ready): pass",
    "def unbound():\n    nonlocal x",
    "class Empty:\n    def method(self): pass",
    "if x:\n    y = 1\n\n# note\nelse:\n    y = 2",
    "table = [\n1,\n2,\n]",
    "total = 1 + \\\n2",
    "text = '#'  # it's",
    "return 1",
    "await ready",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=6), st.sampled_from([None, 3]))
def test_the_statements_are_those_of_the_whole_file(parts, number):
    source = "\n".join(parts)
    ((label, made),) = compiled_ahead("work.py", [Cell(source, number)]).items()
    assert list(map(Statement._make, marshal.loads(made))) == split(source, label, number is not None)
    assert "".join(section.text for section in sections(source)) == source


def test_a_function_is_the_same_section_wherever_it_stands():
    function = "@cache\ndef f():\n    pass\n"
    assert sections(f'"""Mine\nalone"""\nx = 1\n{function}')[-1] == (3, function)


def test_a_broken_file_and_a_long_one_are_left_to_the_child():
    assert compiled_ahead("work.py", [Cell("x = 1\ndef f(:\n")]) == {"work.py": b""}
    assert compiled_ahead("work.py", [Cell("x = 1\n" * (MOST_LINES + 1))]) == {}
