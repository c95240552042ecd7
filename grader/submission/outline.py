"""Skim Python source for what it defines and uses. It need not compile: students' files often do not."""

import ast
import re
import warnings
from collections.abc import Iterator

from msgspec import Struct

from grader.sandbox.child.recovery import parse

# A comment or a string. One that is never closed runs to the end of its line, or of the text.
PROSE = (
    r"#[^\n]*"
    r'|"""[^"\\]*(?:(?:\\[\s\S]?|"(?!""))[^"\\]*)*(?:"""|\Z)'
    r"|'''[^'\\]*(?:(?:\\[\s\S]?|'(?!''))[^'\\]*)*(?:'''|\Z)"
    r'|"[^"\\\n]*(?:\\[\s\S]?[^"\\\n]*)*"?'
    r"|'[^'\\\n]*(?:\\[\s\S]?[^'\\\n]*)*'?"
)
_HEAD = r"(?:async\s+)?(?:def|class)\s+(\w+)"
_TARGETS = r"([\w, ()]+)(?::[^=\n]+)?=(?!=)"
_NO_WORK = r"pass|\.\.\.|return(?: None)?|raise NotImplemented.*|(?:async )?def .*:|@.*|[rR]?"


class Import(Struct, frozen=True):
    """`from module import names`."""

    module: str
    names: list[str]  # or "*"


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def plain_spaces(source: str) -> str:
    """Code copied from a web page has no-break and zero-width spaces, which no one can see to remove."""
    if source.isascii():
        return source
    spaces = {"\xa0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""}
    return re.sub("|".join([PROSE, *spaces]), lambda found: spaces.get(found[0], found[0]), source)


def parsed(source: str) -> list[ast.stmt] | None:
    """None if it is not Python."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        statements = parse(source)
    return None if isinstance(statements, SyntaxError) else statements


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def blocks(source: str) -> list[str]:
    """The top-level statements, without comments, docstrings or empty lines."""
    code = re.sub(PROSE, lambda found: "" if found[0].startswith(("#", '"""', "'''")) else found[0], source)
    lines = "\n".join(line.rstrip() for line in code.split("\n") if line.strip())
    return re.split(r"\n(?=[^\s)\]}])", lines)


def defined(block: str) -> list[str]:
    """The names that a top-level statement binds, imports aside."""
    if head := re.match(_HEAD, block):
        return [head[1]]
    targets = re.match(_TARGETS, block)
    if not targets or re.search(r"\w ?\(|\w \w", targets[1]):  # a call with a keyword argument
        return []
    return re.findall(r"\w+", targets[1])


def imported(block: str) -> list[str]:
    """The names that the imports of a statement may bind, also those in a `try`."""
    lists = re.findall(r"(?m)^[ \t]*(?:from [\w.]+ )?import (\([^()]*\)|.*)", block)
    return [word for names in lists for word in re.findall(r"\w+", names) if word != "as"]


def imports_from(block: str) -> Iterator[Import]:
    for module, names in re.findall(r"(?m)^[ \t]*from \.*([\w.]+) import (\([^()]*\)|.*)", block):
        yield Import(module, re.findall(r"\w+|\*", names))


def needed(block: str) -> set[str]:
    """The names that a statement looks up as it runs. A function's body runs later."""
    kept, function_indent = [], None
    for line in block.split("\n"):
        indent = len(line) - len(line.lstrip())
        if function_indent is None or indent <= function_indent:
            function_indent = indent if line.lstrip().startswith(("def ", "async def ")) else None
            # Of a `def` line only the defaults and annotations are looked up, not the parameters.
            kept.append(line if function_indent is None else " ".join(re.findall(r"[=:>][^,]*", line)))
    return set(re.findall(r"(?<![\w.])\w+", re.sub(PROSE, "", "\n".join(kept))))


def assigns(source: str, name: str) -> bool:
    """Whether a line, however deep it is nested, gives the variable a real value."""
    word = rf"\b{re.escape(name)}\b"
    sets_it = rf"^[\w, (]*{word}[\w, )]*(?:: [^=]+)?=(?!=)|^for [\w, ]*{word}[\w, ]* in | as {word}"
    lines = (line.strip()[:200] for block in blocks(source) for line in block.split("\n"))
    return any(re.search(sets_it, line) and not is_placeholder(line) for line in lines if name in line)


def is_placeholder(block: str) -> bool:
    """Whether an assignment still stands as a starter leaves it: `mean = ...`."""
    return bool(re.fullmatch(rf"{_TARGETS}\s*(?:\.\.\.|None)", block))


def is_stub(block: str) -> bool:
    """Whether a definition does nothing yet."""
    if not re.match(_HEAD, block):
        return False
    depth = 0
    for mark in re.finditer(r"[][(){}:]", block):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == ":" and depth == 0:
            return all(re.fullmatch(_NO_WORK, line.strip()) for line in block[mark.end() :].split("\n"))
    return False
