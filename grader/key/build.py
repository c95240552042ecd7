"""Builds the answer key: runs the reference, then each known mistake, through every exercise."""

import importlib.metadata
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from grader.decoding import decode
from grader.errors import SpecError
from grader.key.figures import render_figure
from grader.key.loading import load_step
from grader.key.model import FORMAT, FunctionKey, Hint, Key, Text, WrittenKey
from grader.key.prompts import render_text
from grader.key.reference import Reference, forms, suggest
from grader.key.secret import private_seed
from grader.key.source import globals_read
from grader.key.store import fingerprints, missing_package, version_of
from grader.kinds.function.build import Owners, build_function
from grader.kinds.function.starter import starter_files
from grader.kinds.written.build import build_parts
from grader.kinds.written.rules import right_answers
from grader.spec.model import Assignment, FunctionExercise, Limits
from grader.values.convert import to_value
from grader.values.data import native
from grader.values.rebuild import packages_to_rebuild


def build_key(assignment: Assignment, secret: str = "") -> Key:
    """A `secret` picks the hidden cases in place of the assignment's seed."""
    if secret:
        assignment = replace(assignment, settings=replace(assignment.settings, seed=private_seed(secret)))
    settings, folder = assignment.settings, assignment.folder.resolve()
    packages = {name: _top_level_modules(name) for name in settings.packages if name not in sys.stdlib_module_names}
    figures = [path for pattern in ("*.svg", "*.jinja") for path in (folder / "figures").rglob(pattern)]
    functions = [exercise for exercise in assignment.exercises if isinstance(exercise, FunctionExercise)]
    named = {path.relative_to(folder).as_posix(): path for path in figures}
    named |= {exercise.figure: folder / exercise.figure for exercise in functions if exercise.figure}
    with Reference(assignment) as reference:
        builder = _Builder(reference, {name: decode(path.read_bytes()).text for name, path in named.items()})
        hints = builder.hints()
        introduction = builder.text(settings.introduction, assignment.origin.at("introduction"))
        exercises = builder.exercises()
        if builder.problems:
            raise SpecError(*dict.fromkeys(builder.problems))
        used = {
            name for exercise_key in exercises if isinstance(exercise_key, FunctionKey) for name in exercise_key.uses
        }
        modules = {module for each in packages.values() for module in each}
        preload = [name for name in reference.outline.imports() if name.partition(".")[0] in modules - {"numpy"}]
        listed = [folder / name for name in settings.files]
        sources = fingerprints(folder, [*reference.paths, *reference.reads.readers, *named.values(), *listed])
        handed_in = reference.as_submission()
    return Key(
        format=FORMAT,
        id=settings.id,
        title=settings.title,
        version=version_of(sources),
        introduction=introduction,
        exercises=exercises,
        hints=hints,
        packages=packages,
        preload=list(dict.fromkeys(_always_needed(exercises) + preload)),
        memory_mb=max((exercise.limits.memory_mb for exercise in functions), default=Limits().memory_mb),
        load_seconds=settings.load_seconds,
        load_step=load_step(reference),
        files=reference.files,
        templates=builder.templates,
        starter=starter_files(assignment, exercises),
        share_written_answers=settings.share_written_answers,
        lendable={name: reference.outline.extract(name) for name in sorted(used)},
        sources=sources,
        reference=handed_in,
        secret=secret,
    )


class _Builder:
    """Goes on past a problem, so that the author sees them all at once."""

    def __init__(self, reference: Reference, templates: dict[str, str]) -> None:
        self._reference = reference
        self._assignment = reference.assignment
        self.templates = templates
        self.problems: list[str] = []

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except SpecError as error:
            self.problems += error.problems

    def text(self, markdown: str, where: str) -> Text:
        try:
            return render_text(markdown, self._image)
        except ValueError as error:
            self.problems.append(f"{where}: {error}")
            return Text(markdown, "")

    def _image(self, path: str, expression: str) -> str:
        if path not in self.templates:
            raise ValueError(f"there is no figure `{path}`; put SVG files in figures/{suggest(path, self.templates)}")
        try:
            values = native(to_value(self._reference.evaluate(expression, support=True))) if expression else {}
            return render_figure(self.templates, path, values)
        except Exception as error:
            raise ValueError(f"the figure `{path}` fails with {self._reference.explain(error)}") from None

    def hints(self) -> dict[str, Hint]:
        """Stops the build if a stand-in is missing, since every exercise would meet that again."""
        hints, missing, origin = {}, [], self._assignment.origin
        for index, mistake in enumerate(self._assignment.settings.mistakes):
            for name, stand_in in (pair for form in forms(mistake) for pair in form.items()):
                where = origin.at("mistakes", index, "instead", name)
                if name not in self._reference.names:
                    hint = suggest(name, self._reference.outline.defined)
                    missing.append(f"{where}: {self._reference.path.name} does not define `{name}`{hint}")
                try:
                    self._reference.helper(stand_in)
                except LookupError as error:
                    missing.append(f"{where}: {error}")
            title = mistake.title or mistake.id.replace("-", " ").replace("_", " ").capitalize()
            hints[mistake.id] = Hint(title, self.text(mistake.hint, origin.at("mistakes", index, "hint")))
        if missing:
            raise SpecError(*self.problems, *dict.fromkeys(missing))
        return hints

    def exercises(self) -> list[FunctionKey | WrittenKey]:
        exercises: list[FunctionKey | WrittenKey] = []
        owners: Owners = {}
        for exercise in self._assignment.exercises:
            origin = self._assignment.origins[exercise.id]
            prompt = self.text(exercise.prompt, origin.at("prompt"))
            with self._noting():
                if isinstance(exercise, FunctionExercise):
                    exercises.append(build_function(self._reference, exercise, prompt, owners))
                else:
                    elsewhere = right_answers(
                        exercise_key for exercise_key in exercises if isinstance(exercise_key, WrittenKey)
                    )
                    parts = build_parts(exercise, self._reference, origin, elsewhere)
                    points = sum(part.points for part in parts)
                    exercises.append(
                        WrittenKey(
                            id=exercise.id,
                            title=exercise.title,
                            prompt=prompt,
                            points=points,
                            void=exercise.void,
                            parts=parts,
                        )
                    )
        return exercises


def _always_needed(exercises: list[FunctionKey | WrittenKey]) -> list[str]:
    """The packages that a child needs whatever the student imports."""
    needed: set[str] = set()
    for exercise in exercises:
        if isinstance(exercise, FunctionKey):
            needed |= packages_to_rebuild(value for case in exercise.cases for value in case.inputs.values())
            steps = "\n".join(step for case in exercise.cases for step in case.steps)
            if "np" in globals_read(f"({exercise.routine.call}\n), ({exercise.routine.read}\n)") or re.search(
                r"\bnp\.", steps
            ):
                needed.add("numpy")
    return sorted(needed)


def _top_level_modules(name: str) -> list[str]:
    try:
        distribution = importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        raise missing_package(name) from None
    listed = distribution.read_text("top_level.txt") or ""
    recorded = re.findall(r"^(\w+)(?:/__init__)?\.py,", distribution.read_text("RECORD") or "", re.MULTILINE)
    return sorted({*listed.split(), *recorded}) or [name.lower().replace("-", "_")]
