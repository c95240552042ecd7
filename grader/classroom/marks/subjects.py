"""Whom and what a row of marks is about, from its hash or from cells that a person typed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

from grader.classroom.marks.log import Log
from grader.classroom.marks.model import TOTAL, Subject, most_points, row_hash, short_hash
from grader.classroom.sheets import loose_id, squash
from grader.key.model import Key
from grader.spelling import did_you_mean

HASH = "h[0-9a-f]{26}"


class BadRow(Exception):
    """Why a row cannot be read."""


class NoSuchStudent(BadRow):
    """The row names no one in the class."""


class StudentFinder:
    """Knows a student by their id, their name or an alias such as a username. An id comes first."""

    def __init__(self, names: Mapping[str, str], aliases: Mapping[str, Sequence[str]]) -> None:
        self.names, self.aliases = names, aliases

    @cached_property
    def _by_id(self) -> dict[str, set[str]]:
        return _index((student, student) for student in self.names)

    @cached_property
    def _by_alias(self) -> dict[str, set[str]]:
        others = [(alias, student) for student, aliases in self.aliases.items() for alias in aliases]
        return _index([*((name, student) for student, name in self.names.items()), *others])

    def candidates(self, cell: str) -> set[str]:
        found = self._by_id.get(_spelling(cell)) or self._by_alias.get(_spelling(cell), set())
        may_have_lost_zeros = cell.isdigit() and cell[0] != "0" and len(found) > 1
        return {cell} if cell in self.names and not may_have_lost_zeros else found

    def find(self, cell: str) -> str:
        found = sorted(self.candidates(cell))
        if len(found) > 1:
            raise BadRow(f"that could be {' or '.join(found)}. Write the student as grades.csv does.")
        if not found:
            known = {*self.names, *self.names.values(), *chain.from_iterable(self.aliases.values())}
            raise NoSuchStudent(f"there is no such student. {did_you_mean(cell, known)}".strip())
        return found[0]


def _index(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    index: dict[str, set[str]] = {}
    for alias, student in pairs:
        if alias:
            index.setdefault(_spelling(alias), set()).add(student)
    return index


def _spelling(alias: str) -> str:
    """`Ruiz, Ana` is `Ana Ruiz`, and `007` is `7`."""
    last, _, first = loose_id(alias).partition(", ")
    return " ".join(f"{first} {last}".split())


class SubjectFinder:
    def __init__(self, key: Key, log: Log, people: StudentFinder) -> None:
        self.people = people
        self.students = {*people.names, *(mark.subject.student for mark in log.marks)}
        self.student_by_hash = {short_hash(student): student for student in self.students}
        self.exercises = [(exercise.id, squash(exercise.id), squash(exercise.title)) for exercise in key.exercises]
        self.questions = most_points(key).keys()
        self.ever_asked = {*self.questions, *(mark.subject.question for mark in log.marks)}
        self.question_by_hash = {short_hash(question, 6): question for question in self.ever_asked}

    def find(self, student: str, exercise: str, part: str, tag: str) -> Subject:
        """Its `work` is empty for a row that was typed in, or copied from another and changed."""
        if tag and not re.fullmatch(HASH, tag):
            raise BadRow("its hash has changed or its cells have shifted. Restore it, or empty it to mark anew.")
        exercise = self._exercise(exercise)
        spellings = [student] if student in self.students else [student, *self.people.candidates(student)]
        for spelling in spellings:
            if tag and (subject := self._from_hash(spelling, exercise, part, tag)):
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
        has_left = cell in self.students and cell not in self.people.names
        return cell if has_left else self.people.find(cell)

    def _exercise(self, cell: str) -> str:
        """The id of the one exercise that has this title, unless the cell is an id already."""
        typed = squash(cell)
        if not typed or any(typed == spelt for _, spelt, _ in self.exercises):
            return cell
        titled = [exercise for exercise, _, title in self.exercises if title == typed]
        return titled[0] if len(titled) == 1 else cell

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
