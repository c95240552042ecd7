"""Applies a mistake's `change` to source text. Nothing is run."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile

from msgspec import Struct

from grader.spec.model import Change

# Whole words, numbers and operators, so that `<` is not found in `<=`. The text of a string is read alike.
_TOKEN = re.compile(r"\d+\.\d\w*|\w+|\*\*=?|//=?|->|[-+*/%<>=!]=|\S")
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class BadChange(ValueError):
    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


class ReferenceEdit(Struct, frozen=True, order=True):
    """`text` takes the place of `source[start:end]`."""

    start: int
    end: int
    text: str


@lru_cache(maxsize=1024)
def edit_for(source: str, change: Change) -> ReferenceEdit | None:
    """None if `source` does not define what the change is in. A change in a file is looked for in all of it."""
    bounds = (0, len(source)) if change.is_in_file else places_in(source).get(change.place)
    if bounds is None:
        return None
    start, end = _find(source, bounds, change)
    line = source[source.rfind("\n", 0, start) + 1 :]
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    text = change.new.strip()
    # Further lines are indented from the line where the text begins, or else as they are in the file.
    problems = []
    for edit in (ReferenceEdit(start, end, text.replace("\n", "\n" + indent)), ReferenceEdit(start, end, text)):
        try:
            compile(_spliced(source, [edit]), "<change>", "exec")
        except SyntaxError as error:
            problems.append(f"`{(error.text or text).strip()}`: {error.msg}")
            continue
        if edit.text == source[start:end]:
            raise BadChange("`to` is what the reference has already.", "to")
        return edit
    raise BadChange(f"with `to` in place of `from`, this is no longer Python. {problems[0]}.", "to")


def edited(source: str, edits: Sequence[ReferenceEdit]) -> str | None:
    """None if two of them change the same text."""
    if _overlap(edits):
        edits = [_narrowed(source, edit) for edit in edits]
    return None if _overlap(edits) else _spliced(source, edits)


@lru_cache(maxsize=16)
def places_in(source: str) -> dict[str, tuple[int, int]]:
    """Where each function, class and `Class.method` starts and ends, and the statements that set each variable."""
    starts = _line_starts(source)

    def within(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, tuple[int, int]]]:
        for node in body:
            if isinstance(node, _Definition):
                first = min(each.lineno for each in (node, *node.decorator_list))
                yield prefix + node.name, (starts[first - 1], starts[node.end_lineno or first])
                yield from within(node.body, f"{prefix}{node.name}.")

    body = ast.parse(source).body
    variables: dict[str, tuple[int, int]] = {}
    for statement in body:
        if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            for name in (node.id for each in targets for node in ast.walk(each) if isinstance(node, ast.Name)):
                first, _ = variables.get(name, (starts[statement.lineno - 1], 0))
                variables[name] = first, starts[statement.end_lineno or statement.lineno]
    return variables | dict(within(body, ""))


def _find(source: str, bounds: tuple[int, int], change: Change) -> tuple[int, int]:
    wanted = _TOKEN.findall(change.old)
    tokens = list(_TOKEN.finditer(_without_remarks(source), *bounds))
    words = [token[0] for token in tokens]
    found = [index for index in range(len(words)) if words[index : index + len(wanted)] == wanted]
    shown = " ".join(change.old.split())
    if not found:
        raise BadChange(f"`{shown}` does not occur in `{change.place}`. Copy it from there, in whole words.", "from")
    if len(found) > 1:
        lines = dict.fromkeys(str(source.count("\n", 0, tokens[index].start()) + 1) for index in found)
        where = f"line{'s' if len(lines) > 1 else ''} {', '.join(lines)}"
        advice = "Add some of the text around the one that you mean."
        raise BadChange(f"`{shown}` occurs {len(found)} times in `{change.place}` ({where}). {advice}", "from")
    return tokens[found[0]].start(), tokens[found[0] + len(wanted) - 1].end()


@lru_cache(maxsize=16)
def _without_remarks(source: str) -> str:
    """With blanks for comments and docstrings, which often quote the code."""
    starts, text = _line_starts(source), list(source)
    statements = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Expr))
    docstrings = {(node.lineno, node.col_offset) for node in statements if isinstance(node.value, ast.Constant)}
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT or (token.type == tokenize.STRING and token.start in docstrings):
            start = starts[token.start[0] - 1] + token.start[1]
            text[start : start + len(token.string)] = " " * len(token.string)
    return "".join(text)


def _line_starts(source: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in source.split("\n"))]


def _overlap(edits: Sequence[ReferenceEdit]) -> bool:
    return any(second.start < first.end for first, second in pairwise(sorted(edits)))


def _narrowed(source: str, edit: ReferenceEdit) -> ReferenceEdit:
    """Without the text at either end that it leaves as it is, which another edit may then change."""
    old = list(_TOKEN.finditer(source, edit.start, edit.end))
    new = list(_TOKEN.finditer(edit.text))
    before = _common_start(old, new)
    after = _common_start(old[before:][::-1], new[before:][::-1])
    if before == len(old) == len(new):
        return edit  # it changes only the spacing
    start, text_start = (old[before - 1].end(), new[before - 1].end()) if before else (edit.start, 0)
    end, text_end = (old[-after].start(), new[-after].start()) if after else (edit.end, len(edit.text))
    return ReferenceEdit(start, end, edit.text[text_start:text_end])


def _common_start(old: list[re.Match[str]], new: list[re.Match[str]]) -> int:
    return len(list(takewhile(lambda pair: pair[0][0] == pair[1][0], zip(old, new, strict=False))))


def _spliced(source: str, edits: Sequence[ReferenceEdit]) -> str:
    for edit in sorted(edits, reverse=True):
        source = source[: edit.start] + edit.text + source[edit.end :]
    return source
