"""What a student is told when a function is missing, fails, or carries another's fault."""

import re

from grader.diagnosis import clues
from grader.key.model import Key
from grader.kinds.function.key import FunctionKey
from grader.kinds.function.observation import NOT_RUN, Observation
from grader.results.failures import what_happened
from grader.results.model import Status
from grader.sandbox.wire import Definition, Failure, Outcome, Place, Skipped, heading_in
from grader.spelling import near
from grader.submission import outline
from grader.submission.model import Submission
from grader.values.parts import length
from grader.values.show import kind_of


def subject(exercise: FunctionKey) -> str:
    """Of several functions, the fault may lie in any."""
    if heading_in(exercise.functions[0]):
        return "Your plot"
    return f"`{exercise.functions[0]}`" if len(exercise.functions) == 1 else "Your code"


def failure(key: Key, exercise: FunctionKey, submission: Submission, seen: Observation, index: int) -> str:
    """For a case that gave no value."""
    outcome = seen.outcomes.get(exercise.id, [NOT_RUN] * (index + 1))[index]
    failure = outcome.failure
    assert failure
    if failure.cause == "shape" and exercise.answer_kind:
        return f"{subject(exercise)} gives {kind_of(outcome.value)}, where {exercise.answer_kind} is wanted."
    what, advice = what_happened(failure, key.packages)
    advice = clues.about_name(submission, failure) or advice
    if failure.type == "IndexError" and any(length(value) == 0 for value in exercise.cases[index].inputs.values()):
        advice = "The case below has an empty input."
    if failure.type == "TypeError" and not failure.frames:
        advice = _signature_advice(exercise, seen) or advice
    unknown = re.match(r"name '(\w+)' is not defined", failure.text) if failure.type == "NameError" else None
    if unknown and (skipped := _skipped_definition(seen, unknown[1])):
        advice = f"The statement that defines `{unknown[1]}` ({_place(skipped.place)}) was skipped: fix that first."
    where = f" ({_place(failure.frames[-1])})" if failure.frames else ""
    return f"{subject(exercise)} {what}{where}. {advice}".strip()


def absence(
    key: Key, exercise: FunctionKey, submission: Submission, seen: Observation
) -> tuple[Status, str, Place | None] | None:
    """Why there is nothing to judge, if that is so."""
    if submission.main is None:
        return "error" if submission.problem else "missing", submission.problem or submission.no_code, None
    if seen.failure:
        what, advice = what_happened(seen.failure, key.packages)
        return _status(seen.failure), f"Your file {what} while it was loading. {advice}".strip(), None
    for name in exercise.functions:
        definition, skipped = seen.loaded.definitions.get(name), _skipped_definition(seen, name)
        heading = heading_in(name)
        if heading and not (definition and _has_figure(definition, heading, submission)):
            return _nothing_drawn(key, heading, submission, seen)
        if definition and not definition.empty:
            continue
        if name in submission.idle:
            return "missing", submission.idle[name], None
        if skipped:
            what, _ = what_happened(skipped.failure, key.packages)
            advice = _load_advice(key, skipped.failure)
            place = skipped.failure.frames[-1] if skipped.failure.frames else skipped.place
            return _status(skipped.failure), f"`{name}` {what} ({_place(place)}). {advice}".strip(), place
        if stopped := _stopped_while_defining(name, submission, seen):
            what, _ = what_happened(stopped.failure, key.packages)
            message = f"`{name}` did not get its value: the statement at {_place(stopped.place)} {what}."
            return _status(stopped.failure), f"{message} {_load_advice(key, stopped.failure)}", stopped.place
        stub = definition.place if definition else None
        if stub and (finished := clues.finished_elsewhere(submission, name, stub)):
            message = f"You wrote `{name}` at {_place(finished)}, but the empty one at {_place(stub)} replaces it."
            return "missing", f"{message} Delete the empty one.", stub
        missing = f"`{exercise.signatures[name]}` is {'not written yet' if definition else 'not defined'}."
        advice = _near_miss(name, seen.loaded.others, bool(definition))
        if not advice and not definition and _is_indented(name, submission):
            advice = "Its definition is indented, inside another block: start it at the left margin."
        return "missing", f"{missing} {advice}".strip(), None
    # To diagnose the code of a "find the bug" exercise would be to solve it.
    if clues.is_as_given(submission, exercise.functions, key.starter.values()):
        return "missing", f"{subject(exercise)} is still as it was handed out.", None
    return None


