"""One piece of a student's code, as text and tree, and the means to describe an edit of it."""

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from grader.diagnosis.repair.splices import Splice, first_line, line_starts

Node = ast.expr | ast.stmt
LOOPS = (ast.For, ast.While)
JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)

_THINGS: dict[type, str] = {
    **dict.fromkeys([ast.BinOp, ast.UnaryOp], "calculation"),
    **dict.fromkeys([ast.BoolOp, ast.IfExp, ast.If], "condition"),
    **dict.fromkeys([ast.Assign, ast.AugAssign, ast.AnnAssign], "assignment"),
    **dict.fromkeys([ast.Name, ast.Attribute], "name"),
    **dict.fromkeys([ast.Subscript, ast.Slice], "index"),
    **dict.fromkeys(LOOPS, "loop"),
    ast.Compare: "comparison",
    ast.Call: "call",
    ast.Return: "return",
    ast.FunctionDef: "function",
}
# How tightly each form of expression binds. Any other is an atom.
LOOSE, NEGATION, COMPARISON, BITS, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
_BINDING: dict[type, int] = {
    **dict.fromkeys([ast.BoolOp, ast.IfExp, ast.Lambda, ast.NamedExpr], LOOSE),
    **dict.fromkeys([ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift], BITS),
    **dict.fromkeys([ast.Add, ast.Sub], SUM),
    **dict.fromkeys([ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult], PRODUCT),
    **dict.fromkeys([ast.USub, ast.UAdd, ast.Invert], SIGN),
    ast.Not: NEGATION,
    ast.Compare: COMPARISON,
    ast.Pow: POWER,
}


class Edit(Struct, frozen=True, gc=False):
    splices: tuple[Splice, ...]
    rarity: float  # 0 for the commonest slip; each point more is about half as likely
    place: Node  # what the student is shown
    phrase: str
    reached: Node | None = None  # a case that never runs this (or else `place`) is not changed


class Rule(Struct, frozen=True):
    """A function that gives edits of one node, and the types of node that it is for."""

    types: tuple[type, ...]
    edits: Callable[[Any, Any], Iterator[Edit]]


def rule(*types: type) -> Callable[[Callable[[Any, Any], Iterator[Edit]]], Rule]:
    return lambda edits: Rule(types, edits)


def thing(node: ast.AST) -> str:
    return _THINGS.get(type(node)) or ("statement" if isinstance(node, ast.stmt) else "value")


def binding(node: ast.AST) -> int:
    form = node.op if isinstance(node, ast.BinOp | ast.UnaryOp) else node
    return _BINDING.get(type(form), ATOM)


def is_simple(statement: ast.stmt) -> bool:
    """A guard, `if ...:` with one statement under it, counts as simple."""
    if isinstance(statement, ast.If):
        return not statement.orelse and len(statement.body) == 1 and not hasattr(statement.body[0], "body")
    return not hasattr(statement, "body") and not isinstance(statement, ast.Match)


