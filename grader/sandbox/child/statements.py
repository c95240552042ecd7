"""Splits source into top-level statements, so that one that fails costs no other."""

import __future__

import ast
import linecache
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from grader.sandbox.child.recovery import DEFINITIONS, Broken, parse, recover
from grader.sandbox.wire import Cell

MAX_NAMES = 20
_IMPORTS = (ast.Import, ast.ImportFrom)
_CATCH_A_FAILED_IMPORT = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


class Statement(NamedTuple):
    """It holds only what `marshal` can carry, so that the grader may make it for a child."""

    source: str  # of its whole file or cell
    position: int  # among the statements there
    line: int
    last_line: int
    names: list[str]  # that it binds
    is_definition: bool
    is_empty: bool  # whether a function or class is still as a starter leaves it
    methods: list[str]
    code: CodeType | None  # None if it does not compile

    @property
    def tree(self) -> ast.stmt:
        tree = _trees(self.source)[self.position]
        assert not isinstance(tree, Broken)
        return tree

    def compiled(self, label: str, is_cell: bool, annotations_as_text: bool) -> CodeType:
        if self.code and not annotations_as_text:
            return self.code
        return _compiled(self.tree, label, is_cell, annotations_as_text)

    def has_annotations(self) -> bool:
        nodes = ast.walk(self.tree)
        return any(getattr(node, "annotation", None) or getattr(node, "returns", None) for node in nodes)


def label_of(path: str, cell: Cell) -> str:
    """The file name that a cell's code objects have."""
    return path if cell.number is None else f"{path}, cell {cell.number}"


def offer_source(text: str, label: str, file: str) -> None:
    """So that `inspect` and `traceback` find it, by its code's label or its module's `__file__`."""
    lines = [f"{line}\n" for line in text.split("\n")]
    linecache.cache[label] = linecache.cache[file] = len(text), None, lines, label


def split(source: str, label: str, is_cell: bool) -> list[Statement | Broken]:
    statements: list[Statement | Broken] = []
    for position, tree in enumerate(_trees(source)):
        if isinstance(tree, Broken):
            statements.append(tree)
            continue
        code = None
        with suppress(SyntaxError, RecursionError):
            code = _compiled(tree, label, is_cell)
        statements.append(statement_of(tree, code, source, position))
    return statements


def statement_of(tree: ast.stmt, code: CodeType | None, source: str, position: int, offset: int = 0) -> Statement:
    """`offset` is added to the tree's line numbers."""
    members = tree.body if isinstance(tree, ast.ClassDef) else []
    return Statement(
        source=source,
        position=position,
        line=offset + tree.lineno,
        last_line=offset + (tree.end_lineno or tree.lineno),
        names=_bound_names(tree)[:MAX_NAMES],
        is_definition=isinstance(tree, DEFINITIONS),
        is_empty=_is_empty(tree),
        methods=[member.name for member in members if isinstance(member, ast.FunctionDef)],
        code=code,
    )


def expects_failed_import(source: str, line: int) -> bool:
    """Whether this line stands in a `try` or a `with suppress(...)` that would catch an ImportError."""
    return any(
        node.body[0].lineno <= line <= (node.body[-1].end_lineno or line)
        for tree in _trees(source)
        if not isinstance(tree, Broken) and tree.lineno <= line <= (tree.end_lineno or line)
        for node in ast.walk(tree)
        if isinstance(node, ast.Try | ast.With) and _catches_failed_import(node)
    )


@lru_cache(maxsize=4)
def _trees(source: str) -> list[ast.stmt | Broken]:
    parsed = parse(source)
    trees: list[ast.stmt | Broken] = []
    for tree in recover(source.split("\n")) if isinstance(parsed, SyntaxError) else parsed:
        if isinstance(tree, Broken):
            trees.append(tree)
        elif not trees or not is_text(tree):  # run alone, any text would become the file's docstring
            trees += _one_import_each(tree)
    return trees


def _compiled(tree: ast.stmt, label: str, is_cell: bool, annotations_as_text: bool = False) -> CodeType:
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if is_cell else 0
    if annotations_as_text:
        flags |= __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([tree], []), label, "exec", flags, dont_inherit=True, optimize=0)
    return code


def is_text(statement: ast.stmt) -> bool:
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
