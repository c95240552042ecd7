"""Turn the bytes of a student's files into code, possible answers and data."""

import posixpath
from collections.abc import Mapping, Sequence

from grader.decoding import decode, decode_source
from grader.sandbox.wire import Cell
from grader.submission import outline
from grader.submission.choose import Source
from grader.submission.listing import Unreadable
from grader.submission.model import IdleCell
from grader.submission.names import (
    LIMITS,
    MB,
    kind_of,
    split_name,
    why_not_text,
)


def read_sources(
    contents: Mapping[str, bytes],
    function_names: Sequence[str],
    unread: dict[str, str],
    idle_cells: dict[str, list[IdleCell]],
) -> tuple[list[Source], list[Source], dict[str, bytes]]:
    """The code, the possible answers and the data. What is not read goes in `unread` and `idle_cells`."""
    code: list[Source] = []
    answers: list[Source] = []
    data = {}
    room = LIMITS["code"].total  # for the code of all the notebooks
    for path, content in contents.items():
        kind = kind_of(path)
        if kind != "data" and (why := why_not_text(content)):
            unread[path] = why
        elif kind == "notebook" or (kind == "code" and _is_renamed_notebook(content)):
            from grader.submission.notebook import read_notebook

            try:
                if room < 0:
                    raise Unreadable(f"at most {LIMITS['code'].total // MB} MB of notebooks' code is read")
                notebook = read_notebook(content)
            except Unreadable as error:
                unread[path] = str(error)
                continue
            code.append(Source(path, notebook.cells, guess=notebook.guess))
            room -= len(code[-1].text)
            idle_cells[path] = notebook.idle
            for name, cells in notebook.written.items():
                written = Source(posixpath.join(posixpath.dirname(path), name), cells, path, notebook.guess)
                room -= len(written.text)
                if kind_of(name) == "data":
                    data[written.path] = "".join(cell.text for cell in cells).encode()
                else:
                    (answers if kind_of(name) == "answers" else code).append(written)
        elif kind == "data" and not _is_code_as_text(path, content, function_names):
            data[path] = content
        else:
            saved = decode(content) if kind == "answers" else decode_source(content)
            text = outline.unix_lines(saved.text)
            if kind == "answers":
                answers.append(Source(path, [Cell(text)], guess=saved.guess))
            else:
                code.append(Source(path, [_script(outline.plain_spaces(text))], guess=saved.guess))
    return code, answers, data


def _script(text: str) -> Cell:
    if "get_ipython" in text:
        from grader.submission.magics import from_export, is_export

        if is_export(text):
            return Cell(from_export(text), needs_ipython=True, typed=text)
    return Cell(text)


def _is_renamed_notebook(content: bytes) -> bool:
    """Asked for a `.py` file, some students change their notebook's extension."""
    return content.startswith(b"{") and b'"cell_type"' in content


def _is_code_as_text(path: str, content: bytes, function_names: Sequence[str]) -> bool:
    stem, extension = split_name(path)
    if extension not in ("txt", "") or stem == "readme" or len(content) > LIMITS["code"].each:
        return False
    text = "\n" + decode(content).text
    return any(f"\n{word} {name}" in text for name in function_names for word in ("def", "class"))
