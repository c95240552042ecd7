"""The student's report and the page of exercises: each one file, with no script and no request."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from grader.disk import replace_file
from grader.key.figures import environment
from grader.key.model import ExerciseKey, Key
from grader.kinds import kind_named
from grader.report import markup, wording
from grader.report.shorten import shorten
from grader.results.model import ExerciseResult, Result

TEMPLATES = Path(__file__).with_name("templates")
REPORT = TEMPLATES / "report.html"
MAX_BYTES = 950_000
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
    keys = {exercise.id: exercise for exercise in key.exercises}
    titles = {exercise.id: keys[exercise.id].title for exercise in result.exercises}
    exercises = [_exercise(key, keys[exercise.id], exercise, titles) for exercise in result.exercises]
    first = wording.first_to_fix(result)
    return page(REPORT, key=key, result=result, titles=titles, exercises=exercises, first=first)


def _exercise(key: Key, exercise: ExerciseKey, result: ExerciseResult, titles: dict[str, str]) -> tuple[Markup, Markup]:
    """Its row in the overview, and its card."""
    hints = [key.hints[mistake] for mistake in wording.hint_ids(key, result)]
    if result.status == "passed" and not (result.carried or hints):
        return _passed(msgspec.msgpack.encode(result), exercise.title, exercise.prompt.html)
    shown = kind_named(exercise.kind).show(exercise, result, key)
    return _row_and_card(result, exercise.title, exercise.prompt.html, titles, hints, shown)


@lru_cache(maxsize=256)
def _passed(exercise: bytes, title: str, prompt: str) -> tuple[Markup, Markup]:
    """A right answer looks the same in most reports of a class."""
    return _row_and_card(msgspec.msgpack.decode(exercise, type=ExerciseResult), title, prompt)


def _row_and_card(exercise: ExerciseResult, title: str, *more: object) -> tuple[Markup, Markup]:
    macros: Any = _pages(TEMPLATES).get_template("exercise.html").module
    return macros.row(exercise, title), macros.card(exercise, title, *more)
