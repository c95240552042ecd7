"""A failing case as it would look in a terminal, with the first difference marked."""

import shlex

from grader.kinds.program.compare import Fault, is_still_asking
from grader.kinds.program.key import ProgramKey
from grader.kinds.program.readings import Reading, judged_text
from grader.kinds.program.text import Token
from grader.results.model import Example, Screen, Span
from grader.sandbox.wire import Piece, Ran
from grader.values.show import clipped

LINES_BEFORE, LINES_AFTER = 12, 6  # of the mark
LINE_LENGTH = 160
MAX_FILES = 3
ENDS_SHOWN = 3  # of a program that asks for ever
VALUE_LENGTH = 1_000


def example_of(exercise: ProgramKey, index: int, ran: Ran, fault: Fault) -> Example:
    case = exercise.cases[index]
    assert case.right
    command = shlex.join(["python", exercise.file, *case.run.argv])
    given = list(case.run.files.items())[:MAX_FILES]
    screens = [Screen(f"`{name}` at the start", _lines([Span("printed", text)])) for name, text in given]
    got, wanted = _spans(fault.got), _spans(fault.wanted)
    texts = judged_text(fault.got), judged_text(fault.wanted)
    if fault.about == "printed" and fault.difference:
        got, wanted = _marked(got, fault.difference.got), _marked(wanted, fault.difference.wanted)
    if ran.failure and ran.failure.cause == "input":
        ends = [place for place, piece in enumerate(fault.got) if piece.kind == "end"]
        got = _spans(fault.got[: max(ends[:ENDS_SHOWN], default=0) + 1])
    if ran.failure and not (ran.pieces or ran.failure.type):  # it was stopped, and what it had read is not known
        got = _spans([Piece("typed", case.run.stdin)])
    shows_status = fault.about == "status" or (exercise.judges_status and bool(case.right.status))
    start = [Span("note", f"$ {command}\n")]
    for title, spans, run in (("Expected", wanted, case.right), ("Yours", got, ran)):
        lines = _lines(start + spans) + _ending(run, shows_status, fault)
        screens.append(Screen(title, lines, is_compared=True))
    if fault.about == "file":
        screens += _files(fault, ran, case.right)
        texts = ran.files.get(fault.file, ""), case.right.files.get(fault.file, "")
    got_text, wanted_text = (clipped(text.rstrip(), VALUE_LENGTH) for text in texts)
    return Example(index, command, [wanted_text], got_text, hidden=case.hidden, screens=screens)


def _spans(reading: Reading) -> list[Span]:
    spans = []
    for before, piece, after in zip([None, *reading], reading, [*reading[1:], None], strict=False):
        if piece.kind != "end":
            spans.append(Span(piece.kind, piece.text))
        elif before and before.kind != "typed":
            has_own_break = after is not None and after.text.startswith("\n")
            spans.append(Span("note", "[end of input]" if has_own_break else "[end of input]\n"))
    return spans


def _ending(ran: Ran, shows_status: bool, fault: Fault) -> list[list[Span]]:
    if ran.failure is None:
        return [[Span("note", f"[exit status {ran.status}]", fault.about == "status")]] if shows_status else []
    if is_still_asking(ran, fault):
        return []
    if ran.failure.type:
        return [[Span("error", clipped(f"{ran.failure.type}: {ran.failure.text}".rstrip(": "), LINE_LENGTH))]]
    return [[Span("note", "[stopped]")]]


def _files(fault: Fault, ran: Ran, right: Ran) -> list[Screen]:
    marks = (fault.difference.wanted, fault.difference.got) if fault.difference else (None, None)
    screens = []
    for whose, run, mark in zip(("Expected", "Your"), (right, ran), marks, strict=True):
        if fault.file in run.files:
            spans = [Span("printed", run.files[fault.file])]
            lines = _lines(_marked(spans, mark) if fault.difference else spans)
        else:
            lines = [[Span("note", "[no such file]")]]
        screens.append(Screen(f"{whose} `{fault.file}`", lines, is_compared=True))
    return screens


def _marked(spans: list[Span], token: Token | None) -> list[Span]:
    """`token` counts characters in the printed spans alone. With None, the mark is at the end."""
    if token is None:
        return [*spans, Span("note", "[nothing more]", is_marked=True)]
    marked, offset = [], 0
    for span in spans:
        start, end = max(token.start - offset, 0), token.end - offset
        if span.kind == "printed":
            offset += len(span.text)
        if span.kind != "printed" or start >= len(span.text) or end <= 0:
            marked.append(span)
            continue
        middle = span.text[start:end]
        if middle == "\n":
            middle, end = "↵", start
        marked += [Span("printed", span.text[:start]), Span("printed", middle, True), Span("printed", span.text[end:])]
    return marked


def _lines(spans: list[Span]) -> list[list[Span]]:
    """Those around the mark, or else the last."""
    lines: list[list[Span]] = [[]]
    for span in spans:
        for number, text in enumerate(span.text.split("\n")):
            if number:
                lines.append([])
            if text:
                lines[-1].append(Span(span.kind, text, span.is_marked))
    if not lines[-1]:
        lines.pop()
    marks = (number for number, line in enumerate(lines) if any(span.is_marked for span in line))
    middle = next(marks, max(0, len(lines) - 1 - LINES_AFTER))
    first, last = max(0, middle - LINES_BEFORE), middle + LINES_AFTER + 1
    before = [lines[0], [Span("note", f"[{first - 1:,} more lines]")]] if first > 2 else lines[:first]
    after = [[Span("note", f"[{len(lines) - last:,} more lines]")]] if len(lines) > last + 1 else lines[last:]
    return [_narrowed(line) for line in before + lines[first:last] + after]


def _narrowed(line: list[Span]) -> list[Span]:
    mark = next((index for index, span in enumerate(line) if span.is_marked), 0)
    before = [
        Span(span.kind, span.text if len(span.text) <= LINE_LENGTH else "…" + span.text[-LINE_LENGTH // 3 :])
        for span in line[max(0, mark - 3) : mark]
    ]
    return before + [Span(span.kind, clipped(span.text, LINE_LENGTH), span.is_marked) for span in line[mark : mark + 5]]
