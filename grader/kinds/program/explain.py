"""Words for what is wrong with one run of a program."""

from collections.abc import Iterable

from msgspec.structs import replace

from grader.kinds.program.compare import Fault, fault_beside
from grader.kinds.program.key import ProgramKey, RunCase
from grader.kinds.program.readings import judged_text
from grader.kinds.program.text import TextDifference, Token
from grader.results.failures import what_happened
from grader.sandbox.wire import Failure, Ran
from grader.values.show import clipped

ONLY_HIDDEN = "It is right on the practice cases, but not on a hidden one. Try other inputs that the exercise allows."
CARRIED = "Its only fault is a mistake that is charged in an earlier exercise, so it costs nothing here."

# Where the words for a function do not fit a program.
_STOPS = {
    "input": "keeps asking after the input has ended. Check that its loop can end, and name the error after `except`.",
    "huge": "prints far more than it should. Look for a loop that never ends.",
    "exit": "ended Python abruptly. Use `sys.exit`.",
}
_ONLY = {"case": "Only the capitals differ.", "spacing": "Only the spaces or line breaks differ."}


def explain(exercise: ProgramKey, case: RunCase, ran: Ran, fault: Fault, packages: Iterable[str]) -> str:
    right, file = case.right, f"`{exercise.file}`"
    assert right
    if ran.failure and fault.about == "failure":
        return failure(exercise, ran.failure, packages)
    if fault.about == "pattern":
        return f"What {file} prints does not have the form that is asked for. One right output is below."
    if fault.about == "asking":
        return f"{file} ends where it should ask for more input."
    if fault.about == "exception" and right.failure:
        return f"{file} should end by raising `{right.failure.type}` here."
    if fault.about == "status":
        advice = f"`sys.exit({right.status})` ends a program with that status."
        return f"{file} prints the right text, but its exit status is {ran.status}, not {right.status}. {advice}"
    if fault.difference is None:
        wrong = "should not write" if fault.file in ran.files else "does not write"
        return f"{file} {wrong} `{fault.file}` here."
    if fault.about == "file":
        texts = ran.files[fault.file], right.files[fault.file]
        sentence = f"In `{fault.file}`, {file} {_instead('writes', *texts, fault.difference)}."
    elif fault.difference.got is None and exercise.leniency.pattern and judged_text(fault.got).strip():
        sentence = f"{file} does not print {_line(judged_text(fault.wanted), fault.difference.wanted)}, or its like."
    else:
        sentence = f"{file} {_instead('prints', judged_text(fault.got), judged_text(fault.wanted), fault.difference)}."
    return " ".join([sentence, *_remarks(exercise, ran, right, fault)][:2])


def failure(exercise: ProgramKey, cause: Failure, packages: Iterable[str]) -> str:
    where = f" ({str(cause.frames[-1])[:200]})" if cause.frames else ""
    if cause.type == "EOFError":
        told = "asks for more input than this case has. It may have refused a good answer, or ask once too often."
    elif cause.cause == "syntax":
        told = f"cannot run, as there is a syntax error: {cause.text.rstrip('.?')}{where}."
    else:
        what, advice = what_happened(cause, packages)
        told = _STOPS.get(cause.cause) or f"{what}{where}. {advice}"
    return f"`{exercise.file}` {told}".strip()


def _instead(verb: str, got: str, wanted: str, difference: TextDifference) -> str:
    if not got.strip():
        return f"{verb} nothing, where {_line(wanted, difference.wanted)} is expected"
    if difference.got is None and _starts_a_line(wanted, difference.wanted):
        return f"stops before it {verb} {_line(wanted, difference.wanted)}"
    if difference.wanted is None and _starts_a_line(got, difference.got):
        return f"{verb} {_line(got, difference.got)} where nothing more is expected"
    return f"{verb} {_line(got, difference.got)} where {_line(wanted, difference.wanted)} is expected"


def _starts_a_line(text: str, token: Token | None) -> bool:
    return token is not None and not text[: token.start].rpartition("\n")[2].strip()


def _line(text: str, token: Token | None) -> str:
    """The line with the token, or the last one, quoted."""
    text = text.rstrip()
    at = token.start if token else len(text)
    start = text.rfind("\n", 0, at) + 1
    line = text[max(start, at - 60) :].partition("\n")[0].rstrip().replace("`", "'")
    return f"`{'…' if at - 60 > start else ''}{clipped(line, 100)}`" if line else "an empty line"


def _remarks(exercise: ProgramKey, ran: Ran, right: Ran, fault: Fault) -> list[str]:
    remarks = []
    for forgiven, remark in _ONLY.items():
        lenient = replace(exercise, leniency=replace(exercise.leniency, **{forgiven: True}))
        if fault_beside(lenient, ran, right) is None:
            remarks.append(remark)
    read, needed = ("".join(piece.text for piece in run.pieces if piece.kind == "typed") for run in (ran, right))
    if len(read) < len(needed) and fault.about == "printed":
        lines, wanted = read.count("\n"), needed.count("\n")
        remarks.append(f"It reads {lines} of the {wanted} lines that are typed." if lines else "It reads no input.")
    return remarks
