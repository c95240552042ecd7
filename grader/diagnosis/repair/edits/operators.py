"""Edits of arithmetic: the operator, the operands and the brackets."""

import ast
import re
from collections.abc import Iterator
from itertools import permutations

from grader.diagnosis.repair.edits.code import LOOSE, PRODUCT, SIGN, SUM, Edit, binding, rule
from grader.diagnosis.repair.edits.scope import ARRAY, NUMBER, NUMERIC, SIZED, EditScope

_SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.LShift: "<<", ast.RShift: ">>"},
}
_MEANT = {  # for each operator, those that may have been meant, the likeliest first
    "+": "- * /",
    "-": "+ * /",
    "*": "/ + ** - @ //",
    "/": "// * - % +",
    "//": "/ % *",
    "%": "// /",
    "**": "*",
    "@": "*",
    "&": "|",
    "|": "& ^",
    "^": "** |",
    "<<": ">>",
    ">>": "<<",
}


@rule(ast.BinOp, ast.AugAssign)
def other_operator(code: EditScope, node: ast.BinOp | ast.AugAssign) -> Iterator[Edit]:
    """`a + b` becomes `a - b`."""
    if isinstance(node, ast.BinOp):
        left, right, suffix = node.left, node.right, ""
    else:
        left, right, suffix = node.target, node.value, "="
    unlikely = 0 if code.sorts(left) & NUMERIC else 3
    for rank, sign in enumerate(_MEANT[_SIGNS[type(node.op)]].split()):
        joins = sign == "+" and code.sorts(left) & SIZED
        yield from code.replace_sign(node, left, right, sign + suffix, 2 + min(rank, 2) + (0 if joins else unlikely))


@rule(ast.BinOp)
def swap_operands(code: EditScope, node: ast.BinOp) -> Iterator[Edit]:
    """`a - b` becomes `b - a`."""
    if isinstance(node.op, ast.Add | ast.Mult) and not code.sorts(node) & SIZED:
        return
    left, right = (code.operand(side, binding(node) + 1) for side in (node.left, node.right))
    yield code.replace(node, f"{right} {_SIGNS[type(node.op)]} {left}", 3.5, binding(node))


@rule(ast.BinOp)
def drop_operand(code: EditScope, node: ast.BinOp) -> Iterator[Edit]:
    """`a + 1` becomes `a`."""
    yield code.replace_by_part(node, node.left, 2 if isinstance(node.right, ast.Constant) else 3.5)
    yield code.replace_by_part(node, node.right, 4)


@rule(ast.BinOp)
def regroup(code: EditScope, node: ast.BinOp) -> Iterator[Edit]:
    """`a + b / 2` becomes `(a + b) / 2`."""
    sign = _SIGNS[type(node.op)]
    if isinstance(node.right, ast.BinOp):
        inner = node.right
        start = f"{code.operand(node.left, binding(node))} {sign} {code.operand(inner.left)}"
        text = f"({start}) {_SIGNS[type(inner.op)]} {code.operand(inner.right)}"
        yield code.replace(node, text, 3.5, binding(inner))
    if isinstance(node.left, ast.BinOp):
        inner = node.left
        end = f"{code.operand(inner.right)} {sign} {code.operand(node.right, binding(node))}"
        text = f"{code.operand(inner.left, binding(inner))} {_SIGNS[type(inner.op)]} ({end})"
        yield code.replace(node, text, 3.5, binding(inner))


@rule(ast.UnaryOp)
def drop_sign(code: EditScope, node: ast.UnaryOp) -> Iterator[Edit]:
    """`-a` becomes `a`."""
    yield code.replace_by_part(node, node.operand, 2.5)


@rule(ast.Name, ast.Call, ast.BinOp, ast.Subscript, ast.Constant)
def add_sign(code: EditScope, node: ast.expr) -> Iterator[Edit]:
    """`a` becomes `-a`."""
    if not code.is_value(node) or not code.sorts(node) & NUMERIC or code.of(node) == "0":
        return
    whole = isinstance(code.parent[node], ast.stmt)
    yield code.replace(node, f"-{code.operand(node, PRODUCT)}", 4.5 if whole else 6.5, PRODUCT)
    if code.sorts(node) == ARRAY and code.is_position(node):
        yield code.replace(node, f"~{code.operand(node)}", 3, SIGN)


@rule(ast.Name, ast.Call, ast.BinOp, ast.Subscript, ast.Attribute)
def off_by_one(code: EditScope, node: ast.expr) -> Iterator[Edit]:
    """`a` becomes `a + 1`."""
    if not code.is_value(node) or not code.sorts(node) & NUMBER:
        return
    rarity = 4.0 if code.sorts(node) == NUMBER else 5.5
    if code.is_position(node) or isinstance(code.parent[node], ast.Return):
        rarity -= 1.5
    for sign in "+-":
        yield code.replace(node, f"{code.operand(node, SUM)} {sign} 1", rarity, SUM)


@rule(ast.Constant)
def step_from(code: EditScope, node: ast.Constant) -> Iterator[Edit]:
    """`xs[1]` becomes `xs[a + 1]`."""
    if code.of(node) == "1" and isinstance(code.parent[node], ast.Subscript | ast.Call):
        for name in code.variables_of(NUMBER, node):
            for sign in "+-":
                yield code.replace(node, f"{name} {sign} 1", 4, SUM)


