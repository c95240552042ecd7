"""Read an assignment's folder into records, or say all that is wrong with it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.decoding import decode
from grader.errors import SpecError, UsageError
from grader.spec.checks import SpecKind, check_exercises, check_settings
from grader.spec.convert import convert
from grader.spec.document import read_document
from grader.spec.model import Assignment, Settings, any_of
from grader.spec.problems import Problems

SETTINGS_FILE = "assignment.yaml"


def read_assignment(folder: Path, kinds: Mapping[str, SpecKind]) -> Assignment:
    """Raises SpecError with every problem that shows without running the reference."""
    if not (folder / SETTINGS_FILE).is_file():
        raise UsageError(f"{folder} holds no {SETTINGS_FILE}. `grader new` starts an assignment.")
    unparsed: list[str] = []

    def read(path: Path, record: object) -> tuple[Any, Problems]:
        problems = Problems(path)
        try:
            return convert(read_document(path), record, problems), problems
        except SpecError as error:
            unparsed.extend(error.problems)
        except OSError as error:
            unparsed.append(f"{path}:1: the file cannot be read: {error.strerror}.")
        return None, problems

    settings, about_settings = read(folder / SETTINGS_FILE, Settings)
    any_exercise = any_of(kind.spec_record for kind in kinds.values())
    exercises = [read(path, any_exercise) for path in _specs(folder)]
    if not exercises:
        about_settings.add((), "there is no exercise. Put one .yaml file for each beside this file.")
    if settings:
        check_settings(folder, settings, about_settings)
    check_exercises(folder, settings if about_settings.is_readable(("mistakes",)) else None, exercises, kinds)
    found = [*about_settings.messages(), *unparsed, *_misnamed(folder)]
    found += [message for _, problems in exercises for message in problems.messages()]
    if found:
        raise SpecError(*found)
    return Assignment(
        folder=folder.absolute(),  # the reference runs in another working folder
        settings=settings,
        exercises=[exercise for exercise, _ in exercises],
        origin=about_settings.origin,
        origins={exercise.id: problems.origin for exercise, problems in exercises},
    )


def _visible(folder: Path) -> list[Path]:
    """In name order, on every system; editors and archivers leave files whose names start with a dot."""
    return sorted((path for path in folder.iterdir() if not path.name.startswith(".")), key=lambda p: p.name)


def _specs(folder: Path) -> list[Path]:
    return [path for path in _visible(folder) if path.suffix == ".yaml" and path.name.lower() != SETTINGS_FILE]


def _misnamed(folder: Path) -> list[str]:
    """Exercises that would be left out without a word because of their file's name."""
    return [
        f"{path}:1: this looks like an exercise, but only files that end in `.yaml` are read. Rename it."
        for path in _visible(folder)
        if path.suffix != ".yaml"
        and path.name.lower().endswith((".yaml", ".yml", ".yaml.txt"))
        and path.is_file()
        and re.search(r"^prompt:", decode(path.read_bytes()).text, re.MULTILINE)
    ]