def only_hidden(outcomes: list[Outcome]) -> str:
    """Says nothing that the code could have chosen once it had seen a hidden input."""
    slow = any(each.failure and each.failure.cause in ("timeout", "waiting") for each in outcomes)
    return (
        f"Right only on the practice cases: it {'runs out of time' if slow else 'fails'} on hidden cases of the same "
        "kind. Check that it follows the rule in general, and not just for the inputs that you have seen."
    )


def after_other_calls(exercise: FunctionKey) -> str:
    return (
        f"{subject(exercise)} is right when it is tested alone, but failed a hidden case after the calls of the other "
        "exercises. Look for something that is kept between calls, such as a cached list that a caller changes."
    )


def carried(exercise: FunctionKey, exercises: list[str], whole: bool) -> str:
    names = _used(exercise, exercises)
    if whole:
        return f"This goes wrong only through the fault in {names}, which is not charged again here."
    return f"The fault in {names} is not charged again here, but this exercise shows another as well."


def missed(exercise: FunctionKey, exercises: list[str]) -> str:
    names = _used(exercise, exercises)
    return f"It passes with the reference's {names} in place of yours, so look there and at how it is called."


def _used(exercise: FunctionKey, exercises: list[str]) -> str:
    return " and ".join(f"`{name}`" for name, owner in exercise.uses.items() if owner in exercises)


def _has_figure(definition: Definition, heading: str, submission: Submission) -> bool:
    """Under the heading; or anywhere, in a file that lacks the heading."""
    has_heading = any(cell.is_under(heading) for cell in submission.modules[submission.main or ""])
    return definition.place is not None if has_heading else not definition.empty


def _nothing_drawn(
    key: Key, heading: str, submission: Submission, seen: Observation
) -> tuple[Status, str, Place | None]:
    message = f"Nothing is drawn under `{heading}`."
    cells = {cell.number for cell in submission.modules[submission.main or ""] if cell.is_under(heading)} - {None}
    for skipped in seen.loaded.skipped:
        if skipped.place.cell in cells:
            what, advice = what_happened(skipped.failure, key.packages)
            message += f" The statement at {_place(skipped.place)} {what}. {advice}"
            return _status(skipped.failure), message.strip(), skipped.place
    return "missing", message, None


def _place(place: Place) -> str:
    return str(place)[:200]


def _status(failure: Failure) -> Status:
    return "timeout" if failure.cause in ("timeout", "waiting") else "error"


def _skipped_definition(seen: Observation, name: str) -> Skipped | None:
    return next((skipped for skipped in reversed(seen.loaded.skipped) if name in skipped.names), None)


def _stopped_while_defining(name: str, submission: Submission, seen: Observation) -> Skipped | None:
    """A statement that ran out of time or memory, if the student's code does set `name` somewhere."""
    slow = [each for each in seen.loaded.skipped if each.failure.cause in ("timeout", "waiting", "memory")]
    cells = (cell for cells in submission.modules.values() for cell in cells)
    return slow[0] if slow and any(outline.assigns(cell.text, name) for cell in cells) else None


def _load_advice(key: Key, failure: Failure) -> str:
    if _status(failure) != "timeout":
        return what_happened(failure, key.packages)[1]
    return f"Your whole file may take {key.load_limit:g} s to load: look for a loop that never ends, or do less work."


def _near_miss(name: str, others: list[str], defined: bool) -> str:
    if method := next((other for other in others if other.endswith(f".{name}")), None):
        return f"You have the method `{method[:160]}`: it must be a function at the top level of the file."
    functions = {other.lower().replace("_", ""): other[:80] for other in others if "." not in other}
    if defined or not functions:
        return ""

    wanted = name.lower().replace("_", "")
    close = near(wanted, functions) or [each for each in functions if wanted in each]
    return f"You have `{functions[close[0]]}`: if that is it, rename it to `{name}`." if close else ""


def _is_indented(name: str, submission: Submission) -> bool:
    pattern = rf"(?m)^[ \t]+(?:def|class) {re.escape(name)}\b"
    return any(re.search(pattern, cell.text) for cell in submission.modules[submission.main or ""])


def _signature_advice(exercise: FunctionKey, seen: Observation) -> str:
    for name, wanted in exercise.signatures.items():
        definition = seen.loaded.definitions.get(name)
        if definition and definition.signature and definition.signature != wanted:
            return f"You defined `{definition.signature[:200]}`, and the exercise asks for `{wanted}`."
    return ""
