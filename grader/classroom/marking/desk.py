"""A graded class and its marks, held in memory and kept in step with the output folder.

The folder is the only truth. Whatever the page saves is appended to the log and then read back,
as are the lines of other markers and of a `batch` run.
"""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.grades import Grade, Particulars
from grader.classroom.job import Saved, as_published, scores_of
from grader.classroom.marking.answers import AnswerToMark, Pile, piles_of
from grader.classroom.marks.log import Log, LogFile, in_force
from grader.classroom.marks.model import ItemEdit, LogLine, Mark, Revision, Subject, short_hash
from grader.classroom.marks.questions import Question, questions
from grader.classroom.marks.rubric import rubric_items
from grader.classroom.marks.standing import standing
from grader.classroom.output import STATE, StudentFiles
from grader.classroom.remembered import RUN, recall
from grader.classroom.run import LastRun
from grader.results.model import Result, TickedItem


class Desk:
    """One thread at a time may use it, and calls `refresh` first."""

    def __init__(self, folder: Path, marker: str) -> None:
        self.folder, self.marker = folder, marker
        self._log_file = LogFile(folder / STATE)
        self.records: dict[str, Saved] = {}
        self._log, self._offset = Log([]), 0
        self._load_class()

    def refresh(self) -> None:
        if self._run_on_disk() != self._run_loaded:
            self._load_class()
        try:
            lines, self._offset = self._log_file.read_from(self._offset)
        except LookupError:
            self._load_log()
            return
        for line in lines:
            if isinstance(line, Mark) and line.subject.exercise:
                line = replace(line, subject=self._log.identify(line.subject))
            self._take(line)

    def append(self, lines: Sequence[LogLine]) -> None:
        if lines:
            self._log_file.append(lines)
            self.refresh()

    def marks(self, subject: Subject) -> list[Mark]:
        """Those in force: more than one where markers did not see each other's."""
        return self._in_force.get(subject, [])

    def marks_for(self, question: Question) -> list[Mark]:
        return [m for subject, marks in self._in_force.items() if subject.question == question.id for m in marks]

    def rubric(self, question: Question) -> dict[str, TickedItem]:
        """With the items that marks still have, though the spec has dropped or reworded them."""
        given = self._items_given.get(question.id, {})
        items = rubric_items(question, self.item_edits)
        dropped = given.keys() - items.keys()
        if dropped:
            in_use = {item.id for mark in self.marks_for(question) for item in mark.items}
            items |= {name: item for name, item in given.items() if name in dropped & in_use}
        return {name: item for name, item in items.items() if item.text}

    def piles(self, question: Question) -> list[Pile]:
        if question.id not in self._piles:
            self._piles[question.id] = piles_of(question, self.records)
        return self._piles[question.id]

    def answer(self, question: Question, student: str) -> AnswerToMark | None:
        answers = (answer for pile in self.piles(question) for answer in pile.answers)
        return next((answer for answer in answers if answer.subject.student == student), None)

    def files(self, student: str) -> StudentFiles:
        return StudentFiles(str(self.folder), student)

    def alias(self, student: str) -> str:
        """Stands for a student in addresses and forms, which would otherwise tell the marker who it is."""
        return short_hash(f"{self.key.id} {student}", 16)

    def name(self, student: str) -> str:
        name = self.run.lists.name_of(self.students[student])
        return f"{name} ({student})" if name else student

    def grade(self, student: str) -> tuple[Grade, Result]:
        """As the next update will publish them."""
        person, lists, record = self.students[student], self.run.lists, self.records.get(student)
        marks = [mark for subject in self.history.get(student, {}) for mark in self.marks(subject)]
        now = standing(self.key, marks, record.work.graded.hashes if record else {})
        name, lateness = lists.name_of(person), self.run.lateness.of(student)
        unmarked = record.result if record else self.run.failures[student]
        result = as_published(unmarked, now.applied, Particulars(name, lateness.penalty))
        about = person, name, lists.username_of(person), lists.is_late(person), lateness
        return Grade(*about, scores_of(result), record.work if record else None, now), result

    def _run_on_disk(self) -> tuple[int, int]:
        status = (self.folder / RUN).stat()
        return status.st_mtime_ns, status.st_ino

    def _load_class(self) -> None:
        loading = self._run_on_disk() if (self.folder / RUN).exists() else None
        self.key, self.run = recall(self.folder, LastRun)
        self.questions = questions(self.key)
        graded = (student.id for student in self.run.cohort.students if student.id not in self.run.failures)
        # A batch that is under way removes a record for a moment.
        found = ((student, self.files(student).load(Saved) or self.records.get(student)) for student in graded)
        self.records = {student: record for student, record in found if record}
        self.students = {s.id: s for s in self.run.cohort.students if s.id in self.records or s.id in self.run.failures}
        self.by_alias = {self.alias(student): student for student in self.students}
        self._piles: dict[str, list[Pile]] = {}
        self._load_log()
        self._run_loaded = loading

    def _load_log(self) -> None:
        lines, self._offset = self._log_file.read_from(0)
        self._log = Log(lines)
        self.history: dict[str, dict[Subject, list[Mark]]] = {}  # by student
        self.item_edits: list[ItemEdit] = []
        self.new_marks = 0  # since the class's files were last written
        self._in_force: dict[Subject, list[Mark]] = {}
        self._items_given: dict[str, dict[str, TickedItem]] = {}  # by question
        for line in self._log.lines:
            self._take(line)

    def _take(self, line: LogLine) -> None:
        if isinstance(line, Mark):
            subject = line.subject
            history = self.history.setdefault(subject.student, {}).setdefault(subject, [])
            history.append(line)
            self._in_force[subject] = in_force(history)
            self._items_given.setdefault(subject.question, {}).update((item.id, item) for item in line.items)
            self.new_marks += 1
        elif isinstance(line, ItemEdit):
            self.item_edits.append(line)
        elif isinstance(line, Revision):
            self.new_marks = 0
