"""Words for a test that failed."""

import re
from collections.abc import Iterable

from grader.kinds.suite.model import Problem
from grader.results.failures import what_happened
from grader.sandbox.wire import Failure

MAX_DETAIL = 300

# What tests cannot do across the sandbox's edge, by the text of the error that it leads to.
_OUT_OF_REACH = {
    r"source code|was expected, got|__(file|code|globals|closure|wrapped)__": "Tests cannot inspect a student's "
    "source; `forbid` and `require` can.",
    r"No module named|No code object|get_code|Error while finding module": "Tests can import the student's file, the "
    "installed packages, and whatever is listed in `tests`, `hidden_tests` or `files`. They cannot run the student's "
    "file as a script; `kind: program` does that.",
    r"No such file|can't open file": "Tests can read only what is listed in `tests`, `hidden_tests` or `files`, "
    "which never includes the student's file. `forbid` and `require` can check its source.",
    r"async def functions are not": "Write it with `asyncio.run` or `unittest.IsolatedAsyncioTestCase`.",
    r"fixture '\w+' not found|FixtureLookupError": "No plugin of pytest's is loaded.",
}


def for_student(problem: Problem, packages: Iterable[str]) -> str:
    call, failure = problem.call, problem.failure
    if problem.missing:
        return f"{code(problem.missing)} is not defined."
    if not problem.from_test:
        # A call that came back is not the one that failed.
        subject = code(call.text) if call and call.gave is None else "Your code"
        what, advice = what_happened(failure, packages)
        where = f" ({str(failure.frames[-1])[:200]})" if failure.frames else ""
        return f"{subject} {what}{where}. {advice}".strip()
    if failure.type == "DocTestFailure":
        got, wanted = (code(text) if text else "nothing" for text in problem.compared)
        return f"This shows {got}, and the test wants {wanted}."
    if call and call.gave and problem.wanted:
        return f"{code(call.text)} gave {code(call.gave)}, and the test wants {code(problem.wanted)}."
    last_call = f" Its last call, {code(call.text)}, gave {code(call.gave)}." if call and call.gave else ""
    return _what_the_test_said(failure) + last_call


def for_author(problem: Problem, packages: Iterable[str]) -> str:
    said = f"{problem.failure.type}: {problem.failure.text}"
    reasons = [reason for pattern, reason in _OUT_OF_REACH.items() if re.search(pattern, said)]
    told = for_student(problem, packages).replace("Your code", "The reference", 1)
    if problem.failure.cause in ("timeout", "waiting"):
        return f"{told.partition('. ')[0]}. If it needs more, set `limits.seconds`."
    return " ".join([told, *reasons[:1]])


def code(text: str) -> str:
    text = text.replace("`", "'")
    return f"`{text[:MAX_DETAIL]}…`" if len(text) > MAX_DETAIL else f"`{text}`"


def _what_the_test_said(failure: Failure) -> str:
    # Below its first line pytest repeats the call, with addresses that differ from run to run.
    text = re.sub(r"\n *\+ +(where|and) .*", "", failure.text)
    text = re.sub(r" at 0x[0-9a-fA-F]+|\s*Use -v to get more diff", "", text).strip()
    if failure.type in ("AssertionError", "Failed"):
        return f"The test says {code(text)}." if text else "The test's check failed."
    return f"The test stopped with {code(f'{failure.type}: {text}'.rstrip(': '))}."
