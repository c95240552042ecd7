"""What the importers of notebooks share: reading cells, and writing the reference and the starter."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.authoring.importing.draft import Draft, imported_by
from grader.decoding import decode
from grader.errors import UsageError

REFERENCE = "reference/solution.ipynb"


class CellOutput(Struct, frozen=True):
    output_type: str = ""
    text: str | list[str] = ""
    data: dict[str, Any] = {}


class SourceCell(Struct, frozen=True):
    """A cell of the instructor's notebook."""

    cell_type: str
    source: str | list[str] = ""
    metadata: dict[str, Any] = {}
    outputs: list[CellOutput] = []
    attachments: dict[str, Any] = {}

    @property
    def text(self) -> str:
        return "".join(self.source).replace("\r\n", "\n")

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    def saved(self, text: str | None = None, tag: str | None = None) -> dict[str, Any]:
        """As a new notebook holds it. It has no output, and none of the other grader's labels."""
        text = self.text if text is None else text
        cell = {"cell_type": self.cell_type, "metadata": {"tags": [tag]} if tag else {}, "source": text}
        if self.is_code:
            return cell | {"outputs": [], "execution_count": None}
        shown = {name: picture for name, picture in self.attachments.items() if name in text}
        return cell | {"attachments": shown} if shown else cell


class _Notebook(Struct):
    cells: list[SourceCell]
    metadata: dict[str, Any] = {}


def read_cells(path: Path) -> list[SourceCell]:
    try:
        notebook = msgspec.json.decode(decode(path.read_bytes()).text, type=_Notebook)
    except msgspec.DecodeError as error:
        raise UsageError(f"{path} cannot be read as a notebook: {error}.") from None
    language = str(notebook.metadata.get("kernelspec", {}).get("language") or "python")
    if not language.lower().startswith("python"):
        raise UsageError(f"{path} is in {language}, and only Python can be graded.")
    return notebook.cells


def add_notebooks(
    draft: Draft, path: Path, reference: list[dict[str, Any]], starter: list[dict[str, Any]], listed: list[str]
) -> None:
    """With the packages, modules and data files that they need. `listed` are files that the author names."""
    draft.files |= {REFERENCE: _notebook(reference), f"starter/{path.name}": _notebook(starter)}
    code = "\n".join(cell["source"] for cell in reference if cell["cell_type"] == "code")
    add_needs(draft, path.parent, code, listed)
    headings = (re.match(r"\s*# +(.+)", cell["source"]) for cell in starter[:3] if cell["cell_type"] == "markdown")
    draft.title = next((found[1].strip() for found in headings if found), draft.title)


def add_needs(draft: Draft, folder: Path, code: str, listed: list[str]) -> None:
    modules = [name for name in imported_by(code) if (folder / f"{name}.py").is_file()]
    draft.add_data(folder, code, [*listed, *(f"{name}.py" for name in modules)])
    draft.add_packages(code, own=modules)


def without_regions(text: str, name: str, stub: str = "") -> str:
    """With `stub` in place of each stretch from a line that says `BEGIN name` to one that says `END name`."""

    def replaced(region: re.Match[str]) -> str:
        return "".join(f"{region[1]}{line}\n" for line in stub.splitlines())

    # A region that is never closed runs to the end, so that no answer is left in by a slip.
    pattern = rf"(?ims)^([ \t]*)[^\n]*\bBEGIN {name}\b.*?(?:^[^\n]*\bEND {name}\b[^\n]*\n?|\Z)"
    return re.sub(pattern, replaced, text).rstrip("\n")


def _notebook(cells: list[dict[str, Any]]) -> bytes:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    numbered = [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)]
    notebook = {"cells": numbered, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")
