"""A YAML file as a tree of text with line numbers. What the text means is left to the field that holds it."""

import re
from pathlib import Path

import yaml
from msgspec import Struct

from grader.decoding import decode
from grader.errors import SpecError

MAX_BYTES = 2_000_000
MAX_VALUES = 200_000  # with every alias written out
MAX_DEPTH = 60

_STANDARD_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map")}
_QUOTE_IT = "If the value is text, put it in 'single quotes', or on lines of its own after `|`."
_ADVICE = {
    "mapping values are not allowed": f"A colon starts a new key: check the indentation. {_QUOTE_IT}",
    "escape": "Inside \"double quotes\" a backslash is special: use 'single quotes'.",
    "hexdecimal": "Inside \"double quotes\" a backslash is special: use 'single quotes'.",
    "expected ':'": "Write `key: value`, with a space after the colon.",
    "expected ','": f"Check that every bracket is closed. {_QUOTE_IT}",
    "end of stream": "Check that every quotation mark is closed.",
}


class Node(Struct):
    line: int
    text: str | None = None  # None for a list or a mapping
    items: list["Node"] = []  # a mapping's keys and values alternate
    mapping: bool = False
    style: str = ""  # the quotation mark or block sign; none for bare text
    inline: bool = False  # written between brackets
    rest: str = ""  # the first few characters that follow on the line
    size: int = 1
    depth: int = 0

    @property
    def pairs(self) -> list[tuple["Node", "Node"]]:
        return list(zip(self.items[::2], self.items[1::2], strict=True))


def read_document(path: Path) -> Node:
    """Raises SpecError where the file is no YAML that we can read."""
    if path.stat().st_size > MAX_BYTES:
        raise SpecError(f"{path}:1: a spec may hold {MAX_BYTES:,} bytes at most. Put data under `files`.")
    saved = decode(path.read_bytes())
    lines = re.split(r"\r\n?|\n", saved.text)
    for number, line in enumerate(lines, 1):
        if (saved.guess and not line.isascii()) or "\ufffd" in line or "\0" in line:
            raise SpecError(f"{path}:{number}: this is not UTF-8 text. Save the file again as UTF-8.")
        if odd := re.search(r"[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]", line) or re.match(
            r"[ -]*(?:\w+:)?\xa0", line
        ):
            raise SpecError(
                f"{path}:{number}: the line holds the invisible character U+{ord(odd[0][-1]):04X}. "
                "Delete it, or type a plain space."
            )
    try:
        return _compose(path, lines)
    except yaml.MarkedYAMLError as error:
        raise SpecError(_explain(path, lines, error)) from None


def _compose(path: Path, lines: list[str]) -> Node:
    """Built from the parser's events, so that the limits apply before anything large or deep exists."""
    stream = Node(1)
    around: list[tuple[Node, str | None]] = [(stream, None)]
    anchors: dict[str, Node] = {}
    for event in yaml.parse("\n".join(lines), getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if (tag := getattr(event, "tag", None)) and tag not in _STANDARD_TAGS:
            raise SpecError(f"{path}:{line}: `!` starts a YAML tag, and specs have none. {_QUOTE_IT}")
        anchor, parent = getattr(event, "anchor", None), around[-1][0]
        if isinstance(event, yaml.CollectionStartEvent):
            node = Node(line, mapping=isinstance(event, yaml.MappingStartEvent), inline=bool(event.flow_style))
            around.append((node, anchor))
            if len(around) > MAX_DEPTH:
                raise SpecError(f"{path}:{line}: values may be nested {MAX_DEPTH} deep at most.")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            node, anchor = around.pop()
            parent = around[-1][0]
        elif isinstance(event, yaml.ScalarEvent):
            style = "'" if tag and tag.endswith(":str") else event.style or ""
            end = event.end_mark
            rest = lines[end.line][end.column : end.column + 3] if end and end.line < len(lines) else ""
            node = Node(line, event.value, style=style, inline=parent.inline, rest=rest)
            node.size += len(event.value) // 20  # so that an alias cannot multiply long text for free
        elif isinstance(event, yaml.AliasEvent):
            if anchor not in anchors:
                raise SpecError(f"{path}:{line}: no earlier value is marked `&{anchor}`. {_QUOTE_IT}")
            node, anchor = anchors[anchor], None
        else:
            continue
        if anchor:
            anchors[anchor] = node
        parent.items.append(node)
        parent.size += node.size
        parent.depth = max(parent.depth, node.depth + 1)
        if parent.size > MAX_VALUES or parent.depth > MAX_DEPTH:
            raise SpecError(
                f"{path}:{line}: with its aliases written out, a spec may hold {MAX_VALUES:,} values, nested "
                f"{MAX_DEPTH} deep, at most. Make large inputs with `generate`."
            )
    documents = [node for node in stream.items if node.text != ""]
    if not documents:
        raise SpecError(f"{path}:1: the file is empty. Fill it in, or delete it.")
    if len(documents) > 1:
        raise SpecError(f"{path}:{documents[1].line}: `---` starts a second document. Give it its own file.")
    return documents[0]


def _explain(path: Path, lines: list[str], error: yaml.MarkedYAMLError) -> str:
    problem = error.problem or "cannot be read"
    line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    advice = next((text for sign, text in _ADVICE.items() if sign in problem), f"Check the indentation. {_QUOTE_IT}")
    if re.match(r" *\t", lines[line - 1]):
        advice = "Indent with spaces: YAML allows no tabs there."
    elif lines[line - 1].startswith("```"):
        advice = "Delete this line: it is a Markdown fence."
    elif error.context_mark and any(sign in problem for sign in ("expected ':'", "expected ','", "end of stream")):
        line = error.context_mark.line + 1  # where the unfinished thing began
    return f"{path}:{line}: not valid YAML: {problem}. {advice}"
