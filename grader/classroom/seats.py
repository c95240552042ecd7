"""Each student as the class's files see them, and whether their grade may go out."""

from msgspec import Struct

from grader.classroom.downloads.students import Student
from grader.classroom.marks.standing import Standing, accepts_upload
from grader.classroom.output import Grade, Work

FINAL = "final"


class Seat(Struct, frozen=True):
    student: Student
    name: str
    username: str  # as a class list has it
    late: bool
    grade: Grade
    work: Work | None  # None after a grader_error
    marks: Standing

    @property
    def state(self) -> str:
        if self.grade.score is None or self.work is None:
            return "grader_error"
        if self.marks.conflicts:
            return "conflict"
        # The fault may lie in the download, so the score waits for an override or an adjustment of 0.
        seen = (accepts_upload(mark, self.work.graded.hashes) for mark in self.marks.applied)
        if self.work.problem and not any(seen):
            return "unreadable"
        return "pending" if self.grade.pending or self.marks.to_confirm else FINAL

    @property
    def final_score(self) -> float | None:
        return self.grade.score if self.state == FINAL else None

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(mistake for line in self.grade.lines for mistake in line.mistakes))

    @property
    def label(self) -> str:
        return f"{self.name} ({self.student.id})" if self.name else self.student.id
