"""What is said of an answer that has a verdict, parts, a type or a message of its own."""

from typing import NamedTuple

from msgspec.structs import replace

from grader.key.verdicts import wanted
from grader.kinds.function.explain import subject
from grader.kinds.function.key import FunctionKey
from grader.sandbox.wire import Outcome
from grader.values.compare import difference, same
from grader.values.difference import describe
from grader.values.model import Checked, Comparison, Dict, Fields, List, Raised, Tuple, Value
from grader.values.show import as_python, type_of
from grader.values.tables import identity

MAX_PARTS = 8  # with more, a dict or tuple is a collection and has no parts to name


class Remark(NamedTuple):
    verdict: str  # gives no right value away
    detail: str = ""  # on the case that is shown

    def __str__(self) -> str:
        return f"{self.verdict} {self.detail}".strip()


def remark_on(exercise: FunctionKey, index: int, outcome: Outcome) -> Remark | None:
    """For a case that is wrong."""
    got, answers, name = outcome.output, exercise.cases[index].accepted, subject(exercise)
    match got, answers[0]:
        case Checked(), Checked():
            return _on_verdict(exercise, got)
        case Raised(exception, str(message)), Raised() as want if exception == want.exception:
            return Remark(f"{name} rightly raises `{exception}`, but with the wrong message: {_quoted(message)}.")
    if outcome.failure or exercise.routine.object:
        return None
    for answer in answers if exercise.comparison.exact_type else ():
        if (found := difference(got, answer, exercise.comparison)) and found.problem == "type":
            types = f"{type_of(found.got)}, where the exercise asks for {type_of(found.want)}"
            detail = f"On the case below it {describe(found)}." if found.path else ""
            return Remark(f"{name} gives the right value in the wrong type: {types}.", detail)
    return _on_parts(exercise, got, answers[0]) if len(answers) == 1 else None


def reached(exercise: FunctionKey, outcomes: list[Outcome]) -> str:
    """For code that meets its threshold on all of these."""
    check = exercise.routine.check
    found = [each.value.reached for each in outcomes if isinstance(each.value, Checked)]
    numbers = [each for each in found if each is not None]
    if not check or not numbers:
        return ""
    span = " to ".join(dict.fromkeys([f"{min(numbers):.4g}", f"{max(numbers):.4g}"]))
    return f"{subject(exercise)} reaches {span}, where {wanted(check)} is wanted."


def _on_verdict(exercise: FunctionKey, got: Checked) -> Remark:
    check, name = exercise.routine.check, subject(exercise)
    if check is None or got.reached is None:
        return Remark(f"{name} gives an answer that is not accepted. {got.message}".strip())
    number = f"{got.reached:.4g}"
    if float(number) in (check.at_least, check.at_most):
        number = repr(got.reached)  # it only just misses
    return Remark(f"{name} reaches {number}, where {wanted(check)} is wanted.")


def _on_parts(exercise: FunctionKey, got: Value, want: Value) -> Remark | None:
    comparison = exercise.comparison
    parts = [] if comparison.any_order else _parts(exercise.returns, got, want)
    wrong = [part for part in parts if not same(part.got, part.want, comparison)]
    right = [part for part in parts if part.name not in (each.name for each in wrong)]
    has_names = bool(exercise.returns) or isinstance(want, Fields)
    if not wrong or len(parts) > MAX_PARTS or not (right or has_names) or _only_misordered(got, want, comparison):
        return None
    first, name = wrong[0], subject(exercise)
    found = difference(first.got, first.want, comparison)
    assert found
    verdict = f"{name} gets {_listed(wrong)} wrong."
    if right:
        verdict = f"{name} gets {_listed(right)} right, and {_listed(wrong)} wrong."
    detail = f"For {first.name} it {describe(found)}."
    if exercise.has_one_answer:  # a dict's keys are part of that answer
        return Remark(verdict, detail) if has_names else None
    return Remark(f"On the case below, {verdict.replace('Your code', 'your code')}", detail)


class _Part(NamedTuple):
    name: str
    got: Value
    want: Value


def _parts(names: list[str], got: Value, want: Value) -> list[_Part]:
    """There are none unless the two have the same ones."""
    if isinstance(got, Tuple | List) and isinstance(want, Tuple | List) and len(got.items) == len(want.items):
        if len(names) == len(want.items):
            return list(map(_Part, (f"`{name}`" for name in names), got.items, want.items))
        if isinstance(want, Tuple):
            return list(map(_Part, (f"item `[{i}]`" for i in range(len(want.items))), got.items, want.items))
    if isinstance(got, Dict) and isinstance(want, Dict) and type(got) is type(want):
        given = {identity(key): item for key, item in got.pairs}
        if given.keys() == {identity(key) for key, _ in want.pairs}:
            return [_Part(_label(key, want), given[identity(key)], item) for key, item in want.pairs]
    return []


def _label(key: Value, holder: Dict) -> str:
    return f"`{key}`" if isinstance(holder, Fields) else f"`[{as_python(key, limit=40)}]`"


def _only_misordered(got: Value, want: Value, comparison: Comparison) -> bool:
    return same(got, want, replace(comparison, any_order=True))


def _listed(parts: list[_Part]) -> str:
    *others, last = (part.name for part in parts)
    return f"{', '.join(others)} and {last}" if others else last


def _quoted(text: str) -> str:
    return "`" + as_python(text, limit=200).replace("`", "'") + "`"
