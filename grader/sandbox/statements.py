"""Splits source into top-level statements.

Building Python's syntax tree costs a class about 3% of its time. So the commonest statements are compiled straight
from their text, and get a tree only if one is asked for.
"""

import __future__

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from types import CodeType
from typing import NamedTuple

from grader.sandbox.recovery import DEFINITIONS, Broken, block_starts, parse, recover

MAX_PADDED = 500  # lines; blank lines put each block in its place, which is quadratic
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
# A block that is surely one statement, if it is Python at all, and the name that it binds.
_COMMON = re.compile(
    r"""def\ +(\w+)\ *\(
    | (?: (\w+)\ *=(?![^=]*=) | (?:import|from)\ (?![^,]*,) | ["'] | if\ | assert\ | print\( ) [^;]*\Z""",
    re.VERBOSE | re.ASCII,
)


class Statement(NamedTuple):
    line: int
    last_line: int
    names: list[str]  # that it binds
    is_definition: bool
    source: ast.stmt | str
    code: CodeType | None = None  # if `source` is text

    @property
    def tree(self) -> ast.stmt:
        return ast.parse(self.source).body[0] if isinstance(self.source, str) else self.source

    def compiled(self, label: str, may_await: bool = False) -> CodeType:
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if may_await else 0
        return self.code or _compile(ast.Module([self.tree], []), label, flags)

    def is_empty(self) -> bool:
        """Whether a function or class is still as a starter leaves it."""
        used = set(_names_inside(self.code)) if self.code else set()
        if used and "NotImplementedError" not in used:
            return False
        return _is_empty(self.tree)


@cache  # a child may load its files again
def split(source: str, label: str) -> list[Statement | Broken]:
    """A block that is Python by itself ends where a statement does. From the first that is not, all is parsed."""
    lines = source.split("\n")
    statements: list[Statement | Broken] = []
    done = 0
    for end in _block_ends(lines) if len(lines) <= MAX_PADDED else ():
        if common := _common(lines[done:end], done, label):
            statements.append(common)
        elif isinstance(trees := parse("\n".join([""] * done + lines[done:end]) + "\n"), list):
            statements += _from_trees(trees)
        else:
            break
        done = end
    if done < len(lines):
        lines[:done] = [""] * done
        rest = parse("\n".join(lines))
        statements += _from_trees(recover(lines) if isinstance(rest, SyntaxError) else rest)
    return statements


def optional_imports(source: str, statements: list[Statement | Broken]) -> set[int]:
    """The lines of imports for which the student wrote a fallback, and which must therefore fail."""
    if "except" not in source:
        return set()
    attempts = [
        node
        for statement in statements
        if isinstance(statement, Statement) and (not isinstance(statement.source, str) or "except" in statement.source)
        for node in ast.walk(statement.tree)
        if isinstance(node, ast.Try)
    ]
    fallbacks = (ast.Assign, ast.Import, ast.ImportFrom, ast.Return, *DEFINITIONS)
    return {
        line.lineno
        for attempt in attempts
        if any(isinstance(line, fallbacks) for handler in attempt.handlers for line in handler.body)
        for line in attempt.body
        if isinstance(line, ast.Import | ast.ImportFrom)
    }


def _compile(source: ast.Module | str, label: str, flags: int = 0) -> CodeType:
    code: CodeType = compile(source, label, "exec", _LAZY_ANNOTATIONS | flags, dont_inherit=True)
    return code


def _names_inside(code: CodeType) -> Iterator[str]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from inner.co_names
            yield from _names_inside(inner)


def _block_ends(lines: list[str]) -> Iterator[int]:
    """The unindented lines of a file's docstring start no block."""
    inside = False
    for first, end in pairwise(block_starts(lines)):
        quotes = "\n".join(lines[first:end]).count('"""')
        inside = quotes == 0 if inside else quotes == 1 and lines[first].startswith('"""')
        if not inside:
            yield end


def _common(lines: list[str], above: int, label: str) -> Statement | None:
    text = "\n".join(lines) + "\n"
    if "\f" in text or not (found := _COMMON.match(text)):  # a form feed hides the start of a block
        return None
    padded = "\n" * above + text
    try:
        code = _compile(padded, label)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    length = len(lines)
    while lines[length - 1].lstrip()[:1] in ("", "#") and length > 1:
        length -= 1
    return Statement(above + 1, above + length, list(filter(None, found.groups())), bool(found[1]), padded, code)


def _from_trees(trees: Iterable[ast.stmt | Broken]) -> Iterator[Statement | Broken]:
    for tree in trees:
        if isinstance(tree, Broken):
            yield tree
            continue
        names, is_definition = _bound_names(tree)[:20], isinstance(tree, DEFINITIONS)
        for single in _one_import_each(tree):
            yield Statement(tree.lineno, tree.end_lineno or tree.lineno, names, is_definition, single)


def _one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    if isinstance(statement, ast.Import):
        return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]
    if isinstance(statement, ast.ImportFrom):
        module, level = statement.module, statement.level
        return [ast.copy_location(ast.ImportFrom(module, [name], level), statement) for name in statement.names]
    return [statement]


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
