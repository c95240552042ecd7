"""Whom and what a row of marks is about, from its hash or from cells that a person typed."""

import re
from collections.abc import Mapping

from grader.classroom.marks.log import Log
from grader.classroom.marks.model import TOTAL, Subject, most_points, row_hash, short_hash
from grader.classroom.sheets import loose_id, squash
from grader.key.model import Key
from grader.spelling import did_you_mean

HASH = "h[0-9a-f]{26}"


class BadRow(Exception):
    """Why a row cannot be read."""


class SubjectFinder:
    def __init__(self, key: Key, log: Log, names: Mapping[str, str]) -> None:
        self.students = {*names, *(mark.subject.student for mark in log.marks)}
        self.student_by_hash = {short_hash(student): student for student in self.students}
        self.questions = most_points(key).keys()
        self.ever_asked = {*self.questions, *(mark.subject.question for mark in log.marks)}
        self.question_by_hash = {short_hash(question, 6): question for question in self.ever_asked}
        self.aliases: dict[str, set[str]] = {}
        for student, name in names.items():
            for alias in (loose_id(student), name.casefold()):
                self.aliases.setdefault(alias, set()).add(student)

    def find(self, student: str, exercise: str, part: str, tag: str) -> Subject:
        """Its `work` is empty for a row that was typed in, or copied from another and changed."""
        if tag and not re.fullmatch(HASH, tag):
            raise BadRow("its hash has changed or its cells have shifted. Restore it, or empty it to mark anew.")
        if tag and (subject := self._from_hash(student, exercise, part, tag)):
            return subject
        if tag and part:
            raise BadRow("its hash is that of another row. Were some columns sorted without the others?")
        return _subject(self._student(student), self._question(exercise, part), "")

    def _from_hash(self, student: str, exercise: str, part: str, tag: str) -> Subject | None:
        """None if the cells beside the hash name someone or something else."""
        typed = f"{exercise}/{part}"
        subject = _subject(
            self.student_by_hash.get(tag[1:11], student), self.question_by_hash.get(tag[11:17], typed), tag[17:]
        )
        if student in self.students and loose_id(student) != loose_id(subject.student):
            return None
        if typed in self.ever_asked and typed != subject.question:
            return None
        cells = [(student, subject.student), (exercise, subject.exercise), (part, subject.part)]
        return subject if row_hash(subject) == tag and all(_may_be(*pair) for pair in cells) else None

    def _student(self, cell: str) -> str:
        found = self.aliases.get(loose_id(cell), set()) if cell else set()
        may_have_lost_zeros = cell.isdigit() and cell[0] != "0" and len(found) > 1
        if cell in self.students and not may_have_lost_zeros:
            return cell
        if len(found) == 1:
            return next(iter(found))
        if found:
            raise BadRow(f"that could be {' or '.join(sorted(found))}. Write the student as grades.csv does.")
        raise BadRow(f"there is no such student. {did_you_mean(cell, self.students)}".strip())

    def _question(self, exercise: str, part: str) -> str:
        if f"{exercise}/{part}" in self.questions:
            return f"{exercise}/{part}"
        for question in self.questions:
            if question != TOTAL and list(map(squash, question.split("/", 1))) == [squash(exercise), squash(part)]:
                return question
        typed = f"{exercise} {part}".strip()
        known = [question.replace("/", " ", 1).strip() for question in self.questions]
        raise BadRow(f"the assignment has no `{typed}`. {did_you_mean(typed, known)}".strip())


def _subject(student: str, question: str, work: str) -> Subject:
    exercise, part = question.split("/", 1)
    return Subject(student, exercise, part, work)


def _may_be(cell: str, written: str) -> bool:
    """Whether a spreadsheet could have made `cell` of `written`: a number, a date, letters that it lacks."""
    mangled = r"^[\d#]|\?|[^\x00-\x7f]|^\w{3}[- ]\d+$"
    return squash(cell) == squash(written) or bool(written and re.search(mangled, cell))
