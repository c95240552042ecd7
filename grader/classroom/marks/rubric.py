"""A question's rubric as it stands, and the marks that follow from it.

A mark holds its items as they were when it was given. When an item changes, each mark that has it
is restated by a new line of the log, so marks.csv and a mark's history need know nothing of rubrics.
"""

from collections.abc import Iterable, Mapping, Sequence

from grader.classroom.marks.model import ItemEdit, Mark, short_hash
from grader.classroom.marks.questions import Question
from grader.results.model import TickedItem, points


def spec_items(question: Question) -> dict[str, TickedItem]:
    """Each is known by its sentence, so that reordering the spec's list changes no mark."""
    listed = [] if isinstance(question.rubric, str) else question.rubric
    return {short_hash(text): TickedItem(short_hash(text), amount, text) for amount, text in listed}


def rubric_items(question: Question, edits: Iterable[ItemEdit]) -> dict[str, TickedItem]:
    """By id; one that was removed has no text. Of the spec and the page, the later to set points wins."""
    in_spec = spec_items(question)
    items = dict(in_spec)
    for edit in (edit for edit in edits if edit.question == question.id):
        item, original = edit.item, in_spec.get(edit.item.id)
        if original and original.points != edit.in_spec:
            item = TickedItem(item.id, original.points, item.text)
        items[item.id] = item
    return items


def rubric_text(question: Question, edits: Iterable[ItemEdit]) -> str:
    """For a cell of marks.csv."""
    note = question.rubric if isinstance(question.rubric, str) else ""
    items = [f"({item.points:g}) {item.text}" for item in rubric_items(question, edits).values() if item.text]
    return " ".join([note, *items]).strip()


def sum_of(items: Sequence[TickedItem], start: float, out_of: float) -> float | None:
    """With no item there are no points: the answer is not yet marked."""
    if not items:
        return None
    return points(min(max(start + sum(item.points for item in items), 0), out_of))


def restated(questions: Mapping[str, Question], edits: Sequence[ItemEdit], marks: Iterable[Mark]) -> list[Mark]:
    """A new mark for each of these whose items have changed since it was given."""
    rubrics = {name: rubric_items(question, edits) for name, question in questions.items()}
    new = []
    for mark in marks:
        rubric = rubrics.get(mark.subject.question, {})
        current = (rubric.get(item.id, item) for item in mark.items)
        items = tuple(item for item in current if item.text)
        if items != mark.items:
            new.append(_with_items(mark, items))
    return new


def _with_items(mark: Mark, items: tuple[TickedItem, ...]) -> Mark:
    amount = mark.points if mark.start is None else sum_of(items, mark.start, mark.out_of or 0)
    return Mark(
        marker=mark.marker,
        subject=mark.subject,
        points=amount,
        out_of=mark.out_of,
        comment=mark.comment,
        replaces=(mark.id, *mark.replaces),  # so that a conflict over those stays one
        answer=mark.answer,
        items=items,
        start=mark.start,
        lines=mark.lines,
        restates=True,
    )
