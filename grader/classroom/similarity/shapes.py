"""Reduce code to its shape: what is left without names, layout, and the choice between equal spellings.

`if total > x:` and `if y < n:` both have the shape `If(Lt(v,v))`.
"""

import ast
import builtins
from typing import Any

from msgspec import Struct

_BUILTINS = frozenset(dir(builtins))
_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}
_UNORDERED = {"Add", "Mult", "BitAnd", "BitOr", "BitXor", "Eq", "NotEq", "Is", "IsNot", "And", "Or"}
_NEGATED = {"NotEq": "Eq", "NotIn": "In", "IsNot": "Is"}
_IDLE = (ast.Pass, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal)
_EXITS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_BODIES = ("body", "handlers", "cases", "orelse", "finalbody")
LONGEST_CONSTANT = 40  # characters that count


class CodeShape(Struct, gc=False):
    """One statement. For one with a body, `text` is the shape of its header."""

    first: int  # line
    last: int
    text: str = ""
    calls: list[str] = []  # the shapes of the calls in it
    reads: list[str] = []
    writes: list[str] = []
    only_assigns: bool = False  # so it is dead if nothing reads what it writes
    only_copies: bool = False  # as `a = b` and `a, b = c, d` do
    parameters: list[str] | None = None  # of a function
    body: "list[CodeShape] | None" = None


def shapes_of(block: list[Any]) -> list[CodeShape]:
    """Statements that plainly do nothing are left out. An `else` counts as what follows its `if`."""
    shapes: list[CodeShape] = []
    for node in _with_result_inlined(block):
        if isinstance(node, ast.If) and isinstance(node.test, ast.Constant):
            shapes += shapes_of(node.body if node.test.value else node.orelse)
        elif not _is_idle(node):
            match node:
                case ast.If(ast.UnaryOp(ast.Not(), test), body, [_, *_] as orelse):
                    node = ast.copy_location(ast.If(test, orelse, body), node)
            shapes.append(_statement(node))
            if isinstance(node, ast.If):
                shapes += shapes_of(node.orelse)
            elif isinstance(node, _EXITS):
                break
    return shapes


def _with_result_inlined(block: list[Any]) -> list[Any]:
    """`result = f(x)` and then `return result` is `return f(x)`."""
    match block:
        case [*before, ast.Assign([ast.Name(name)], value) as first, ast.Return(ast.Name(returned)) as last] if (
            name == returned
        ):
            return [*before, ast.Return(value, lineno=first.lineno, end_lineno=last.end_lineno or 0)]
    return block


def _is_idle(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Name() | ast.Compare()) | ast.AnnAssign(value=None):
            return True
        case ast.Assert(ast.Constant()):
            return True
        case ast.If(ast.Compare(ast.Constant(), _, [ast.Constant()]), orelse=[]):  # `if 1 > 2:`
            return True
        case ast.Assign([ast.Name(target)], ast.Name(value)):
            return target == value
        case ast.While(ast.Constant(value)):
            return not value
    return isinstance(node, _IDLE)


