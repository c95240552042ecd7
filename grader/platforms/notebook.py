"""The handout as one notebook: a set-up cell, a cell for each exercise, and `check()`."""

import base64
import html
import json
import re
from collections.abc import Iterator

from msgspec.structs import replace

from grader.key.model import ExerciseKey, Key, Text
from grader.platforms.templating import fill
from grader.report.html import render_tasks
from grader.submission.names import ANSWERS, SOLUTION
from grader.submission.notebook import ANSWERS_HEADING, CHECK_HEADING, SKIP_TAG

HOW_TO = """\
1. Run the set-up cell below. The first time it needs the internet and takes about a minute.
2. Fill in each exercise's cell, and run it. Cells take the place of files; keep a first line that says `%%writefile`.
3. Run `check()`, in the last cell, as often as you like. It grades the cells that you have run, on the \
practice cases. Your grade also counts further cases of the same kinds, which are hidden.
4. Before you hand in, restart and run all cells, so that you see the score of what the notebook now holds. \
Then save it (in Colab: File, Download, .ipynb) and hand in this {}."""

_DEFINITION = re.compile(r"(?:(?:async +def|def|class) +|(?=\w+ *=[^=]))(\w+)")
_IMAGE = re.compile(r"""!\[([^\]]*)\]\((?!\w+:|//)[^\s)]+(?:\s+(["'])(?:\\.|[^\\])*?\2)?\s*\)""")
_PALETTE = re.compile(r":root \{.*?\}", re.DOTALL)


