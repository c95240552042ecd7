"""What an edit may be made of: the names and constants that the student's own code has at a place."""

import ast
import builtins
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cached_property

from msgspec import Struct

from grader.diagnosis.repair.edits.code import LOOPS, Code, Node


class Sort(IntEnum):
    """Roughly what a value is, so that few edits are tried that could only raise."""

    NUMBER = 1
    TRUTH = 2
    TEXT = 3
    ITEMS = 4
    ARRAY = 5
    OTHER = 6


SIZED = frozenset([Sort.TEXT, Sort.ITEMS, Sort.ARRAY])
NUMERIC = frozenset([Sort.NUMBER, Sort.ARRAY])
NUMBER = frozenset([Sort.NUMBER])
TRUTH = frozenset([Sort.TRUTH])
TEXT = frozenset([Sort.TEXT])
ITEMS = frozenset([Sort.ITEMS])
ARRAY = frozenset([Sort.ARRAY])
OTHER = frozenset([Sort.OTHER])
ANY = frozenset(Sort)

_RESULTS = {
    **dict.fromkeys(["len", "int", "float", "round", "count", "index", "find", "ord"], NUMBER),
    **dict.fromkeys(["list", "tuple", "set", "dict", "sorted", "range", "split", "enumerate", "zip"], ITEMS),
    **dict.fromkeys(["str", "input", "join", "lower", "upper", "strip", "replace"], TEXT),
    **dict.fromkeys(["sum", "abs", "mean", "log", "log2", "sqrt", "exp"], NUMERIC),
    **dict.fromkeys(["append", "extend", "remove", "print", "add"], frozenset([Sort.OTHER])),
    **dict.fromkeys(["isinstance", "any", "all", "bool"], TRUTH),
}


def sort_of_type(held: type) -> Sort:
    if held.__name__ in ("bool", "bool_"):
        return Sort.TRUTH
    if issubclass(held, str):
        return Sort.TEXT
    if hasattr(held, "__len__"):
        return Sort.ARRAY if hasattr(held, "shape") else Sort.ITEMS
    return Sort.NUMBER if hasattr(held, "__float__") else Sort.OTHER


class EditContext(Struct, frozen=True):
    """What is known from outside the piece."""

    functions: Mapping[str, int]  # the student's own, with the number of parameters of each
    constants: tuple[str, ...]  # the other top-level names that they assign
    namespace: Mapping[str, tuple[str, ...]]  # each global name; for a module, with its members
    sorts: Mapping[str, frozenset[Sort]]  # what variables of each name were seen to hold


