"""Builds the answer key: runs the reference, then each known mistake, through every exercise."""

import importlib.metadata
import re
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol

from msgspec.structs import replace

from grader.decoding import decode
from grader.errors import SpecError
from grader.key import notebooks
from grader.key.figures import render_figure
from grader.key.loading import load_step
from grader.key.model import FORMAT, ExerciseKey, Hint, Key, Text
from grader.key.packages import missing_package, require_versions
from grader.key.portable import as_submission
from grader.key.prompts import render_text
from grader.key.recipes import problems_of_mistakes
from grader.key.reference import Reference
from grader.key.secret import private_seed
from grader.key.store import fingerprints, version_of
from grader.rules.model import Rules
from grader.spec.model import Assignment, CodeExercise, Exercise, Limits, Origin, split_requirement
from grader.spelling import did_you_mean
from grader.submission.model import Submission
from grader.submission.names import SOLUTION
from grader.values.convert import to_value
from grader.values.data import native


class BuildKind(Protocol):
    """What building a key needs of a kind."""

    def build(self, spec: Any, building: "Building") -> ExerciseKey: ...

    def starter(self, exercises: list[Any], assignment: Assignment) -> dict[str, str]: ...

    def close(self) -> None: ...


def build_with(kinds: Mapping[str, BuildKind], assignment: Assignment, secret: str) -> Key:
    if secret:
        assignment = replace(assignment, settings=replace(assignment.settings, seed=private_seed(secret)))
    settings, folder = assignment.settings, assignment.folder.resolve()
    listed = map(split_requirement, settings.packages)
    versions = {name: wanted for name, wanted in listed if name not in sys.stdlib_module_names}
    pins = {name: wanted for name, wanted in versions.items() if wanted}
    require_versions(pins.items())
    packages = {name: _top_level_modules(name) for name in versions}
    figures = _figure_files(assignment)
    named = [*settings.files, *(name for spec in assignment.exercises for name in spec.named_files)]
    with Reference(assignment) as reference, ExitStack() as closing:
        for kind in kinds.values():
            closing.callback(kind.close)
        templates = {name: decode(path.read_bytes()).text for name, path in figures.items()}
        building = Building(reference, templates, packages)
        hints = building.hints()
        introduction = building.text(settings.introduction, assignment.origin.at("introduction"))
        for spec in assignment.exercises:
            building.add(spec, kinds[spec.kind])
        if building.problems:
            raise SpecError(*dict.fromkeys(building.problems))
        modules = {module for each in packages.values() for module in each} - {"numpy"}
        imports = [name for each in reference.each_file for name in each.outline.imports()]
        imported = [name for name in imports if name.partition(".")[0] in modules]
        read = [*reference.layout.paths, *reference.reads.readers, *figures.values()]
        sources = fingerprints(folder, [*read, *(folder / name for name in named)])
        handed_in = as_submission(reference)
    _check_rules(assignment, building.earlier, handed_in)
    as_notebooks = _written_as_notebooks(assignment)
    own_files, notebook = _own_starter(folder / "starter", as_notebooks)
    return Key(
        format=FORMAT,
        id=settings.id,
        title=settings.title,
        version=version_of(sources),
        introduction=introduction,
        exercises=building.earlier,
        hints=hints,
        packages=packages,
        pins=pins,
        preload=list(dict.fromkeys(sorted(building.preload) + imported)),
        memory_mb=building.memory_mb or Limits().memory_mb,
        load_seconds=settings.load_seconds,
        load_step=load_step(reference),
        files=reference.files,
        templates=building.templates,
        starter=_starter(assignment, own_files, building.earlier, kinds),
        notebook=notebook,
        notebooks=as_notebooks,
        share_written_answers=settings.share_written_answers,
        search=settings.search,
        lendable=dict(sorted(building.lendable.items())),
        sources=sources,
        reference=handed_in,
        secret=secret,
    )


def _rules(spec: Exercise) -> Rules | None:
    if isinstance(spec, CodeExercise) and (spec.forbid or spec.require):
        return Rules(spec.forbid, spec.require, spec.is_script)
    return None


def _check_rules(assignment: Assignment, exercises: list[ExerciseKey], reference: Submission) -> None:
    problems = []
    for exercise in exercises:
        if broken := exercise.broken_rule(reference):
            where = assignment.origins[exercise.id].at("require" if broken.is_required else "forbid")
            place = f" ({broken.place})" if broken.place else ""
            problems.append(f"{where}: the reference breaks the rule `{broken.rule}`{place}")
    if problems:
        raise SpecError(*problems)


def _figure_files(assignment: Assignment) -> dict[str, Path]:
    """By path from the assignment's folder."""
    folder = assignment.folder.resolve()
    found = [path for pattern in ("*.svg", "*.jinja") for path in (folder / "figures").rglob(pattern)]
    names = [path.relative_to(folder).as_posix() for path in found]
    names += [name for spec in assignment.exercises for name in spec.figures]
    return {name: folder / name for name in names}


def _written_as_notebooks(assignment: Assignment) -> dict[str, str]:
    """For `Key.notebooks`. The starter decides a file's form or, where there is none, the reference."""
    files = dict.fromkeys(exercise.file for exercise in assignment.code_exercises)
    starter, found = assignment.folder / "starter", {}
    for file in files if files.keys() - {SOLUTION} else ():
        name = file.removesuffix(".py") + notebooks.SUFFIX
        is_notebook = (starter / name).is_file() or assignment.reference_for(file).suffix == notebooks.SUFFIX
        if is_notebook and not (starter / file).exists():
            found[file] = name
    return found