def _statement(node: Any) -> CodeShape:
    located = node.pattern if isinstance(node, ast.match_case) else node
    shape = CodeShape(located.lineno, located.end_lineno)
    match node:
        case ast.Assign([target], value) | ast.AnnAssign(target, _, value):
            left, right = _expression(target, shape), _expression(value, shape)
            shape.text = f"{left}={right}"
            targets = target.elts if isinstance(target, ast.Tuple) and target.elts else [target]
            shape.only_assigns = all(isinstance(each, ast.Name) for each in targets)
            shape.only_copies = shape.only_assigns and left == right
        case ast.AugAssign(target, operator, value):
            left = _expression(target, shape)
            shape.text = f"{left}={_operation(type(operator).__name__, [left, _expression(value, shape)])}"
            shape.only_assigns = isinstance(target, ast.Name)
            shape.reads += shape.writes
        case ast.Return(value) | ast.Expr(value):
            shape.text = f"{type(node).__name__}({_expression(value, shape)})"
        case ast.If(test, body):
            shape.text = f"If({_expression(test, shape).lstrip('!')})"  # either branch may come first
            shape.body = shapes_of(body)
        case ast.FunctionDef(name, arguments, body) | ast.AsyncFunctionDef(name, arguments, body):
            shape.text, shape.writes = "Def", [name]
            shape.parameters = [each.arg for each in arguments.posonlyargs + arguments.args + arguments.kwonlyargs]
            shape.body = shapes_of(body)
        case _:
            shape.text = _fields(node, shape, skipped=_BODIES)
            if isinstance(node, ast.ClassDef):
                shape.writes.append(node.name)
            if inside := [each for field in _BODIES for each in getattr(node, field, ())]:
                shape.body = shapes_of(inside)
    if shape.body:
        shape.last = shape.first
    return shape


def _expression(node: Any, shape: CodeShape) -> str:
    """Also notes in `shape` the names and calls that it meets. `type(node) is` is thrice as quick as `match`."""
    kind = type(node)
    if kind is ast.Name:
        (shape.reads if type(node.ctx) is ast.Load else shape.writes).append(node.id)
        return "v"
    if kind is ast.Constant:
        is_huge = type(node.value) is int and node.value.bit_length() > 128  # `repr` may refuse it
        return "huge" if is_huge else ascii(node.value)[:LONGEST_CONSTANT]
    if kind is ast.Call:
        return _call(node, shape)
    if kind is ast.Subscript:
        return f"{_expression(node.value, shape)}[{_expression(node.slice, shape)}]"
    if kind is ast.Attribute:
        is_own = type(node.value) is ast.Name and node.value.id == "self"
        return f"{_expression(node.value, shape)}.{'v' if is_own else node.attr}"
    if kind is ast.BinOp:
        return _operation(type(node.op).__name__, [_expression(node.left, shape), _expression(node.right, shape)])
    if kind is ast.Compare:
        sides = [_expression(side, shape) for side in (node.left, *node.comparators)]
        links = [_operation(type(op).__name__, sides[at : at + 2]) for at, op in enumerate(node.ops)]
        return links[0] if len(links) == 1 else _operation("And", links)
    if kind is ast.BoolOp:
        return _operation(type(node.op).__name__, [_expression(value, shape) for value in node.values])
    if kind is ast.UnaryOp and type(node.op) is ast.Not:
        return "!" + _expression(node.operand, shape)
    return "None" if node is None else _fields(node, shape)


def _call(node: ast.Call, shape: CodeShape) -> str:
    function = _expression(node.func, shape)
    if isinstance(node.func, ast.Name) and node.func.id in _BUILTINS:
        function = node.func.id
    arguments = [_expression(argument, shape) for argument in node.args]
    if node.keywords:
        arguments += sorted(_expression(keyword.value, shape) for keyword in node.keywords)
    shape.calls.append(f"{function}({','.join(arguments)})")
    return shape.calls[-1]


def _operation(name: str, operands: list[str]) -> str:
    if name in _MIRRORED:
        name = _MIRRORED[name]
        operands.reverse()
    elif name in _UNORDERED:
        operands.sort()
    if name in _NEGATED:
        name = "!" + _NEGATED[name]
    return f"{name}({','.join(operands)})"


def _fields(node: ast.AST, shape: CodeShape, skipped: tuple[str, ...] = ()) -> str:
    """Any other node, by its kind and the nodes in it."""
    inside = []
    for field in node._fields:
        if field != "ctx" and field not in skipped:
            value = getattr(node, field, None)
            if isinstance(value, list):
                inside += [_expression(each, shape) for each in value if isinstance(each, ast.AST)]
            elif isinstance(value, ast.AST):
                inside.append(_expression(value, shape))
    return f"{type(node).__name__}({','.join(inside)})"
