"""The rules that tie a spec's fields to each other and to its folder. Nothing is run."""

import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from grader.kinds.function.checks import check_function, names_in
from grader.spec.model import FunctionExercise, Settings, WrittenExercise
from grader.spec.problems import Place, Problems, closest, quote, suggest

GRADE_COLUMNS = ("student", "score", "max_score", "pending")
MAX_DATA_BYTES = 50_000_000

_IMPORT_NAMES = {"sklearn": "scikit-learn", "PIL": "pillow", "yaml": "pyyaml", "np": "numpy", "pd": "pandas"}


def check_settings(folder: Path, settings: Settings, problems: Problems) -> None:
    _check_id(settings.id, ("id",), problems)
    for field in ("reference", "support"):
        name = getattr(settings, field)
        if name is not None and _check_file(folder, name, (field,), problems) and not name.endswith(".py"):
            problems.add((field,), f"`{field}` must be a Python file, whose name ends in `.py`.")
    _check_data_files(folder, settings, problems)
    for index, package in enumerate(settings.packages):
        if package in _IMPORT_NAMES:
            problems.add(("packages", index), f"give the name that pip installs: `{_IMPORT_NAMES[package]}`.")
        elif not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", package):
            problems.add(("packages", index), f"{quote(package)} is no package name. Give the name alone.")
    mistakes = [(index, mistake) for index, mistake in enumerate(settings.mistakes) if mistake]
    _check_ids([(mistake.id, ("mistakes", index, "id"), problems) for index, mistake in mistakes])
    for index, mistake in mistakes:
        place = ("mistakes", index, "instead")
        forms = {len(names) for names in mistake.instead.values() if isinstance(names, list)}
        if not mistake.instead:
            problems.add(place, "`instead` is empty. Write `{function of the reference: stand-in from support}`.")
        elif settings.support is None and problems.is_readable(("support",)):
            problems.add(place, "stand-ins come from the support file, and none is given. Add `support:`.")
        if len(forms - {1}) > 1:
            problems.add(place, "these lists pair up by position, so they must be equally long.")


def check_exercises(
    folder: Path,
    settings: Settings | None,
    exercises: list[tuple[FunctionExercise | WrittenExercise | None, Problems]],
) -> None:
    """A record is None where it could not be read; what depends on it is then left unchecked."""
    _check_ids([(exercise.id, ("id",), problems) for exercise, problems in exercises if exercise])
    earlier: set[str] | None = set()
    for exercise, problems in exercises:
        if exercise is None or not problems.is_readable(("call",)):
            earlier = None
        if exercise is None:
            continue
        if _folded(exercise.id) in map(_folded, GRADE_COLUMNS):
            problems.add(("id",), f"grades.csv has its own column named `{exercise.id}`. Choose another id.")
        if settings:
            known = [mistake.id for mistake in settings.mistakes if mistake]
            for name in exercise.credit:
                if name not in known:
                    problems.add(("credit", name), f"no mistake has the id {quote(name)}. {suggest(name, known)}")
        if isinstance(exercise, WrittenExercise):
            if not exercise.parts:
                problems.add(("parts",), "`parts` is empty. Add a part.")
            _check_ids([(name, ("parts", name), problems) for name in exercise.parts])
            continue
        check_function(exercise, problems)
        if exercise.figure and not is_inside(exercise.figure):
            problems.add(("figure",), "a figure must be inside the assignment's folder. Copy it to figures/.")
        elif exercise.figure is not None:
            _check_file(folder, exercise.figure, ("figure",), problems)
        if earlier is not None:
            _check_uses(exercise, earlier, problems)
            called = names_in(exercise.call)
            earlier = None if called is None else earlier | (called - exercise.inputs.keys())


def is_inside(name: str) -> bool:
    return not PureWindowsPath(name).anchor and ".." not in name.split("/")


def _check_uses(exercise: FunctionExercise, earlier: set[str], problems: Problems) -> None:
    for index, name in enumerate(exercise.uses):
        if name not in earlier:
            meant = closest(name, earlier)
            advice = f"Did you mean `{meant}`?" if meant else "Exercises come in their files' name order: number them."
            problems.add(("uses", index), f"no earlier exercise calls a function {quote(name)}. {advice}")


def _folded(name: str) -> str:
    """Students may type a key in any case and with any separator, so ids must differ by more."""
    return re.sub(r"[-_]", "", name.lower())


def _check_id(name: str, place: Place, problems: Problems) -> None:
    # An id becomes a file name, a spreadsheet heading, a link and a key in answers.yaml.
    if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?", name):
        tidy = re.sub(r"[^a-z0-9]+", "-", name.lower())[:64].strip("-") or "first-steps"
        problems.add(
            place,
            f"{quote(name)} cannot be an id. Use up to 64 of the letters a to z and digits, "
            f"with `-`, `_` or `.` between them, such as `{tidy}`.",
        )


def _check_ids(ids: Iterable[tuple[str, Place, Problems]]) -> None:
    seen: dict[str, str] = {}
    for name, place, problems in ids:
        _check_id(name, place, problems)
        if first := seen.get(_folded(name)):
            problems.add(place, f"the id {quote(name)} is already taken, at {first}. Choose another.")
        seen.setdefault(_folded(name), problems.origin.at(*place))


def _check_file(folder: Path, name: str, place: Place, problems: Problems) -> bool:
    if "\\" in name:
        problems.add(place, f"write {quote(name)} with `/`, which works on every system.")
        return False
    path = folder / name
    try:
        neighbours = [entry.name for entry in path.parent.iterdir() if entry.is_file()]
    except (OSError, ValueError):
        neighbours = []
    if path.name in neighbours:  # by exact name: a spec made on Windows must load on Linux too
        return True
    meant = closest(path.name, neighbours)
    advice = f"Did you mean `{meant}`?" if meant else "Paths start from the folder of assignment.yaml."
    problems.add(place, f"there is no file {quote(name)}. {advice}")
    return False


def _check_data_files(folder: Path, settings: Settings, problems: Problems) -> None:
    private = [folder / name for name in (settings.reference, settings.support) if name and "\0" not in name]
    private = [path.resolve() for path in (*private, *folder.glob("*.yaml"))]
    size = 0
    for index, name in enumerate(settings.files):
        place = ("files", index)
        if _check_file(folder, name, place, problems):
            size += (folder / name).stat().st_size
            if (folder / name).resolve() in private:
                problems.add(place, f"students get every one of `files`, and {quote(name)} holds answers.")
            elif Path(name).name.lower() in ("solution.py", "answers.yaml"):
                problems.add(place, f"{quote(name)} is the name of the student's own file. Put it in starter/.")
    if size > MAX_DATA_BYTES:
        problems.add(("files",), f"`files` may hold {MAX_DATA_BYTES:,} bytes in all, and these have {size:,}.")