@rule(ast.Name, ast.Call, ast.BinOp, ast.Subscript)
def add_operand(code: EditScope, node: ast.expr) -> Iterator[Edit]:
    """`a` becomes `a / len(xs)`."""
    if not code.is_value(node) or not code.sorts(node) & NUMERIC or code.is_position(node):
        return
    if isinstance(code.parent[node], ast.Attribute | ast.Subscript):
        return
    rarity = 6.0 if isinstance(code.parent[node], ast.stmt | ast.BinOp) else 8.0
    rarity += 0 if code.sorts(node) <= NUMERIC else 0.5
    factor, term = code.operand(node, PRODUCT), code.operand(node, SUM)
    for text in (f"{factor} / 2", f"{factor} * 2", f"{code.operand(node)} ** 2"):
        yield code.replace(node, text, rarity - 0.5, PRODUCT)
    for operand, unusual in _operands(code, node).items():
        yield code.replace(node, f"{factor} / {operand}", rarity + unusual, PRODUCT)
        yield code.replace(node, f"{factor} * {operand}", rarity + unusual, PRODUCT)
        yield code.replace(node, f"{term} + {operand}", rarity + unusual + 1, SUM)
        yield code.replace(node, f"{term} - {operand}", rarity + unusual + 1, SUM)


def _operands(code: EditScope, node: ast.expr) -> dict[str, float]:
    """Numbers at hand, and calls like those beside the node, on a variable that is beside it too."""
    found = {f"len({name})": 1.0 for name in code.variables_of(SIZED, node)}
    for name in code.variables_of(NUMERIC, node):
        found[name] = -0.5 if code.held(name) == NUMBER else 1.5
        found[name] -= 3 if name in code.unread else 0
    if isinstance(node, ast.BinOp):
        beside = [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
        for name in code.variables(node):
            for function, parameters in code.surroundings.functions.items():
                if name in beside and parameters == 1 and f"{function}(" in code.text:
                    found[f"{function}({name})"] = 0
    return found


@rule(ast.BinOp, ast.Call, ast.Compare)
def add_twin(code: EditScope, node: ast.BinOp | ast.Call | ast.Compare) -> Iterator[Edit]:
    """A term or a test gains its like for a variable that nothing reads: `f(a)` gains `+ f(b)`."""
    parent = code.parent[node]
    is_term = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
    if not code.is_value(node) or not (is_term or isinstance(parent, ast.stmt | ast.BinOp)):
        return
    text = code.of(node)
    names = [name for name in code.variables(node) if re.search(rf"\b{name}\b", text)]
    for unread in (name for name in code.variables(node) if name in code.unread):
        for name in (name for name in names if code.held(name) & code.held(unread)):
            twin = re.sub(rf"\b{name}\b", unread, text)
            if isinstance(node, ast.Compare):
                for word in ("or", "and"):
                    yield code.replace(node, f"{text} {word} {twin}", 3.5, LOOSE)
            elif binding(node) >= PRODUCT:
                yield code.replace(node, f"{text} + {twin}", 3, SUM)
                yield code.replace(node, f"{text} - {twin}", 4.5, SUM)


@rule(ast.List, ast.Tuple, ast.Call, ast.BinOp)
def like_its_neighbour(code: EditScope, node: ast.List | ast.Tuple | ast.Call | ast.BinOp) -> Iterator[Edit]:
    """`[f(a) / g(a), f(b)]` becomes `[f(a) / g(a), f(b) / g(b)]`."""
    items = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.Call | ast.Subscript | ast.BinOp)]
    for item, neighbour in permutations(items[:4], 2):
        if isinstance(neighbour, ast.BinOp) and _shape(item) == _shape(neighbour.left):
            tightness = binding(neighbour)
            rest = f"{_SIGNS[type(neighbour.op)]} {code.operand(neighbour.right, tightness + 1)}"
            for theirs, own in zip(ast.walk(neighbour.left), ast.walk(item), strict=True):
                if isinstance(theirs, ast.Name) and isinstance(own, ast.Name):
                    rest = re.sub(rf"\b{theirs.id}\b", own.id, rest)
            yield code.replace(item, f"{code.operand(item, tightness)} {rest}", 2.5, tightness)


def _shape(node: ast.expr) -> list[type]:
    return [type(each) for each in ast.walk(node)]


@rule(ast.Assign)
def accumulate(code: EditScope, node: ast.Assign) -> Iterator[Edit]:
    """`a = b` becomes `a += b`."""
    target = node.targets[-1]
    if isinstance(target, ast.Name) and target.id not in code.variables(node):
        return
    for sign, rarity in (("+=", 2.5), ("-=", 4), ("*=", 4)):
        yield from code.replace_sign(node, target, node.value, sign, rarity)


@rule(ast.AugAssign)
def overwrite(code: EditScope, node: ast.AugAssign) -> Iterator[Edit]:
    """`a += b` becomes `a = b`."""
    yield from code.replace_sign(node, node.target, node.value, "=", 3.5)
    target, value = code.of(node.target), code.operand(node.value, binding(node.value) + 1)
    if code.sorts(node.target) & SIZED:  # a new value, where the old one was changed in place
        yield code.replace(node, f"{target} = {target} {_SIGNS[type(node.op)]} {value}", 5)
        yield code.replace(node, f"{target} = {value} + {target}", 5)
