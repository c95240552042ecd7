"""Students' work as blocks of text, code and pictures. No block is ever taken as HTML."""

import base64
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from grader.classroom.handed_in import HandedIn
from grader.classroom.marking.answers import Answer
from grader.classroom.marks.questions import Question
from grader.decoding import decode
from grader.results.model import Excerpt
from grader.sandbox.wire import Place
from grader.submission.names import kind_of, split_name

LONGEST_TEXT = 200_000  # characters of one block
PICTURES = {"png": "image/png", "jpg": "image/jpeg", "jpeg": "image/jpeg", "gif": "image/gif", "svg": "image/svg+xml"}
_DEFINITION = re.compile(r"(?:async +def|def|class) +(\w+)")


class Block(Struct, frozen=True, kw_only=True):
    """Text, code or a picture."""

    label: str = ""
    text: str = ""
    is_prose: bool = False
    code: Excerpt | None = None
    picture: str = ""  # a data: address, for an <img>, in which SVG runs no script and fetches nothing


def answer_blocks(question: Question, answer: Answer, handed_in: HandedIn) -> list[Block]:
    """What the marker judges. Its lines of code can be commented on."""
    parts = [answer.part] if answer.part else answer.exercise.parts
    if parts:
        return [Block(label="" if answer.part else p.name, text=p.answer, is_prose=True) for p in parts if p.answer]
    return [Block(code=excerpt) for excerpt in code_behind(question.functions, handed_in)]


def code_behind(functions: Sequence[str], handed_in: HandedIn) -> list[Excerpt]:
    """These definitions and those that they mention, or all the code if one is not there."""
    sections = list(_sections(handed_in))
    names = set(functions)
    if not names or not names <= {name for name, _ in sections}:
        return [excerpt for _, excerpt in sections]
    while True:
        reached = [(name, excerpt) for name, excerpt in sections if name in names]
        more = names.union(*(re.findall(r"\w+", "\n".join(excerpt.lines)) for _, excerpt in reached))
        if more == names:
            return [excerpt for name, excerpt in sorted(reached, key=lambda each: each[0] not in functions)]
        names = more


def _sections(handed_in: HandedIn) -> Iterator[tuple[str, Excerpt]]:
    """The code, cut before each top-level definition, with the name defined. It need not compile."""
    for path, cells in handed_in.modules.items():
        for cell in cells:
            lines = _cut(cell.typed or cell.text).split("\n")
            starts = {0: ""}
            for index, line in enumerate(lines):
                if definition := _DEFINITION.match(line):
                    while index and lines[index - 1].startswith(("@", "#")):
                        index -= 1
                    starts[index] = definition[1]
            for (first, name), end in zip(starts.items(), [*list(starts)[1:], len(lines)], strict=True):
                if text := "\n".join(lines[first:end]).rstrip():
                    yield name, Excerpt(Place(path, first + 1, cell.number), text.split("\n"))


def file_blocks(path: str, data: bytes) -> list[Block]:
    """Empty for a file that cannot be shown."""
    if media_type := PICTURES.get(split_name(path)[1]):
        return [Block(picture=f"data:{media_type};base64,{base64.b64encode(data).decode()}")]
    text = decode(data).text.replace("\r\n", "\n")
    if "\0" in text or data.startswith(b"%PDF"):
        return []
    if kind_of(path) == "code":
        return [_code(path, None, text)]
    if kind_of(path) == "notebook":
        try:
            cells = msgspec.json.decode(text, type=_Notebook).cells
            return [block for number, cell in enumerate(cells, 1) for block in _cell_blocks(path, number, cell)]
        except (msgspec.MsgspecError, RecursionError, UnicodeError):
            pass  # a damaged notebook is shown as the text that it is
    return [Block(text=_cut(text))]


class _CellOutput(Struct):
    text: str | list[str] = ""
    data: dict[str, Any] = {}
    ename: str = ""
    evalue: str = ""


class _NotebookCell(Struct):
    cell_type: str = "code"
    source: str | list[str] | None = None
    outputs: list[_CellOutput] = []


class _Notebook(Struct):
    cells: list[_NotebookCell]


def _cell_blocks(path: str, number: int, cell: _NotebookCell) -> Iterator[Block]:
    source = _joined(cell.source)
    if source and cell.cell_type == "code":
        yield _code(path, number, source)
    elif source:
        yield Block(label=f"{path}, cell {number}", text=_cut(source), is_prose=True)
    for output in cell.outputs:
        if media_type := next((each for each in PICTURES.values() if each in output.data), None):
            content = _joined(output.data[media_type])
            encoded = base64.b64encode(content.encode()).decode() if "svg" in media_type else "".join(content.split())
            yield Block(label="output", picture=f"data:{media_type};base64,{encoded}")
        elif output.ename:
            yield Block(label="output", text=_cut(f"{output.ename}: {output.evalue}"))
        elif text := output.text or output.data.get("text/plain") or output.data.get("text/html"):
            yield Block(label="output", text=_cut(_joined(text)))


def _code(path: str, cell: int | None, text: str) -> Block:
    return Block(code=Excerpt(Place(path, 1, cell), _cut(text).rstrip().split("\n")))


def _joined(text: object) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")


def _cut(text: str) -> str:
    if len(text) <= LONGEST_TEXT:
        return text
    return f"{text[:LONGEST_TEXT]}\n… ({len(text) - LONGEST_TEXT:,} more characters)"