def _own_starter(folder: Path, as_notebooks: dict[str, str]) -> tuple[dict[str, str], tuple[str, str] | None]:
    """The author's files, and their notebook, if it is there in place of solution.py."""
    files = _files_in(folder)
    for file, name in as_notebooks.items():
        if name in files:
            files[name], files[file] = notebooks.as_starter(folder / name)
    names = [name for name in files if name.endswith(notebooks.SUFFIX) and "/" not in name]
    if len(names) != 1 or SOLUTION in files or as_notebooks:
        return files, None
    del files[names[0]]
    text, files[SOLUTION] = notebooks.as_starter(folder / names[0])
    return files, (names[0], text)


def _starter(
    assignment: Assignment, own: dict[str, str], exercises: list[ExerciseKey], kinds: Mapping[str, BuildKind]
) -> dict[str, str]:
    """The author's own files, and for each other that students write in, one that the kinds make up."""
    made: dict[str, list[str]] = {}
    for name, kind in sorted(kinds.items()):
        lacking = [exercise for exercise in exercises if exercise.kind == name and exercise.file not in own]
        if lacking:
            for path, text in kind.starter(lacking, assignment).items():
                made.setdefault(path, []).append(text)
    return own | {path: "\n\n".join(texts) for path, texts in made.items() if path not in own}


def _files_in(folder: Path) -> dict[str, str]:
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            saved = decode(path.read_bytes())
            if saved.guess:
                raise SpecError(f"{path}:1: this is not UTF-8 text. Save it as UTF-8, or list it under `files`.")
            files[name.as_posix()] = saved.text.replace("\r\n", "\n")
    return files


class Building:
    """A key in the making. It goes on past a problem, so that the author sees them all at once."""

    def __init__(self, reference: Reference, templates: dict[str, str], packages: dict[str, list[str]]) -> None:
        self.reference = self._whole = reference  # while an exercise is built, that of its own file
        self._assignment = reference.assignment
        self.templates, self.packages = templates, packages
        self.problems: list[str] = []
        self.earlier: list[ExerciseKey] = []  # those built so far
        self._prompt = Text("", "")
        # A kind adds to these what its exercises need of the whole key.
        self.preload: set[str] = set()  # packages that a child needs whatever the student imports
        self.memory_mb = 0
        self.lendable: dict[str, str] = {}  # function name: reference source that defines it

    def text(self, markdown: str, where: str) -> Text:
        try:
            return render_text(markdown, self._image)
        except ValueError as error:
            self.problems.append(f"{where}: {error}")
            return Text(markdown, "")

    def _image(self, path: str, expression: str) -> str:
        if path not in self.templates:
            raise ValueError(
                f"there is no figure `{path}`; put SVG files in figures/. {did_you_mean(path, self.templates)}".strip()
            )
        try:
            values = native(to_value(self.reference.evaluate(expression, support=True))) if expression else {}
            return render_figure(self.templates, path, values)
        except Exception as error:
            raise ValueError(f"the figure `{path}` fails with {self.reference.explain(error)}") from None

    def hints(self) -> dict[str, Hint]:
        """Stops the build if a mistake does not fit the reference, since every exercise would meet that again."""
        hints, origin = {}, self._assignment.origin
        for index, mistake in enumerate(self._assignment.settings.mistakes):
            title = mistake.title or mistake.id.replace("-", " ").replace("_", " ").capitalize()
            hints[mistake.id] = Hint(title, self.text(mistake.hint, origin.at("mistakes", index, "hint")))
        if missing := list(problems_of_mistakes(self.reference.each_file)):
            raise SpecError(*self.problems, *dict.fromkeys(missing))
        return hints

    def add(self, spec: Exercise, kind: BuildKind) -> None:
        self.reference = self._whole.about(spec.file) if isinstance(spec, CodeExercise) else self._whole
        rules = _rules(spec)
        prompt = f"{spec.prompt.rstrip()}\n\n{rules.as_markdown()}\n" if rules else spec.prompt
        self._prompt = self.text(prompt, self.origin(spec).at("prompt"))
        try:
            self.earlier.append(kind.build(spec, self))
        except SpecError as error:
            self.problems += error.problems

    def basics(self, spec: Exercise) -> dict[str, Any]:
        """The fields that every key record has, for the exercise that is being built."""
        of_code: dict[str, Any] = {}
        if isinstance(spec, CodeExercise):
            of_code = {"file": spec.file, "rules": _rules(spec), "near_miss": spec.near_miss}
        return of_code | {
            "id": spec.id,
            "title": spec.title,
            "prompt": self._prompt,
            "points": spec.total_points or 0,
            "void": spec.void,
            "bonus": spec.bonus,
        }

    def so_far(self, exercise: ExerciseKey) -> Key:
        """Enough of a key to make a sandbox, for a kind that runs the reference there."""
        settings = self._assignment.settings
        return Key(
            format=FORMAT,
            id=settings.id,
            title=settings.title,
            version="",
            introduction=Text("", ""),
            exercises=[exercise],
            hints={},
            packages=self.packages,
            preload=sorted(self.preload),
            memory_mb=self.memory_mb,
            load_seconds=settings.load_seconds,
            load_step=load_step(self._whole),
            files=self._whole.files,
            templates={},
            starter={},
            share_written_answers=False,
        )

    def origin(self, spec: Exercise) -> Origin:
        return self._assignment.origins[spec.id]


def _top_level_modules(name: str) -> list[str]:
    try:
        distribution = importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        raise missing_package(name) from None
    listed = distribution.read_text("top_level.txt") or ""
    recorded = re.findall(r"^(\w+)(?:/__init__)?\.py,", distribution.read_text("RECORD") or "", re.MULTILINE)
    return sorted({*listed.split(), *recorded}) or [name.lower().replace("-", "_")]
