"""What a result says of a repair. A student is told the place and the kind of thing there; the edit is for staff."""

import difflib
import hashlib
import keyword
import re
from collections.abc import Mapping, Sequence
from itertools import groupby

import msgspec
from msgspec.structs import replace

from grader.diagnosis.repair.sources import Change
from grader.key.model import Key
from grader.results import excerpts
from grader.results.model import ExerciseResult, Pointer, Repair, points, status_of
from grader.sandbox.wire import Place
from grader.submission.model import Submission
from grader.values.show import clipped

LINES_AROUND = 4
_EDITS = {1: "One small edit", 2: "Two small edits", 3: "Three small edits"}


def mended(
    key: Key, own: ExerciseResult, after: ExerciseResult, submission: Submission, changes: list[Change], share: float
) -> ExerciseResult:
    """`after` is the mended code's result, of which the student keeps at least `share`."""
    if after.status == "passed":
        effect = "would mend it"
    elif own.mistakes:
        titles = "; ".join(key.hints[mistake].title.rstrip(".") for mistake in own.mistakes)
        effect = f"would mend all but this ({titles})"
    else:
        effect = "would bring it much closer"
    score = max(own.score or 0, points(share * (after.score or 0)))
    result = _pointing(own, f"{_EDITS[len(changes)]} {effect}", submission, changes)
    return replace(result, score=score, status=status_of(score, own.max_score, otherwise=own.status))


def partly_mended(
    own: ExerciseResult, after: ExerciseResult, submission: Submission, changes: list[Change]
) -> ExerciseResult:
    gained = groups_gained(own, after)
    if not gained:
        return own
    noun = "test" if own.groups[0].test else "group"
    claim = f"One small edit would pass the {noun} “{gained[0]}”, though not all the others"
    return _pointing(own, claim, submission, changes)


def with_gap(own: ExerciseResult, submission: Submission, gap: Change) -> ExerciseResult:
    """No edit bears a gap out, so it earns nothing, and is told as no more than likely."""
    return _pointing(own, "A step may be missing", submission, [gap])


def groups_gained(before: ExerciseResult, after: ExerciseResult) -> list[str]:
    """None where a group is lost, or where the code passed none: then any constant may gain one."""
    pairs = list(zip(before.groups, after.groups, strict=False))
    if not any(old.passed for old, _ in pairs) or any(old.passed and not new.passed for old, new in pairs):
        return []
    return [new.name for old, new in pairs if new.passed and not old.passed]


def carried(own: ExerciseResult, after: ExerciseResult, shared: Sequence[tuple[str, Change]]) -> ExerciseResult:
    """`after` is the result once the `shared` edits are made, for each of which another exercise is charged."""
    causes = list(dict.fromkeys([*(charged for charged, _ in shared), *after.carried]))
    where = " and ".join(dict.fromkeys(str(_place(change)) for _, change in shared))
    if after.status == "passed":
        message = f"This goes wrong only through the fault at {where}, which is not charged again here."
        return replace(after, carried=causes, message=message, printed=own.printed)
    if (after.score, after.mistakes) == (own.score, own.mistakes):
        return own
    message = f"The fault at {where} is not charged again here, but this exercise shows another as well."
    verdict = {"status": after.status, "score": after.score, "groups": after.groups, "mistakes": after.mistakes}
    if after.mistakes:
        message = f"{after.message} {message}"
    if own.example and (after.example is None or after.example.case != own.example.case):
        own = replace(own, example=None, steps=[], trace=[])  # that case may show only the shared fault
    if after.status in ("error", "timeout") and not own.trace:
        verdict["status"] = "failed"
    return replace(own, **verdict, carried=causes, fix_first=[], fingerprint="", message=message)


def with_root_causes(own: ExerciseResult, others: Mapping[str, ExerciseResult]) -> ExerciseResult:
    """An exercise that turns out only to carry a fault is not one to fix first: the one that is charged is."""

    def causes(name: str) -> list[str]:
        other = others.get(name)
        return other.carried if other and other.status == "passed" else [name]

    first = dict.fromkeys(cause for name in own.fix_first for cause in causes(name))
    return replace(own, fix_first=[name for name in first if name != own.id])


def repair_of(before: Submission, after: Submission, changes: list[Change], reveal: bool) -> Repair:
    first = changes[0]
    beside_it = [change for change in changes if (change.file, change.cell) == (first.file, first.cell)]
    files = dict.fromkeys(change.file for change in changes)
    edit = [line for file in files for line in _difference(_text(before, file), _text(after, file))]
    return Repair(
        file=first.file,
        lines=sorted({line for change in beside_it for line in change.lines}),
        cell=first.cell,
        source=_text(after, first.file) if reveal else msgspec.UNSET,
        edit="\n".join(edit),
        likeness=_likeness(changes, edit),
    )


def _pointing(own: ExerciseResult, claim: str, submission: Submission, changes: list[Change]) -> ExerciseResult:
    changes = sorted(changes, key=lambda change: (change.file, change.cell or 0, change.lines))
    phrases = {
        place: ", and ".join(dict.fromkeys(change.phrase for change in there))
        for place, there in groupby(changes, _place)
    }
    advice = "; ".join(f"{phrase} ({place})" for place, phrase in phrases.items())
    around = [(phrase, excerpts.around(submission, place, LINES_AROUND)) for place, phrase in phrases.items()]
    pointers = [Pointer(f"{phrase[0].upper()}{phrase[1:]}.", excerpt) for phrase, excerpt in around if excerpt]
    return replace(own, message=f"{own.message} {claim}: {advice}.", look_at=[*own.look_at, *pointers])


def _place(change: Change) -> Place:
    return Place(change.file, change.lines[0], change.cell)


def _text(submission: Submission, file: str) -> str:
    """Of a notebook, the code of all its cells."""
    return "\n\n".join(cell.text for cell in submission.modules[file])


def _difference(before: str, after: str) -> list[str]:
    lines = list(difflib.unified_diff(before.rstrip().split("\n"), after.rstrip().split("\n"), n=0, lineterm=""))
    return [clipped(f"{line[0]} {line[1:]}") for line in lines[2:] if not line.startswith("@@")]


def _likeness(changes: list[Change], edit: list[str]) -> str:
    """The same for students who need the same sort of edit, whatever their variables are called."""
    removed, added = ([token for line in edit if line[0] == sign for token in _tokens(line[1:])] for sign in "-+")
    counts = {token: added.count(token) - removed.count(token) for token in {*added, *removed}}
    differing = sorted((token, count) for token, count in counts.items() if count)
    return hashlib.sha256(repr((sorted(change.rule for change in changes), differing)).encode()).hexdigest()[:12]


def _tokens(line: str) -> list[str]:
    """Operators, numbers, keywords and the names of what is called."""
    found = re.findall(r"\w+\(?|[^\w\s(),:]+", line.partition("#")[0])
    return [token for token in found if keyword.iskeyword(token) or not token.isidentifier()]
