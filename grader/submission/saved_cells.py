"""A notebook's cells as a person sees them: with their labels, saved outputs and pasted pictures."""

import base64
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from grader.decoding import decode
from grader.submission.listing import Unreadable
from grader.submission.notebook import MAX_CELLS, whole_characters
from grader.submission.outline import unix_lines

PICTURES = {
    "png": "image/png",
    "jpg": "image/jpeg",
    "jpeg": "image/jpeg",
    "gif": "image/gif",
    "webp": "image/webp",
    "svg": "image/svg+xml",
}
# Colab pastes a picture into the text itself.
_PASTED = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+")


class SavedOutput(Struct, frozen=True):
    text: str = ""
    picture: str = ""  # a data: address


class SavedCell(Struct, frozen=True, kw_only=True):
    number: int  # from 1
    is_code: bool
    text: str
    labels: frozenset[str]  # its id, its tags, and the names that tools gave it
    outputs: list[SavedOutput]  # for a text cell, the pictures that were pasted into it

    @property
    def pictures(self) -> list[str]:
        return [output.picture for output in self.outputs if output.picture]


class _Output(Struct):
    text: str | list[str] = ""
    data: dict[str, Any] = {}
    ename: str = ""
    evalue: str = ""


class _Cell(Struct):
    cell_type: str = "code"
    id: Any = None
    source: str | list[str] | None = None
    metadata: dict[str, Any] | None = None
    outputs: list[_Output] | None = None
    attachments: dict[str, dict[str, Any]] | None = None


class _Notebook(Struct):
    cells: list[_Cell]


def saved_cells(data: bytes) -> list[SavedCell]:
    """Raises Unreadable."""
    try:
        cells = msgspec.json.decode(whole_characters(decode(data).text), type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Unreadable(f"it is damaged, or is not a notebook ({error})") from None
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"it has more than the limit of {MAX_CELLS:,} cells")
    return [_saved_cell(number, cell) for number, cell in enumerate(cells, 1)]


def picture_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _saved_cell(number: int, cell: _Cell) -> SavedCell:
    text, is_code = unix_lines(_joined(cell.source)), cell.cell_type == "code"
    if is_code:
        outputs = list(map(_output, cell.outputs or []))
    else:
        pasted = [*map(_picture, (cell.attachments or {}).values()), *_PASTED.findall(text)]
        outputs = [SavedOutput(picture=picture) for picture in pasted]
        text = _PASTED.sub("pasted", text)
    outputs = [output for output in outputs if output.text or output.picture]
    return SavedCell(number=number, is_code=is_code, text=text, labels=frozenset(_labels(cell)), outputs=outputs)


def _labels(cell: _Cell) -> Iterator[str]:
    metadata = cell.metadata or {}
    labels = [cell.id, metadata.get("id"), metadata.get("name")]  # Colab keeps the id in the metadata
    if isinstance(tags := metadata.get("tags"), list):
        labels += tags
    if isinstance(nbgrader := metadata.get("nbgrader"), dict):
        labels.append(nbgrader.get("grade_id"))
    return (label for label in labels if isinstance(label, str) and label)


def _output(output: _Output) -> SavedOutput:
    if picture := _picture(output.data):
        return SavedOutput(picture=picture)
    if output.ename:
        return SavedOutput(f"{output.ename}: {output.evalue}")
    return SavedOutput(_joined(output.text or output.data.get("text/plain") or output.data.get("text/html")))


def _picture(forms: dict[str, Any]) -> str:
    """Empty if none of an output's forms is a picture."""
    for media_type in PICTURES.values():
        if content := _joined(forms.get(media_type)):
            if media_type == PICTURES["svg"]:
                return picture_address(media_type, content.encode())
            return f"data:{media_type};base64,{''.join(content.split())}"
    return ""


def _joined(text: object) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")
