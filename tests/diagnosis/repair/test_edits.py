import ast
import re

import pytest

from grader.diagnosis.repair import splices
from grader.diagnosis.repair.edits import RULES, edits_of
from grader.diagnosis.repair.edits.scope import EditContext, EditScope

EXAMPLE = re.compile(r"`([^`]+)` becomes `([^`]+)`(?:\.|, where its value is used\.)")
WITH_EXAMPLES = [rule.edits for rule in RULES if EXAMPLE.fullmatch(rule.edits.__doc__)]


def edited(text):
    code = EditScope(text, EditContext({}, (), {}, {}))
    return [(rule, splices.apply(text, edit.splices)) for rule, edit in edits_of(code)]


@pytest.mark.parametrize("function", WITH_EXAMPLES, ids=lambda function: function.__name__)
def test_each_edit_does_what_its_example_says(function):
    before, after = EXAMPLE.fullmatch(function.__doc__).groups()
    frames = ["def f(a, b, xs):\n    a.work()\n    {}\n", "def f(a, b, xs):\n    a.work()\n    return {}\n"]
    frames = frames[:1] if isinstance(ast.parse(before).body[0], ast.Assign | ast.AugAssign) else frames
    assert any((function.__name__, frame.format(after)) in edited(frame.format(before)) for frame in frames)


def test_edits_keep_comments_and_line_endings():
    text = 'def f(é, xs):  # café\r\n\tfor x in xs:\r\n\t\tif "é" < x:  # note\r\n\t\t\té += 1\r\n\t\treturn é'
    results = edited(text)
    assert ("other_comparison", text.replace("<", "<=")) in results
    assert ("move_out_after", text.replace("\t\treturn é", "\treturn é\r\n")) in [
        (rule, result.replace("\r\n\r\n", "\r\n")) for rule, result in results
    ]
    assert all("# café" in result and "\n" not in result.replace("\r\n", "") for _, result in results)
