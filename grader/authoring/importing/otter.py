"""Imports an Otter Assign notebook, whose raw cells mark out questions, solutions and tests."""

import ast
import re
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct
from msgspec.structs import replace

from grader.authoring.importing.cell_tests import CellTest, add_suite, statements_in
from grader.authoring.importing.draft import Draft
from grader.authoring.importing.notebooks import REFERENCE, SourceCell, add_notebooks, without_regions
from grader.errors import UsageError

TEXT_STUB = "_Type your answer here, replacing this text._"
_BOUNDARY = re.compile(r"(?is)\s*#\s+((?:begin|end)\s+(?:question|prompt|solution|tests)|assignment\s+config)\b(.*)")
_TEST_CONFIG = re.compile(r"(?is)\A[^\n]*# *BEGIN TEST CONFIG[^\n]*\n(.*?)\n[^\n]*# *END TEST CONFIG[^\n]*\n?")
_FILES = ("files", "student_files")
_ONLY_FOR_OTTER = (*_FILES, "requirements", "name", "tests", "run_tests", "runs_on", "environment", "python_version")


class OtterQuestion(Struct):
    config: dict[str, Any]
    lead_in: str = ""  # the text cell just before it
    prompt: list[str] = []
    solution: list[SourceCell] = []
    tests: list[SourceCell] = []
    has_own_placeholder: bool = False

    @property
    def name(self) -> str:
        return str(self.config.get("name") or "question")


def is_otter(cells: list[SourceCell]) -> bool:
    return any(_boundary(cell)[0] == "begin question" or _refusal(cell) for cell in cells)


def import_otter(path: Path, cells: list[SourceCell]) -> Draft:
    reader = _Reader()
    for cell in cells:
        if not (cell.is_code and re.match(r"(?i)\s*#+\s*ignore\s*#*\s*(\n|$)", cell.text)):
            reader.read(cell)
    if not reader.questions:
        raise UsageError(f"{path} {min(filter(None, map(_refusal, cells)))}")
    draft = Draft(path.stem, REFERENCE)
    code = "\n".join(cell["source"] for cell in reader.reference)
    for question in reader.questions:
        _add_question(draft, question, code)
    listed = [str(name) for setting in _FILES for name in reader.config.get(setting) or []]
    add_notebooks(draft, path, reader.reference, reader.starter, listed)
    if settings := [f"`{name}`" for name in reader.config if name not in _ONLY_FOR_OTTER]:
        draft.left_out.append(f"These settings of Otter's have no effect here: {', '.join(settings)}.")
    if "seed" in str(reader.config) or re.search(r"# SEED\b", code):
        draft.left_out.append("Otter's seeds are not kept. Have each test that needs one call `random.seed` itself.")
    return draft


def _refusal(cell: SourceCell) -> str:
    """What it shows about a notebook that has no `# BEGIN QUESTION` cell."""
    if re.search(r"```\s*BEGIN QUESTION", cell.text):
        return "is in Otter's old format. Convert it with Otter 4's `python -m otter.assign.v0.convert`."
    if "otter.Notebook(" in cell.text:
        return "looks like a copy that Otter made. Import the notebook that you give to `otter assign`."
    return ""


class _Reader:
    def __init__(self) -> None:
        self.config: dict[str, Any] = {}
        self.questions: list[OtterQuestion] = []
        self.reference: list[dict[str, Any]] = []
        self.starter: list[dict[str, Any]] = []
        self._lead_in = ""
        self._block = ""  # "question", or one of the blocks within one

    def read(self, cell: SourceCell) -> None:
        boundary, config = _boundary(cell)
        if boundary == "assignment config":
            self.config |= config
        elif boundary == "begin question":
            self.questions.append(OtterQuestion(config, self._lead_in))
            self._block, self._lead_in = "question", ""
        elif boundary and not self.questions:
            raise UsageError(f"the cell `# {boundary.upper()}` stands before any `# BEGIN QUESTION`.")
        elif boundary:
            edge, block = boundary.split()
            outer = "" if block == "question" else "question"
            self._block = block if edge == "begin" else outer
        elif self._block == "tests":
            self.questions[-1].tests += [cell] if cell.is_code and cell.text.strip() else []
        else:
            self._read_content(cell)

    def _read_content(self, cell: SourceCell) -> None:
        self.reference.append(cell.saved(_without_ignored(cell.text)))
        text: str | None = _for_students(cell.text) if cell.is_code else cell.text
        tag = None
        if self._block:
            question = self.questions[-1]
            is_first_answer = not (question.solution or question.has_own_placeholder)
            if self._block in ("solution", "prompt") and is_first_answer and question.config.get("manual"):
                tag = question.name
            if self._block == "prompt":
                question.has_own_placeholder = True
            elif self._block == "solution":
                question.solution.append(cell)
                if not cell.is_code:
                    text = TEXT_STUB if tag else None
            elif not cell.is_code and is_first_answer:
                question.prompt.append(cell.text)
        else:
            self._lead_in = "" if cell.is_code else cell.text
        if text is not None:
            self.starter.append(cell.saved(text, tag))


