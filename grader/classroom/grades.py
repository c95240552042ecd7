"""Each student's grade as the class's files see it, and whether it may go out."""

from msgspec import Struct, field

from grader.classroom.deadlines.lateness import Lateness, Penalty
from grader.classroom.downloads.students import Student
from grader.classroom.marks.model import Mark, Work
from grader.classroom.marks.standing import Standing, accepts_upload
from grader.results.model import Status, points

FINAL, NO_TIME = "final", "time_unknown"


class ExerciseScore(Struct, frozen=True, array_like=True, gc=False):
    """The little that the class's files need of one exercise's result."""

    id: str
    score: float | None
    status: Status
    mistakes: tuple[str, ...]
    fingerprint: str
    message: str
    edit: str = ""  # that mends it
    likeness: str = ""  # of that edit


class Scores(Struct, frozen=True):
    total: float | None = field(name="score")
    pending: float
    exercises: list[ExerciseScore] = field(name="lines")
    late_penalty: float = 0  # as taken from the total
    ran_unconfined: bool = False


class Particulars(Struct, frozen=True):
    """What a report says that comes from neither the work nor its marks."""

    name: str = ""
    penalty: Penalty | None = None


class Published(Struct, frozen=True):
    """A student's report stands as written for this work, these marks and these particulars."""

    work: Work
    marks: list[Mark]
    scores: Scores = field(name="grade")
    particulars: Particulars = Particulars()


class Grade(Struct, frozen=True):
    """A row of the gradebook."""

    student: Student
    name: str
    username: str  # as a class list has it
    flagged_late: bool  # by the platform
    lateness: Lateness
    scores: Scores
    work: Work | None  # None after a grader_error
    marks: Standing

    @property
    def state(self) -> str:
        if self.scores.total is None or self.work is None:
            return "grader_error"
        if self.marks.conflicts:
            return "conflict"
        # The fault may lie in the download, so the score waits for an override or an adjustment of 0.
        seen = (accepts_upload(mark, self.work.graded.hashes) for mark in self.marks.applied)
        if self.work.problem and not any(seen):
            return "unreadable"
        if self.scores.pending or self.marks.to_confirm:
            return "pending"
        return NO_TIME if self.lateness.is_undecided and self.scores.total else FINAL

    @property
    def final_score(self) -> float | None:
        return self.scores.total if self.state == FINAL else None

    @property
    def is_held(self) -> bool:
        """Whether the score says too little of the work to count in the class's figures."""
        return self.state not in (FINAL, "pending", NO_TIME)

    @property
    def late(self) -> bool:
        """By the deadline given here where that can be told, and else by the platform's."""
        return bool(self.lateness.late_by) if self.lateness.handed_in else self.flagged_late

    @property
    def adjustment(self) -> float:
        return points(sum(mark.points or 0 for mark in self.marks.applied if not mark.subject.exercise))

    @property
    def overridden(self) -> list[str]:
        """The exercises whose score a person set."""
        scored = (mark.subject for mark in self.marks.applied if mark.points is not None)
        return [subject.exercise for subject in scored if subject.exercise and not subject.part]

    @property
    def mistakes(self) -> list[str]:
        named = (mistake for exercise in self.scores.exercises for mistake in exercise.mistakes)
        return list(dict.fromkeys(named))

    @property
    def label(self) -> str:
        return f"{self.name} ({self.student.id})" if self.name else self.student.id
