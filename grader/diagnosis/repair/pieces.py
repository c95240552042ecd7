"""Cuts a student's sources into top-level pieces, and finds those that an exercise depends on."""

import ast
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from grader.diagnosis.repair.records import Change, Module, Source
from grader.diagnosis.repair.splices import first_line, line_starts
from grader.sandbox.child.recovery import Broken, parse, recover

_DRAWING = ("plt", "sns")  # no case sees what was drawn earlier, and to draw it again for each candidate is slow
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Piece(Struct, frozen=True):
    """Whole lines that are compiled and edited on their own: a definition, a statement or a script."""

    module: Module
    source: Source
    start: int  # where its text begins in the source's
    text: str
    statements: list[ast.stmt]

    @property
    def lines(self) -> range:
        return range(first_line(self.statements[0]), (self.statements[-1].end_lineno or 0) + 1)

    def holds(self, change: Change) -> bool:
        in_source = (change.file, change.cell) == (self.source.file, self.source.cell)
        return in_source and change.lines[0] in self.lines


def split(module: Module) -> Iterator[Piece]:
    """A block that is not Python is no piece."""
    for source in module.sources:
        parsed = parse(source.text)
        blocks = recover(source.text.split("\n")) if isinstance(parsed, SyntaxError) else parsed
        body = [block for block in blocks if not isinstance(block, Broken)]
        starts = line_starts(source.text)
        groups: list[list[ast.stmt]] = []
        for statement in body:
            if groups and (module.script or groups[-1][-1].end_lineno == statement.lineno):
                groups[-1].append(statement)
            else:
                groups.append([statement])
        for group in groups:
            start, end = starts[first_line(group[0]) - 1], starts[group[-1].end_lineno or 0]
            yield Piece(module, source, start, source.text[start:end], group)


def needed(pieces: Sequence[Piece], asked: Collection[str], lent: Collection[str] = ()) -> list[Piece]:
    """The scripts, and the pieces that go into making the `asked` names, in their order.

    The definitions of the `lent` names are left out, as others stand in their place.
    """
    pieces = [piece for piece in pieces if not any(name in lent for name in bound(piece.statements))]
    changed_by = {
        statement.name: _globals_changed(statement)
        for piece in pieces
        for statement in piece.statements
        if isinstance(statement, ast.FunctionDef)
    }
    makes = [_made(piece, changed_by) for piece in pieces]
    wanted = {*asked, "*"}
    taken: set[int] = set()
    while True:
        found = [
            index
            for index, piece in enumerate(pieces)
            if index not in taken and (piece.module.script or makes[index] & wanted)
        ]
        if not found:
            return [pieces[index] for index in sorted(taken)]
        taken.update(found)
        for index in found:
            wanted.update(_mentioned(pieces[index]))


def bound(statements: Sequence[ast.AST]) -> Iterator[str]:
    """The names that these statements bind in their own scope."""
    for node in _in_scope(statements):
        if isinstance(node, DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _in_scope(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield node
        if not isinstance(node, (*DEFINITIONS, ast.Lambda, ast.comprehension)):
            yield from _in_scope(list(ast.iter_child_nodes(node)))


def _made(piece: Piece, changed_by: dict[str, set[str]]) -> set[str]:
    names = {*bound(piece.statements), *_changed_in_place(piece.statements)}
    for node in _in_scope(piece.statements):
        match node:
            case ast.Expr(ast.Call(ast.Name(function))):
                names |= changed_by.get(function, set())
    return names


def _changed_in_place(statements: Sequence[ast.AST]) -> Iterator[str]:
    for node in _in_scope(statements):
        match node:
            case (
                ast.Subscript(owner, ctx=ast.Store() | ast.Del())
                | ast.Attribute(owner, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(owner)))
            ):
                while isinstance(owner, ast.Subscript | ast.Attribute):
                    owner = owner.value
                if isinstance(owner, ast.Name) and owner.id not in _DRAWING:
                    yield owner.id


def _globals_changed(function: ast.FunctionDef) -> set[str]:
    own = {*bound(function.body), *(parameter.arg for parameter in function.args.args)}
    declared = [node.names for node in _in_scope(function.body) if isinstance(node, ast.Global)]
    return (set(_changed_in_place(function.body)) - own).union(*declared)


def _mentioned(piece: Piece) -> Iterator[str]:
    """Attributes count too, as `helpers.mean` reaches a name in another of the student's files."""
    for statement in piece.statements:
        own: set[str] = set()
        if isinstance(statement, ast.FunctionDef) and not _globals_changed(statement):
            own = {*bound(statement.body), *(parameter.arg for parameter in statement.args.args)}
            defaults = (node for node in ast.walk(statement.args) if isinstance(node, ast.Name))
            yield from (name.id for name in defaults)
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and node.id not in own:
                yield node.id
            elif isinstance(node, ast.Attribute):
                yield node.attr
            elif isinstance(node, ast.alias):
                yield node.name
