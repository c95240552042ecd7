"""Small slips made in the reference, one at a time, to see whether the cases notice them."""

import ast
import re
from collections.abc import Iterator

from msgspec import Struct

SKIP_MARK = re.compile(r"#\s*no mutants\b")

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.BitOr],
    ast.LShift: [ast.RShift],
    ast.RShift: [ast.LShift],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_PAIRS = [("min", "max"), ("argmin", "argmax"), ("any", "all"), ("floor", "ceil")]
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_TIDYING = ("abs", "sorted", "reversed")  # calls that are easily forgotten
_TIDYING_METHODS = ("lower", "upper", "casefold", "strip", "copy")


class Mutant(Struct, frozen=True):
    line: int
    change: str  # "`a + b` becomes `a - b`"
    source: str
    defines: frozenset[str]  # the top-level names whose definition it changes
    for_edge: bool  # it takes out a branch or a call that the author wrote for some kind of input


def mutants(source: str, is_script: bool = False) -> Iterator[Mutant]:
    """Each distinct mutant, in the order of the source. Only in a script does code that defines nothing count."""
    lines = [line.encode() for line in re.split(r"\r\n?|\n", source)]  # the parser counts columns in bytes
    seen = set()
    for statement in ast.parse(source).body:
        defines = _defined(statement)
        if not (defines or is_script) or SKIP_MARK.search(lines[statement.lineno - 1].decode()):
            continue
        for node, parent in _walk(statement, lines):
            for new, for_edge in _changes(node, parent):
                text = ast.unparse(new)
                changed = _splice(lines, node, f"({text})" if isinstance(new, ast.expr) else text)
                if changed not in seen:
                    seen.add(changed)
                    yield Mutant(node.lineno, _describe(node, new, parent), changed, defines, for_edge)


def compared_numbers(source: str) -> list[float]:
    """The constants at which the source's behaviour may change."""
    tree = ast.parse(source)
    holders = [node for node in ast.walk(tree) if isinstance(node, ast.Compare | ast.Tuple | ast.List)]
    holders_and_constants = [*holders, *(node for node in tree.body if isinstance(node, ast.Assign))]
    found = (n.value for holder in holders_and_constants for n in ast.walk(holder) if isinstance(n, ast.Constant))
    return sorted({value for value in found if isinstance(value, int | float) and not isinstance(value, bool)})


def _defined(statement: ast.stmt) -> frozenset[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return frozenset([statement.name])
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = (n for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        return frozenset(name.id for name in targets)
    return frozenset()


def _walk(parent: ast.AST, lines: list[bytes]) -> Iterator[tuple[ast.expr | ast.stmt, ast.AST]]:
    """Leaves out what no case could notice: annotations, self-checks and the wording of exceptions."""
    if isinstance(parent, ast.Raise | ast.JoinedStr):
        return
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "pattern", "decorator_list"):
            continue
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, ast.Assert) or (isinstance(node, ast.keyword) and node.arg == "strict"):
                continue
            if isinstance(node, ast.stmt | ast.expr):
                if SKIP_MARK.search(lines[node.lineno - 1].decode()):
                    continue
                yield node, parent
            if isinstance(node, ast.AST):
                yield from _walk(node, lines)


def _changes(node: ast.expr | ast.stmt, parent: ast.AST) -> Iterator[tuple[ast.expr | ast.stmt, bool]]:
    """Each replacement for `node`, and whether it takes out code that is there for an edge."""
    if isinstance(parent, ast.comprehension) and node in parent.ifs:
        yield ast.Constant(True), True
    match node:
        case ast.BinOp(left, operator, right):
            for other in _OPERATORS.get(type(operator), []):
                yield ast.BinOp(left, other(), right), False
            yield left, False
            if isinstance(operator, ast.Mult | ast.Add):
                yield right, False
        case ast.AugAssign(target, operator, value):
            for other in _OPERATORS.get(type(operator), [])[:1]:
                yield ast.AugAssign(target, other(), value), False
            yield ast.Assign([target], value, lineno=0), False
            yield ast.Pass(), False
        case ast.BoolOp(operator, values):
            yield ast.BoolOp(_OPERATORS[type(operator)][0](), values), False
            for index in range(len(values)):
                rest = values[:index] + values[index + 1 :]
                yield (ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0]), False
        case ast.Compare(left, operators, others):
            for index, comparison in enumerate(operators):
                for other in _OPERATORS[type(comparison)]:
                    yield (
                        ast.Compare(left, [*operators[:index], other(), *operators[index + 1 :]], others),
                        False,
                    )
        case ast.UnaryOp(ast.USub() | ast.Not() | ast.Invert(), operand):
            yield operand, False
        case ast.IfExp(_, body, otherwise):
            yield body, True
            yield otherwise, True
        case ast.Constant(bool(value)):
            yield ast.Constant(not value), False
        case ast.Constant(int(value) | float(value)):
            yield ast.Constant(value + 1), False
            if isinstance(value, int):
                yield ast.Constant(value - 1), False
        case ast.Call(ast.Name(name) | ast.Attribute(_, name) as function, arguments, keywords):
            if opposite := _OPPOSITES.get(name):
                owner = function.value if isinstance(function, ast.Attribute) else None
                called = ast.Attribute(owner, opposite) if owner else ast.Name(opposite)
                yield ast.Call(called, arguments, keywords), False
            if name in _TIDYING and arguments and not isinstance(arguments[0], ast.Starred):
                yield arguments[0], True
            if name in _TIDYING_METHODS and isinstance(function, ast.Attribute) and not arguments:
                yield function.value, True
        case ast.If(orelse=[]) | ast.Raise() | ast.Return():
            yield ast.Pass(), True
        case ast.Expr(ast.Constant()):
            pass  # a docstring
        case ast.Expr() | ast.Assign() | ast.AnnAssign() | ast.Break() | ast.Continue() | ast.Delete():
            yield ast.Pass(), False


def _splice(lines: list[bytes], node: ast.expr | ast.stmt, text: str) -> str:
    last = (node.end_lineno or node.lineno) - 1
    before, after = lines[node.lineno - 1][: node.col_offset], lines[last][node.end_col_offset :]
    if isinstance(node, ast.If) and lines[node.lineno - 1].startswith(b"elif", node.col_offset):
        text = "else: pass"
    return b"\n".join([*lines[: node.lineno - 1], before + text.encode() + after, *lines[last + 1 :]]).decode()


def _describe(node: ast.AST, new: ast.AST, parent: ast.AST) -> str:
    if isinstance(new, ast.Pass):
        return f"`{_brief(node)}` is left out"
    if isinstance(node, ast.Constant) and isinstance(new, ast.Constant):  # a line may hold several of `1`
        before, value = _brief(parent), node.value
        node.value = new.value
        after, node.value = _brief(parent), value
        if after != before:
            return f"`{before}` becomes `{after}`"
    return f"`{_brief(node)}` becomes `{_brief(new)}`"


def _brief(node: ast.AST) -> str:
    first, *more = ast.unparse(node).splitlines()
    return first[:120] + (" ..." if more or len(first) > 120 else "")