def _add_question(draft: Draft, question: OtterQuestion, solution_code: str) -> None:
    prompt = "\n\n".join(question.prompt) or question.lead_in or question.name
    points = question.config.get("points")
    if question.tests:
        try:
            add_suite(draft, question.name, prompt, _tests_of(draft, question), solution_code)
        except SyntaxError as error:
            draft.left_out.append(f"`{question.name}` has a test that is not Python: {error.msg}.")
        if question.config.get("manual"):
            draft.left_out.append(f"`{question.name}` is both tested and marked by hand: its tests have its points.")
    elif question.config.get("manual"):
        draft.add_exercise(
            draft.new_id(question.name),
            "review",
            prompt,
            points=points if isinstance(points, int | float) else 1,
            of="figure" if question.solution and question.solution[0].is_code else "text",
            cell=question.name,
            rubric="\n\n".join(cell.text for cell in question.solution).strip(),
        )
    else:
        draft.left_out.append(f"`{question.name}` has no test and is not marked by hand, so it earns nothing.")


def _tests_of(draft: Draft, question: OtterQuestion) -> list[CellTest]:
    configs = [_test_config(cell.text) for cell in question.tests]
    points = _points(question.config.get("points"), [config.get("points") for config in configs])
    tests = [
        _test(f"{question.name}_{number}", cell, share, bool(config.get("hidden")))
        for number, (cell, config, share) in enumerate(zip(question.tests, configs, points, strict=True), 1)
    ]
    if any(config.get("failure_message") or config.get("success_message") for config in configs):
        draft.left_out.append(f"The messages of the tests of `{question.name}` are not kept.")
    if not question.config.get("all_or_nothing") or len(tests) == 1:
        return tests
    if any(test.doctest for test in tests):
        draft.left_out.append(f"`{question.name}` is not all or nothing here: each test earns its share.")
        return tests
    statements = [statement for test in tests for statement in test.statements]
    together = CellTest(f"{question.name}_all", statements, sum(points), any(test.hidden for test in tests))
    return [*(replace(test, points=0) for test in tests if not test.hidden), together]


def _points(total: Any, own: list[float | None]) -> list[float]:
    """Tests with no points of their own share what is left: of the question's, or of 1 if no test has any."""
    if isinstance(total, dict):
        total = total.get("each", 1) * len(own)
    if isinstance(total, list):
        own, total = (total if len(total) == len(own) else own), None
    given = sum(each or 0 for each in own)
    if total is None:
        total = given or 1
    return [max(total - given, 0) / own.count(None) if each is None else each for each in own]


def _test(name: str, cell: SourceCell, points: float, hidden: bool) -> CellTest:
    """A test either asserts, or must show what its cell showed when the notebook was saved."""
    statements = statements_in(_without_ignored(_TEST_CONFIG.sub("", cell.text)))
    shown = "".join("".join(each.text) or "".join(each.data.get("text/plain", "")) for each in cell.outputs).strip()
    showed_true = shown in ("True", "np.True_")
    match statements:
        case [ast.FunctionDef(function, parameters), *call] if len(call) <= 1 and function.startswith("test"):
            arguments = ", ".join("globals()" if each.arg == "env" else each.arg for each in parameters.args)
            statements = [statements[0], *statements_in(f"{function}({arguments})")]
        case [*before, ast.Expr(last)] if showed_true or (not shown and isinstance(last, ast.Compare)):
            check = last if isinstance(last, ast.Compare) else ast.Compare(last, [ast.Eq()], [ast.Constant(True)])
            statements = [*before, ast.Assert(check)]
        case _ if shown:
            examples = [">>> " + ast.unparse(each).replace("\n", "\n... ") for each in statements]
            wanted = [line or "<BLANKLINE>" for line in shown.split("\n")]
            return CellTest(name, [], points, hidden, doctest="\n".join([*examples, *wanted, ""]))
    return CellTest(name, statements, points, hidden)


def _test_config(text: str) -> dict[str, Any]:
    block = _TEST_CONFIG.match(text)
    return {"hidden": bool(re.match(r"(?i)\s*#.*\bhidden\b", text))} | (_config(block[1]) if block else {})


def _boundary(cell: SourceCell) -> tuple[str, dict[str, Any]]:
    """Such as "begin question", and the settings below it. Where there are no raw cells, a fenced block serves."""
    fenced = re.fullmatch(r"(?s)\s*```otter\s*\n(.*?)```\s*", cell.text)
    found = _BOUNDARY.match(fenced[1] if fenced else cell.text) if fenced or cell.cell_type == "raw" else None
    return (" ".join(found[1].lower().split()), _config(found[2])) if found else ("", {})


def _config(text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise UsageError(f"these settings are not YAML: {' '.join(str(error).split())}") from None
    return config if isinstance(config, dict) else {}


def _without_ignored(text: str) -> str:
    return re.sub(r"(?m)^.*# IGNORE[ \t]*$\n?", "", without_regions(text, "IGNORE"))


def _for_students(code: str) -> str:
    code = re.sub(r"(?m)^.*# (?:SOLUTION NO PROMPT|BEGIN PROMPT|END PROMPT|SEED)[ \t]*$\n?", "", _without_ignored(code))
    code = re.sub(r"(?ms)^[^\n]*# BEGIN SOLUTION NO PROMPT.*?(?:# END SOLUTION[^\n]*\n?|\Z)", "", code)
    code = without_regions(code, "SOLUTION", "...")
    code = re.sub(r"(?m)^([ \t]*[\w.,\[\]'\" ]+?=)(?!=).*# ?SOLUTION.*", r"\1 ...", code)
    return re.sub(r"(?m)^([ \t]*).*# ?SOLUTION.*", r"\1...", code)
