"""The student's program, into whose live namespaces a candidate is put to be tried."""

import __future__

import ast
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from types import CodeType

from grader.diagnosis.repair import pieces, stubs
from grader.diagnosis.repair.guards import GUARDS, compile_guarded
from grader.diagnosis.repair.meter import FILE_PREFIX
from grader.diagnosis.repair.sources import Module
from grader.sandbox.child.recovery import DEFINITIONS

LONGEST_PIECE = 20_000  # characters


class Program:
    """The part of a submission that one exercise depends on.

    `modules` are in the order of import, a module after those that it imports. `asked` are the
    top-level names that the cases use. A definition that is as in one of the `starters` is never
    edited. The `lent` names keep the values that they have. The `sound` names, which passed exercises
    of their own, are edited last, and so is what the `proven` names call. What the `failing` names of
    other exercises call too is edited first.

    Each candidate runs afresh those top-level statements that may keep state, so globals, caches, default
    arguments and aliases are as after a new import. A case must look its names up each time that it runs.
    """

    def __init__(
        self,
        modules: Sequence[Module],
        asked: Collection[str] = (),
        starters: Sequence[str] = (),
        sound: Collection[str] = (),
        lent: Collection[str] = (),
        proven: Collection[str] = (),
        failing: Collection[str] = (),
    ) -> None:
        self.modules = modules
        every_piece = [piece for module in modules for piece in pieces.split(module)]
        self.all_pieces = every_piece
        self.pieces = pieces.needed(every_piece, asked, lent)
        self.files = [f"{FILE_PREFIX}{index}>" for index in range(len(self.pieces))]
        self.asked = frozenset(asked)
        self.lent = frozenset(lent)
        under_proven = {id(piece) for piece in pieces.needed(every_piece, proven)}
        self.tested = {
            index
            for index, piece in enumerate(self.pieces)
            if not piece.names.scope.bound.isdisjoint(sound) or (id(piece) in under_proven and _is_function(piece))
        }
        under_failing = {id(piece) for piece in pieces.needed(every_piece, failing, lent=asked)} - under_proven
        self.suspect = {
            index for index, piece in enumerate(self.pieces) if id(piece) in under_failing and not piece.module.script
        }
        self.given = stubs.given(starters)
        self._binds = [piece.names.scope.bound for piece in self.pieces]
        self._made: dict[int, tuple[CodeType, dict[str, object]]] = {}  # by piece: its first code, and what that bound
        self._codes: Sequence[CodeType] = ()
        self._namespaces_before: list[dict[str, object]] = []

    @cached_property
    def _stateless(self) -> set[int]:
        """The pieces that bind the same each time. An import of the student's other file may not."""
        if len(self.modules) > 1:
            return set()
        return {index for index, piece in enumerate(self.pieces) if not pieces.may_keep_state(piece, self.pieces)}

    def may_edit(self, piece: pieces.CodePiece) -> bool:
        """A constant that other code reads may be wrong by a slip. One that is itself the answer is a guess."""
        if len(piece.text) > LONGEST_PIECE:
            return False
        is_answer = piece.module.script or not self.asked.isdisjoint(piece.names.scope.bound)
        if is_answer:
            return stubs.does_work(piece.statements)
        values = [getattr(statement, "value", None) for statement in piece.statements]
        return not any(isinstance(value, ast.Constant) and value.value in (None, ...) for value in values)

    def functions(self, beside: pieces.CodePiece) -> dict[str, int]:
        """Those of the piece's module, each with its number of parameters."""
        statements = _statements(self.all_pieces, beside.module)
        return {each.name: len(each.args.args) for each in statements if isinstance(each, ast.FunctionDef)}

    def constants(self, beside: pieces.CodePiece) -> tuple[str, ...]:
        others = (*DEFINITIONS, ast.Import, ast.ImportFrom)
        assignments = [each for each in _statements(self.pieces, beside.module) if not isinstance(each, others)]
        return tuple(dict.fromkeys(pieces.bound(assignments)))

    def compile(self, index: int, text: str) -> CodeType | None:
        """`text` as a version of that piece, or None if it is not Python."""
        lazy = self.pieces[index].module.namespace.get("annotations") is __future__.annotations
        flags = __future__.annotations.compiler_flag if lazy else 0
        try:
            return compile_guarded(text, self.files[index], flags)
        except (SyntaxError, ValueError, RecursionError):
            return None

    def install(self, codes: Sequence[CodeType]) -> bool:
        """Runs a version of each piece but the scripts."""
        self._codes = codes
        for piece, names in zip(self.pieces, self._binds, strict=True):
            for name in names:
                piece.module.namespace.pop(name, None)
        for index, (piece, code) in enumerate(zip(self.pieces, codes, strict=True)):
            namespace = piece.module.namespace
            if index in self._made and self._made[index][0] is code:
                namespace.update(self._made[index][1])
            elif not piece.module.script:
                # As in a notebook, what follows a statement that raises may still work.
                with suppress(Exception):
                    exec(code, namespace)
                    if index in self._stateless and index not in self._made:
                        self._made[index] = code, {name: namespace[name] for name in self._binds[index]}
        return True

    def run_script(self) -> None:
        """For a case to call: runs the candidate's script from the top, with none of its globals left."""
        for module, before in zip(self.modules, self._namespaces_before, strict=True):
            if module.script:
                module.namespace.clear()
                module.namespace.update({name: before[name] for name in before if name.startswith("__")})
                module.namespace.update(GUARDS)
        for piece, code in zip(self.pieces, self._codes, strict=True):
            if piece.module.script:
                exec(code, piece.module.namespace)

    def top_level_calls(self) -> int:
        """How many calls, such as the reading of a file, each `install` makes."""
        statements = [
            statement
            for piece in self.pieces
            for statement in piece.statements
            if not piece.module.script and not isinstance(statement, DEFINITIONS)
        ]
        return sum(isinstance(node, ast.Call) for each in statements for node in ast.walk(each))

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """On leaving, each name in the namespaces is bound as it was."""
        self._namespaces_before = [dict(module.namespace) for module in self.modules]
        for module in self.modules:
            module.namespace.update(GUARDS)
        try:
            yield
        finally:
            for module, before in zip(self.modules, self._namespaces_before, strict=True):
                module.namespace.clear()
                module.namespace.update(before)


def _is_function(piece: pieces.CodePiece) -> bool:
    return isinstance(piece.statements[0], ast.FunctionDef) and not piece.module.script


def _statements(among: list[pieces.CodePiece], module: Module) -> list[ast.stmt]:
    return [statement for piece in among if piece.module is module for statement in piece.statements]
