"""Turns nbgrader's `### AUTOTEST f(1); f(2)` lines into assertions of what the solution gives at that point."""

import ast
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from grader.authoring.importing.cell_tests import statements_in
from grader.authoring.importing.notebooks import SourceCell

AUTOTEST = re.compile(r"(?m)^([ \t]*)#+ *(HASHED +)?AUTOTEST\b(.*)")
MAX_SECONDS = 120
# It runs the cells, and writes down a check for each expression. As in nbgrader, a float is right to two places.
_PROGRAM = """
import json, sys
cells, checks = json.load(sys.stdin), open(sys.argv[1], "w", encoding="utf-8", buffering=1)

def record(place, source, value):
    if type(value) is float:
        check = f"repr(round({source}, 2)) == {repr(round(value, 2))!r}"
    elif type(value) in (set, frozenset):
        check = f"sorted(map(repr, {source})) == {sorted(map(repr, value))!r}"
    else:
        check = f"repr({source}) == {repr(value)!r}"
    print(json.dumps([place, check]), file=checks)

names = {"__name__": "__main__", "__record__": record}
for cell in cells:
    try:
        exec(cell, names)
    except Exception:
        pass
"""


def with_assertions(cells: list[SourceCell], data: dict[str, bytes]) -> list[SourceCell]:
    """A line stays as it is unless each of its expressions gives just one value. `data` is what the cells may read."""
    programs = []
    for number, cell in enumerate(cells):
        with suppress(SyntaxError):
            statements = statements_in(_recording(number, cell.text)) if cell.is_code else []
            programs.append("\n".join(map(ast.unparse, statements)))
    checks = _run(programs, data)
    return [
        replace(cell, source=_asserting(number, cell.text, checks)) if cell.is_code else cell
        for number, cell in enumerate(cells)
    ]


def _expressions(number: int, line: re.Match[str]) -> dict[str, str]:
    """By their place in the notebook. Raises SyntaxError."""
    statements = ast.parse(line[3].strip()).body
    return {f"{number}:{line.start()}:{index}": ast.unparse(each) for index, each in enumerate(statements)}


def _recording(number: int, text: str) -> str:
    def calls(line: re.Match[str]) -> str:
        expressions = _expressions(number, line).items()
        return line[1] + "; ".join(f"__record__({place!r}, {each!r}, ({each}))" for place, each in expressions)

    return AUTOTEST.sub(calls, text)


def _asserting(number: int, text: str, checks: dict[str, set[str]]) -> str:
    def assertions(line: re.Match[str]) -> str:
        with suppress(SyntaxError):
            found = [checks.get(place, set()) for place in _expressions(number, line)]
            if all(len(each) == 1 for each in found):
                lines = [f"assert {check}" for [check] in found]
                above = text[: line.start()].upper()
                is_hidden_already = above.count("BEGIN HIDDEN TESTS") > above.count("END HIDDEN TESTS")
                if line[2] and not is_hidden_already:  # students are not to see a hashed value
                    lines = ["### BEGIN HIDDEN TESTS", *lines, "### END HIDDEN TESTS", *(["pass"] if line[1] else [])]
                return "\n".join(line[1] + each for each in lines)
        return line[0]

    return AUTOTEST.sub(assertions, text)


def _run(programs: list[str], data: dict[str, bytes]) -> dict[str, set[str]]:
    """In a folder of its own, so that the solution changes nothing of the instructor's."""
    checks: dict[str, set[str]] = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        record = Path(folder, ".checks")
        for name, content in (data | {record.name: b""}).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(
                [sys.executable, "-X", "utf8", "-c", _PROGRAM, str(record)],
                input=json.dumps(programs).encode(),
                cwd=folder,
                env=os.environ | {"MPLBACKEND": "Agg"},
                capture_output=True,
                timeout=MAX_SECONDS,
                check=False,
            )
        for place, check in map(json.loads, record.read_bytes().split(b"\n")[:-1]):
            checks.setdefault(place, set()).add(check)
    return checks
