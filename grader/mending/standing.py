"""How the exercises of one submission stand while it is mended, and which of them share code."""

from collections.abc import Collection, Mapping, Sequence

from grader.diagnosis.repair.sources import Change
from grader.diagnosis.student_code import blanks_called, reached
from grader.key.model import Key
from grader.kinds.leads import Lead
from grader.results.model import ExerciseResult
from grader.sandbox.wire import Lent
from grader.submission.model import Submission


class Standing:
    def __init__(
        self, key: Key, submission: Submission, results: Mapping[str, ExerciseResult], leads: Sequence[Lead]
    ) -> None:
        self._key, self._submission = key, submission
        order = [exercise.id for exercise in key.exercises]
        self.leads = sorted(leads, key=lambda lead: order.index(lead.exercise.id))
        # What the code gets with the edits that are made so far.
        self.results = {**results, **{lead.exercise.id: lead.result for lead in leads}}

    def code(self, lead: Lead) -> Submission:
        """As it was handed in."""
        return self._submission.about(lead.exercise.file)

    def result(self, lead: Lead) -> ExerciseResult:
        return self.results[lead.exercise.id]

    def passes(self, lead: Lead) -> bool:
        return self.result(lead).status == "passed"

    def reaches(self, lead: Lead, change: Change, apart_from: Collection[str] = ()) -> bool:
        return any(piece.holds(change) for piece in reached(self.code(lead), lead.names, lead.script, apart_from))

    def sharing(self, lead: Lead, changes: Sequence[Change]) -> list[Lead]:
        """The other exercises that run the changed code, and not just by calling what `lead` asks for."""
        return [
            other
            for other in self._others(lead)
            if any(self.reaches(other, change, set(lead.names) - set(other.names)) for change in changes)
        ]

    def calls_a_blank(self, lead: Lead, lent: Sequence[Lent]) -> bool:
        """Whether it calls what another exercise asks for and is not written. An edit could only work around that."""
        apart_from = [each.name for each in lent]
        return bool(blanks_called(self._key, self.results, self.code(lead), lead.names, apart_from))

    def names_failed(self, lead: Lead) -> list[str]:
        """What other exercises ask for and found wrong."""
        failed = [other.exercise for other in self._others(lead) if not self._is_sound(other, lead)]
        return [name for each in failed for name in each.asks_for if name not in lead.names]

    def names_passed(self, lead: Lead, unaided: bool) -> list[str]:
        """What other exercises ask for and found right, `unaided` by any excuse of a fault.

        A class may serve this exercise too.
        """
        passed = [other for other in self._others(lead) if self._is_sound(other, lead)]
        exercises = [other.exercise for other in passed if not (unaided and self.result(other).carried)]
        return [name for each in exercises for name in each.asks_for if name not in lead.exercise.asks_for]

    def _is_sound(self, other: Lead, lead: Lead) -> bool:
        """One that passed may have a fault that only `lead` shows."""
        return self.passes(other) and other.exercise.id not in self.result(lead).fix_first

    def _others(self, lead: Lead) -> list[Lead]:
        return [other for other in self.leads if other.exercise.id != lead.exercise.id]
