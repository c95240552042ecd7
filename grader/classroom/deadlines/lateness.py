"""How late each student is, and what that takes from their result."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.dates import BadTime
from grader.classroom.deadlines.clock import find_zone, moments, one_moment, show
from grader.classroom.deadlines.extensions import Extension, match_extensions
from grader.classroom.deadlines.receipts import Receipt, find_receipts
from grader.classroom.deadlines.rule import LateRule, read_rule
from grader.classroom.deadlines.terms import DeadlineOptions, Terms, updated
from grader.classroom.downloads.students import Cohort
from grader.classroom.marks.model import Work
from grader.classroom.marks.subjects import StudentFinder
from grader.classroom.output import Output
from grader.classroom.roster.matching import Lists
from grader.errors import UsageError
from grader.results.model import Adjustment, Result, points, with_exercises
from grader.spelling import counted

REMEMBERED = "deadline.json"
ON_CANVAS = "No points are taken for lateness here: Canvas applies its own late policy to the grades that you upload."
STALE = "the work has changed and its time in the worksheet has not, so download the worksheet again"


class Penalty(Struct, frozen=True):
    points: float  # in full, which may be more than the student has
    why: str  # for the student


class Lateness(Struct, frozen=True, kw_only=True):
    handed_in: str = ""  # empty if it is not known
    late_by: str = ""  # such as "2 days"; empty for work that is on time
    extended: bool = False
    penalty: Penalty | None = None
    doubt: str = ""  # for the instructor
    is_undecided: bool = False  # lateness would cost points, and the time is not known


class ClassLateness(Struct, frozen=True):
    """All that a deadline decides. With no deadline it is empty."""

    terms: str = ""  # in words
    remarks: list[str] = []  # on the sheet of extensions
    students: dict[str, Lateness] = {}

    def of(self, student: str) -> Lateness:
        return self.students.get(student) or Lateness()


class Deadline:
    """Raises at once for any fault in the terms, so before anyone is graded."""

    def __init__(self, terms: Terms, cohort: Cohort, lists: Lists, finder: StudentFinder, max_score: float) -> None:
        self.terms, self.max_score = terms, max_score
        self.zone = find_zone(terms.timezone)
        self.rule = read_rule(terms.late) if terms.late else LateRule()
        try:
            self.due = one_moment(terms.due, self.zone)
        except BadTime as problem:
            raise UsageError(f"--due: {problem}") from None
        self.on_canvas, self.on_moodle = cohort.platform == "canvas", cohort.platform == "moodle"
        self.receipts = find_receipts(cohort.students, lists)
        sheet = Path(terms.extensions)
        self.extensions, self.remarks = match_extensions(sheet.name, terms.extension_rows, finder, self.zone)
        if terms.extensions and not sheet.exists():
            self.remarks.append(f"{sheet} is gone, so its rows apply as last read. To drop them: --extensions none")

    def __str__(self) -> str:
        due = f"Due {self.due.astimezone(self.zone):%Y-%m-%d %H:%M} ({self.zone.key})"
        if self.on_canvas:
            return f"{due}. {ON_CANVAS}"
        extensions = sum(each.excused or each.due is not None for each in self.extensions.values())
        but = f", with {counted(extensions, 'extension')}" if extensions else ""
        return f"{due}{but}. Late work loses {self.rule}."

    def settle(self, output: Output, works: Mapping[str, Work]) -> ClassLateness:
        """Where this run has no time for some work, take the one that an earlier run had for it."""
        known = dict(self.terms.receipts)
        for student, work in works.items():
            digest, earlier = known.get(student, ("", Receipt()))
            if time := self.receipts[student].handed_in:
                if self.on_moodle and time == earlier.handed_in and (digest != work.digest or earlier.doubt):
                    self.receipts[student] = replace(self.receipts[student], doubt=STALE)
                known[student] = (work.digest, self.receipts[student])
            elif digest == work.digest:
                self.receipts[student] = earlier
        output.save(REMEMBERED, replace(self.terms, receipts=known))
        return ClassLateness(str(self), self.remarks, {each: self.lateness(each) for each in self.receipts})

    def lateness(self, student: str) -> Lateness:
        if self.on_canvas:
            return Lateness()
        receipt, extension = self.receipts[student], self.extensions.get(student, Extension())
        doubt = "" if extension.handed_in or extension.excused else receipt.doubt
        if not extension.handed_in and (not receipt.handed_in or receipt.doubt == STALE):
            return self._without_time(doubt, extension)
        try:
            times = [extension.handed_in] if extension.handed_in else moments(receipt.handed_in, self.zone)
            due = extension.due or max([self.due, *(moments(each, self.zone)[-1] for each in receipt.extended_to)])
        except BadTime as problem:
            return self._without_time(str(problem), extension)
        handed_in = show(times[0], self.zone)
        if extension.excused:
            return Lateness(handed_in=handed_in, extended=True)
        units, *or_else = (self.rule.units_late(due, each, self.zone) for each in times)
        if or_else and or_else != [units]:
            doubt = f"`{receipt.handed_in}` came twice as the clocks went back, and the earlier one is counted"
        if due < self.due:
            doubt = f"their own deadline, {show(due, self.zone)}, is before that of the class"
        return Lateness(
            handed_in=handed_in,
            late_by=counted(units, self.rule.unit) if units else "",
            extended=due != self.due,
            penalty=self._penalty(units, due, handed_in),
            doubt=doubt,
        )

    def _without_time(self, why: str, extension: Extension) -> Lateness:
        """To upload the score as it is would be to guess that the work was on time."""
        if extension.excused:
            return Lateness()
        if not self.rule.cost(1, self.max_score):
            return Lateness(doubt=why)
        return Lateness(doubt=f"{why}; the grade is held until that is settled", is_undecided=True)

    def _penalty(self, units: int, due: datetime, handed_in: str) -> Penalty | None:
        if not (cost := points(self.rule.cost(units, self.max_score))):
            return None
        when = f"due {show(due, self.zone)}, handed in {handed_in}"
        return Penalty(cost, f"{counted(units, self.rule.unit)} late: {when}. Late work loses {self.rule}.")


def open_deadline(
    output: Output, options: DeadlineOptions, cohort: Cohort, lists: Lists, finder: StudentFinder, max_score: float
) -> Deadline | None:
    """The deadline in force, if there is one. Only terms that are sound are remembered."""
    remembered = output.load(REMEMBERED, Terms) or Terms()
    terms = updated(remembered, options)
    deadline = Deadline(terms, cohort, lists, finder, max_score) if terms.due else None
    if terms != remembered:
        output.save(REMEMBERED, terms)
    return deadline


def charge(result: Result, penalty: Penalty | None) -> Result:
    """The penalty comes after every mark, and takes no more than there is."""
    if penalty is None or result.score is None:
        return result
    taken = min(penalty.points, result.score)
    why = penalty.why if taken == penalty.points else f"{penalty.why} A score does not go below 0."
    adjustments = [*result.adjustments, Adjustment(points(-taken), why, late=True)]
    return with_exercises(replace(result, adjustments=adjustments), result.exercises)
