"""The grading step of a repository's workflow: `python -m grader.platforms.github KEY`, in the checkout."""

import base64
import json
import sys
from functools import reduce
from operator import add
from pathlib import Path

from grader.assignments import unpack
from grader.errors import Exit, exit_status
from grader.harness.options import Options
from grader.key.model import Key
from grader.platforms import actions, feedback
from grader.platforms.grading import grade_folder
from grader.platforms.launch import variable
from grader.report.wording import needs_work
from grader.results.model import Result

CLOSING = "The full report is `report.html`, under Artifacts. Your grade also counts hidden cases."


def main(key_file: Path) -> int:
    summary, output, scratch = map(variable, ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "RUNNER_TEMP"))
    key = unpack(key_file.read_bytes())
    checkout = Path.cwd()
    result = grade_folder(key, checkout, Options(), Path(scratch, "feedback"))
    actions.log(key, result, checkout)
    _append(summary, feedback.markdown(key, result, CLOSING))
    _append(output, f"result={base64.b64encode(json.dumps(reporter_payload(key, result)).encode()).decode()}\n")
    return Exit.OK  # the reporter's step fails the job where points were lost


def reporter_payload(key: Key, result: Result) -> dict[str, object]:
    """What Classroom's reporter reads. It prints this unescaped, so no word of the student's is in it."""
    scores = _summing_exactly([exercise.score or 0 for exercise in result.exercises], result.score or 0)
    tests = [
        {
            "name": f"{feedback.name(key, exercise)}: {exercise.score:g}/{exercise.max_score:g}",
            "status": "fail" if needs_work(exercise) and not exercise.bonus else "pass",
            "score": score,
            "line_no": 0,
        }
        for exercise, score in zip(result.exercises, scores, strict=True)
    ]
    status = "fail" if result.lost_points else "pass"
    return {"version": 1, "status": status, "max_score": result.max_score, "tests": tests}


def _summing_exactly(scores: list[float], total: float) -> list[float]:
    """The reporter adds floats and shows every digit, so the last score takes up the rounding error."""
    if not any(scores):
        return scores
    last = max(index for index, score in enumerate(scores) if score)
    before: float = reduce(add, scores[:last], 0)  # as JavaScript adds; `sum` compensates for rounding
    return [*scores[:last], total - before, *scores[last + 1 :]]


def _append(path: str, text: str) -> None:
    with open(path, "a", encoding="utf-8") as file:
        file.write(text)


if __name__ == "__main__":
    sys.exit(exit_status(main, Path(sys.argv[1])))
