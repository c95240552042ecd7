"""Words for code that gave no value: what happened, and what to try."""

import re
from collections.abc import Iterable, Iterator

from grader.results import excerpts
from grader.results.model import Note
from grader.sandbox.wire import Cause, Failure, Skipped
from grader.submission.model import Submission

MAX_NOTES = 20

# What the code did, and what to try.
_CAUSES: dict[Cause, tuple[str, str]] = {
    "timeout": ("ran out of time", "Look for a loop that never ends, or work that is repeated."),
    "waiting": ("ran out of time while waiting", "Take out `sleep` and anything else that waits."),
    "input": (
        "called `input()`",
        "No one is at the keyboard while it is graded: use the function's arguments.",
    ),
    "exit": ("ended the program", "Take out `exit()`, `quit()` and the like, and use `return`."),
    "crash": ("crashed Python itself", "Look for endless recursion, or low-level calls such as `ctypes`."),
    "memory": ("ran out of memory", "Look for a list that grows without end, or a very large array."),
    "disk": ("wrote too much to disk", "No exercise needs that many files."),
    "threads": ("started too many threads", "No exercise needs them."),
    "garbled": ("wrote into the grader's own channel", "Only what a function returns is marked."),
    "huge": (
        "gave a value that is far too large, is nested too deeply or contains itself",
        "Check what it returns.",
    ),
    "skipped": ("was not run, as earlier code had to be stopped", "Fix that first."),
}


_ADVICE = {
    "RecursionError": "The function keeps calling itself: check that its stopping case is always reached.",
    "PermissionError": "Graded code cannot use the network, start programs or touch files outside its own folder.",
    "FileNotFoundError": "That file is not there while the code is graded.",
    "ZeroDivisionError": "Check what happens when that divisor is 0.",
    "UnboundLocalError": "The function reads that variable before it has set it.",
    "NotImplementedError": "That part is not written yet.",
}


_ARRAY_AS_LIST = r"The truth value of an|'numpy.ndarray' object has no attribute '(count|index|append|pop|remove)'"


_NOT_A_LIST = "A numpy array is not a list: `len(a) == 0` asks whether it is empty, and `a.tolist()` makes a list."


def what_happened(failure: Failure, packages: Iterable[str]) -> tuple[str, str]:
    """A phrase that follows its subject, and advice. `packages` are those that students may use."""
    text = failure.text[:400]
    if failure.cause == "package":
        *others, last = "the standard library", *packages
        allowed = f"{', '.join(others)} and {last}" if others else last
        return f"needs `{text}`, which is not allowed here", f"You may use {allowed}."
    if failure.cause == "syntax":
        return f"has a syntax error: {text.rstrip('.?')}", "Python cannot read that block, so it was left out."
    if failure.cause == "changed":
        return f"changes its input `{text}`", "The caller still needs it: work on a copy."
    if failure.cause == "shape":
        return "gives the wrong shape of answer", "Compare it with what is wanted, below."
    if failure.cause == "exception":
        detail = f"{failure.type[:60]}: {text}".rstrip(": ").replace("`", "'")
        as_list = re.match(_ARRAY_AS_LIST, text)
        return f"raised `{detail}`", _NOT_A_LIST if as_list else _ADVICE.get(failure.type, "")
    return _CAUSES[failure.cause]


def _first_causes(skipped: list[Skipped]) -> Iterator[Skipped]:
    lost: set[str] = set()
    for statement in skipped:
        failure = statement.failure
        undefined = re.match(r"name '(\w+)'", failure.text) if failure.type == "NameError" else None
        if not (undefined and undefined[1] in lost):
            yield statement
        lost.update(statement.names)


def skipped_notes(skipped: list[Skipped], submission: Submission, packages: Iterable[str]) -> list[Note]:
    """A note for each top-level statement that could not be run, but for those that only lack another's result."""
    skipped = list(_first_causes(skipped))
    notes = []
    for statement in skipped[:MAX_NOTES]:
        what, advice = what_happened(statement.failure, packages)
        message = f"Skipped the statement at {str(statement.place)[:200]}: it {what}. {advice}".strip()
        notes.append(Note(message, excerpts.around(submission, statement.place, 1)))
    if len(skipped) > MAX_NOTES:
        notes.append(Note(f"At least {len(skipped) - MAX_NOTES} more statements were skipped."))
    return notes
