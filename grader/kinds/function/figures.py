"""Draws the failing case of a function exercise, with what the student's code gave."""

from functools import lru_cache

import msgspec

from grader.key.cases import Case
from grader.key.figures import render_figure
from grader.key.model import Key
from grader.results.model import Example
from grader.values.data import from_json_form, native
from grader.values.model import Value

MAX_FIGURE = 200_000


def figure_values(case: Case) -> dict[str, Value]:
    """What a template is given, beside `got`."""
    return case.inputs | {"expected": case.accepted[0], "data": case.figure_data}


def draw(key: Key, template: str, case: Case, example: Example) -> str | None:
    shown = msgspec.msgpack.encode((figure_values(case), example.value))
    return _drawn(tuple(key.templates.items()), template, shown)


@lru_cache(maxsize=64)  # many in a class go wrong in the same way on the same case
def _drawn(templates: tuple[tuple[str, str], ...], template: str, shown: bytes) -> str | None:
    """None if it cannot be drawn: a picture is never worth a report."""
    given, answer = msgspec.msgpack.decode(shown, type=tuple[dict[str, Value], object])
    values = {name: native(value) for name, value in given.items()}
    for got in (answer, None):
        try:
            svg = render_figure(dict(templates), template, {**values, "got": native(from_json_form(got))})
        except Exception:  # `got` has whatever shape the student gave it
            continue
        if 0 < len(svg) <= MAX_FIGURE:
            return svg
    return None
