"""Writes a result to the log of a GitHub Actions job, with annotations on the student's lines."""

import re
import secrets
from pathlib import Path, PurePosixPath

from grader.decoding import decode
from grader.key.model import Key
from grader.platforms import feedback
from grader.report.terminal import render_terminal
from grader.report.wording import WORDS, needs_work
from grader.results.model import ExerciseResult, Result
from grader.submission.files import collect
from grader.values.show import clipped

MOST_ANNOTATIONS = 10  # of one level, in one step
ANNOTATION_LIMIT = 4_000


def log(key: Key, result: Result, checkout: Path) -> None:
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}\n{render_terminal(key, result, False)}\n::{token}::")
    files = collect(checkout).contents
    failed = [exercise for exercise in result.exercises if needs_work(exercise)]
    failed.sort(key=lambda exercise: exercise.status == "missing")  # what was tried comes first
    for exercise in failed[:MOST_ANNOTATIONS]:
        properties = {**_place(exercise, files), "title": feedback.title(key, exercise)}
        print(annotation(properties, feedback.explanation(key, exercise) or WORDS[exercise.status]))


def annotation(properties: dict[str, str], message: str) -> str:
    listed = ",".join(f"{name}=" + _escape(value, "%\r\n:,") for name, value in properties.items())
    return f"::error {listed}::" + _escape(clipped(message, ANNOTATION_LIMIT), "%\r\n")


def _escape(text: str, characters: str) -> str:
    return text.translate({ord(character): f"%{ord(character):02X}" for character in characters})


def _place(exercise: ExerciseResult, files: dict[str, bytes]) -> dict[str, str]:
    """The file and line to annotate, as far as they are known."""
    if any(part.to_judge for part in exercise.parts):
        return {}
    if exercise.parts:
        path = _find("answers.yaml", files)
        lines = decode(files[path]).text.split("\n") if path else []
        heading = re.compile(re.escape(exercise.id) + r"\s*:", re.IGNORECASE)
        line = next((number for number, text in enumerate(lines, 1) if heading.match(text)), None)
    elif excerpt := exercise.trace[-1] if exercise.trace else exercise.source:
        path = _find(excerpt.start.file, files)
        # A line of a notebook's cell is no line of its file.
        line = (excerpt.marked or excerpt.start.line) if excerpt.start.cell is None else None
    else:
        return {}
    if not path:
        return {}
    return {"file": path, "line": str(line)} if line else {"file": path}


def _find(name: str, files: dict[str, bytes]) -> str | None:
    """The path in the repository: a result names files from the solution's own folder."""
    matches = [path for path in files if f"/{path}".endswith(f"/{name}") and path.isprintable()]
    return min(matches, key=lambda path: len(PurePosixPath(path).parts), default=None)
