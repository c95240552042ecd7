"""What students may have of a suite: no hidden file, and no test that a decorator hides in a file that they get."""

import ast
from collections.abc import Iterable, Mapping
from contextlib import suppress

from msgspec.structs import replace

from grader.decoding import decode_source
from grader.kinds.suite.key import SuiteKey
from grader.kinds.suite.model import Test
from grader.kinds.suite.recording import constants_in, only_known

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def public_suite(exercise: SuiteKey) -> SuiteKey:
    """The tests that are left share all the points, as practice cases do."""
    suite, plan = exercise.suite, exercise.plan
    tests = [test for test in plan.tests if not test.hidden]
    files = [file for file in suite.tests if file not in suite.hidden]
    ids = {test.id for test in tests}
    worth = {test.id: exercise.worth[test.id] for test in tests}
    # One that earns nothing, such as the visible part of a hidden test, stands in for the hidden ones.
    unpaid = [test for test, weight in worth.items() if not weight]
    hidden_worth = sum(exercise.worth[test.id] for test in plan.tests if test.hidden)
    worth |= {test: hidden_worth / len(unpaid) for test in unpaid}
    total = sum(worth.values())
    variants = [
        replace(variant, wrong={index: output for index, output in variant.wrong.items() if index < len(tests)})
        for variant in exercise.variants
    ]
    seconds = {step: limit for step, limit in plan.seconds.items() if step in ids or step in files}
    return replace(
        exercise,
        suite=replace(suite, files=exercise.public_files, tests=files, hidden=[]),
        plan=replace(plan, tests=tests, seconds=seconds),
        worth={test: weight * exercise.points / (total or 1) for test, weight in worth.items()},
        variants=[variant for variant in variants if variant.wrong],
    )


def without_tests(content: bytes, hidden: Iterable[Test]) -> bytes:
    """The file with a `pass` in the place of each. Raises `LookupError` for one that it does not define."""
    names = {test.name.partition("[")[0] for test in hidden}
    if not names:
        return content
    text = decode_source(content).text.replace("\r\n", "\n").replace("\r", "\n")
    tree, lines = ast.parse(text), text.split("\n")
    definitions = [node for name in names for node in _definitions(tree, name)]
    for node in sorted(definitions, key=lambda node: -node.lineno):
        first = min(each.lineno for each in (node, *node.decorator_list))
        indent = lines[node.lineno - 1][: node.col_offset]
        lines[first - 1 : _last_line(node, lines)] = [f"{indent}pass  # a hidden test"]
    # Its first two lines may name an encoding, which no longer holds.
    lines[:2] = ["#" if line.startswith("#") and "coding" in line else line for line in lines[:2]]
    return "\n".join(lines).encode()


def with_public_steps(tests: list[Test], public_files: Mapping[str, bytes]) -> list[Test]:
    """Only with the steps that tell no more than those files do."""
    constants: set[object] = set()
    for name, content in public_files.items():
        text = decode_source(content).text if name.endswith((".py", ".txt", ".rst", ".md")) else ""
        for part in [text] if name.endswith(".py") else text.splitlines():
            with suppress(SyntaxError, ValueError):
                constants.update(constants_in(part.strip().removeprefix(">>> ")))
    return [replace(test, steps=[] if test.hidden else only_known(test.steps, constants)) for test in tests]


def _definitions(tree: ast.Module, name: str) -> list[Definition]:
    found: list[Definition] = []
    body = tree.body
    for part in name.split("::"):
        found = [node for node in body if isinstance(node, Definition) and node.name == part]
        body = [inner for node in found for inner in node.body]
    if not found:
        raise LookupError(name)
    return found


def _last_line(node: Definition, lines: list[str]) -> int:
    """With the comments at the end of its body."""
    last = node.end_lineno or node.lineno
    while last < len(lines) and lines[last].lstrip().startswith("#") and lines[last].index("#") > node.col_offset:
        last += 1
    return last
