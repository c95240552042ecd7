"""The student's report and the page of tasks: each one file, with no script and no request."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from grader.disk import replace_file
from grader.key.figures import environment, figure_values, render_figure
from grader.key.model import FunctionKey, Key
from grader.report import markup, wording
from grader.report.shorten import shorten
from grader.results.model import Example, ExerciseResult, Result
from grader.values.data import from_json_form, native
from grader.values.model import Value

TEMPLATES = Path(__file__).with_name("templates")
REPORT = TEMPLATES / "report.html"
MAX_BYTES = 950_000
MAX_FIGURE = 200_000
USUAL_RESULT = 30_000  # bytes; a result under this needs no shortening
_CUTS = ((8_000, 80), (1_000, 20), (200, 5), (40, 1))  # characters of a text, items of a list


def render_report(key: Key, result: Result) -> str:
    if len(msgspec.json.encode(result)) <= USUAL_RESULT and _fits(html := _render(key, result)):
        return html
    for characters, items in _CUTS:
        if _fits(html := _render(key, shorten(result, characters, items))):
            break
    return html


def render_tasks(key: Key) -> str:
    return page(TEMPLATES / "tasks.html", key=key)


def write_report(key: Key, result: Result, folder: Path) -> None:
    """result.json comes last, so that where it is new, the report is too."""
    html = render_report(key, result).encode()
    folder.mkdir(parents=True, exist_ok=True)
    replace_file(folder / "report.html", html)
    replace_file(folder / "result.json", result.to_json())


def page(template_source_path: Path, **values: object) -> str:
    """Render a template that extends "base.html", which says what its blocks are."""
    return _pages(template_source_path.parent).get_template(template_source_path.name).render(values)


@cache
def _pages(folder: Path) -> Environment:
    pages = environment(FileSystemLoader([folder, TEMPLATES]))
    pages.filters.update(amount=wording.amount, message=markup.message, python=markup.python, listing=markup.listing)
    pages.globals.update(WORDS=wording.WORDS, SIGNS=wording.SIGNS)
    pages.tests.update(needing_work=wording.needs_work, told_by_part=wording.told_by_part)
    return pages


def _fits(html: str) -> bool:
    return len(html) <= MAX_BYTES // 4 or len(html.encode()) <= MAX_BYTES


def _render(key: Key, result: Result) -> str:
    exercise_keys = {exercise_key.id: exercise_key for exercise_key in key.exercises}
    titles = {exercise.id: exercise_keys[exercise.id].title for exercise in result.exercises}
    exercises = []
    for exercise in result.exercises:
        exercise_key, figure = exercise_keys[exercise.id], None
        hints = [key.hints[mistake] for mistake in wording.hint_ids(key, exercise)]
        if exercise.status == "passed" and not (exercise.carried or hints):
            exercises.append(_passed(msgspec.msgpack.encode(exercise), exercise_key.title, exercise_key.prompt.html))
            continue
        if isinstance(exercise_key, FunctionKey) and exercise_key.figure and exercise.example:
            figure = _figure(key, exercise_key, exercise_key.figure, exercise.example)
        exercises.append(_row_and_card(exercise, exercise_key.title, exercise_key.prompt.html, titles, hints, figure))
    first = wording.first_to_fix(result)
    return page(REPORT, key=key, result=result, titles=titles, exercises=exercises, first=first)


@lru_cache(maxsize=256)
def _passed(exercise: bytes, title: str, prompt: str) -> tuple[Markup, Markup]:
    """A right answer looks the same in most reports of a class."""
    return _row_and_card(msgspec.msgpack.decode(exercise, type=ExerciseResult), title, prompt)


def _row_and_card(exercise: ExerciseResult, title: str, *more: object) -> tuple[Markup, Markup]:
    macros: Any = _pages(TEMPLATES).get_template("exercise.html").module
    return macros.row(exercise, title), macros.card(exercise, title, *more)


def _figure(key: Key, exercise: FunctionKey, template: str, example: Example) -> Markup | None:
    shown = msgspec.msgpack.encode((figure_values(exercise.cases[example.case]), example.value))
    return _drawn(tuple(key.templates.items()), template, shown)


@lru_cache(maxsize=64)  # many in a class go wrong in the same way on the same case
def _drawn(templates: tuple[tuple[str, str], ...], template: str, shown: bytes) -> Markup | None:
    """None if it cannot be drawn: a picture is never worth a report."""
    given, answer = msgspec.msgpack.decode(shown, type=tuple[dict[str, Value], object])
    values = {name: native(value) for name, value in given.items()}
    for got in (answer, None):
        try:
            svg = render_figure(dict(templates), template, {**values, "got": native(from_json_form(got))})
        except Exception:  # `got` has whatever shape the student gave it
            continue
        if 0 < len(svg) <= MAX_FIGURE:
            return Markup(svg)
    return None
