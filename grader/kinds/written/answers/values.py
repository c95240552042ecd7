"""Turns what follows a key in answers.yaml into text: as YAML would, or else as it stands."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yaml import Node

MAX_YAML = 50_000  # characters handed to the YAML parser
MAX_MARKS = 2000  # of punctuation in them, which is what costs it time
MAX_ITEMS = 200
_QUOTES = {'"': '"”“', "'": "'’", "“": '”"“', "”": '”"', "„": '“”"', "‘": "’'", "’": "’", "«": "»"}
_SPECIAL = "".join(_QUOTES) + "[{!#"
# YAML would read these as a control character and some letters.
_LATEX = r"(?<!\\)\\(?:t?frac|text|times|theta|right|r?vert|rho|beta|bar|big|begin|binom|alpha|approx|exp)"


class TooMuch(ValueError):
    """An answer that expands, through aliases or nesting, past anything that a person would write."""


def without_comment(line: str) -> str:
    if "#" in line and (comment := re.search(r"(?:^|\s)#", line)):
        line = line[: comment.start()]
    return line.strip()


def is_block_header(text: str) -> bool:
    return text.startswith(("|", ">")) and not without_comment(text)[1:].strip("+-123456789")


def is_open_quote(text: str) -> bool:
    return text[:1] in ('"', "'") and text.replace('\\"', "").count(text[0]) % 2 == 1


def value_text(first: str, rest: list[str]) -> str:
    """`first` is what follows the colon, and `rest` the lines under it."""
    if is_block_header(first):
        return _block(rest, folded=first[0] == ">")
    if first and first[0] not in _SPECIAL and not any(rest):
        return without_comment(first)
    lines = [line.strip() for line in (first, *rest)]
    start = next((at for at, line in enumerate(lines) if without_comment(line)), len(lines))
    if not (lines := lines[start:]):
        return ""
    while not lines[-1] or (lines[-1][0] == "#" and lines[0][0] not in _QUOTES):
        lines.pop()
    if start and is_block_header(lines[0]):
        return _block(rest[start:], folded=lines[0][0] == ">")
    if lines[0][0] in _QUOTES and (quoted := _quoted(lines)) is not None:
        return quoted
    if lines[0][0] == "[" and (words := re.fullmatch(r"\[([\w ,.-]*)\]", without_comment(" ".join(lines)))):
        return _joined([word.strip() for word in words[1].split(",")])
    if lines[0][0] in "[{!" and (node := compose("\n ".join(lines))) and (lines[0][0] != "{" or ":" in lines[0]):
        return node_text(node)
    lines = [without_comment(line) for line in lines if not line.startswith("#")]
    if start and lines[0].startswith(("- ", "* ", "• ")):
        items = re.split(r"(?:^|\n)[-*•](?: +|$)", "\n".join(lines))
        return _joined([_item(item) for item in items])
    # Lines such as `name: what it does` are a map's entries, not one sentence.
    return "\n".join(lines).strip() if start and ": " in lines[0] else _fold(lines)


def compose(text: str) -> Node | None:
    """YAML's node graph, in which an alias is one more edge and nothing is built. None if it is not YAML."""
    if len(text) > MAX_YAML or sum(map(text.count, "[{")) > MAX_ITEMS or sum(map(text.count, ",:-?")) > MAX_MARKS:
        return None
    import yaml

    try:
        node: Node | None = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return None
    return node


def node_text(node: Node) -> str:
    """The scalars under a node, in order."""
    texts: list[str] = []
    waiting, visits = [node], 0
    while waiting:
        node, visits = waiting.pop(), visits + 1
        if visits + len(waiting) > MAX_ITEMS:
            raise TooMuch
        if isinstance(node.value, str):
            texts.append(node.value.strip())
        elif not isinstance(node.value[0] if node.value else None, tuple):
            waiting += reversed(node.value)
        else:
            texts += (
                f"{key.value}: {value.value if isinstance(value.value, str) else ''}".rstrip(": ")
                for key, value in node.value[:MAX_ITEMS]
                if isinstance(key.value, str)
            )
    # An escape can make half of a surrogate pair, which no file could hold.
    return _joined(texts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _joined(items: list[str]) -> str:
    return ("\n" if any("," in item for item in items) else ", ").join(filter(None, items))


def _item(item: str) -> str:
    lines = item.strip().split("\n")
    if is_block_header(lines[0]):
        return _fold(lines[1:])
    quoted = _quoted(lines) if lines[0][:1] in _QUOTES else None
    return _fold(lines) if quoted is None else quoted


def _quoted(lines: list[str]) -> str | None:
    """The text between the quotes, or None if more than a comment follows them."""
    text, closers = "\n".join(lines), _QUOTES[lines[0][0]]
    escaped = ("\\" in text and text[0] == '"' and not re.search(_LATEX, text)) or (text[0] == "'" and "''" in text)
    if escaped and (node := compose("\n ".join(lines))) and isinstance(node.value, str):
        return node_text(node)
    inner = [at for at, sign in enumerate(text) if at and sign in closers][:MAX_ITEMS]
    for end in inner:
        if all(
            line.lstrip(" \t,").startswith("#") or not line.strip(" \t,") for line in text[end + 1 :].split("\n", 50)
        ):
            return _fold(text[1:end].split("\n"))
    return None if inner else _fold([without_comment(line) for line in text[1:].split("\n")])


def _fold(lines: list[str]) -> str:
    """A line break becomes a space, and an empty line a line break."""
    pieces: list[str] = []
    for line in lines:
        pieces.append(" " + line if line and pieces and pieces[-1] != "\n" else line or "\n")
    return "".join(pieces).strip()


def _block(lines: list[str], *, folded: bool) -> str:
    indents = [len(line) - len(line.lstrip()) for line in lines]
    margin = next((indent for indent, line in zip(indents, lines, strict=True) if line.strip()), 0)
    kept = [
        line[min(indent, margin) :].rstrip()
        for indent, line in zip(indents, lines, strict=True)
        if indent >= margin or not line.lstrip().startswith("#")
    ]
    return _fold(kept) if folded and not any(line.startswith(" ") for line in kept) else "\n".join(kept).strip()
