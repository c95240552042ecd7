"""A notebook as the reference. Its cells are kept as one text, which can be outlined and edited as a script can."""

import ast
import builtins
import json
import re
from pathlib import Path
from typing import Any

from grader import decoding
from grader.errors import SpecError
from grader.sandbox.child.drawings import GALLERY, Gallery, watching
from grader.sandbox.child.notebooks import ZMQInteractiveShell
from grader.sandbox.wire import Cell, Place
from grader.submission.listing import Unreadable
from grader.submission.notebook import read_notebook
from grader.submission.outline import unix_lines

SUFFIX = ".ipynb"
_DIVIDER = re.compile(r'(?m)^# %% cell (\d+) under (".*")\n')


def source_of(path: Path) -> str:
    """The Python in a script or a notebook."""
    if path.suffix != SUFFIX:
        return unix_lines(decoding.decode_source(path.read_bytes()).text)
    return "".join(f"# %% cell {cell.number} under {json.dumps(cell.above)}\n{cell.text}\n" for cell in _cells(path))


def _cells(path: Path) -> list[Cell]:
    try:
        return read_notebook(path.read_bytes()).cells
    except Unreadable as problem:
        raise SpecError(f"{path}:1: {problem}") from None


def cells_of(source: str) -> list[Cell]:
    """A script is one cell."""
    _, *parts = _DIVIDER.split(source)
    triples = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    cells = [Cell(text[:-1], int(number), True, above=json.loads(above)) for number, above, text in triples]
    return cells or [Cell(source)]


def place_in(path: Path, line: int) -> str:
    """A line of its source, for the author: `solution.py:12`, or `solution.ipynb, cell 3, line 2`."""
    source = source_of(path) if path.suffix == SUFFIX else ""
    for before, text in enumerate(reversed(source.split("\n")[: line - 1]), 1):
        if divider := _DIVIDER.match(f"{text}\n"):
            return str(Place(path.name, before, int(divider[1])))
    return f"{path.name}:{line}"


def execute(source: str, path: Path, names: dict[str, Any]) -> None:
    """Run it as a student's file is run, but stop at the first error. Lines keep their numbers in `source`."""
    cells, shell = cells_of(source), ZMQInteractiveShell()

    def importing(name: str, *args: Any, **kwargs: Any) -> object:
        return shell.stand_in(name) or __import__(name, *args, **kwargs)

    if cells[0].number is not None:
        names["__builtins__"] = {**vars(builtins), "__import__": importing, "display": print}
    origins: dict[str, tuple[str, int | None]] = {}
    lines = 0
    with watching(origins) as drawings:
        for cell in shell.each_cell(cells, names):
            origins[str(path)] = path.name, cell.number
            lines += cell.number is not None  # its divider
            flags = 0 if cell.number is None else ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            shell.run(compile("\n" * lines + cell.text, path, "exec", flags), names)
            lines += cell.text.count("\n") + 1
    names[GALLERY] = Gallery(drawings, cells)


def as_starter(path: Path) -> tuple[str, str]:
    """An author's notebook for students, and its code. Outputs go, as they may be those of the solution."""
    code = "\n\n".join(cell.text for cell in _cells(path)) + "\n"
    notebook = json.loads(decoding.decode(path.read_bytes()).text)
    notebook.get("metadata", {}).pop("widgets", None)
    for cell in notebook["cells"]:
        if cell.get("cell_type") == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook), code
