"""Parses a file block by block, so that a syntax error costs only the block that holds it."""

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


def parse(source: str) -> list[ast.stmt] | SyntaxError:
    try:
        return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("this is nested too deeply, or is not text")


def block_starts(lines: list[str]) -> list[int]:
    starts, decorated = [0], False
    for number, line in enumerate(lines):
        if re.match(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]", line):
            if number and not decorated:
                starts.append(number)
            decorated = line.startswith("@")
    return [*starts, len(lines)]


def recover(lines: list[str]) -> Iterator[ast.stmt | Broken]:
    starts = block_starts(lines)
    block = 0
    while block < len(starts) - 1:
        first = starts[block]
        alone = parse("\n".join(lines[first : starts[block + 1]]) + "\n")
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
        parsed = parse("\n".join(lines[starts[block] : starts[end]]) + "\n")
    return parsed, end


def _salvage(lines: list[str], first: int, error: SyntaxError) -> Iterator[ast.stmt | Broken]:
    """A stray indented line is no part of the import or assignment above it."""
    line = min(error.lineno or 1, len(lines))
    above = parse("\n".join(lines[: line - 1])) if error.msg == "unexpected indent" else error
    if isinstance(above, list) and not any(isinstance(statement, DEFINITIONS) for statement in above):
        yield from (ast.increment_lineno(statement, first) for statement in above)
        lines = lines[line - 1 :]
    named = re.search(r"^\s*(?:def|class)\s+(\w+)|^(\w+)\s*=", "\n".join(filter(str.strip, lines)), re.MULTILINE)
    text = re.sub(r"line (\d+)", lambda found: f"line {int(found[1]) + first}", error.msg)
    yield Broken(first + line, type(error).__name__, text, [named[1] or named[2]] if named else [])
