"""Classroom 50's autograder: `python -m grader.platforms.classroom50 KEY`, in the student's checkout."""

import json
import math
import os
import sys
import time
from pathlib import Path

from grader.assignments import unpack
from grader.disk import replace_file
from grader.errors import Exit, exit_status
from grader.harness.options import Options
from grader.key.model import Key
from grader.platforms import actions, feedback
from grader.platforms.grading import grade_folder
from grader.platforms.launch import variable
from grader.report.wording import needs_work
from grader.results.model import Result

CLOSING = (
    "Classroom 50 takes whole numbers, so it shows this score rounded to the nearest point. "
    "Your grade also counts hidden cases."
)


def main(key_file: Path) -> int:
    checkout = Path.cwd()
    result_file, release_body, reports = (checkout / name for name in ("result.json", "release-body.md", "feedback"))
    for planted in (result_file, release_body, reports):
        if planted.is_symlink() or planted.is_file():
            planted.unlink()
    identity = _identity()
    key = unpack(key_file.read_bytes())
    result = grade_folder(key, checkout, Options(), reports)
    actions.log(key, result, checkout)
    replace_file(release_body, feedback.markdown(key, result, CLOSING).encode())
    replace_file(result_file, json.dumps(identity | scores(key, result), indent=1).encode())
    return Exit.OK  # any other status would mean that the grading itself failed


def _identity() -> dict[str, str]:
    """The runner sets the last three anew, but its schema requires them."""
    return {
        "schema": "classroom50/result/v1",
        "classroom": variable("CLASSROOM"),
        "assignment": variable("ASSIGNMENT"),
        "submission": variable("SUBMISSION_TAG"),
        "commit": variable("COMMIT_URL"),
        "release": variable("RELEASE_URL"),
        "review": os.environ.get("REVIEW_URL") or variable("COMMIT_URL"),
        "owner": os.environ.get("OWNER") or "student",
        "assignment_type": os.environ.get("ASSIGNMENT_TYPE") or "individual",
        "datetime": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
    }


def scores(key: Key, result: Result) -> dict[str, object]:
    """No score may be above its maximum there, so bonus points only make up for lost ones."""
    most = [0 if exercise.bonus else exercise.max_score for exercise in result.exercises]
    whole_most = whole_points(most, [math.ceil(amount) for amount in most])
    earned = [0 if exercise.bonus else exercise.score or 0 for exercise in result.exercises]
    whole_scores = whole_points(earned, whole_most)
    total = min(math.floor((result.score or 0) + 0.5), sum(whole_most))
    tests = [
        {
            "test-name": feedback.name(key, exercise),
            "passed": exercise.bonus or not needs_work(exercise),
            "score": score,
            "max-score": max_score,
            "exact-score": exercise.score,
            "pending": exercise.pending,
        }
        for exercise, score, max_score in zip(result.exercises, whole_scores, whole_most, strict=True)
    ]
    return {"score": total, "max-score": sum(whole_most), "tests": tests}


def whole_points(amounts: list[float], caps: list[int]) -> list[int]:
    """Whole numbers near `amounts`, none above its cap, that add up to their total rounded once, a half up.

    Rounding each amount alone could move the total by half a point per exercise.
    """
    whole = [math.floor(amount) for amount in amounts]
    total = math.floor(round(sum(amounts), 2) + 0.5)
    for _ in range(total - sum(whole)):
        with_room = (index for index, cap in enumerate(caps) if whole[index] < cap)
        whole[max(with_room, key=lambda index: amounts[index] - whole[index])] += 1
    return whole


if __name__ == "__main__":
    sys.exit(exit_status(main, Path(sys.argv[1])))
