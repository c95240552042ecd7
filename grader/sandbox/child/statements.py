"""Splits source into top-level statements, so that one that fails costs no other."""

import __future__

import ast
from collections.abc import Iterator
from functools import cache
from types import CodeType
from typing import NamedTuple

from grader.sandbox.child.recovery import DEFINITIONS, Broken, parse, recover

MAX_NAMES = 20
ANNOTATIONS_AS_TEXT = __future__.annotations.compiler_flag
_IMPORTS = (ast.Import, ast.ImportFrom)
_CATCH_A_FAILED_IMPORT = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


class Statement(NamedTuple):
    tree: ast.stmt
    names: list[str]  # that it binds

    @property
    def line(self) -> int:
        return self.tree.lineno

    @property
    def last_line(self) -> int:
        return self.tree.end_lineno or self.tree.lineno

    @property
    def is_definition(self) -> bool:
        return isinstance(self.tree, DEFINITIONS)

    def compiled(self, label: str, flags: int) -> CodeType:
        return _compiled(self.tree, label, flags)

    def is_empty(self) -> bool:
        """Whether a function or class is still as a starter leaves it."""
        return _is_empty(self.tree)

    def has_annotations(self) -> bool:
        nodes = ast.walk(self.tree)
        return any(getattr(node, "annotation", None) or getattr(node, "returns", None) for node in nodes)

    def expects_failed_import(self, line: int) -> bool:
        """Whether this line stands in a `try` or a `with suppress(...)` that would catch an ImportError."""
        return any(
            node.body[0].lineno <= line <= (node.body[-1].end_lineno or line)
            for node in ast.walk(self.tree)
            if isinstance(node, ast.Try | ast.With) and _catches_failed_import(node)
        )


@cache  # a child may load its files again
def split(source: str) -> list[Statement | Broken]:
    parsed = parse(source)
    trees = recover(source.split("\n")) if isinstance(parsed, SyntaxError) else parsed
    statements: list[Statement | Broken] = []
    for tree in trees:
        if isinstance(tree, Broken):
            statements.append(tree)
        elif not statements or not _is_text(tree):  # run alone, any text would become the file's docstring
            names = _bound_names(tree)[:MAX_NAMES]
            statements += [Statement(single, names) for single in _one_import_each(tree)]
    return statements


@cache
def _compiled(statement: ast.stmt, label: str, flags: int) -> CodeType:
    code: CodeType = compile(ast.Module([statement], []), label, "exec", flags, dont_inherit=True)
    return code


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _one_import_each(statement: ast.stmt) -> Iterator[ast.stmt]:
    """So that `import pandas, numpy` gives numpy even where pandas is refused."""
    match statement:
        case ast.Import(names):
            for name in names:
                yield ast.copy_location(ast.Import([name]), statement)
        case ast.ImportFrom(module, names, level):
            for name in names:
                yield ast.copy_location(ast.ImportFrom(module, [name], level), statement)
        case ast.Try(body, handlers, orelse=[], finalbody=[]) if _only_guards_imports(statement):
            for single in (single for line in body for single in _one_import_each(line)):
                yield ast.copy_location(ast.Try([single], handlers, [], []), statement)
        case _:
            yield statement


def _only_guards_imports(attempt: ast.Try) -> bool:
    """Whether it holds imports alone, and its handlers put nothing in their place."""
    handling = [line for handler in attempt.handlers for line in handler.body]
    has_no_fallback = all(isinstance(line, ast.Pass | ast.Expr | ast.Raise) for line in handling)
    return has_no_fallback and all(isinstance(line, _IMPORTS) for line in attempt.body)


def _catches_failed_import(block: ast.Try | ast.With) -> bool:
    if isinstance(block, ast.With):
        words = {word for item in block.items for word in _words(item)}
        return "suppress" in words and bool(words & _CATCH_A_FAILED_IMPORT)
    caught = [handler.type for handler in block.handlers]
    return any(each is None or _words(each) & _CATCH_A_FAILED_IMPORT for each in caught)


def _words(tree: ast.AST) -> set[str]:
    return {getattr(node, "id", "") or getattr(node, "attr", "") for node in ast.walk(tree)}


def _bound_names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, DEFINITIONS):
        return [statement.name]
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        return [node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]
    return []


def _is_empty(definition: ast.stmt) -> bool:
    match definition:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body, bases=[]):
            return all(map(_is_empty, body))
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.Return(value=None | ast.Constant(value=None)):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False
