"""What the page sends, turned into lines of the log.

A form names the work and the marks that its marker saw. So one from a stale tab overwrites
nothing: it is set aside if the work has changed, and is a conflict if someone else has marked it.
"""

import secrets
import unicodedata
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.classroom.job import ANSWER_SHOWN
from grader.classroom.marking.answers import AnswerToMark
from grader.classroom.marking.desk import Desk
from grader.classroom.marks.model import TOTAL, ItemEdit, Mark, Subject, most_points, short_hash
from grader.classroom.marks.questions import Question
from grader.classroom.marks.rubric import restated, spec_items, sum_of
from grader.classroom.marks.standing import as_one
from grader.classroom.sheets import number
from grader.errors import UsageError
from grader.results.model import LineComment, TickedItem, points

LONGEST_TEXT = 10_000  # characters; a spreadsheet's cell holds 32,767
Tag = Annotated[str, Meta(pattern="^[0-9a-f]{10}$")]


class Target(Struct, frozen=True):
    """Whose work a form is for, as the marker saw it."""

    alias: str
    work: Tag
    seen: list[str]  # the ids of its marks


class MarkForm(Struct, frozen=True):
    question: str
    targets: Annotated[list[Target], Meta(min_length=1)]  # the answer on the screen first
    items: list[str] = []
    points: str = ""  # as typed, in place of the items' sum
    comment: str = ""
    lines: list[LineComment] = []


class ItemForm(Struct, frozen=True):
    question: str
    id: str = ""  # none for a new item
    seen: str = ""  # the item's version
    points: str = ""
    text: str = ""
    remove: bool = False


class AdjustmentForm(Struct, frozen=True):
    target: Target
    upload: str
    points: str = ""
    comment: str = ""


def version(*items: TickedItem) -> str:
    return short_hash(repr([(item.id, float(item.points), item.text) for item in items]))


def start_of(question: Question, answer: AnswerToMark, rubric: dict[str, TickedItem]) -> float:
    """What items are added to: the grader's score; 0; or full points, if the rubric opens with a deduction."""
    if not answer.waits:
        return answer.verdict.score or 0
    first = next((item.points for item in rubric.values() if item.points), 0)
    return question.points if first < 0 else 0


def save_mark(desk: Desk, form: MarkForm) -> tuple[list[Target], Mark]:
    """Gives the targets for the same form's next save, and the mark of the answer on the screen."""
    question = _question(desk, form.question)
    rubric = desk.rubric(question)
    items = tuple(item for item in rubric.values() if item.id in form.items)
    typed = _amount(form.points, 0, question.points)
    comment = _tidy(form.comment)
    shown_lines = tuple(replace(line, comment=text) for line in form.lines if (text := _tidy(line.comment)))
    answers = {answer.subject.student: answer for pile in desk.piles(question) for answer in pile.answers}
    start = start_of(question, answers[_student(desk, form.targets[0])], rubric) if typed is None and items else None

    new, targets = [], []
    given: list[Mark] = []
    for target in form.targets:
        if given and target.alias not in desk.by_alias:
            continue  # they have left the download since the page was opened
        subject = Subject(_student(desk, target), question.exercise, question.part, target.work)
        seen = _seen(desk, subject, target)
        own_lines = as_one(seen).lines if seen else ()
        mark = Mark(
            marker=desk.marker,
            subject=subject,
            points=typed if start is None else sum_of(items, start, question.points),
            out_of=question.points,
            comment=comment,
            replaces=tuple(mark.id for mark in seen),
            answer=_text_of(answers.get(subject.student), subject),
            items=items,
            start=start,
            lines=own_lines if given else shown_lines,
        )
        given.append(mark)
        if _is_news(mark, seen):
            new.append(mark)
            seen = [mark]
        targets.append(replace(target, seen=[each.id for each in seen]))
    desk.append(new)
    return targets, given[0]


def save_item(desk: Desk, form: ItemForm) -> None:
    """The item and every mark that has it change in one write."""
    question = _question(desk, form.question)
    before = desk.rubric(question).get(form.id)
    if form.id and (before is None or version(before) != form.seen):
        now = f"is now `{before.points:g} {before.text}`" if before else "has been removed"
        raise UsageError(f"Someone else changed this item: it {now}. Reload the page to see the rubric as it is.")
    if before and form.remove:
        item = replace(before, text="")
    else:
        amount, text = _amount(form.points, -question.points, question.points), " ".join(_tidy(form.text).split())
        if amount is None or not text:
            raise UsageError("An item needs points (0 will do) and a sentence.")
        if any(other.text == text and other.id != form.id for other in desk.rubric(question).values()):
            raise UsageError("The rubric already has an item that says this.")
        item = TickedItem(form.id or secrets.token_hex(5), amount, text)
    original = spec_items(question).get(item.id)
    edit = ItemEdit(marker=desk.marker, question=question.id, item=item, in_spec=original.points if original else None)
    desk.append([edit, *restated(desk.questions, [*desk.item_edits, edit], desk.marks_for(question))])


def save_adjustment(desk: Desk, form: AdjustmentForm) -> None:
    most = most_points(desk.key)[TOTAL]
    subject = Subject(_student(desk, form.target), "", "", form.target.work)
    seen = _seen(desk, subject, form.target)
    mark = Mark(
        marker=desk.marker,
        subject=subject,
        points=_amount(form.points, -most, most),
        comment=_tidy(form.comment),
        replaces=tuple(mark.id for mark in seen),
        upload=form.upload,
    )
    if _is_news(mark, seen):
        desk.append([mark])


def _seen(desk: Desk, subject: Subject, target: Target) -> list[Mark]:
    """A mark that was only restated for a changed rubric is still the one that the marker saw."""
    seen: dict[str, Mark] = {}
    for mark in desk.history.get(subject.student, {}).get(subject, []):
        if mark.restates and mark.replaces[0] in seen:
            del seen[mark.replaces[0]]
            seen[mark.id] = mark
        elif mark.id in target.seen:
            seen[mark.id] = mark
    return list(seen.values())


def _is_news(mark: Mark, seen: list[Mark]) -> bool:
    if not seen:
        return not mark.takes_back
    compared = ("points", "out_of", "comment", "items", "start", "lines", "upload")
    return len(seen) > 1 or any(getattr(mark, name) != getattr(seen[0], name) for name in compared)


def _text_of(answer: AnswerToMark | None, subject: Subject) -> str:
    return answer.part.answer[:ANSWER_SHOWN] if answer and answer.part and answer.subject == subject else ""


def _question(desk: Desk, name: str) -> Question:
    if name not in desk.questions:
        raise UsageError("The assignment no longer has this question.")
    return desk.questions[name]


def _student(desk: Desk, target: Target) -> str:
    student = desk.by_alias.get(target.alias)
    if student is None or student not in desk.records:
        raise UsageError("This student has no graded work in the output folder now.")
    return student


def _amount(typed: str, least: float, most: float) -> float | None:
    if not typed.strip():
        return None
    amount = number(typed.strip())
    if amount is None or not points(least) <= points(amount) <= points(most):
        raise UsageError(f"Points must be a number from {least:g} to {most:g}.")
    return points(amount)


def _tidy(text: str) -> str:
    """As it will be after a trip through marks.csv, so that the trip is not taken for an edit."""
    if len(text) > LONGEST_TEXT:
        raise UsageError(f"A comment may have at most {LONGEST_TEXT:,} characters.")
    return unicodedata.normalize("NFC", "\n".join(text.replace("\0", "").splitlines())).strip()
