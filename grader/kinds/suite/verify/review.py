"""Runs each suite against mutants of the reference, and says what to add for those that pass."""

import ast
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from grader.diagnosis.mutants import Mutant, mutants
from grader.key.recipes import recipes_in
from grader.kinds.base import Verifying, by_file
from grader.kinds.suite.bench import SuiteBench, with_source
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.model import Plan
from grader.kinds.suite.runner import SuiteRunner
from grader.kinds.suite.variants import committing
from grader.kinds.suite.verify import probes
from grader.results.findings import Finding, Review

HURRIED_SECONDS = 0.3  # for each test, as many mutants hang


def review(exercises: list[SuiteKey], verifying: Verifying, runner: SuiteRunner) -> Review:
    bench = SuiteBench(verifying.key, verifying.sandbox, runner)
    sound = [exercise for exercise in exercises if not exercise.void and exercise.id not in verifying.failed]
    files = [_FileReview(own, verifying, bench) for own in by_file(sound).values()]
    findings = [finding for each in files for finding in each.findings()]
    return Review(findings, sum(len(each.mutants) for each in files))


class _FileReview:
    """Of the suites about one file."""

    def __init__(self, exercises: list[SuiteKey], verifying: Verifying, bench: SuiteBench) -> None:
        assert verifying.key.reference
        self._file, self._bench = exercises[0].file, bench
        self._reference = verifying.reference.about(self._file)
        self._handed_in = verifying.key.reference.about(self._file)
        self._exercises = [self._hurried(exercise) for exercise in exercises]
        self._reached = {each.id: self._reference.outline.reach(each.asks_for) for each in exercises}
        self.mutants = [mutant for mutant in mutants(self._reference.source) if self._reaching(mutant.defines)]

    def findings(self) -> Iterator[Finding]:
        yield from self._unnoticed_mistakes()
        for exercise in self._exercises:
            if not any(test.hidden for test in exercise.plan.tests):
                message = f"`{exercise.id}` has no hidden test, so a lookup table of its tests' answers passes it."
                yield Finding(self._reference.assignment.origins[exercise.id].at("tests"), message, weight="note")
        missed: dict[tuple[int, str], list[Mutant]] = {}  # by line, and the test to add
        for mutant in self.mutants:
            if self._passes(mutant.source, mutant.defines):
                missed.setdefault((mutant.line, self._probe_against(mutant)), []).append(mutant)
        for (line, probe), alike in missed.items():
            yield from self._tell(line, probe, alike)

    def _tell(self, line: int, probe: str, alike: list[Mutant]) -> Iterator[Finding]:
        where, changes = f"{self._reference.path.name}:{line}", [mutant.change for mutant in alike]
        if probe:
            yield Finding(where, f"Wrong code passes every test. A test with `{probe}` would catch it.", changes)
        elif (stopping := _stopping_at(self._reference.source, line)) and self._passes(stopping, alike[0].defines):
            yield Finding(where, "No test runs this line, so code that gets it wrong passes them all.", changes)
        elif self._is_probed(alike[0].defines):
            yield from (Finding(where, change, weight="unseparated") for change in changes)
        else:
            yield Finding(
                where, "Every test passes after each of these changes. Are they harmless?", changes, weight="note"
            )

    def _unnoticed_mistakes(self) -> Iterator[Finding]:
        assignment = self._reference.assignment
        for recipe in recipes_in(self._reference):
            exercises, code = self._reaching(recipe.names), committing(self._reference, self._file, [recipe])
            if exercises and all(self._bench.passes(exercise, code) for exercise in exercises):
                where = assignment.origin.at("mistakes", assignment.settings.mistakes.index(recipe.mistake))
                yield Finding(where, f"The mistake `{recipe.mistake.id}` ({recipe.label}) passes every test. Add one.")

    def _reaching(self, names: frozenset[str]) -> list[SuiteKey]:
        return [exercise for exercise in self._exercises if names & self._reached[exercise.id]]

    def _passes(self, source: str, altered: frozenset[str]) -> bool:
        code = with_source(self._handed_in, source)
        return all(self._bench.passes(exercise, code) for exercise in self._reaching(altered))

    def _hurried(self, exercise: SuiteKey) -> SuiteKey:
        """With a short time limit, if the reference itself keeps it."""
        seconds = min(HURRIED_SECONDS, exercise.suite.seconds)
        hurried = replace(exercise, suite=replace(exercise.suite, seconds=seconds))
        return hurried if self._bench.passes(hurried, self._handed_in) else exercise

    @cached_property
    def _probes(self) -> dict[str, tuple[SuiteKey, list[str]]]:
        """By exercise: a suite of tests that it lacks, and their lines."""
        found = {}
        for exercise in self._exercises:
            lines = probes.probes_for(exercise, self._reference)
            suite = probes.as_suite(exercise, lines)
            run = self._bench.survey(suite, self._handed_in)
            passed = [outcome.test for outcome in run.outcomes.values() if outcome.verdict == "passed"]
            found[exercise.id] = replace(suite, plan=Plan(passed, run.imports)), lines
        return found

    def _is_probed(self, names: frozenset[str]) -> bool:
        lines = [line for _, lines in self._probes.values() for line in lines]
        called = {line.removeprefix("assert ").partition("(")[0] for line in lines}
        return bool(names & self._reference.outline.reach(called))

    def _probe_against(self, mutant: Mutant) -> str:
        """The shortest that it fails, if any."""
        for exercise in self._reaching(mutant.defines):
            suite, lines = self._probes[exercise.id]
            if failed := self._bench.first_failure(suite, with_source(self._handed_in, mutant.source)):
                return lines[int(failed.name.removeprefix("test_"))]
        return ""


def _stopping_at(source: str, line: int) -> str:
    """The source, made to fail as it comes to the innermost statement that has this line.

    It is "" outside a function: such a line runs as the file loads, where a statement that fails is only skipped.
    """
    tree = ast.parse(source)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    nodes = [node for function in functions for node in ast.walk(function)]
    blocks = [block for node in nodes for _, block in ast.iter_fields(node) if isinstance(block, list)]
    holding = [
        (block, index)
        for block in blocks
        for index, node in enumerate(block)
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or line)
    ]
    if not holding:
        return ""
    block, index = holding[-1]
    block[index] = ast.parse("raise BaseException").body[0]
    return ast.unparse(tree)
