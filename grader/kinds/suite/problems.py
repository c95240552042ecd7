"""Says why a test failed, from the exception that ended it."""

import ast
import doctest
import linecache
from collections.abc import Sequence
from contextlib import suppress
from textwrap import dedent
from traceback import walk_tb
from typing import Any

from grader.kinds.suite.model import Call, Problem
from grader.kinds.suite.trusted import TrustedEnd, show
from grader.sandbox.wire import Failure
from grader.values.convert import clean

MAX_TEXT = 1_000
MAX_STATEMENT_LINES = 12
# unittest's checks that two values are alike, each with the names of those values.
_SIDES = {
    **dict.fromkeys(("assertEqual", "assertAlmostEqual", "assertCountEqual"), ("first", "second")),
    "assertIs": ("expr1", "expr2"),
}


def explain(error: BaseException, end: TrustedEnd, folder: str, compared: Sequence[Any] = ()) -> Problem:
    """`compared` are the two sides of the test's last failed `assert a == b`."""
    error = getattr(error, "failures", [error])[0] if type(error).__module__ == "_pytest.doctest" else error
    call, line = end.last_call, ""
    if isinstance(error, doctest.DocTestFailure):
        got, wanted = (clean(text.strip(), MAX_TEXT) for text in (error.got, error.example.want))
        failure, line = Failure("exception", "DocTestFailure"), error.example.source.strip()
        return Problem(failure, call, wanted, line, from_test=True, compared=[got, wanted])
    if isinstance(error, doctest.UnexpectedException):
        line = error.example.source.strip()
        error = error.exc_info[1]
    for frame, number in walk_tb(error.__traceback__):
        if frame.f_code.co_filename.startswith(folder):
            line = _statement(frame.f_code.co_filename, number)
        elif frame.f_code.co_name in _SIDES and frame.f_globals["__name__"] == "unittest.case":
            compared = [frame.f_locals[name] for name in _SIDES[frame.f_code.co_name]]
    if raised := end.failure_behind(error):
        return Problem(raised, call, None, line, end.printed)
    sides = [show(side) for side in compared] if isinstance(error, AssertionError) else []
    failure = Failure("exception", type(error).__name__, _text(error))
    return Problem(failure, call, _wanted(call, compared, sides, end), line, end.printed, True, sides)


def _wanted(call: Call | None, compared: Sequence[Any], sides: list[str], end: TrustedEnd) -> str | None:
    """The other side, if just one is what the last call gave, and the two can be told apart as they are shown."""
    if call is None or call.gave is None or len(set(sides)) != 2:
        return None
    others = [side for side, value in zip(sides, compared, strict=True) if value is not end.last_result]
    return others[0] if len(others) == 1 and not others[0].startswith("<") else None


def _statement(file: str, first: int) -> str:
    """With the lines on which it goes on."""
    lines = linecache.getlines(file)[first - 1 : first - 1 + MAX_STATEMENT_LINES]
    for count in range(1, len(lines) + 1):
        text = dedent("".join(lines[:count])).strip()
        with suppress(SyntaxError):
            ast.parse(f"{text} pass" if text.endswith(":") else text)
            return clean(text, MAX_TEXT)
    return clean("".join(lines[:1]).strip(), MAX_TEXT)


def _text(error: BaseException) -> str:
    try:
        return clean(str(error), MAX_TEXT)
    except BaseException:  # it holds an object of the student's that cannot be shown
        return ""
