"""Says why a test failed, from the exception that ended it."""

import doctest
import linecache
from collections.abc import Sequence
from traceback import walk_tb
from typing import Any

from grader.kinds.suite.model import Problem
from grader.kinds.suite.trusted import TrustedEnd, show
from grader.sandbox.wire import Failure
from grader.values.convert import clean

MAX_TEXT = 1_000


def explain(error: BaseException, end: TrustedEnd, folder: str, compared: Sequence[Any] = ()) -> Problem:
    """`compared` are the two sides of the test's last failed `assert a == b`."""
    error = getattr(error, "failures", [error])[0] if type(error).__module__ == "_pytest.doctest" else error
    if isinstance(error, doctest.DocTestFailure):
        failure = Failure("exception", "AssertionError", clean(f"It printed {error.got.strip()!r}", MAX_TEXT))
        return Problem(failure, end.last_call, error.example.want.strip(), error.example.source.strip(), end.printed)
    if isinstance(error, doctest.UnexpectedException):
        error = error.exc_info[1]
    call, line = end.last_call, ""
    for frame, number in walk_tb(error.__traceback__):
        if frame.f_code.co_filename.startswith(folder):
            line = linecache.getline(frame.f_code.co_filename, number).strip()
        elif frame.f_code.co_name == "assertEqual" and frame.f_globals["__name__"] == "unittest.case":
            compared = frame.f_locals["first"], frame.f_locals["second"]
    if raised := end.failure_behind(error):
        return Problem(raised, call, None, line, end.printed)
    sides, wanted = [show(side) for side in compared], None
    if call and call.gave and sides.count(call.gave) == 1 and isinstance(error, AssertionError):
        wanted = sides[1 - sides.index(call.gave)]
    return Problem(Failure("exception", type(error).__name__, _text(error)), call, wanted, line, end.printed)


def _text(error: BaseException) -> str:
    try:
        return clean(str(error), MAX_TEXT)
    except Exception:  # it holds an object of the student's that cannot be shown
        return ""