def make_notebook(key: Key, wheel: str, packed: bytes, file: str | None = None) -> str:
    """`packed` is a zip of the handout's `.grader` folder, and of its data files under `files`.

    It is the one for that `file` of `key.notebooks`, or else holds all other exercises.
    """
    work = {ANSWERS, SOLUTION, *key.code_files, *key.notebooks.values()}
    name = key.notebooks.get(file or "")
    given = key.notebook[1] if key.notebook else key.starter.get(name or "")
    key = replace(key, exercises=exercises_in(key, name))
    # Of several notebooks, each checks its own exercises.
    scope = [name or f"{key.id}.ipynb", " or ".join(each.id for each in key.exercises)] if key.notebooks else []
    palette = _PALETTE.findall(render_tasks(key))[0]
    cells = [
        _cell("markdown", f"# {key.title}\n\n{HOW_TO.format('file with the others' if scope else 'one file')}"),
        _cell(
            "code",
            fill("set_up.py", wheel=wheel, packed=base64.b64encode(packed).decode(), scope=scope),
            {"cellView": "form", "jupyter": {"source_hidden": True}, "tags": [SKIP_TAG]},  # folded away
        ),
    ]
    if key.introduction.markdown:
        cells.append(_cell("markdown", _markdown(key.introduction, palette)))
    cells += [_file_cell(name, text) for name, text in key.starter.items() if name not in work]
    cells += json.loads(given)["cells"] if given else _exercise_cells(key, palette, file or SOLUTION)
    if any(exercise.file == ANSWERS for exercise in key.exercises):
        cells += [
            _cell("markdown", f"## {ANSWERS_HEADING}\n\nKeep the first line. Run the cell after each change."),
            _file_cell("answers.yaml", key.starter["answers.yaml"]),
        ]
    cells += [_cell("markdown", f"## {CHECK_HEADING}"), _cell("code", "# grader: skip\ncheck()")]
    notebook = {
        "cells": [{"id": f"handout-{number}", **cell} for number, cell in enumerate(cells, 1)],  # an author's ids stay
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def exercises_in(key: Key, notebook: str | None) -> list[ExerciseKey]:
    """Those that are answered in one of `key.notebooks`, or with None, all the rest."""

    def home(exercise: ExerciseKey) -> str | None:
        name = key.notebooks.get(exercise.file, exercise.file)
        return name if name in key.notebooks.values() else None

    return [exercise for exercise in key.exercises if home(exercise) == notebook]


def _exercise_cells(key: Key, palette: str, file: str) -> list[dict[str, object]]:
    cells = []
    unwritten = set(key.code_files)
    opening, stubs = split_starter(key, file)
    if opening.strip():
        cells.append(_cell("code", opening))
    for exercise in key.exercises:
        worth = f"{exercise.points:g} {'bonus points' if exercise.bonus else 'points'}"
        prompt = f"## {exercise.title} ({worth})\n\n{_markdown(exercise.prompt, palette)}"
        if answer := exercise.answer_cell:
            cell_type = "code" if answer.is_code else "markdown"
            cells += [_cell("markdown", prompt), _cell(cell_type, answer.text, {"tags": answer.tags})]
        elif exercise.file == ANSWERS:
            cells.append(_cell("markdown", f"{prompt}\n\nAnswer under `{exercise.id}` in the answers cell below."))
        elif not exercise.is_in_code_file or (exercise.file == file and _has_no_code_of_its_own(exercise, key)):
            cells.append(_cell("markdown", prompt))
        elif exercise.file == file:
            cells += [_cell("markdown", prompt), _cell("code", stubs.get(exercise.id, ""))]
        elif exercise.file in unwritten:
            unwritten.remove(exercise.file)
            cells += [_cell("markdown", prompt), _file_cell(exercise.file, key.starter[exercise.file])]
        else:
            cells.append(_cell("markdown", f"{prompt}\n\nWrite it in the `{exercise.file}` cell above."))
    return cells


def _has_no_code_of_its_own(exercise: ExerciseKey, key: Key) -> bool:
    """Whether a person only reads what other exercises run."""
    running = [each for each in key.exercises if each.needs]
    run = {name for each in running for name in each.asks_for}
    return bool(running) and not exercise.needs and run.issuperset(exercise.asks_for)


def split_starter(key: Key, file: str = SOLUTION) -> tuple[str, dict[str, str]]:
    """The starter's opening lines, and each exercise's share of the rest.

    It goes by lines and not by syntax, since a debugging exercise's starter need not parse.
    """
    owners = {name: exercise.id for exercise in key.exercises if exercise.needs for name in exercise.asks_for}
    drawing = {exercise.id for exercise in key.exercises if exercise.needs and not exercise.asks_for}
    opening: list[str] = []
    stubs: dict[str, list[str]] = {}
    current = opening
    for line in key.starter.get(file, "").splitlines(keepends=True):
        if line.startswith("# ") and (named := line[2:].partition(": ")[0]) in drawing:
            current = stubs.setdefault(named, [])
        elif (definition := _DEFINITION.match(line)) and definition[1] in owners:
            start = len(current)
            while start and current[start - 1].startswith(("#", "@")):
                start -= 1
            heading = current[start:]
            del current[start:]
            current = stubs.setdefault(owners[definition[1]], [])
            current += heading
        current.append(line)
    return "".join(opening), {exercise: "".join(lines) for exercise, lines in stubs.items()}


def _markdown(text: Text, palette: str) -> str:
    """The text, each figure as an image inside it: a notebook has no folder to take pictures from."""
    figures = (span for span in _elements(text.html, "span") if span.startswith('<span class="figure"'))

    def with_pictures(image: re.Match[str]) -> str:
        figure = next(figures, image[1])
        for svg in _elements(figure, "svg"):
            figure = figure.replace(svg, _picture(image[1], svg, palette))
        return " ".join(figure.split())  # a blank line would end the HTML

    return _IMAGE.sub(with_pictures, text.markdown)


def _elements(markup: str, name: str) -> Iterator[str]:
    """The outermost elements of that name, as they are written."""
    opened = []
    for tag in re.finditer(rf"<{name}\b|</{name}>", markup):
        if not tag[0].startswith("</"):
            opened.append(tag.start())
        elif opened:
            start = opened.pop()
            if not opened:
                yield markup[start : tag.end()]


def _picture(description: str, svg: str, palette: str) -> str:
    """An image takes nothing from the page around it, so it gets its own namespace, colours and font."""
    tag, _, body = svg.partition(">")
    namespace = "" if "xmlns=" in tag else ' xmlns="http://www.w3.org/2000/svg"'
    style = f"{palette} :root {{ color: var(--text); background: var(--card); font-family: sans-serif }}"
    data = base64.b64encode(f"{tag}{namespace}><style>{style}</style>{body}".encode()).decode()
    return f'<img alt="{html.escape(description)}" src="data:image/svg+xml;base64,{data}">'


def _file_cell(name: str, text: str) -> dict[str, object]:
    return _cell("code", f"%%writefile {name}\n{text}")


def _cell(kind: str, source: str, metadata: dict[str, object] | None = None) -> dict[str, object]:
    unrun: dict[str, object] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    lines = source.strip("\n").splitlines(keepends=True)
    return {"cell_type": kind, "metadata": metadata or {}, "source": lines, **unrun}
