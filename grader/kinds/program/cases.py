"""The inputs of a program exercise's cases: those that are listed, and those that are drawn at random."""

import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from grader.key.draws import BadCase, ask_support, draw_cases
from grader.key.reference import Reference
from grader.kinds.program.checks import is_file_name
from grader.kinds.program.spec import ProgramCase, ProgramExercise
from grader.sandbox.wire import Run

_FIELDS = ("stdin", "argv", "files", "seed")


def run_of(case: ProgramCase) -> Run:
    return Run(as_text(case.stdin), case.argv, case.files, case.seed)


def as_text(lines: list[str] | str) -> str:
    if isinstance(lines, str):
        lines = [lines.removesuffix("\n")]
    return "".join(f"{line}\n" for line in lines)


def as_case(run: Run) -> dict[str, object]:
    """As an author would list it."""
    fields = {"stdin": run.stdin.split("\n")[:-1], "argv": run.argv, "files": run.files, "seed": run.seed}
    return {name: value for name, value in fields.items() if value}


def drawn(reference: Reference, exercise: ProgramExercise, index: int) -> Iterator[tuple[Run, bool]]:
    """A group's generated runs, each with whether it is hidden."""
    group = exercise.groups[index]
    if group.generate is None:
        return
    seen = {repr(run_of(case)).encode() for case in group.cases}
    yield from draw_cases(
        (exercise.id, group.name, reference.assignment.settings.seed),
        group.generate.count,
        lambda rng: generate(reference, exercise, index, rng),
        lambda run: repr(run).encode(),
        seen,
    )


def generate(reference: Reference, exercise: ProgramExercise, index: int, rng: np.random.Generator) -> Run:
    how = exercise.groups[index].generate
    assert how
    made: Any = ask_support(reference, how.function, rng)
    try:
        if not isinstance(made, Mapping) or not set(made) <= set(_FIELDS):
            raise TypeError
        stdin, argv, files = made.get("stdin", []), made.get("argv", []), dict(made.get("files", {}))
        if isinstance(argv, str) or not all(is_file_name(name) and isinstance(files[name], str) for name in files):
            raise TypeError
        lines = str(stdin) if isinstance(stdin, str) else [str(line) for line in stdin]
        texts = {str(name): str(text) for name, text in files.items()}
        return Run(as_text(lines), [str(each) for each in argv], texts, int(made.get("seed", 0)) % 2**32)
    except (TypeError, ValueError, AttributeError):
        wanted = "a dict with any of `stdin` and `argv` (lists), `files` (name: text) and `seed`"
        raise BadCase(f"`{how.function}` must return {wanted}, not {reprlib.repr(made)}") from None
