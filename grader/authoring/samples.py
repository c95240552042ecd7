"""Checks that each constructed sample gets the result that its author expects."""

from collections.abc import Iterator
from pathlib import Path

from grader.assignments import read_submission
from grader.errors import GraderError, SpecError
from grader.harness.grading import Grader
from grader.results.findings import Finding
from grader.results.model import Result
from grader.spec.convert import convert
from grader.spec.document import read_document
from grader.spec.model import Spec
from grader.spec.problems import Problems, suggest
from grader.submission.files import collect
from grader.submission.model import Submission

EXPECTED_FILE = ".expected.yaml"


class Expected(Spec, frozen=True, kw_only=True):
    score: float
    pending: float | None = None
    mistakes: list[str] | None = None


def graded(grader: Grader, submission: Submission) -> Result:
    """A failure of ours is no finding about the assignment."""
    result = grader(submission)
    if result.score is None:
        raise GraderError(next(e.message for e in result.exercises if e.status == "grader_error"))
    return result


def check_samples(folder: Path, grader: Grader) -> Iterator[Finding]:
    entries = [path for path in sorted(folder.glob("*")) if not path.name.startswith((".", "__pycache__"))]
    samples = {path.name if path.is_dir() else path.stem: path for path in entries}
    if not (folder / EXPECTED_FILE).is_file():
        if samples:
            yield Finding(str(folder), f"The samples are not checked, as there is no {EXPECTED_FILE}.", weight="note")
        return
    problems = Problems(folder / EXPECTED_FILE)
    expected = convert(read_document(folder / EXPECTED_FILE), dict[str, Expected], problems)
    if messages := problems.messages():
        raise SpecError(*messages)
    at = problems.origin.at
    for name in expected:
        if name not in samples:
            yield Finding(at(name), f"There is no sample `{name}`. {suggest(name, samples)}")
    for name, path in samples.items():
        result = graded(grader, read_submission(name, collect(path), grader.key))
        mistakes = sorted({mistake for exercise in result.exercises for mistake in exercise.mistakes})
        got = f"{{score: {result.score:g}, pending: {result.pending:g}, mistakes: [{', '.join(mistakes)}]}}"
        if name not in expected:
            yield Finding(at(), f"The sample `{name}` has no expected result. It gets {got}.")
        elif not _agrees(expected[name], result, mistakes):
            lost = [
                f"{e.id}: {e.score:g} of {e.max_score:g}. {e.message}" for e in result.exercises if e.status != "passed"
            ]
            yield Finding(at(name), f"The sample `{name}` does not get what is expected, but {got}.", lost)


def _agrees(expected: Expected, result: Result, mistakes: list[str]) -> bool:
    return (
        result.score == expected.score
        and expected.pending in (None, result.pending)
        and (expected.mistakes is None or set(expected.mistakes) == set(mistakes))
    )