class EditScope(Code):
    """A piece of code, with what is in scope at each place in it."""

    def __init__(self, text: str, surroundings: EditContext) -> None:
        super().__init__(text)
        self.surroundings = surroundings
        self._variables: dict[tuple[ast.AST, bool], list[str]] = {}
        self._bindings: dict[ast.AST, list[tuple[str, ast.AST]]] = {}
        self._returned: dict[ast.AST, list[ast.expr]] = {}
        for node in self.nodes:
            if isinstance(node, ast.Return) and node.value:
                self._returned.setdefault(self.function(node), []).append(node.value)
            elif isinstance(node, ast.arg):
                self._bindings.setdefault(self.function(node), []).append((node.arg, node))
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._bindings.setdefault(self.function(node), []).append((node.id, node))

    def function(self, node: ast.AST) -> ast.FunctionDef | ast.Module:
        return next((outer for outer in self.around(node) if isinstance(outer, ast.FunctionDef)), self.tree)

    def loop(self, node: ast.AST) -> ast.For | ast.While | None:
        for outer in self.around(node):
            if isinstance(outer, (*LOOPS, ast.FunctionDef)):
                return outer if isinstance(outer, LOOPS) else None
        return None

    def parameters(self, function: ast.AST) -> list[str]:
        bindings = self._bindings.get(function, [])
        return [name for name, node in bindings if isinstance(node, ast.arg) and name != "self"]

    def variables(self, node: Node, after: bool = False) -> list[str]:
        """Those that may have a value when the node's statement starts, or `after` it."""
        statement = self.statement(node)
        if (statement, after) not in self._variables:
            last_line = (statement.end_lineno or 0) if after else statement.lineno - 1
            functions = [outer for outer in self.around(statement) if outer in self._bindings]
            names = [
                name
                for function in functions
                for name, binder in self._bindings[function]
                if self._is_bound(binder, statement, last_line) and name not in ("self", "_")
            ]
            self._variables[statement, after] = list(dict.fromkeys(names))
        return self._variables[statement, after]

    def _is_bound(self, binder: ast.AST, statement: ast.stmt, last_line: int) -> bool:
        if isinstance(binder, ast.arg):
            return True
        if any(isinstance(outer, ast.comprehension) for outer in self.around(binder)):
            return self.statement(binder) is statement
        return self.statement(binder).lineno <= last_line

    def variables_of(self, sorts: frozenset[Sort], node: Node, after: bool = False) -> list[str]:
        return [name for name in self.variables(node, after) if self.held(name) & sorts]

    def is_unknown(self, node: ast.Name) -> bool:
        """Whether reading it can only be a slip: it has no value, or is `list` where a list should be."""
        outside = self.surroundings
        if node.id in ("self", *self.variables(node), *outside.functions, *outside.constants):
            return False
        if node.id in outside.namespace or node.id in self.defined:
            return False
        used_as_data = isinstance(self.parent[node], ast.For | ast.Subscript | ast.Return | ast.BinOp)
        return used_as_data or not hasattr(builtins, node.id)

    def held(self, name: str) -> frozenset[Sort]:
        return self.surroundings.sorts.get(name, ANY)

    def sorts(self, node: ast.expr) -> frozenset[Sort]:
        """What the expression may give."""
        match node:
            case ast.Name(name):
                return self.held(name)
            case ast.Constant(value):
                return frozenset([sort_of_type(type(value))])
            case ast.List() | ast.Tuple() | ast.Set() | ast.Dict() | ast.ListComp() | ast.GeneratorExp():
                return ITEMS
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return TRUTH
            case ast.BinOp(left, _, right):
                return (self.sorts(left) & self.sorts(right)) or (self.sorts(left) | self.sorts(right))
            case ast.UnaryOp(_, inner) | ast.Subscript(inner, ast.Slice()):
                return self.sorts(inner)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
                return _RESULTS.get(name, ANY)
        return ANY

    def is_value(self, node: ast.expr) -> bool:
        """Whether it is read for its value: not assigned to, called, a module, or a whole statement."""
        parent = self.parent[node]
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or isinstance(parent, ast.Expr):
            return False
        if isinstance(node, ast.Name) and node.id not in self.variables(node):
            return node.id in self.surroundings.constants
        return getattr(parent, "func", None) is not node

    def is_position(self, node: ast.expr) -> bool:
        """Whether it is an index, or a bound of a slice or range."""
        match self.parent[node]:
            case ast.Slice() | ast.Call(ast.Name("range")):
                return True
            case ast.Subscript(_, index):
                return index is node
        return False

    @cached_property
    def defined(self) -> set[str]:
        """The functions that the piece defines and the names that it imports."""
        named = (ast.FunctionDef, ast.ClassDef, ast.alias)
        return {getattr(node, "asname", None) or node.name for node in self.nodes if isinstance(node, named)}

    @cached_property
    def literals(self) -> list[object]:
        constants = [node for node in self.nodes if isinstance(node, ast.Constant)]
        return [node.value for node in constants if not isinstance(self.parent[node], ast.Expr)]

    @cached_property
    def unread(self) -> set[str]:
        """Variables that are given a value that nothing reads: often the name that was meant."""
        read = {node.id for node in self.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        return {name for bindings in self._bindings.values() for name, _ in bindings} - read

    def results(self, node: Node, after: bool = False) -> Iterable[tuple[str, float]]:
        """What a function might return at this place, each with its rarity."""
        found: dict[str, float] = {}
        function = self.function(node)
        returned = self._returned.get(function, [])
        for name in self.variables_of(SIZED, node, after):
            found[f"len({name})"] = 1 if name in self.parameters(function) else 2
        for name in self.variables_of(NUMBER, node, after):
            found[f"{name} + 1"] = 2.5
        found |= dict.fromkeys(self.variables(node, after), 1)
        found |= {"0": 0.5, "False": 1, "True": 1, "[]": 1, "None": 2, "1": 2, "-1": 2, '""': 2.5}
        found |= {"0.0": 3, "()": 3, "{}": 3}
        for value in returned:
            if len(self.of(value)) < 40:
                found.setdefault(self.of(value), 2)
        if returned and all(self.sorts(value) == TRUTH for value in returned):
            return self._verdicts(node, after).items()
        return found.items()

    def _verdicts(self, node: Node, after: bool) -> dict[str, float]:
        """What a function that answers yes or no might return."""
        found = {"False": 0.0, "True": 0.0, "None": 4.0}
        inputs = self.parameters(self.function(node))
        for name in self.variables(node, after):
            if self.held(name) & TRUTH:
                found |= {name: 0.5, f"not {name}": 2}
            elif name not in inputs and self.held(name) & (NUMBER | ITEMS):
                size = name if self.held(name) & NUMBER else f"len({name})"
                found |= {f"{size} > 0": 1.5, f"{size} == 0": 2, f"{size} == 1": 2.5}
        return found
