"""Signs that a statement is missing from code which no edit mends. Each says only what the code shows."""

import ast
import builtins
from collections.abc import Iterator
from enum import IntEnum

from msgspec import Struct

from grader.diagnosis.repair.edits.code import JUMPS, LOOPS
from grader.diagnosis.repair.pieces import CodePiece
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.sources import Change
from grader.diagnosis.repair.stubs import does_work
from grader.sandbox.child.recovery import DEFINITIONS, parse
from grader.sandbox.wire import Place


class Failing(Struct, frozen=True, kw_only=True):
    """What is known of the run on the case that is shown."""

    raised_at: Place | None = None
    ran: list[Place] = []  # some of the lines
    gave_none: bool = False


class _Sign(IntEnum):
    """The surest first."""

    UNSET_NAME = 1
    EMPTY_BLOCK = 2
    NO_RETURN = 3
    IDLE_PASS = 4
    UNUSED_VALUE = 5


class _Gap(Struct, frozen=True):
    sign: _Sign
    line: int  # as the piece's statements count
    phrase: str


def likeliest_gap(program: Program, starters: list[str], failing: Failing) -> Change | None:
    """None in a stub, in the starter's code, or in a function that another exercise has used with success."""
    placeholders = _with_placeholders(starters)
    found = [
        (gap, piece)
        for index, piece in enumerate(program.pieces)
        if program.may_edit(piece) and index not in program.tested
        for routine in _routines(program, piece, failing)
        for gap in _Routine(program, piece, routine, placeholders).gaps(failing)
    ]
    if not found:
        return None
    gap, piece = min(found, key=lambda each: each[0].sign)
    return Change(piece.source.file, piece.source.cell, (piece.offset + gap.line,), gap.phrase, gap.sign.name.lower())


def _routines(program: Program, piece: CodePiece, failing: Failing) -> Iterator[ast.FunctionDef | ast.Module]:
    """A class may serve several exercises, so a method counts only if it was seen to run."""
    ran = [place.line - piece.offset for place in failing.ran if _is_in(place, piece)]
    routines: list[ast.FunctionDef | ast.Module] = [ast.Module(piece.statements, [])] if piece.module.script else []
    for statement in piece.statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef):
                was_run = any(node.lineno <= line <= (node.end_lineno or 0) for line in ran)
                if was_run or not isinstance(statement, ast.ClassDef):
                    routines.append(node)
    return (each for each in routines if does_work(each.body) and ast.dump(each) not in program.given)


class _Routine:
    """One function, or the top level of a script."""

    def __init__(
        self, program: Program, piece: CodePiece, routine: ast.FunctionDef | ast.Module, placeholders: set[str]
    ) -> None:
        self.program, self.piece, self.routine = program, piece, routine
        self.name = getattr(routine, "name", "")
        self.nodes = list(_own_nodes(routine))
        self.passes = sorted(_idle_passes([routine, *self.nodes]), key=lambda each: each.lineno)
        if self.name in placeholders:  # students often write around the starter's `pass`
            self.passes = [each for each in self.passes if each not in routine.body]

    def gaps(self, failing: Failing) -> Iterator[_Gap]:
        if failing.raised_at and _is_in(failing.raised_at, self.piece):
            yield from self._unset_names(failing.raised_at.line - self.piece.offset)
        for node in self.nodes:
            if isinstance(node, (*LOOPS, ast.If)) and not node.orelse and _is_empty(node.body):
                block = "`if`" if isinstance(node, ast.If) else "loop"
                yield _Gap(_Sign.EMPTY_BLOCK, node.body[0].lineno, f"this {block} has nothing in it but `pass`")
        if failing.gave_none and self.name in self.program.asked and _can_finish(self.routine.body):
            last = self.routine.body[-1]
            yield _Gap(_Sign.NO_RETURN, last.lineno, f"`{self.name}` can reach its end without a `return`")
        for each in self.passes:
            yield _Gap(_Sign.IDLE_PASS, each.lineno, "this `pass` does nothing")
        yield from self._unused_values()

    def _unset_names(self, line: int) -> Iterator[_Gap]:
        """Of those read at the line that raised. For an unknown function, the error says all there is to say."""
        known = _names_set(self.program, self.piece)
        if "*" in known:
            return
        called = [node.func for node in self.nodes if isinstance(node, ast.Call)]
        for node in self.nodes:
            if isinstance(node, ast.Name) and node.lineno == line and node.id not in known and node not in called:
                before = [each.lineno for each in self.passes if each.lineno < line]
                if before:
                    yield _Gap(_Sign.UNSET_NAME, before[-1], f"`{node.id}` is never set, and this `pass` does nothing")
                else:
                    yield _Gap(_Sign.UNSET_NAME, line, f"nothing sets `{node.id}` before this line reads it")

    def _unused_values(self) -> Iterator[_Gap]:
        names = [node for node in ast.walk(self.routine) if isinstance(node, ast.Name)]
        used = {name.id for name in names if not isinstance(name.ctx, ast.Store)}
        used.update(name for node in self.nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names)
        for node in self.nodes:
            match node:
                case ast.Assign([ast.Name(name)], value) if name not in used and name != "_" and does_work([value]):
                    yield _Gap(_Sign.UNUSED_VALUE, node.lineno, f"`{name}` is worked out here and never used")


