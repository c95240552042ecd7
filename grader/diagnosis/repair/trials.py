"""Tries versions of the program on the practice cases, and keeps the account of steps."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from grader.diagnosis.repair import splices
from grader.diagnosis.repair.guards import needs_guards
from grader.diagnosis.repair.meter import Line, MeteredRun, Notes, measure
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.recall import Recall
from grader.diagnosis.repair.records import EditStep
from grader.diagnosis.repair.versions import Version

# What other work costs in steps, each of which takes about a third of a microsecond.
STEPS_PER_CANDIDATE = 150
STEPS_PER_CASE = 100
STEPS_PER_INNER_CALL = 2
STEPS_PER_TOP_LEVEL_CALL = 300
GUARDING_FACTOR = 2  # compiling costs a step a character, and this many with guards
LEAST_LIMIT = 300
BYTES_PER_STEP = 100  # how much a variable may grow, for each step that a run is allowed


class Survey(Struct, frozen=True):
    """How a version does on each case, and which lines each case runs."""

    runs: list[MeteredRun]
    lines: list[set[Line]]

    def failing(self) -> list[int]:
        return [case for case, run in enumerate(self.runs) if not run.right]


class Trials:
    def __init__(self, program: Program, cases: int, run_case: Callable[[int], bool], budget: int) -> None:
        self.program = program
        self.cases = [partial(run_case, case) for case in range(cases)]
        self.left = budget
        self.longest_limit = budget // 8
        self.limit = LEAST_LIMIT  # for one case; it grows with the longest run that was seen to end
        self._largest = 0.0  # bytes of a variable, in the surveyed runs that ended
        self.types: set[tuple[str, type]] = set()
        self._install_steps = STEPS_PER_TOP_LEVEL_CALL * program.top_level_calls()
        self._install_limit = self.longest_limit
        self._recall = Recall(program)
        self._is_warm = False  # the first runs fill the caches of libraries, and so are no measure

    def original(self) -> Version | None:
        texts = tuple(piece.text for piece in self.program.pieces)
        codes = [self.program.compile(index, text) for index, text in enumerate(texts)]
        return None if None in codes else Version(texts, tuple(filter(None, codes)))

    def edited(self, version: Version, step: EditStep) -> Version | None:
        """Only the piece that changes is compiled."""
        text = splices.apply(version.texts[step.piece], step.splices)
        self.left -= STEPS_PER_CANDIDATE + len(text) * (GUARDING_FACTOR if needs_guards(text) else 1)
        code = self.program.compile(step.piece, text)
        if code is None:
            return None
        texts, codes = list(version.texts), list(version.codes)
        texts[step.piece], codes[step.piece] = text, code
        return Version(tuple(texts), tuple(codes), (*version.steps, step), version)

    def install(self, version: Version, notes: Notes | None = None) -> bool:
        limit = self._install_limit
        run = measure(partial(self.program.install, version.codes), limit, limit * BYTES_PER_STEP, notes)
        self.left -= run.steps + self._install_steps
        if not version.steps and run.right:
            self._install_limit = LEAST_LIMIT + 4 * run.steps
        if version.steps and notes is None:
            self._recall.apply_to(version)
        return run.right

    def run(self, case: int, limit: int, notes: Notes | None = None) -> MeteredRun:
        """Runs a case on the version that was last installed.

        A candidate that is given more steps gets no more room: most never end, and each step on a long list is slow.
        """
        room = 4 * self._largest + BYTES_PER_STEP * (self.limit if notes is None else limit)
        run = measure(self.cases[case], limit, room, notes)
        self.left -= STEPS_PER_CASE + run.steps - run.spared
        self.left -= run.inner_calls * STEPS_PER_INNER_CALL if self._is_warm else 0
        if run.right or (notes is not None and not run.cut and not run.error):
            self.limit = max(self.limit, min(3 * run.steps, self.longest_limit))
        return run

    def survey(self, version: Version) -> Survey:
        at_import = Notes()
        self.install(version, at_import)
        runs, lines = [], []
        # Nothing is known yet of how long the student's own code may need, until it is seen to loop.
        patient = not version.steps
        for case in range(len(self.cases)):
            notes = Notes(set(at_import.lines), self.types)
            run = self.run(case, self.longest_limit // 2 if patient else self.limit, notes)
            self.left -= run.steps  # watching doubles the cost
            self._largest = max(self._largest, run.largest)
            patient = patient and not run.cut
            runs.append(run)
            lines.append(notes.lines)
        self._is_warm = True
        return Survey(runs, lines)
