"""Turns a notebook's test cells into pytest files.

A cell runs among the notebook's own names. A test function does not, so it gets the student's from `solution`,
and repeats whatever it needs of the test cells above it.
"""

import ast
import re
from collections.abc import Sequence

from msgspec import Struct

from grader.authoring.importing.draft import Draft

HEAD = "import solution\nfrom solution import *\n"
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class CellTest(Struct, frozen=True):
    name: str
    statements: list[ast.stmt]
    points: float
    hidden: bool
    doctest: str = ""  # in place of the statements, where a test compares what is shown


def statements_in(text: str) -> list[ast.stmt]:
    """Without magics and shell commands. Raises SyntaxError."""
    try:
        tree = ast.parse(text)
    except SyntaxError:
        tree = ast.parse(re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", text))
    return [new for statement in tree.body for new in _without_nose(statement)]


def with_needs(statements: list[ast.stmt], earlier: Sequence[ast.stmt]) -> list[ast.stmt]:
    """After those of the `earlier` statements that set a name which they read."""
    needed: list[ast.stmt] = []
    wanted = _read_first(statements)
    for statement in reversed(earlier):
        bound = bound_by(statement)
        if isinstance(statement, (*_DEFINITIONS, ast.Assign, ast.Import, ast.ImportFrom)) and bound & wanted:
            needed.insert(0, statement)
            wanted = (wanted - bound) | _read_first([statement])
    return needed + statements


def add_suite(draft: Draft, name: str, prompt: str, tests: list[CellTest], solution_code: str) -> None:
    exercise_id = draft.new_id(name)
    stem = exercise_id.replace("-", "_")
    functions = set(re.findall(r"(?m)^(?:def|class) +(\w+)", solution_code))
    files: dict[bool, list[str]] = {False: [], True: []}  # by whether they are hidden
    weights = {}
    for test in tests:
        suffix = "_hidden" if test.hidden else ""
        if test.doctest:
            path = label = f"tests/{test.name}{suffix}.txt"
            text = test.doctest
        else:
            path, label = f"tests/test_{stem}{suffix}.py", "test_" + re.sub(r"\W", "_", test.name + suffix)
            before = draft.files.get(path, HEAD.encode()).decode()
            text = f"{before}\n\n{_function(label, test.statements, functions)}\n"
        draft.files[path], weights[label] = text.encode(errors="replace"), test.points
        if path not in files[test.hidden]:
            files[test.hidden].append(path)
    points = round(sum(weights.values()), 6)
    draft.add_exercise(
        exercise_id, "suite", prompt, tests=files[False], hidden_tests=files[True], points=points, weights=weights
    )


def _function(name: str, statements: list[ast.stmt], functions: set[str]) -> str:
    """A cell that replaces or deletes one of the student's names must do so in their module."""
    function = ast.parse(f"def {name}(): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    bound = set().union(*map(bound_by, statements))
    defined = {each.name for each in statements if isinstance(each, _DEFINITIONS)}
    students = bound & (_read_first(statements) | functions) - defined
    body = ast.parse("\n".join(map(ast.unparse, statements))).body  # a copy
    function.body = [_InSolution(students).visit(statement) for statement in body] or function.body
    return ast.unparse(function)


class _InSolution(ast.NodeTransformer):
    def __init__(self, names: set[str]) -> None:
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Attribute(ast.Name("solution"), node.id, node.ctx) if node.id in self._names else node


def bound_by(node: ast.AST) -> set[str]:
    """The names that it sets or deletes in the scope where it stands."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.Lambda() | ast.comprehension():
            return set()
        case ast.alias():
            return {(node.asname or node.name).partition(".")[0]}
        case ast.Name(ctx=ast.Store() | ast.Del()):
            return {node.id}
    return set().union(*map(bound_by, ast.iter_child_nodes(node)))


def _read_first(statements: Sequence[ast.stmt]) -> set[str]:
    """The names that they read without having set them."""
    read: set[str] = set()
    bound: set[str] = set()
    for statement in statements:
        if hasattr(statement, "body"):  # a loop or a block sets its own variables before it reads them
            bound |= bound_by(statement)
        names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        read |= {name.id for name in names if not isinstance(name.ctx, ast.Store)} - bound
        bound |= bound_by(statement)
    return read


def _without_nose(statement: ast.stmt) -> list[ast.stmt]:
    """Many notebooks import `nose.tools`, which today's Python cannot run. Its checks are unittest's, renamed."""
    if not (isinstance(statement, ast.ImportFrom) and statement.module == "nose.tools"):
        return [statement]
    lines = ["from unittest import TestCase"]
    for alias in statement.names:
        name = {"eq_": "assert_equal", "ok_": "assert_true"}.get(alias.name, alias.name)
        method = re.sub(r"_(\w)", lambda letter: letter[1].upper(), name)
        if name.isidentifier():
            lines.append(f"{alias.asname or alias.name} = TestCase().{method}")
    return ast.parse("\n".join(lines)).body