def _own_nodes(parent: ast.AST) -> Iterator[ast.AST]:
    """Without those of the functions and classes that it defines."""
    for child in ast.iter_child_nodes(parent):
        if not isinstance(child, DEFINITIONS):
            yield child
            yield from _own_nodes(child)


def _idle_passes(holders: list[ast.AST]) -> Iterator[ast.stmt]:
    """Those that can run and that Python does not need, as it does one that is alone in its block."""
    for holder in holders:
        for block in (getattr(holder, field, None) for field in ("body", "orelse", "finalbody")):
            if isinstance(block, list) and len(block) > 1:
                for statement in block:
                    if isinstance(statement, JUMPS):
                        break
                    if isinstance(statement, ast.Pass):
                        yield statement


def _can_finish(block: list[ast.stmt]) -> bool:
    """False where that is in doubt: a `try` or an endless loop may return on every path."""
    for statement in block:
        match statement:
            case ast.Try() | ast.Match() | ast.While(ast.Constant()):
                return False
            case ast.If(_, body, otherwise) if not (_can_finish(body) or _can_finish(otherwise)):
                return False
            case ast.With(_, rest) | ast.For(orelse=rest) | ast.While(orelse=rest) if not _can_finish(rest):
                return False
            case ast.Return() | ast.Raise():
                return False
    return True


def _is_empty(block: list[ast.stmt]) -> bool:
    return all(isinstance(statement, ast.Pass) for statement in block)


def _names_set(program: Program, piece: CodePiece) -> set[str]:
    """Generously: by Python, at the top level of any file, or anywhere in the piece."""
    names = {*dir(builtins), "__file__"}
    for other in program.all_pieces:
        names |= other.names.scope.bound
        names.update(name for body in other.names.bodies.values() for name in body.globals_changed)
    for node in (inner for statement in piece.statements for inner in ast.walk(statement)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        # Parameters, definitions, imports, and what `except` and `case` capture.
        for field in ("arg", "name", "asname", "rest"):
            if isinstance(name := getattr(node, field, None), str) and not isinstance(node, ast.keyword):
                names.add(name.partition(".")[0])
    return names


def _with_placeholders(starters: list[str]) -> set[str]:
    """The starter's functions that have a `pass` in them; "" stands for its top level."""
    modules = [ast.Module(body, []) for body in map(parse, starters) if not isinstance(body, SyntaxError)]
    routines = [node for each in modules for node in ast.walk(each) if isinstance(node, ast.FunctionDef | ast.Module)]
    return {getattr(each, "name", "") for each in routines if any(isinstance(one, ast.Pass) for one in each.body)}


def _is_in(place: Place, piece: CodePiece) -> bool:
    return (place.file, place.cell) == (piece.source.file, piece.source.cell) and place.line in piece.lines
