"""Cuts a student's sources into top-level pieces, and finds those that an exercise depends on."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from grader.diagnosis.repair.names import FunctionScope, NamesUsed
from grader.diagnosis.repair.sources import Change, Module, Source
from grader.diagnosis.repair.splices import first_line, line_starts
from grader.sandbox.child.recovery import Broken, recover
from grader.submission.sections import once_for_each, sections, statements_of


class CodePiece(Struct, frozen=True):
    """Whole lines that are compiled and edited on their own: a definition, a statement or a script."""

    module: Module
    source: Source
    start: int  # where its text begins in the source's
    text: str
    offset: int  # to add to the line numbers that its statements have
    names: NamesUsed

    @property
    def statements(self) -> list[ast.stmt]:
        return self.names.statements

    @property
    def lines(self) -> range:
        first, last = first_line(self.statements[0]), self.statements[-1].end_lineno or 0
        return range(self.offset + first, self.offset + last + 1)

    def holds(self, change: Change) -> bool:
        in_source = (change.file, change.cell) == (self.source.file, self.source.cell)
        return in_source and change.lines[0] in self.lines


def split(module: Module) -> Iterator[CodePiece]:
    """A block that is not Python is no piece."""
    for source in module.sources:
        if module.script:
            found = [(0, NamesUsed(body))] if (body := _body(source.text)) else []
        else:
            found = [(section.offset, each) for section in sections(source.text) for each in _by_line(section.text)]
        starts = line_starts(source.text)
        for offset, names in found:
            start = starts[offset + first_line(names.statements[0]) - 1]
            end = starts[offset + (names.statements[-1].end_lineno or 0)]
            yield CodePiece(module, source, start, source.text[start:end], offset, names)


def _body(text: str) -> list[ast.stmt]:
    whole = statements_of(text)
    return [each for each in recover(text.split("\n")) if not isinstance(each, Broken)] if whole is None else whole


@once_for_each
def _by_line(text: str) -> list[NamesUsed]:
    """Statements that share a line stay together."""
    groups: list[list[ast.stmt]] = []
    for statement in _body(text):
        if groups and groups[-1][-1].end_lineno == statement.lineno:
            groups[-1].append(statement)
        else:
            groups.append([statement])
    return [NamesUsed(group) for group in groups]


def needed(pieces: Sequence[CodePiece], asked: Collection[str], lent: Collection[str] = ()) -> list[CodePiece]:
    """The scripts, and the pieces that go into making the `asked` names, in their order.

    The definitions of the `lent` names are left out, as others stand in their place.
    """
    pieces = [piece for piece in pieces if piece.names.scope.bound.isdisjoint(lent)]
    functions = {name: piece for piece in pieces for name in piece.names.scope.functions}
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
            wanted |= pieces[index].names.mentioned


def may_keep_state(piece: CodePiece, among: Sequence[CodePiece]) -> bool:
    """False for imports, trial calls, plain functions, and constants that nothing `among` them changes."""

    def is_stateless(statement: ast.stmt) -> bool:
        match statement:
            case ast.FunctionDef(args=arguments, decorator_list=[]):
                defaults = [*arguments.defaults, *filter(None, arguments.kw_defaults)]
                return all(isinstance(each, ast.Constant) for each in defaults)
            case ast.Assign([ast.Name(name)], ast.Constant()):
                return not any(name in _globals_changed(other) for other in among)
            case ast.Import() | ast.ImportFrom() | ast.Assert() | ast.Expr(ast.Constant() | ast.Call(ast.Name())):
                return True
        return False

    return bool(_globals_changed(piece) or _has_hidden_way(piece.text)) or not all(map(is_stateless, piece.statements))


@once_for_each
def _has_hidden_way(text: str) -> bool:
    """To keep something, that is, with no global name to show it. One is to set any attribute."""
    words = r"globals?|vars|[gs]etattr|exec|eval|open|random|seterr|set_printoptions"
    return bool(re.search(rf"\b(?:{words})\b|__|\.\w+ *[-+*/]?=(?!=)", text))


def _globals_changed(piece: CodePiece) -> set[str]:
    return {name for body in piece.names.bodies.values() for name in body.globals_changed}


def bound(statements: Sequence[ast.AST]) -> list[str]:
    """The names that these statements bind in their own scope."""
    return FunctionScope(statements).bound_in_order


def _made(piece: CodePiece, functions: dict[str, CodePiece]) -> set[str]:
    names = piece.names.scope.bound | piece.names.scope.changed
    for name in piece.names.scope.called & functions.keys():
        names |= functions[name].names.bodies[name].globals_changed
    return names
