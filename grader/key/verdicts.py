"""An answer that is not one value is judged by a threshold or by the author's check. This reads the verdict."""

from collections.abc import Callable

from grader.sandbox.wire import Check, Outcome, Routine
from grader.values.model import Checked, Function, Opaque, Raised, Value
from grader.values.parts import number, walk
from grader.values.show import clipped, kind_of

ANSWER = "_answer"  # its name among the inputs of the check
CHECK_SECONDS = 10  # for one answer, or this many times the exercise's limit
SLACK = 1e-12  # so that 0.1 + 0.7 is at least 0.8
MAX_MESSAGE = 400
UNUSABLE = "It cannot be checked, so it is likely not of the form that the exercise asks for."

# Runs the author's check, wherever it is safe to.
Run = Callable[[Routine, dict[str, Value]], Outcome]


def checked(routine: Routine, inputs: dict[str, Value], outcome: Outcome, run: Run) -> Outcome:
    """`outcome`, with the verdict in its value. The rest of the grader then compares it as it does any other."""
    check, answer = routine.check, outcome.value
    if check is None or outcome.failure:
        return outcome
    if check.function is None:
        verdict = _measured(check, answer, answer)
    elif opaque := next((part for part in walk(answer) if isinstance(part, Opaque)), None):
        verdict = Checked(answer, False, f"It holds {kind_of(opaque)}, which the exercise does not ask for.")
    else:
        verdict = _read(check, answer, run(*request(routine, inputs, answer)))
    return Outcome(verdict, printed=outcome.printed, shape=outcome.shape)


def request(routine: Routine, inputs: dict[str, Value], answer: Value) -> tuple[Routine, dict[str, Value]]:
    """The call of the check, and its inputs. One that is code for the student's side goes as its text."""
    check = routine.check
    assert check and check.function
    arguments = {name: inputs[name] for name in check.inputs}
    arguments |= {name: v.source for name, v in arguments.items() if name in routine.code and isinstance(v, Function)}
    call = f"{check.function}({', '.join([ANSWER, *(f'{name}={name}' for name in arguments)])})"
    seconds = CHECK_SECONDS * max(1, routine.seconds)
    asking = Routine(call, [check.function], raises=["AssertionError"], messages=True, seconds=seconds)
    return asking, {ANSWER: answer, **arguments}


def wanted(check: Check) -> str:
    """Such as "at least 0.8"."""
    bounds = (("at least", check.at_least), ("at most", check.at_most))
    return " and ".join(f"{words} {bound:g}" for words, bound in bounds if bound is not None)


def _read(check: Check, answer: Value, said: Outcome) -> Checked:
    match said.output:
        case str(message) | Raised(message=str(message)):
            return Checked(answer, False, clipped(message.strip(), MAX_MESSAGE))
        case False:
            return Checked(answer, False)
        case _ if said.failure:
            return Checked(answer, False, UNUSABLE)
        case measure if wanted(check):
            return _measured(check, answer, measure)
        case True | None:
            return Checked(answer, True)
    return Checked(answer, False, UNUSABLE)


def _measured(check: Check, answer: Value, measure: Value) -> Checked:
    reached = number(measure)
    if isinstance(reached, bool) or not isinstance(reached, int | float) or abs(reached) > 1e308:
        return Checked(answer, False, f"It is {kind_of(measure)}, where a finite number is wanted.")
    slack = SLACK * abs(reached)
    is_enough = check.at_least is None or reached + slack >= check.at_least
    is_within = check.at_most is None or reached - slack <= check.at_most
    return Checked(answer, is_enough and is_within, reached=float(reached))
