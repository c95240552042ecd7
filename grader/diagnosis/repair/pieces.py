"""Cuts a student's sources into top-level pieces, and finds those that an exercise depends on."""

import ast
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from grader.diagnosis.repair.names import Body, FunctionScope
from grader.diagnosis.repair.sources import Change, Module, Source
from grader.diagnosis.repair.splices import first_line, line_starts
from grader.sandbox.child.recovery import Broken, parse, recover


class CodePiece(Struct, frozen=True, dict=True):
    """Whole lines that are compiled and edited on their own: a definition, a statement or a script."""

    module: Module
    source: Source
    start: int  # where its text begins in the source's
    text: str
    statements: list[ast.stmt]

    @property
    def lines(self) -> range:
        return range(first_line(self.statements[0]), (self.statements[-1].end_lineno or 0) + 1)

    @cached_property
    def scope(self) -> FunctionScope:
        return FunctionScope(self.statements)

    @cached_property
    def bodies(self) -> dict[str, Body]:
        """Of the functions that it defines, by name."""
        return {name: Body(function) for name, function in self.scope.functions.items()}

    @cached_property
    def mentioned(self) -> set[str]:
        """The names that it may take from the rest of the code."""
        names: set[str] = set()
        for statement in self.statements:
            if isinstance(statement, ast.FunctionDef):
                body = self.bodies[statement.name]
                names |= (body if body.function is statement else Body(statement)).mentioned()
            else:
                names |= FunctionScope([statement]).mentioned()
        return names

    def holds(self, change: Change) -> bool:
        in_source = (change.file, change.cell) == (self.source.file, self.source.cell)
        return in_source and change.lines[0] in self.lines


def split(module: Module) -> Iterator[CodePiece]:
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
            yield CodePiece(module, source, start, source.text[start:end], group)


def needed(pieces: Sequence[CodePiece], asked: Collection[str], lent: Collection[str] = ()) -> list[CodePiece]:
    """The scripts, and the pieces that go into making the `asked` names, in their order.

    The definitions of the `lent` names are left out, as others stand in their place.
    """
    pieces = [piece for piece in pieces if piece.scope.bound.isdisjoint(lent)]
    functions = {name: piece for piece in pieces for name in piece.scope.functions}
    makes = [_made(piece, functions) for piece in pieces]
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
            wanted |= pieces[index].mentioned


def bound(statements: Sequence[ast.AST]) -> list[str]:
    """The names that these statements bind in their own scope."""
    return FunctionScope(statements).bound_in_order


def _made(piece: CodePiece, functions: dict[str, CodePiece]) -> set[str]:
    names = piece.scope.bound | piece.scope.changed
    for name in piece.scope.called & functions.keys():
        names |= functions[name].bodies[name].globals_changed
    return names
