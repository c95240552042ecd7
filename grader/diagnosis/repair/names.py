"""Which names a student's statements bind, change and mention. One walk finds them all, as walks are slow."""

import ast
from collections.abc import Sequence, Set
from functools import cached_property
from typing import Any

from grader.sandbox.child.recovery import DEFINITIONS

_DRAWING = ("plt", "sns")  # no case sees what was drawn earlier, and to draw it again for each candidate is slow
_INNER_SCOPES = {*DEFINITIONS, ast.Lambda, ast.comprehension}


class FunctionScope:
    """What statements do in their own scope, so not in the functions and classes that they define."""

    def __init__(self, statements: Sequence[ast.AST]) -> None:
        self.bound_in_order: list[str] = []
        self.changed: set[str] = set()  # in place, as by `rows.append(row)` or `counts[key] = 0`
        self.called: set[str] = set()  # as a statement, so for what the call changes
        self.declared: set[str] = set()  # as `global`
        self.functions = {each.name: each for each in statements if isinstance(each, ast.FunctionDef)}
        self._variables: set[str] = set()
        self._attributes: set[str] = set()  # and what is imported
        self._inner: list[ast.AST] = []
        waiting = list(reversed(statements))
        while waiting:
            waiting += reversed(self._note(waiting.pop()))
        self.bound = set(self.bound_in_order)

    def mentioned(self, own: Set[str] = frozenset()) -> set[str]:
        """In inner scopes too, and less the variables that are `own`.

        Attributes count, as `helpers.mean` reaches a name in another of the student's files.
        """
        names = (self._variables - own) | self._attributes
        if self._inner:
            names |= FunctionScope([child for node in self._inner for child in _children(node)]).mentioned(own)
        return names

    def _note(self, node: Any) -> list[ast.AST]:
        """Gives the nodes within it that are of the same scope."""
        kind = type(node)
        if kind is ast.Name:
            self._variables.add(node.id)
            if type(node.ctx) is ast.Store:
                self.bound_in_order.append(node.id)
            return []
        if kind is ast.Constant:
            return []
        if kind in _INNER_SCOPES:
            self._inner.append(node)
            if kind in DEFINITIONS:
                self.bound_in_order.append(node.name)
            return []
        if kind is ast.Attribute:
            self._attributes.add(node.attr)
            if type(node.ctx) is ast.Store:
                self._note_change(node.value)
        elif kind is ast.Subscript and type(node.ctx) is not ast.Load:
            self._note_change(node.value)
        elif kind is ast.Expr and type(node.value) is ast.Call:
            self._note_call(node.value.func)
        elif kind is ast.alias:
            self._attributes.add(node.name)
            self.bound_in_order.append(node.asname or node.name.partition(".")[0])
        elif kind is ast.Global:
            self.declared.update(node.names)
        return _children(node)

    def _note_call(self, function: ast.expr) -> None:
        if isinstance(function, ast.Name):
            self.called.add(function.id)
        elif isinstance(function, ast.Attribute):
            self._note_change(function.value)

    def _note_change(self, owner: ast.expr) -> None:
        while isinstance(owner, ast.Subscript | ast.Attribute):
            owner = owner.value
        if isinstance(owner, ast.Name) and owner.id not in _DRAWING:
            self.changed.add(owner.id)


class Body:
    """What a function does when it is called."""

    def __init__(self, function: ast.FunctionDef) -> None:
        self.function = function
        self._scope = FunctionScope(function.body)
        self._own = self._scope.bound.union(parameter.arg for parameter in function.args.args)
        self.globals_changed = (self._scope.changed - self._own) | self._scope.declared

    def mentioned(self) -> set[str]:
        own = set() if self.globals_changed else self._own
        header = [child for child in _children(self.function) if not isinstance(child, ast.stmt)]
        return FunctionScope(header).mentioned() | self._scope.mentioned(own)


class NamesUsed:
    """By some top-level statements."""

    def __init__(self, statements: list[ast.stmt]) -> None:
        self.statements = statements

    @cached_property
    def scope(self) -> FunctionScope:
        return FunctionScope(self.statements)

    @cached_property
    def bodies(self) -> dict[str, Body]:
        """Of the functions that they define, by name."""
        return {name: Body(function) for name, function in self.scope.functions.items()}

    @cached_property
    def imported(self) -> set[str]:
        """The packages that they import, in their functions too."""
        nodes = [node for statement in self.statements for node in ast.walk(statement)]
        modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
        return {module.partition(".")[0] for module in modules}

    @cached_property
    def mentioned(self) -> set[str]:
        """The names that they may take from the rest of the code."""
        names: set[str] = set()
        for statement in self.statements:
            if isinstance(statement, ast.FunctionDef):
                body = self.bodies[statement.name]
                names |= (body if body.function is statement else Body(statement)).mentioned()
            else:
                names |= FunctionScope([statement]).mentioned()
        return names


def _children(node: ast.AST) -> list[ast.AST]:
    """As `ast.iter_child_nodes`, but quicker, and without the nodes that only name an operator or a context."""
    children = []
    for field in node._fields:
        value = getattr(node, field, None)
        if type(value) is list:
            children += [each for each in value if isinstance(each, ast.AST)]
        elif isinstance(value, ast.AST) and value._fields:
            children.append(value)
    return children
