"""What is wrong with a program exercise's spec, as far as that shows without running anything."""

import re

from grader.kinds.program.spec import ProgramExercise
from grader.spec.checks import Checking, check_file, is_inside
from grader.spec.problems import Place, Problems, quote


def check_program(exercise: ProgramExercise, checking: Checking) -> None:
    problems = checking.problems
    _check_pattern(exercise.pattern, ("pattern",), problems)
    for index, name in enumerate(exercise.writes):
        _check_name(name, ("writes", index), problems)
    for module, path in exercise.fakes.items():
        if not module.isidentifier():
            problems.add(("fakes", module), f"{quote(module)} is not the name of a top-level module.")
        check_file(checking.folder, path, ("fakes", module), problems)
    names = set()
    for index, group in enumerate(exercise.groups):
        if group is None:
            continue
        if group.name in names:
            problems.add(("groups", index, "name"), f"an earlier group is also called {quote(group.name)}.")
        names.add(group.name)
        if not (group.cases or group.generate) and problems.is_readable(("groups", index, "cases")):
            problems.add(("groups", index), "this group has no case. Add `cases` or `generate`; `{}` is a plain run.")
        for number, case in enumerate(group.cases):
            place = ("groups", index, "cases", number)
            if case is not None:
                _check_pattern(case.matches, (*place, "matches"), problems)
                for name in case.files:
                    _check_name(name, (*place, "files", name), problems)


def is_file_name(name: str) -> bool:
    return bool(name.strip("./")) and is_inside(name) and not re.search(r"[\\:\0]", name)


def _check_name(name: str, place: Place, problems: Problems) -> None:
    if not is_file_name(name):
        problems.add(place, f"{quote(name)} must be a path inside the program's folder, such as `data/in.csv`.")


def _check_pattern(pattern: str | None, place: Place, problems: Problems) -> None:
    try:
        re.compile(pattern or "")
    except re.error as error:
        problems.add(place, f"this is not a regular expression: {error}.")
