"""The page's screens: the questions, one answer, the students, and one student."""

import secrets
from collections import Counter
from pathlib import Path
from urllib.parse import urlencode

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from grader.classroom.handed_in import load_handed_in
from grader.classroom.marking.answers import (
    NEEDS_A_PERSON,
    AnswerToMark,
    State,
    marked_alike,
    most_typical,
    most_urgent,
    state_of,
    usual_marks,
)
from grader.classroom.marking.desk import Desk
from grader.classroom.marking.saving import MarkForm, Target, save_mark, start_of, version
from grader.classroom.marking.showing import answer_blocks, file_blocks
from grader.classroom.marks.model import TOTAL, Mark, Subject
from grader.classroom.marks.questions import Question
from grader.classroom.marks.standing import as_one
from grader.report.html import page

TEMPLATES = Path(__file__).with_name("templates")


class MarkingProgress(Struct, frozen=True):
    """Of one question, in students."""

    marked: int
    waiting: int
    conflicts: int
    is_by_hand: bool  # some of its answers are for a person to mark


def progress(desk: Desk, question: Question) -> MarkingProgress:
    answers = (answer for pile in desk.piles(question) for answer in pile.answers)
    states = Counter(state_of(question, answer, desk.marks(answer.subject)) for answer in answers)
    waiting = sum(states[state] for state in NEEDS_A_PERSON)
    is_by_hand = bool(waiting) or any(pile.answers[0].waits for pile in desk.piles(question))
    return MarkingProgress(states["marked"], waiting, states["conflict"], is_by_hand)


def link(screen: str, **query: str) -> str:
    """Relative, so that it keeps the token."""
    return f"{screen}?{urlencode(query)}" if query else screen


def questions_screen(desk: Desk) -> str:
    by_hand, automatic = [], []
    for question in desk.questions.values():
        done, piles = progress(desk, question), desk.piles(question)
        if done.is_by_hand:
            by_hand.append((question, done, piles))
        elif not question.sums_parts:
            automatic.append((question, done, piles))
    held = sum(_is_held(desk, student) for student in desk.students)
    return _render("questions.html", desk, by_hand=by_hand, automatic=automatic, held=held)


def _is_held(desk: Desk, student: str) -> bool:
    """For a cause that no question's progress shows."""
    record = desk.records.get(student)
    has_adjustments = any(not subject.exercise for subject in desk.history.get(student, {}))
    lacks_time = desk.run.lateness.of(student).is_undecided
    if record and not (record.work.problem or has_adjustments or lacks_time):
        return False
    return desk.grade(student)[0].state not in ("final", "pending")


def next_to_mark(desk: Desk, question: Question, after: str) -> str:
    """The address of the next pile that needs a person; when none is left, that of the questions.

    Where the grader has marked every answer, the piles are simply taken in turn.
    """
    piles = desk.piles(question)
    start = next((index + 1 for index, pile in enumerate(piles) if pile.id == after), 0)
    for pile in [*piles[start:], *piles[:start]]:
        if most_urgent(question, pile.answers, desk.marks)[1] in NEEDS_A_PERSON:
            return link("answer", question=question.id, pile=pile.id)
    is_finished = start == len(piles) or (after and piles[0].answers[0].waits)
    return "./" if is_finished else link("answer", question=question.id, pile=piles[start].id)


