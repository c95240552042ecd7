"""The class's answers to one question, sorted into piles that are each marked once."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Literal, get_args

from msgspec import Struct

from grader.classroom.job import Saved
from grader.classroom.marks.model import Mark, Subject, short_hash
from grader.classroom.marks.questions import Question
from grader.classroom.marks.standing import as_one, disagree, is_out_of_date
from grader.results.model import ExerciseResult, PartResult

State = Literal["conflict", "to confirm", "to mark", "marked", "automatic"]  # the most urgent first
NEEDS_A_PERSON: tuple[State, ...] = ("conflict", "to confirm", "to mark")
MarksOf = Callable[[Subject], list[Mark]]


class AnswerToMark(Struct, frozen=True):
    """One student's work on a question, as the grader judged it."""

    subject: Subject
    exercise: ExerciseResult
    part: PartResult | None
    waits: bool  # for a person

    @property
    def verdict(self) -> PartResult | ExerciseResult:
        return self.part or self.exercise


class Pile(Struct, frozen=True):
    """Answers that are equal, or that fail in the same way."""

    id: str
    answers: list[AnswerToMark]
    are_equal: bool


def piles_of(question: Question, records: Mapping[str, Saved]) -> list[Pile]:
    """What waits for a person first, then what lost points; the largest first. No order tells of names."""
    alike: dict[str, list[AnswerToMark]] = {}
    for student, record in records.items():
        if answer := _answer(question, student, record):
            alike.setdefault(_likeness(answer), []).append(answer)
    piles = []
    for likeness, answers in alike.items():
        answers.sort(key=lambda answer: short_hash(answer.subject.student))
        piles.append(Pile(short_hash(likeness), answers, len({answer.subject.work for answer in answers}) == 1))
    return sorted(piles, key=_urgency)


def _answer(question: Question, student: str, record: Saved) -> AnswerToMark | None:
    graded = record.work.graded
    if question.id not in graded.hashes:
        return None  # graded on another version of the assignment, by a run that has not finished
    exercise = next(exercise for exercise in record.result.exercises if exercise.id == question.exercise)
    part = next((part for part in exercise.parts if part.name == question.part), None)
    subject = Subject(student, question.exercise, question.part, graded.hashes[question.id])
    return AnswerToMark(subject, exercise, part, waits=question.id in graded.to_mark)


def _likeness(answer: AnswerToMark) -> str:
    """Equal work may have different verdicts, as when it follows from an earlier answer."""
    exercise, verdict = answer.exercise, answer.verdict
    failure = "" if exercise.parts else " ".join(sorted(exercise.mistakes)) or exercise.fingerprint
    return f"{failure or answer.subject.work} {verdict.status} {float(verdict.score or 0)}"


def _urgency(pile: Pile) -> tuple[bool, bool, bool, int, str]:
    first = pile.answers[0]
    status = first.verdict.status
    return not first.waits, status == "missing", status == "passed", -len(pile.answers), pile.id


def state_of(question: Question, answer: AnswerToMark, marks: list[Mark]) -> State:
    if not marks:
        return "to mark" if answer.waits else "automatic"
    if question.void:
        return "marked"
    if len(marks) > 1 and disagree(marks):
        return "conflict"
    mark = marks[0] if len(marks) == 1 else as_one(marks)
    if is_out_of_date(mark, question.points):
        return "to confirm"
    return "to mark" if answer.waits and mark.points is None else "marked"


def most_urgent(question: Question, answers: list[AnswerToMark], marks_of: MarksOf) -> tuple[AnswerToMark, State]:
    """The answer that speaks for a pile, with its state."""
    states = {state_of(question, answer, marks_of(answer.subject)): answer for answer in reversed(answers)}
    state = min(states, key=get_args(State).index)
    return states[state], state


def _saying(marks: list[Mark]) -> frozenset[object]:
    """All but comments on lines, which are for one student's code."""
    said = ((mark.points, mark.comment, mark.items) for mark in marks)
    return frozenset(said) - {(None, "", ())} if len(marks) == 1 else frozenset(said)


def usual_marks(answers: list[AnswerToMark], shown: AnswerToMark, marks_of: MarksOf) -> list[Mark]:
    """The shown answer's marks or, if it has none (a late arrival), those that most of its pile have."""
    if _saying(own := marks_of(shown.subject)):
        return own
    others = [marks for answer in answers if _saying(marks := marks_of(answer.subject))]
    for saying, count in Counter(map(_saying, others)).most_common(1):
        if shown.waits or count > 1:  # one student's override is no offer to the rest
            return next(marks for marks in others if _saying(marks) == saying)
    return own


def most_typical(answers: list[AnswerToMark], marks_of: MarksOf) -> AnswerToMark:
    """One with the marks that most have."""
    counts = Counter(_saying(marks_of(answer.subject)) for answer in answers)
    return max(answers, key=lambda answer: counts[_saying(marks_of(answer.subject))])


def marked_alike(answers: list[AnswerToMark], marks: list[Mark], marks_of: MarksOf) -> list[AnswerToMark]:
    """Those that a change to `marks` is for. A student who was given a mark of their own keeps it."""
    saying = _saying(marks)
    return [answer for answer in answers if _saying(marks_of(answer.subject)) in (saying, frozenset())]
