"""The rules that tie a spec's fields to each other and to its folder. Nothing is run."""

import os
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from keyword import iskeyword
from pathlib import Path, PureWindowsPath
from typing import Any, Protocol

from msgspec import Struct

from grader.rules.model import CONSTRUCTS
from grader.spec.model import CodeExercise, Exercise, Settings, script_or_notebook, split_requirement
from grader.spec.problems import Place, Problems, quote, suggest
from grader.spelling import did_you_mean
from grader.submission.names import SOLUTION

GRADE_COLUMNS = ("student", "score", "max_score", "pending")
_RULE_SLIPS = {"loops": "loop", "iteration": "loop", "lambdas": "lambda"}
MAX_DATA_BYTES = 50_000_000

_IMPORT_NAMES = {"sklearn": "scikit-learn", "PIL": "pillow", "yaml": "pyyaml", "np": "numpy", "pd": "pandas"}
STUDENTS_FILE = r"(?:\w[\w -]*/)*\w[\w -]*\.py"


def check_settings(folder: Path, settings: Settings, problems: Problems) -> None:
    _check_id(settings.id, ("id",), problems)
    for field in ("reference", "support"):
        name = getattr(settings, field)
        if field == "reference" and os.path.isdir(folder / name):
            continue
        endings = (".py", ".ipynb") if field == "reference" else (".py",)
        if name is not None and check_file(folder, name, (field,), problems) and not name.endswith(endings):
            problems.add((field,), f"`{field}` must be a Python file, whose name ends in `{'` or `'.join(endings)}`.")
    _check_data_files(folder, settings, problems)
    for index, package in enumerate(settings.packages):
        _check_package(package, ("packages", index), problems)
    mistakes = [(index, mistake) for index, mistake in enumerate(settings.mistakes) if mistake]
    check_ids([(mistake.id, ("mistakes", index, "id"), problems) for index, mistake in mistakes])
    for index, mistake in mistakes:
        place = ("mistakes", index, "instead")
        lengths = {len(names) for names in mistake.instead.values() if isinstance(names, list)}
        readable = problems.is_readable(place) and problems.is_readable(("mistakes", index, "change"))
        if readable and not mistake.instead and not mistake.change:
            problems.add(place, "say what the mistake is. Add `change: {in: FUNCTION, from: TEXT, to: TEXT}`.")
        elif mistake.instead and settings.support is None and problems.is_readable(("support",)):
            problems.add(place, "stand-ins come from the support file, and none is given. Add `support:`.")
        if len(lengths - {1}) > 1:
            problems.add(place, "these lists pair up by position, so they must be equally long.")


class Checking(Struct, frozen=True):
    """What one exercise's spec is checked against, and where its problems go."""

    folder: Path
    problems: Problems
    earlier: list[Exercise | None]  # None for one that could not be read


class SpecKind(Protocol):
    """What reading specs needs of a kind."""

    @property
    def spec_record(self) -> type[Exercise]: ...

    def check(self, spec: Any, checking: Checking) -> None: ...


def check_exercises(
    folder: Path,
    settings: Settings | None,
    exercises: list[tuple[Exercise | None, Problems]],
    kinds: Mapping[str, SpecKind],
) -> None:
    """A record is None where it could not be read; what depends on it is then left unchecked."""
    check_ids([(exercise.id, ("id",), problems) for exercise, problems in exercises if exercise])
    records = [exercise for exercise, _ in exercises]
    for index, (exercise, problems) in enumerate(exercises):
        if exercise is None:
            continue
        if _folded(exercise.id) in map(_folded, GRADE_COLUMNS):
            problems.add(("id",), f"grades.csv has its own column named `{exercise.id}`. Choose another id.")
        if isinstance(exercise, CodeExercise):
            _check_students_file(folder, settings, exercise, records[:index], problems)
            _check_rules(exercise, problems)
        if settings:
            known = [mistake.id for mistake in settings.mistakes if mistake]
            for name in exercise.credit:
                if name not in known:
                    problems.add(("credit", name), f"no mistake has the id {quote(name)}. {suggest(name, known)}")
        kinds[exercise.kind].check(exercise, Checking(folder, problems, records[:index]))