def answer_screen(desk: Desk, question: Question, pile_id: str, alias: str, alone: bool, names: bool) -> str | None:
    """A pile, or with `alias` the pile of that student, whose work is shown. None if there is no such pile now."""
    piles = desk.piles(question)
    student = desk.by_alias.get(alias)
    theirs = desk.answer(question, student) if student else None
    index = next((i for i, pile in enumerate(piles) if pile.id == pile_id or theirs in pile.answers), None)
    if index is None:
        return None
    pile = piles[index]
    answers = [theirs] if theirs and alone else pile.answers
    shown = theirs or _to_show(desk, question, answers)
    own = desk.marks(shown.subject)
    marks = usual_marks(answers, shown, desk.marks)
    others = [answer for answer in marked_alike(answers, marks, desk.marks) if answer is not shown]
    mark = replace(as_one(marks), lines=as_one(own).lines if own else ()) if marks else None
    rubric = desk.rubric(question)
    return _render(
        "answer.html",
        desk,
        question=question,
        progress=progress(desk, question),
        piles=piles,
        index=index,
        pile=pile,
        answers=answers,
        alone=alone,
        shown=shown,
        names=names,
        blocks=answer_blocks(question, shown, load_handed_in(desk.files(shown.subject.student))),
        state=state_of(question, shown, own),
        marks=marks,
        mark=mark,
        is_borrowed=marks is not own and marks != own,
        reach=[shown, *others],
        targets=to_builtins([_target(desk, answer.subject) for answer in (shown, *others)]),
        rubric=rubric,
        start=start_of(question, shown, rubric),
    )


def _to_show(desk: Desk, question: Question, answers: list[AnswerToMark]) -> AnswerToMark:
    urgent, state = most_urgent(question, answers, desk.marks)
    return urgent if state in NEEDS_A_PERSON else most_typical(answers, desk.marks)


def _target(desk: Desk, subject: Subject) -> Target:
    return Target(desk.alias(subject.student), subject.work, [mark.id for mark in desk.marks(subject)])


class SaveReceipt(Struct, frozen=True):
    """What the page shows once a mark is on the disk."""

    targets: list[Target]
    points: float | None
    state: State
    progress: str  # HTML
    rubric: str  # its version
    surprise: str  # what the marker could not have known


def save(desk: Desk, form: MarkForm) -> SaveReceipt:
    targets, mark = save_mark(desk, form)
    question = desk.questions[form.question]
    saved_for = {target.alias: target.work for target in targets}
    answers = [a for pile in desk.piles(question) for a in pile.answers if desk.alias(a.subject.student) in saved_for]
    _, state = most_urgent(question, answers, desk.marks)
    surprise = ""
    if state == "conflict":
        surprise = "Someone else has marked this too, and differently. Both marks are saved: choose one."
    elif any(saved_for[desk.alias(answer.subject.student)] != answer.subject.work for answer in answers):
        surprise = "New work was handed in since this was shown. Your mark is kept for the old work, and set aside."
    bar = page(TEMPLATES / "progress.html", progress=progress(desk, question))
    return SaveReceipt(targets, mark.points, state, bar, version(*desk.rubric(question).values()), surprise)


def students_screen(desk: Desk) -> str:
    return _render("students.html", desk, grades=[desk.grade(student)[0] for student in desk.students])


def student_screen(desk: Desk, student: str) -> str:
    grade, result = desk.grade(student)
    handed_in = load_handed_in(desk.files(student))
    history = desk.history.get(student, {})
    adjustments = [(_target(desk, s), desk.marks(s)) for s in history if not s.exercise and desk.marks(s)]
    adjustments.append((Target(desk.alias(student), secrets.token_hex(5), []), []))
    return _render(
        "student.html",
        desk,
        grade=grade,
        result=result,
        alias=desk.alias(student),
        upload=grade.work.graded.hashes[TOTAL] if grade.work else "",
        adjustments=[(to_builtins(target), marks) for target, marks in adjustments],
        history=history,
        fates={mark.id: _fate(desk, grade.marks.set_aside, mark) for marks in history.values() for mark in marks},
        in_conflict={marks[0].subject.question for marks in grade.marks.conflicts},
        files=[(path, len(data), file_blocks(path, data)) for path, data in handed_in.files.items()],
        left_out=handed_in.left_out,
    )


def _fate(desk: Desk, set_aside: list[Mark], mark: Mark) -> str:
    if mark not in desk.marks(mark.subject):
        return "" if mark.takes_back else "replaced"
    return "set aside" if mark in set_aside else "stands"


def _render(template: str, desk: Desk, **values: object) -> str:
    return page(TEMPLATES / template, desk=desk, link=link, version=version, plain=to_builtins, **values)
