"""What the instructor should look at before grades go out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from grader.classroom.downloads.students import RECEIPT
from grader.classroom.grades import FINAL, Grade
from grader.classroom.marks.model import Mark
from grader.classroom.roster.matching import Matches
from grader.classroom.sheets import to_csv
from grader.submission.names import is_litter

# Each kind with its heading, the most urgent first.
KINDS = {
    "grader_error": "The grader failed: no grade, and none is exported",
    "conflict": "Marks conflict: choose on the marking page, or keep one row of each in marks.csv",
    "to confirm": "Points have changed since marking: in marks.csv, change each mark, or empty its hash to keep it",
    "unreadable": "Could not be read: held back; an adjustment of 0 in marks.csv lets the score stand",
    "check sheets": "Check before you upload",
    "check time": "Check when it came: a time under `handed in` in the sheet of extensions settles it",
    "charged twice": "Charged for lateness by the deadline, and perhaps again by a marker",
    "not uploaded": "Final, but not in the upload",
    "no match": "Match no one on the class list",
    "nothing handed in": "Handed in nothing",
    "set aside": "Marks set aside: kept, not applied",
    "check files": "Check which files were handed in",
    "zero": "Earned nothing",
    "not graded": "Files that were not graded",
    "litter": "Hidden files, receipts and what tools leave behind",
}
MOST_ALIKE = 3  # students with the same ungraded file who are still named one by one


class Item(Struct, frozen=True, array_like=True, gc=False):
    kind: str
    student: str
    name: str
    detail: str

    @property
    def who(self) -> str:
        return f"{self.name} ({self.student})" if self.name and self.name != self.student else self.student

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.who, self.detail)))


def about_student(grade: Grade) -> Iterator[Item]:
    def item(kind: str, detail: str) -> Item:
        return Item(kind, grade.student.id, grade.name, detail)

    if grade.work is None:
        yield item("grader_error", next((line.message for line in grade.scores.exercises if line.score is None), ""))
        return
    if grade.state == "unreadable":
        yield item("unreadable", grade.work.problem or "")
    for marks in grade.marks.conflicts:
        yield item("conflict", f"{marks[0].subject.what}: {' against '.join(map(str, marks))}")
    for mark in grade.marks.to_confirm:
        yield item("to confirm", f"{mark.subject.what}: {mark}: {mark.worth}")
    # A mark for an old answer matters no more once the new answer has one.
    settled = {(mark.subject.exercise, mark.subject.part) for mark in grade.marks.applied}
    for mark in grade.marks.set_aside:
        if (mark.subject.exercise, mark.subject.part) not in settled:
            is_asked = mark.subject.question in grade.work.graded.hashes
            given_for = "work that has since changed" if is_asked else "a question that is no longer in the assignment"
            yield item("set aside", f"{mark.subject.what}: {mark} was given for {given_for}")
    if grade.lateness.doubt:
        yield item("check time", grade.lateness.doubt)
    for mark in grade.marks.applied if grade.lateness.penalty else ():
        if not mark.subject.exercise and (mark.points or 0) < 0 and re.search(r"(?i)\blate", mark.comment):
            yield item("charged twice", f"the adjustment {mark} counts beside the late penalty")
    for doubt in filter(None, (grade.student.doubt, grade.work.doubt)):
        yield item("check files", doubt)
    if grade.scores.total == 0 and grade.state == FINAL:
        nothing = all(line.status == "missing" for line in grade.scores.exercises)
        detail = "the late penalty took every point" if grade.scores.late_penalty else ""
        yield item("zero", "no exercise is begun, or no work was found" if nothing else detail)


def about_strays(marks: Mapping[str, list[Mark]]) -> Iterator[Item]:
    """Marks of students who are not in this download."""
    for student, theirs in marks.items():
        for mark in theirs:
            yield Item("set aside", student, "", f"{mark.subject.what}: {mark} is for no submission in this download")


def about_roster(matches: Matches, grades: Sequence[Grade]) -> Iterator[Item]:
    source = matches.roster.sheet.path.name
    for grade in grades:
        if people := matches.unclear.get(grade.student.id):
            ids = " or ".join(person.id for person in people)
            why = f"may be {ids} of {source}" + (", but so may another submission" if len(people) == 1 else "")
            yield Item("no match", grade.student.id, grade.name, why)
        elif grade.student.id not in matches.people:
            yield Item("no match", grade.student.id, grade.name, f"not in {source}")
    for person in matches.absent:
        yield Item("nothing handed in", person.id, person.name, "")


def about_sheets(doubts: Iterable[str]) -> Iterator[Item]:
    for doubt in dict.fromkeys(filter(None, doubts)):
        yield Item("check sheets", "", "", doubt)


def about_files(not_graded: Mapping[str, str], grades: Sequence[Grade]) -> Iterator[Item]:
    owners = [(grade.student.id, grade.name, grade.work.unused) for grade in grades if grade.work]
    for student, name, files in [*owners, ("", "", not_graded)]:
        for path, why in files.items():
            yield Item("litter" if is_litter(path) or why == RECEIPT else "not graded", student, name, f"{path}: {why}")


def by_kind(items: Sequence[Item]) -> dict[str, list[Item]]:
    return {kind: found for kind in KINDS if (found := [item for item in items if item.kind == kind])}


def in_brief(items: Sequence[Item]) -> dict[str, list[Item]]:
    """For the terminal and the page: no litter, and one last line for a file that much of the class has."""
    counts = Counter(item.detail for item in items if item.kind == "not graded")
    common = {detail: count for detail, count in counts.items() if count > MOST_ALIKE}
    rest = [item for item in items if item.kind != "litter" and item.detail not in common]
    folded = [Item("not graded", "", "", f"{detail} ({count} students)") for detail, count in common.items()]
    return by_kind([*rest, *folded])


def attention_csv(items: Sequence[Item]) -> bytes:
    rows = [[item.kind, item.student, item.name, item.detail] for group in by_kind(items).values() for item in group]
    return to_csv([["kind", "student", "name", "detail"], *rows])
