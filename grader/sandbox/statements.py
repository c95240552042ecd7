"""Splits source into top-level statements, so that a syntax error costs only the block that holds it."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
MAX_JOINED = 200  # unindented lines inside one pair of brackets, in a file that has a syntax error


class Broken(NamedTuple):
    """A block that is not Python."""

    line: int
    error: str
    text: str
    names: list[str]


def split(source: str) -> list[ast.stmt | Broken]:
    whole = _parse(source)
    statements = list(_recover(source.split("\n"))) if isinstance(whole, SyntaxError) else whole
    return [single for statement in statements for single in _one_import_each(statement)]


def bound_names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, DEFINITIONS):
        return [statement.name]
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        return [node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]
    return []


def is_empty(definition: ast.stmt) -> bool:
    """Whether a function or class is still as a starter leaves it."""
    match definition:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body, bases=[]):
            return all(map(is_empty, body))
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.Return(value=None | ast.Constant(value=None)):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False


def optional_imports(source: str, statements: list[ast.stmt | Broken]) -> set[int]:
    """The lines of imports for which the student wrote a fallback, and which must therefore fail."""
    if "except" not in source:
        return set()
    attempts = [
        node
        for statement in statements
        if not isinstance(statement, Broken)
        for node in ast.walk(statement)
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


def _parse(source: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("this is nested too deeply, or is not text")


def _one_import_each(statement: ast.stmt | Broken) -> list[ast.stmt | Broken]:
    if isinstance(statement, ast.Import):
        return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]
    if isinstance(statement, ast.ImportFrom):
        module, level = statement.module, statement.level
        return [ast.copy_location(ast.ImportFrom(module, [name], level), statement) for name in statement.names]
    return [statement]


def _block_starts(lines: list[str]) -> list[int]:
    starts, decorated = [0], False
    for number, line in enumerate(lines):
        if re.match(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]", line):
            if number and not decorated:
                starts.append(number)
            decorated = line.startswith("@")
    return [*starts, len(lines)]


def _recover(lines: list[str]) -> Iterator[ast.stmt | Broken]:
    starts = _block_starts(lines)
    block = 0
    while block < len(starts) - 1:
        first = starts[block]
        alone = _parse("\n".join(lines[first : starts[block + 1]]) + "\n")
        parsed, end = _joined(lines, starts, block, alone)
        if isinstance(parsed, SyntaxError):
            assert isinstance(alone, SyntaxError)
            yield from _salvage(lines[first : starts[block + 1]], first, alone)
            block += 1
        else:
            yield from (ast.increment_lineno(statement, first) for statement in parsed)
            block = end


def _joined(
    lines: list[str], starts: list[int], block: int, parsed: list[ast.stmt] | SyntaxError
) -> tuple[list[ast.stmt] | SyntaxError, int]:
    """A string or a bracket may run over unindented lines: take in further blocks while one is open."""
    end = block + 1
    for _ in range(MAX_JOINED):
        if not isinstance(parsed, SyntaxError) or end == len(starts) - 1:
            break
        if "triple-quoted" in parsed.msg:
            while end < len(starts) - 2 and not re.search("'''|\"\"\"", "".join(lines[starts[end] : starts[end + 1]])):
                end += 1
        elif not re.search("never closed|EOF", parsed.msg) or re.match(r"(def|class) ", lines[starts[end]]):
            break
        end += 1
        parsed = _parse("\n".join(lines[starts[block] : starts[end]]) + "\n")
    return parsed, end


def _salvage(lines: list[str], first: int, error: SyntaxError) -> Iterator[ast.stmt | Broken]:
    """A stray indented line is no part of the import or assignment above it."""
    line = min(error.lineno or 1, len(lines))
    above = _parse("\n".join(lines[: line - 1])) if error.msg == "unexpected indent" else error
    if isinstance(above, list) and not any(isinstance(statement, DEFINITIONS) for statement in above):
        yield from (ast.increment_lineno(statement, first) for statement in above)
        lines = lines[line - 1 :]
    named = re.search(r"^\s*(?:def|class)\s+(\w+)|^(\w+)\s*=", "\n".join(filter(str.strip, lines)), re.MULTILINE)
    text = re.sub(r"line (\d+)", lambda found: f"line {int(found[1]) + first}", error.msg)
    yield Broken(first + line, type(error).__name__, text, [named[1] or named[2]] if named else [])
