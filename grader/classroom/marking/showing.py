"""Students' work as blocks of text, code and pictures. Nothing that they wrote is ever taken as HTML."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.handed_in import HandedIn
from grader.classroom.marking.answers import AnswerToMark
from grader.classroom.marking.text_cells import render_markdown
from grader.classroom.marks.questions import Question
from grader.decoding import decode
from grader.results.excerpts import LONGEST_TEXT, code_behind, cut_short
from grader.results.model import Excerpt, PartResult, Spot, ToJudge
from grader.sandbox.wire import Place
from grader.submission.listing import Unreadable
from grader.submission.names import kind_of, split_name
from grader.submission.notebook import SKIP_TAG
from grader.submission.saved_cells import PICTURES, SavedCell, picture_address, saved_cells

CANNOT_SHOW = "This file cannot be shown here. Open it from the download."


class Block(Struct, frozen=True, kw_only=True):
    """Text, code or a picture."""

    label: str = ""
    text: str = ""
    is_prose: bool = False
    rendered: str = ""  # the text as HTML, if it is Markdown
    code: Excerpt | None = None
    picture: str = ""  # a data: address, for an <img>, in which SVG runs no script and fetches nothing


def answer_blocks(question: Question, answer: AnswerToMark, handed_in: HandedIn) -> list[Block]:
    """What the marker judges. Its lines of code can be commented on."""
    if answer.part:
        return _part_blocks(answer.part, "", handed_in)
    if parts := answer.exercise.parts:
        return [block for part in parts for block in _part_blocks(part, part.name, handed_in)]
    return [Block(code=excerpt) for excerpt in code_behind(question.functions, handed_in.modules)]


def _part_blocks(part: PartResult, label: str, handed_in: HandedIn) -> list[Block]:
    work = part.to_judge
    if not work:
        return [Block(label=label, text=part.answer, is_prose=True)] if part.answer else []
    blocks = [Block(code=excerpt) for excerpt in work.code]
    if work.picture:
        blocks.append(Block(label="drawn by their code", picture=f"data:image/png;base64,{work.picture}"))
    for path in dict.fromkeys(spot.file for spot in work.spots):
        blocks += _blocks_in(path, work, handed_in)
    if not work.is_found:
        return [Block(label="The answer was not found in its place. Look for it in all of this."), *blocks]
    if work.is_prose:
        has_code = any(block.code for block in blocks)  # whose comments would be taken for headings
        answer = Block(text=cut_short(part.answer), is_prose=True) if has_code else _markdown("", part.answer)
        return [answer, *(block for block in blocks if block.picture)]
    return sorted(blocks, key=lambda block: not block.picture)


def _blocks_in(path: str, work: ToJudge, handed_in: HandedIn) -> list[Block]:
    if path in handed_in.files and Spot(path) not in work.spots:
        cells = [cell for cell in saved_cells(handed_in.files[path]) if Spot(path, cell.number) in work.spots]
        return [block for cell in cells for block in _cell_blocks(path, cell)]
    blocks = file_blocks(path, handed_in.files[path]) if path in handed_in.files else []
    named = [replace(block, label=block.label or path) for block in blocks]
    return named or [Block(label=path, text=CANNOT_SHOW, is_prose=True)]


def file_blocks(path: str, data: bytes) -> list[Block]:
    """Empty for a file that cannot be shown."""
    if media_type := PICTURES.get(split_name(path)[1]):
        return [Block(picture=picture_address(media_type, data))]
    if kind_of(path) in ("notebook", "code"):  # some students change their notebook's extension
        with suppress(Unreadable):  # a damaged one is shown as the text that it is
            return [block for cell in saved_cells(data) if not _is_set_up(cell) for block in _cell_blocks(path, cell)]
    text = decode(data).text.replace("\r\n", "\n")
    if "\0" in text or data.startswith(b"%PDF"):
        return []
    return [_code(path, None, text) if kind_of(path) == "code" else Block(text=cut_short(text))]


def _is_set_up(cell: SavedCell) -> bool:
    """The handout's first code cell is the whole grader, in base 64."""
    return SKIP_TAG in cell.labels and len(cell.text) > LONGEST_TEXT


def _cell_blocks(path: str, cell: SavedCell) -> Iterator[Block]:
    if cell.text and cell.is_code:
        yield _code(path, cell.number, cell.text)
    elif cell.text:
        yield _markdown(str(Spot(path, cell.number)), cell.text)
    for output in cell.outputs:
        label = "output" if cell.is_code else "pasted"
        yield Block(label=label, text=cut_short(output.text), picture=output.picture)


def _markdown(label: str, text: str) -> Block:
    return Block(label=label, text=cut_short(text), is_prose=True, rendered=render_markdown(text))


def _code(path: str, cell: int | None, text: str) -> Block:
    return Block(code=Excerpt(Place(path, 1, cell), cut_short(text).rstrip().split("\n")))