def _check_students_file(
    folder: Path, settings: Settings | None, exercise: CodeExercise, earlier: list[Exercise | None], problems: Problems
) -> None:
    file, place = exercise.file, ("file",)
    others = {each.file for each in earlier if isinstance(each, CodeExercise)} - {file}
    if file.endswith(".ipynb"):
        script = file.removesuffix(".ipynb") + ".py"
        problems.add(place, f"write {quote(script)}. A notebook of that name counts as it, here and when handed in.")
    elif not re.fullmatch(STUDENTS_FILE, file):
        problems.add(place, f"{quote(file)} cannot be a student's file. Write it like `fuel.py` or `shop/cart.py`.")
    elif file.lower() in map(str.lower, others):
        problems.add(place, f"{quote(file)} differs from another exercise's file only in capitals.")
    elif settings is None:
        return
    elif file != SOLUTION and file in (*settings.files, *(Path(name).name for name in settings.files)):
        problems.add(place, f"{quote(file)} is also one of `files`, which students cannot change. Put it in starter/.")
    elif os.path.isdir(folder / settings.reference):
        name = script_or_notebook(folder / settings.reference, file)
        check_file(folder, f"{settings.reference.rstrip('/')}/{name}", place, problems)
    elif others:
        problems.add(place, "the exercises are about several files, so `reference` must be a folder that has each.")


def _check_rules(exercise: CodeExercise, problems: Problems) -> None:
    """A word that can match nothing would let everyone through, so the likely slips are refused."""
    modules = {package: module for module, package in _IMPORT_NAMES.items()}
    for field, words in (("forbid", exercise.forbid), ("require", exercise.require)):
        for index, word in enumerate(words):
            if word is None or word in CONSTRUCTS:
                continue
            is_name = all(part.isidentifier() and not iskeyword(part) for part in word.removeprefix(".").split("."))
            misspelt = get_close_matches(word, ["comprehension", "recursion"], 1, 0.75)
            meant = modules.get(word) or _RULE_SLIPS.get(word) or next(iter(misspelt), None)
            if meant:
                problems.add((field, index), f"{quote(word)} is no rule. Did you mean `{meant}`?")
            elif not is_name:
                kinds = f"a name, a `.method`, a package, or one of {', '.join(CONSTRUCTS)}"
                problems.add((field, index), f"{quote(word)} is no rule. Write {kinds}.")


def is_inside(name: str) -> bool:
    return not PureWindowsPath(name).anchor and ".." not in name.split("/")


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


def check_ids(ids: Iterable[tuple[str, Place, Problems]]) -> None:
    seen: dict[str, str] = {}
    for name, place, problems in ids:
        _check_id(name, place, problems)
        if first := seen.get(_folded(name)):
            problems.add(place, f"the id {quote(name)} is already taken, at {first}. Choose another.")
        seen.setdefault(_folded(name), problems.origin.at(*place))


def check_file(folder: Path, name: str, place: Place, problems: Problems) -> bool:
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
    advice = did_you_mean(path.name, neighbours, "Paths start from the folder of assignment.yaml.")
    problems.add(place, f"there is no file {quote(name)}. {advice}")
    return False


def _check_package(package: str, place: Place, problems: Problems) -> None:
    name, versions = split_requirement(package)
    if name in _IMPORT_NAMES:
        problems.add(place, f"give the name that pip installs: `{_IMPORT_NAMES[name]}`.")
    elif not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", name) or not _are_versions(versions):
        problems.add(place, f"{quote(package)} is no package name. Write `numpy`, or with a version `numpy==2.1.*`.")


def _are_versions(text: str) -> bool:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        SpecifierSet(text)
    except InvalidSpecifier:
        return False
    return True


def _check_data_files(folder: Path, settings: Settings, problems: Problems) -> None:
    private = [folder / name for name in (settings.reference, settings.support) if name and "\0" not in name]
    private = [path.resolve() for path in (*private, *folder.glob("*.yaml"))]
    size = 0
    for index, name in enumerate(settings.files):
        place = ("files", index)
        if check_file(folder, name, place, problems):
            size += (folder / name).stat().st_size
            if (folder / name).resolve() in private:
                problems.add(place, f"students get every one of `files`, and {quote(name)} holds answers.")
            elif Path(name).name.lower() in ("solution.py", "answers.yaml"):
                problems.add(place, f"{quote(name)} is the name of the student's own file. Put it in starter/.")
    if size > MAX_DATA_BYTES:
        problems.add(("files",), f"`files` may hold {MAX_DATA_BYTES:,} bytes in all, and these have {size:,}.")
