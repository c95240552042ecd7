"""Turn a notebook cell into plain Python in which every line keeps its number."""

import re

from grader.submission.outline import PROSE

_KEEP_BODY = {"time", "timeit", "capture", "prun", "debug", "memit", "python", "python3"}

_IPYTHON_LINE = (
    r"[ \t]*(?:[%!?]"  # %magic, !shell, ?help
    r"|\w[\w.,\[\] ]*=[ \t]*[%!]"  # files = !ls
    r"|[\w.*]+(?:\(\))?\?\??[ \t]*$"  # help?
    r"|(?:pip3?|conda) install |(?:ls|cd|pwd)(?: +[\w./~-]+)?[ \t]*$)"  # magics that work without their %
)


def cell_magic(source: str) -> tuple[list[str], int]:
    """The words of the `%%magic` that takes over the cell, if any, and the index of the body's first line."""
    start = 0
    if "%%" in source:
        for index, line in enumerate(source.split("\n")):
            line = line.strip()
            if line.startswith("%%"):
                start = index + 1
                magic = [word.strip("\"'") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", line[2:])]
                if magic and magic[0] not in _KEEP_BODY:
                    return magic, start
            elif line and not line.startswith("#"):
                break
    return [], start


def plain_python(source: str) -> str:
    source = _dedent(source)
    ipython_line = re.compile(_IPYTHON_LINE, re.MULTILINE)
    token = re.compile(PROSE + r"|\\\n|[][(){}\n]")
    pieces, position = [], 0
    while position < len(source):
        if ipython_line.match(source, position):
            end = _end_of_magic(source, position)
            pieces.append(_stand_in(source[position:end]))
        else:
            end = _end_of_statement(source, position, token)
            pieces.append(source[position:end])
        position = end
    return "".join(pieces)


def _dedent(source: str) -> str:
    """IPython lets a whole cell be indented."""
    lines = source.split("\n")
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith("#")), "")
    indent = first[: len(first) - len(first.lstrip(" \t"))]
    return "\n".join(line.removeprefix(indent) for line in lines) if indent else source


def _end_of_magic(source: str, position: int) -> int:
    while (end := source.find("\n", position)) >= 0:
        if source[end - 1] != "\\":
            return end + 1
        position = end + 1
    return len(source)


def _end_of_statement(source: str, position: int, token: re.Pattern[str]) -> int:
    """Within a string or brackets, a line that starts with % or != is Python."""
    depth = 0
    for found in token.finditer(source, position):
        mark = found[0]
        if mark == "\n" and depth <= 0:
            return found.end()
        depth += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
    return len(source)


def _stand_in(magic: str) -> str:
    text = magic.lstrip(" \t")
    indent, line_ends = magic[: len(magic) - len(text)], "\n" * magic.count("\n")
    if indent:
        return f"{indent}pass{line_ends}"  # it may be all that its block holds
    if script := re.match(r"%run +(?:-i +)?(?:\./)?([^\W\d]\w*)(?:\.py)?\s*$", text):
        return f"from {script[1]} import *{line_ends}"
    return line_ends
