"""Compares what a program did on one case with what the reference did, or a known mistake."""

import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.kinds.program.key import ProgramKey, RunCase
from grader.kinds.program.readings import Reading, judged_text, plain_reading, readings
from grader.kinds.program.text import TextDifference, first_difference, search_flags
from grader.sandbox.wire import Ran


class Fault(Struct, frozen=True):
    """The first thing that is wrong with a run."""

    about: Literal["failure", "printed", "pattern", "asking", "exception", "status", "file"]
    got: Reading
    wanted: Reading
    difference: TextDifference | None = None  # in the printed text, or in the file
    file: str = ""


def is_still_asking(ran: Ran, fault: Fault) -> bool:
    """Whether the run only ran out of typed lines, and its fault lies before that."""
    return ran.failure is not None and ran.failure.type == "EOFError" and fault.about != "failure"


def fault_in(exercise: ProgramKey, case: RunCase, ran: Ran) -> Fault | None:
    assert case.right
    return None if ran == case.right else fault_beside(exercise, ran, case.right, case.matches)


def fault_beside(exercise: ProgramKey, ran: Ran, model: Ran, matches: str | None = None) -> Fault | None:
    is_left_asking = runs_out_of_input(model)
    if is_left_asking:  # no one would see what either does after that
        ran, model = _until_input_ends(ran), _until_input_ends(model)
    wanted = plain_reading(model)
    if ran.failure and _exception(ran) != _exception(model):
        return Fault("failure", plain_reading(ran), wanted)
    if matches is None:
        got, difference = _nearest_reading(exercise, ran, judged_text(wanted))
        if difference:
            return Fault("printed", got, wanted, difference)
    else:
        got = plain_reading(ran)
        if not any(re.search(matches, judged_text(each), search_flags(exercise.leniency)) for each in readings(ran)):
            return Fault("pattern", got, wanted)
    if is_left_asking:
        return None if any(piece.kind == "end" for piece in ran.pieces) else Fault("asking", got, wanted)
    if _exception(ran) != _exception(model):
        return Fault("exception", got, wanted)
    if exercise.judges_status and ran.status != model.status:
        return Fault("status", got, wanted)
    for name in exercise.writes:
        if (name in ran.files) != (name in model.files):
            return Fault("file", got, wanted, file=name)
        whole_text = replace(exercise.leniency, pattern=None)
        if difference := first_difference(ran.files.get(name, ""), model.files.get(name, ""), whole_text):
            return Fault("file", got, wanted, difference, name)
    return None


def runs_out_of_input(ran: Ran) -> bool:
    """Whether it was still asking when the case had no more lines."""
    return ran.failure is not None and (ran.failure.type == "EOFError" or ran.failure.cause == "input")


def _until_input_ends(ran: Ran) -> Ran:
    for index, piece in enumerate(ran.pieces):
        if piece.kind == "end":
            # A program that reads all its input at once meets the end before it prints anything.
            was_prompted = index > 0 and ran.pieces[index - 1].kind != "typed"
            if was_prompted:
                return Ran(ran.pieces[: index + 1])
    return replace(ran, failure=None) if runs_out_of_input(ran) else ran


def _exception(ran: Ran) -> str | None:
    if ran.failure is None:
        return None
    return ran.failure.type if ran.failure.cause == "exception" else ran.failure.cause


def _nearest_reading(exercise: ProgramKey, ran: Ran, wanted: str) -> tuple[Reading, TextDifference | None]:
    """One that is right, or else the one that stays right for longest."""
    tried = []
    for reading in readings(ran):
        difference = first_difference(judged_text(reading), wanted, exercise.leniency)
        if difference is None:
            return reading, None
        tried.append((reading, difference))
    return max(tried, key=lambda each: each[1].agreed)
