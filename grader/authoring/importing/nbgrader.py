"""Imports an nbgrader source notebook. A test cell earns its points as a whole, as it does there."""

import ast
import re
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.authoring.importing.autotests import AUTOTEST, with_assertions
from grader.authoring.importing.cell_tests import CellTest, add_suite, statements_in, with_needs
from grader.authoring.importing.draft import Draft
from grader.authoring.importing.notebooks import REFERENCE, SourceCell, add_needs, add_notebooks, without_regions

CODE_STUB, TEXT_STUB = "# YOUR CODE HERE\nraise NotImplementedError()", "YOUR ANSWER HERE"


class CellLabel(Struct, frozen=True):
    """What nbgrader's metadata says of a cell."""

    name: str
    points: float
    is_graded: bool
    is_answer: bool
    is_for_all_the_work: bool


def is_nbgrader(cells: list[SourceCell]) -> bool:
    return any(label.is_graded or label.is_for_all_the_work for label in map(_label, cells))


def import_nbgrader(path: Path, cells: list[SourceCell]) -> Draft:
    draft = Draft(path.stem, REFERENCE)
    if any(AUTOTEST.search(cell.text) for cell in cells if _is_test(cell)):
        needs = Draft(path.stem, REFERENCE)
        add_needs(needs, path.parent, "\n".join(cell.text for cell in cells if cell.is_code), listed=[])
        cells = with_assertions(cells, needs.files)
        draft.left_out.append(
            "AUTOTEST lines now assert the values that your solution gave. autotests.yml is not read."
        )
    reader = _Reader(draft, "\n".join(cell.text for cell in cells if not _is_test(cell)))
    for cell in cells:
        reader.read(cell)
    reader.end_suite()
    answers = [cell for cell in cells if _label(cell).is_answer]
    if answers and all(cell.text.rstrip().endswith((TEXT_STUB, "raise NotImplementedError()")) for cell in answers):
        reader.draft.left_out.append("This looks like the students' copy. Import the one with the solutions.")
    reference = [cell.saved() for cell in cells if not _is_test(cell)]
    add_notebooks(reader.draft, path, reference, reader.starter, listed=[])
    return reader.draft


class _Reader:
    """A suite is the test cells that follow an answer cell. Its prompt is the text before that answer."""

    def __init__(self, draft: Draft, solution_code: str) -> None:
        self.draft, self._solution_code = draft, solution_code
        self.starter: list[dict[str, Any]] = []
        self._unused_text: list[str] = []
        self._name = self._prompt = ""
        self._tests: list[CellTest] = []
        self._shown: list[ast.stmt] = []  # of the test cells so far, what students see
        self._whole: list[ast.stmt] = []

    def read(self, cell: SourceCell) -> None:
        label, text, tag = _label(cell), _for_students(cell), None
        if _is_test(cell):
            self._read_test(cell, label)
        elif label.is_for_all_the_work:
            self._unused_text.append(text)
            self._add_review(label, of="code", rubric=_mark_scheme(cell.text))
            self.draft.left_out.append(f"`{label.name}` has no answer cell, so its marker sees all the code.")
        elif label.is_graded:
            tag = label.name
            self._add_review(label, of="figure" if cell.is_code else "text", cell=tag, rubric=cell.text.strip())
        elif label.is_answer and cell.is_code:
            self.end_suite()
            self._name = self._name or label.name
            self._prompt = "\n\n".join([self._prompt, self._take_text()]).strip()
        elif cell.cell_type == "markdown":
            self._unused_text.append(text)
        self.starter.append(cell.saved(text, tag))

    def end_suite(self) -> None:
        if self._tests:
            add_suite(self.draft, self._name, self._prompt or self._name, self._tests, self._solution_code)
            self._name, self._prompt, self._tests = "", "", []

    def _take_text(self) -> str:
        text, self._unused_text = "\n\n".join(self._unused_text), []
        return text

    def _add_review(self, label: CellLabel, **fields: object) -> None:
        self.end_suite()
        prompt = self._take_text() or label.name
        self.draft.add_exercise(self.draft.new_id(label.name), "review", prompt, points=label.points, **fields)

    def _read_test(self, cell: SourceCell, label: CellLabel) -> None:
        text = self._take_text()  # between an answer and its tests it only says to run them
        self._name, self._prompt = self._name or label.name, self._prompt or text
        if AUTOTEST.search(cell.text):
            self.draft.left_out.append(
                f"`{label.name}` ({label.points:g} points) has an AUTOTEST line for which your solution raises "
                "an error or gives no single value. To keep it, write its checks as assertions."
            )
            return
        try:
            shown, whole = statements_in(_for_students(cell)), statements_in(cell.text)
        except SyntaxError as error:
            self.draft.left_out.append(f"`{label.name}` ({label.points:g} points) is not Python: {error.msg}.")
            return
        has_hidden = len(_for_students(cell).split()) < len(cell.text.split())
        if not all(isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant) for each in shown):
            points = 0 if has_hidden else label.points
            self._tests.append(CellTest(label.name, with_needs(shown, self._shown), points, hidden=False))
        if has_hidden:
            self._tests.append(CellTest(label.name, with_needs(whole, self._whole), label.points, hidden=True))
        self._shown += shown
        self._whole += whole


def _label(cell: SourceCell) -> CellLabel:
    given = cell.metadata.get("nbgrader") or {}
    graded, answer, for_all = (bool(given.get(flag)) for flag in ("grade", "solution", "task"))
    return CellLabel(str(given.get("grade_id") or "question"), float(given.get("points") or 0), graded, answer, for_all)


def _is_test(cell: SourceCell) -> bool:
    return cell.is_code and _label(cell).is_graded and not _label(cell).is_answer


def _for_students(cell: SourceCell) -> str:
    stub = CODE_STUB if cell.is_code else TEXT_STUB
    if _label(cell).is_answer and "BEGIN SOLUTION" not in cell.text:
        return stub
    text = without_regions(without_regions(cell.text, "HIDDEN TESTS"), "MARK SCHEME")
    return without_regions(text, "SOLUTION", stub)


def _mark_scheme(text: str) -> str:
    return "\n".join(re.findall(r"(?s)BEGIN MARK SCHEME[^\n]*\n(.*?)\n[^\n]*END MARK SCHEME", text))
