"""Finds an assignment and gives its specs and its key. This ties the lower layers to the table of kinds."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.disk import PACKAGE
from grader.errors import UsageError
from grader.key.model import Key
from grader.key.packages import require_packages
from grader.key.secret import PUBLIC_SEEDS, secret_for
from grader.key.store import HANDOUT_KEY, is_current, keep_in_cache, open_packed, read_cache
from grader.kinds import all_kinds, by_kind, kind_named
from grader.submission.model import Asked, Files, Submission
from grader.submission.names import ANSWERS
from grader.waiting import waiting_for

if TYPE_CHECKING:
    from grader.spec.model import Assignment


def load_key(name: str | None, secret: str = "") -> Key:
    """The key of a bundled id, an assignment's folder or a handout; with None, of the handout we are in.

    `secret` is the one that an output folder remembers. It takes the place of the user's own.
    """
    folders = [Path(name)] if name else [Path.cwd(), *Path.cwd().parents]
    # A student's clone may be named like a bundled assignment, and its key is not to be believed.
    handouts = [] if name in bundled() else [folder / HANDOUT_KEY for folder in folders]
    if packed := next(filter(Path.is_file, handouts), None):
        key = unpack(packed.read_bytes())
    elif name:
        key = _cached(find_assignment(name), secret)
    else:
        raise UsageError(f"say which assignment with -a: a folder, or one of {', '.join(bundled())}")
    require_packages(key)
    return key


def bundled() -> dict[str, Path]:
    in_wheel = PACKAGE / "bundled" / "exercises"
    in_checkout = PACKAGE.parent / "exercises"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    return {path.parent.name: path.parent for path in sorted(folder.glob("*/assignment.yaml"))}


def find_assignment(name: str) -> Path:
    """A bundled id or a folder of specs."""
    known, path = bundled(), Path(name)
    if name in known:
        # The folder may be a student's, and building it would run their code unconfined.
        if (path / "assignment.yaml").is_file() and not path.samefile(known[name]):
            raise UsageError(
                f"{name} is both a bundled assignment and a folder here. For the folder, write ./{name}; "
                "for the bundled one, run this from elsewhere."
            )
        return known[name]
    if path.name == "assignment.yaml" and path.is_file():
        return path.parent
    if (path / "assignment.yaml").is_file():
        return path
    if path.is_dir():
        raise UsageError(f"{name} is not an assignment: it has no assignment.yaml")
    choices = f", and the bundled ones are {', '.join(known)}" if known else ""
    raise UsageError(f"unknown assignment {name!r}: there is no such folder{choices}")


def load_assignment(folder: Path) -> Assignment:
    """Raises SpecError with every problem that shows without running the reference."""
    from grader.spec.load import read_assignment

    return read_assignment(folder, all_kinds())


def build_key(assignment: Assignment, secret: str = "") -> Key:
    """A `secret` picks the hidden cases in place of the assignment's seed."""
    from grader.key.build import build_with

    return build_with({spec.kind: kind_named(spec.kind) for spec in assignment.exercises}, assignment, secret)


def unpack(data: bytes) -> Key:
    return open_packed(data, kind_named)


def public(key: Key) -> Key:
    """The practice key: what a student may have."""
    exercises = [kind_named(exercise.kind).public(exercise, key) for exercise in key.exercises]
    return replace(key, exercises=exercises, practice=True, lendable={}, sources={}, reference=None, secret="")


def read_submission(student: str, files: Files, key: Key) -> Submission:
    """The work that the assignment asks for, among a student's files."""
    from grader.submission.read import find_work

    def answers_in(text: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for kind, _ in by_kind(key.exercises):
            found |= kind.answers_in(text, key)
        return found

    asked = Asked(
        id=key.id,
        exercise_ids=[exercise.id for exercise in key.exercises],
        code_files=key.code_files,
        starter=key.starter,
        notebooks=key.notebooks,
        files=[*key.files, *key.given_files],
        prompts=[key.introduction.markdown, *(exercise.prompt.markdown for exercise in key.exercises)],
        answer_count=sum(len(exercise.markable_parts) for exercise in key.exercises if exercise.file == ANSWERS),
        answers_in=answers_in,
    )
    return find_work(student, files, asked)


def _cached(folder: Path, secret: str) -> Key:
    with suppress(OSError, UsageError):
        key = read_cache(folder, unpack)
        if key and is_current(key, folder, secret):
            return key
    key = None  # a stale one may be large
    assignment = load_assignment(folder)
    with waiting_for("Running the reference, to build the key"):
        if assignment.settings.seed in PUBLIC_SEEDS:
            key = build_key(assignment, secret or secret_for(assignment.settings.id))
        else:
            key = build_key(assignment)
    keep_in_cache(key, folder)
    return key
