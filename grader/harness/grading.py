"""The grading function: a submission in, a result out."""

import sys
from collections.abc import Collection

from msgspec.structs import replace

from grader.errors import ControlFailed, UsageError
from grader.harness.control import run_control
from grader.harness.options import Options
from grader.harness.rules import under_rules
from grader.harness.unconfined import refusal
from grader.harness.whole import grader_error, whole_result
from grader.key.model import ExerciseKey, Key
from grader.kinds import by_kind
from grader.kinds.attempts import Attempt, Sandbox
from grader.kinds.base import by_file
from grader.kinds.leads import Lead
from grader.results.model import ExerciseResult, Note, Result
from grader.sandbox.backends.base import SandboxBroke
from grader.sandbox.launch import Server
from grader.submission.model import Submission


class Grader:
    def __init__(self, key: Key, options: Options) -> None:
        self.key, self._options = key, options
        needed = _needed(key, options.only)
        # Notes on written answers come before those on code.
        self._kinds = by_kind(sorted(needed, key=lambda exercise: exercise.needs is not None))
        self._code_ids = [exercise.id for exercise in needed if exercise.needs]
        self.sandbox = Sandbox(key, needed, options.user, options.secrets)
        self._needs_control = options.control and bool(self._code_ids)

    def __call__(self, submission: Submission) -> Result:
        for _ in range(2):  # a server that was killed gets one successor
            try:
                return self._grade(submission)
            except (SandboxBroke, OSError) as error:
                self.close()
                cause = str(error)
        return grader_error(self.key, submission.student, cause, self._options.only)

    def warm_up(self, server: Server | None = None) -> None:
        self.sandbox.pool.warm_up(server)

    def close(self) -> None:
        for kind, _ in self._kinds:
            kind.close()
        self.sandbox.close()

    def _grade(self, submission: Submission) -> Result:
        options = self._options
        attempt = self.sandbox.attempt(submission, options.reveal)
        confinement = attempt.runner.confinement
        if options.confined and not confinement.is_full:
            raise UsageError(refusal(confinement, sys.platform))
        if self._needs_control:
            try:
                run_control(self.key, self._grade_reference, (str(confinement), options.user, self._code_ids))
            except ControlFailed:
                if options.confined or not self.sandbox.pool.step_down():
                    raise
                return self._grade(submission)
            self._needs_control = False
        return self._result(attempt, options.only, self.key.search)

    def _grade_reference(self, reference: Submission) -> Result:
        """Only on the exercises that use the sandbox, and with nothing held back about why one fails."""
        return self._result(self.sandbox.attempt(reference, reveal=True), self._code_ids)

    def _result(self, attempt: Attempt, only: Collection[str] | None, search: bool = False) -> Result:
        submission = attempt.submission
        notes = [Note(text) for text in (submission.unread, *submission.notes) if text]
        printed = ""
        earlier: dict[str, ExerciseResult] = {}  # as they were before any was voided
        leads: list[Lead] = []
        for kind, of_kind in self._kinds:
            for file, exercises in by_file(of_kind).items():
                graded = kind.grade(exercises, replace(self._attempt_at(file, attempt), earlier=earlier))
                earlier |= {each.id: result for each, result in zip(exercises, graded.results, strict=True)}
                leads += graded.leads
                notes += [note for note in graded.notes if note not in notes]
                printed = printed or graded.printed
        if search and any(lead.search for lead in leads):
            if self._options.before_search:
                self._options.before_search(self._whole(attempt, earlier, only))
            earlier |= self._mend(attempt, earlier, leads)
        return replace(
            self._whole(attempt, earlier, only),
            refused=list(attempt.runner.confinement.refused),
            notes=notes,
            printed=printed,
        )

    def _mend(
        self, attempt: Attempt, results: dict[str, ExerciseResult], leads: list[Lead]
    ) -> dict[str, ExerciseResult]:
        from grader.mending.mender import Mender
        from grader.mending.standing import Standing

        standing = Standing(self.key, attempt.submission, results, leads)
        return Mender(self.key, self.sandbox, standing, attempt.reveal).mend()

    def _whole(self, attempt: Attempt, results: dict[str, ExerciseResult], only: Collection[str] | None) -> Result:
        final = {
            each.id: kind.voided(results[each.id])
            if each.void
            else under_rules(each, results[each.id], attempt.submission)
            for kind, exercises in self._kinds
            for each in exercises
        }
        chosen = [final[exercise.id] for exercise in self.key.exercises if only is None or exercise.id in only]
        return whole_result(self.key, attempt.submission.student, str(attempt.runner.confinement), chosen)

    def _attempt_at(self, file: str, whole: Attempt) -> Attempt:
        own = whole.submission.by_file.get(file)
        return self.sandbox.attempt(own, whole.reveal) if own else whole


def _needed(key: Key, only: Collection[str] | None) -> list[ExerciseKey]:
    """The chosen exercises, those whose faults they may carry, and those that cost no run."""
    if only is None:
        return key.exercises
    used = {name for exercise in key.exercises if exercise.id in only for name in exercise.builds_on}
    return [each for each in key.exercises if each.id in only or each.id in used or not each.needs]
