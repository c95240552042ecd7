"""A failing case, as code that can be pasted into Python."""

import ast
import re

from grader.key.cases import Case
from grader.key.verdicts import wanted
from grader.kinds.function.key import FunctionKey
from grader.results.model import Example
from grader.sandbox.wire import Outcome
from grader.values.data import to_json_form
from grader.values.model import Checked, Value
from grader.values.show import as_python, clipped, imports_for, kind_of

ONE_LINE = 110
MAX_CODE = 20_000
MAX_INPUTS = 7_500  # characters, for all of a case's; with more, a report would cut off the call
MAX_VALUE = 2_000
GLIMPSE = 60  # characters of a value that is too large to show
MAX_ANSWERS = 5  # one more than a report shows, so that it can say that there are others
DIGITS = 6


def example_of(exercise: FunctionKey, index: int, outcome: Outcome) -> Example:
    case, failure = exercise.cases[index], outcome.failure
    has_value = failure is None or failure.cause in ("shape", "changed")
    digits: int | None = DIGITS
    is_whole = fits(outcome.value)
    if is_whole and any(_shown(outcome.value, DIGITS) == _shown(answer, DIGITS) for answer in case.accepted):
        digits = None  # the difference lies further out
    if has_value:
        got = _shown(outcome.value, digits)
    else:
        assert failure
        got = f"{failure.type}: {failure.text}".rstrip(": ") if failure.cause == "exception" else "no answer"
    expected = [_wanted(exercise, answer, digits) for answer in case.accepted[:MAX_ANSWERS]]
    note = ""
    if exercise.answer_kind and failure and failure.cause != "changed":
        expected = [exercise.answer_kind.replace("`", "")]
    elif exercise.is_read:
        note = "These are not the answers as they are returned, but what the exercise reads from them."
    return Example(
        case=index,
        code=clipped(code_of(exercise, case), MAX_CODE),
        expected=expected,
        got=got,
        value=to_json_form(outcome.value) if has_value and is_whole else None,
        printed=outcome.printed,
        hidden=case.hidden,
        note=note,
    )


def _wanted(exercise: FunctionKey, answer: Value, digits: int | None) -> str:
    check = exercise.routine.check
    if check is None or not isinstance(answer, Checked):
        return _shown(answer, digits)
    if bounds := wanted(check):
        return f"an answer that reaches {bounds}" if check.function else bounds
    return f"any right answer, such as {_shown(answer, digits)}"


def code_of(exercise: FunctionKey, case: Case) -> str:
    routine, inputs = exercise.routine, exercise.routine.passed_on(case.inputs)
    call, steps = routine.call.strip(), case.steps if routine.object else []
    sources = {name: as_python(value) for name, value in inputs.items() if not (routine.object and name == "steps")}
    is_whole = sum(map(len, sources.values())) <= MAX_INPUTS
    if not is_whole:
        sources |= {name: _glimpse(inputs[name]) for name, source in sources.items() if len(source) > ONE_LINE}
    mentions = [node for node in ast.walk(ast.parse(call)) if isinstance(node, ast.Name) and node.id in sources]
    once_each = sorted(node.id for node in mentions) == sorted(sources) and not routine.unchanged
    lines = [f"{name} = {source}" for name, source in sources.items() if name not in routine.code]
    lines += [*routine.setup.strip().splitlines(), *(f"{name} = {sources[name]}" for name in routine.code)]
    is_plain = once_each and is_whole and not routine.setup and not routine.code
    if is_plain and len(call) + sum(map(len, sources.values())) <= ONE_LINE and _only_arguments(call, sources):
        text = call.encode()
        for node in sorted(mentions, key=lambda node: -node.col_offset):
            text = text[: node.col_offset] + sources[node.id].encode() + text[node.end_col_offset :]
        call, lines = text.decode(), []
    code = "\n".join([*lines, f"{routine.object} = {call}" if routine.object else call, *steps])
    return imports_for(code) + code


def _only_arguments(call: str, names: dict[str, str]) -> bool:
    """Whether each input stands alone between commas, where any value can take its place without brackets."""
    return "\n" not in call and all(re.search(rf"[(,=]\s*{name}\s*[,)]", call) for name in names)


def fits(value: Value) -> bool:
    """Whether a report shows all of it, as an answer."""
    return len(as_python(value, DIGITS, MAX_VALUE)) < MAX_VALUE


def _shown(value: Value, digits: int | None) -> str:
    return as_python(value, digits, MAX_VALUE) if isinstance(value, str) or fits(value) else _glimpse(value)


def _glimpse(value: Value) -> str:
    if isinstance(value, Checked):
        return _glimpse(value.answer)
    start = re.sub(r",[^,]*…$", ", …", as_python(value, DIGITS, GLIMPSE))
    return f"{start}  # {kind_of(value).replace('`', '')}, too large to show"