class Code:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = ast.parse(text)
        self.starts = line_starts(text)
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self._is_ascii = text.isascii()
        self._spans: dict[ast.AST, tuple[int, int]] = {}
        self.nodes: list[ast.AST] = [self.tree]
        self.parent: dict[ast.AST, ast.AST] = {}
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, ast.expr_context):
                    self.parent[child] = node
                    self.nodes.append(child)

    def span(self, node: Node | ast.arg | ast.keyword) -> tuple[int, int]:
        if node not in self._spans:
            start = self._offset(node.lineno, node.col_offset)
            self._spans[node] = start, self._offset(node.end_lineno or 0, node.end_col_offset or 0)
        return self._spans[node]

    def _offset(self, line: int, column: int) -> int:
        start = self.starts[line - 1]
        if self._is_ascii:
            return start + column
        before = self.text[start : start + column].encode()[:column]  # the parser counts bytes
        return start + len(before.decode(errors="ignore"))

    def of(self, node: Node | ast.keyword) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def operand(self, node: ast.expr, tightness: int = ATOM) -> str:
        """Its text, in brackets if it binds less tightly than that."""
        text = self.of(node)
        bare_tuple = isinstance(node, ast.Tuple) and not text.startswith("(")
        return f"({text})" if bare_tuple or binding(node) < tightness else text

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """What holds the node, innermost first."""
        while node in self.parent:
            node = self.parent[node]
            yield node

    def statement(self, node: ast.AST) -> ast.stmt:
        while not isinstance(node, ast.stmt):
            node = self.parent[node]
        return node

    def lines(self, node: Node) -> range:
        """Of a statement with a block, only the heading's."""
        last = node.end_lineno or node.lineno
        if isinstance(node, ast.stmt) and hasattr(node, "body"):
            heading = getattr(node, "test", None) or getattr(node, "iter", None)
            last = heading.end_lineno if heading else node.lineno
        return range(node.lineno, last + 1)

    def is_condition(self, node: ast.expr) -> bool:
        parent = self.parent[node]
        return getattr(parent, "test", None) is node or node in getattr(parent, "ifs", ())

    def replace(self, node: Node, text: str, rarity: float, binds: int = ATOM, place: Node | None = None) -> Edit:
        """Puts `text`, which binds as tightly as `binds`, where the node is."""
        start, end = self.span(node)
        if binds < ATOM and binds < self._tightness_needed(node):
            bracketed = self.text[start - 1 : start] == "(" and self.text[end : end + 1] == ")"
            text = text if bracketed else f"({text})"
        return self.splice(place or node, start, end, text, rarity)

    def replace_by_part(self, node: ast.expr, part: ast.expr, rarity: float) -> Edit:
        return self.replace(node, self.operand(part, LOOSE), rarity, binding(part))

    def splice(self, place: Node, start: int, end: int, text: str, rarity: float) -> Edit:
        return Edit((Splice(start, end, text),), rarity, place, f"look at this {thing(place)}")

    def replace_sign(self, place: Node, left: Node, right: Node, sign: str, rarity: float) -> Iterator[Edit]:
        """Puts `sign` for the operator that stands between `left` and `right`."""
        gap = re.compile(r"(?:[\s()\\]|#.*)*(is\s+not|not\s+in|[^\s()\\#]+)")
        found = gap.match(self.text, self.span(left)[1], self.span(right)[0])
        if found:
            start, end = found.span(1)
            if sign[0].isalpha() and self.text[start - 1] != " ":
                sign = f" {sign} "
            yield self.splice(place, start, end, sign, rarity)

    def _tightness_needed(self, node: Node) -> int:
        parent = self.parent[node]
        match parent:
            case ast.Attribute(owner) | ast.Subscript(owner) | ast.Call(owner) if owner is node:
                return ATOM
            case ast.BinOp(left) if left is node and binding(parent) != POWER:
                return binding(parent)
            case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.BoolOp() | ast.IfExp():
                return binding(parent) + 1
        return LOOSE

    # Whole statements are added, dropped and moved as lines, with their comments.

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        parent = self.parent[statement]
        blocks = (getattr(parent, field, []) for field in ("body", "orelse", "finalbody"))
        return next(block for block in blocks if statement in block)

    def indent(self, statement: ast.stmt) -> str:
        return self.text[self.starts[statement.lineno - 1] : self.span(statement)[0]]

    def has_own_lines(self, statement: ast.stmt) -> bool:
        start, end = self.span(statement)
        rest = self.text[end : self.rows(statement)[1]].strip()
        is_elif = self.text.startswith("elif", start) and isinstance(statement, ast.If)
        return not is_elif and not self.indent(statement).strip() and rest[:1] in ("", "#")

    def rows(self, statement: ast.stmt) -> tuple[int, int]:
        return self.starts[first_line(statement) - 1], self.starts[statement.end_lineno or 0]

    def insertion(self, offset: int, indent: str, lines: list[str]) -> Splice:
        text = "".join(indent + line + self.newline for line in lines)
        if offset and self.text[offset - 1] not in "\r\n":
            text = self.newline + text
        return Splice(offset, offset, text)

    def removal(self, statement: ast.stmt) -> Splice:
        if len(self.block(statement)) == 1 or not self.has_own_lines(statement):
            return Splice(*self.span(statement), "pass")
        return Splice(*self.rows(statement), "")

    def unindented(self, statement: ast.stmt) -> list[str]:
        indent = self.indent(statement)
        start, end = self.rows(statement)
        return [line.removeprefix(indent) for line in re.split(r"\r\n?|\n", self.text[start:end].rstrip())]

    def add_before(self, statement: ast.stmt, lines: list[str], rarity: float) -> Edit:
        splice = self.insertion(self.rows(statement)[0], self.indent(statement), lines)
        return Edit((splice,), rarity, statement, f"something is missing before this {_whole(statement)}")

    def add_after(self, statement: ast.stmt, lines: list[str], rarity: float) -> Edit:
        splice = self.insertion(self.rows(statement)[1], self.indent(statement), lines)
        return Edit((splice,), rarity, statement, f"something is missing after this {_whole(statement)}")


def _whole(statement: ast.stmt) -> str:
    return "`if`" if isinstance(statement, ast.If) else thing(statement)
