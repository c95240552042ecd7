"""Edits of comparisons and conditions."""

import ast
from collections.abc import Iterator
from itertools import combinations

from grader.diagnosis.repair.edits.code import BITS, COMPARISON, LOOSE, NEGATION, Edit, rule
from grader.diagnosis.repair.edits.scope import NUMBER, OTHER, SIZED, TRUTH, EditScope

_MEANT: dict[type, dict[str, float]] = {
    ast.Lt: {"<=": 0.5, ">": 2.5, ">=": 2.5, "==": 3, "!=": 3.5},
    ast.LtE: {"<": 1, ">=": 2.5, ">": 2.5, "==": 2, "!=": 3.5},
    ast.Gt: {">=": 0.5, "<": 2.5, "<=": 2.5, "!=": 2, "==": 3},
    ast.GtE: {">": 1, "<=": 2.5, "<": 2.5, "==": 2.5, "!=": 3},
    ast.Eq: {"!=": 2, "<=": 3, ">=": 3, "<": 4, ">": 4, "in": 4},
    ast.NotEq: {"==": 2, "<": 3, ">": 3, "not in": 3, "<=": 4, ">=": 4},
    ast.In: {"not in": 2, "==": 3.5},
    ast.NotIn: {"in": 2, "!=": 3.5},
    ast.Is: {"==": 1.5, "is not": 2},
    ast.IsNot: {"!=": 1.5, "is": 2},
}


@rule(ast.Compare)
def other_comparison(code: EditScope, node: ast.Compare) -> Iterator[Edit]:
    """`a < b` becomes `a <= b`."""
    sides = [node.left, *node.comparators]
    for operator, left, right in zip(node.ops, sides, node.comparators, strict=False):
        for sign, rarity in _MEANT[type(operator)].items():
            yield from code.replace_sign(node, left, right, sign, rarity)


@rule(ast.Compare)
def shorten_chain(code: EditScope, node: ast.Compare) -> Iterator[Edit]:
    """`0 < a < b` becomes `a < b`."""
    if len(node.ops) > 1:
        start, end = code.span(node)
        yield code.splice(node, start, code.span(node.comparators[0])[0], "", 3.5)
        yield code.splice(node, code.span(node.comparators[-2])[1], end, "", 3.5)


@rule(ast.Compare)
def compare_by_truth(code: EditScope, node: ast.Compare) -> Iterator[Edit]:
    """`xs == ()` becomes `not xs`."""
    if code.of(node.comparators[0]) in ("()", "[]", "{}", '""', "''", "None", "False", "0"):
        if isinstance(node.ops[0], ast.Eq | ast.Is):
            rarity = 4 if code.sorts(node.left) == NUMBER else 1
            yield code.replace(node, f"not {code.operand(node.left, NEGATION)}", rarity, NEGATION)
        else:
            yield code.replace_by_part(node, node.left, 3)


@rule(ast.Name, ast.UnaryOp)
def compare_with_none(code: EditScope, node: ast.Name | ast.UnaryOp) -> Iterator[Edit]:
    """`not a` becomes `a is None`."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield code.replace(node, f"{code.operand(node.operand)} is None", 3.5, COMPARISON)
    elif code.is_condition(node):
        yield code.replace(node, f"{code.of(node)} is not None", 3.5, COMPARISON)


@rule(ast.BoolOp)
def other_connective(code: EditScope, node: ast.BoolOp) -> Iterator[Edit]:
    """`a and b` becomes `a or b`."""
    word = "or" if isinstance(node.op, ast.And) else "and"
    for left, right in zip(node.values, node.values[1:], strict=False):
        yield from code.replace_sign(node, left, right, word, 2)
    if len(node.values) > 2:
        yield code.replace(node, _joined(code, word, node.values), 2.5, LOOSE)


@rule(ast.BoolOp)
def drop_condition(code: EditScope, node: ast.BoolOp) -> Iterator[Edit]:
    """`a and b` becomes `b`."""
    word = "and" if isinstance(node.op, ast.And) else "or"
    for dropped in node.values:
        kept = [value for value in node.values if value is not dropped]
        yield code.replace(node, _joined(code, word, kept), 3, LOOSE)
    yield code.replace(node, _joined(code, word, node.values[::-1]), 4, LOOSE)


@rule(ast.BoolOp)
def repeat_comparison(code: EditScope, node: ast.BoolOp) -> Iterator[Edit]:
    """`a == 1 or 2` becomes `a == 1 or a == 2`."""
    first = node.values[0]
    if isinstance(first, ast.Compare):
        start = code.text[code.span(first)[0] : code.span(first.comparators[0])[0]]
        word = " and " if isinstance(node.op, ast.And) else " or "
        parts = [
            code.operand(value, NEGATION) if code.sorts(value) == TRUTH else start + code.operand(value, BITS)
            for value in node.values
        ]
        yield code.replace(node, word.join(parts), 1, LOOSE)


@rule(ast.Name, ast.Call, ast.BoolOp, ast.Subscript, ast.Attribute)
def negate(code: EditScope, node: ast.expr) -> Iterator[Edit]:
    """`a or b` becomes `not a or b`."""
    parent = code.parent[node]
    returned_truth = isinstance(parent, ast.Return) and code.sorts(node) & TRUTH
    if code.is_condition(node) or isinstance(parent, ast.BoolOp) or returned_truth:
        yield code.replace(node, f"not {code.operand(node, NEGATION)}", 3, NEGATION)


@rule(ast.IfExp)
def swap_outcomes(code: EditScope, node: ast.IfExp) -> Iterator[Edit]:
    """`a if xs else b` becomes `b if xs else a`."""
    body, test, other = (code.operand(part, NEGATION) for part in (node.body, node.test, node.orelse))
    yield code.replace(node, f"{other} if {test} else {body}", 3, LOOSE)


@rule(ast.If, ast.While, ast.IfExp)
def add_condition(code: EditScope, node: ast.If | ast.While | ast.IfExp) -> Iterator[Edit]:
    """`1 if xs[0] else 2` becomes `1 if (xs and xs[0]) else 2`."""
    test = code.operand(node.test, NEGATION)
    for name in code.variables_of(SIZED, node):
        rarity = 3.5 if name in test else 5.5
        yield code.replace(node.test, f"{name} and {test}", rarity, LOOSE)
        yield code.replace(node.test, f"not {name} or {test}", rarity, LOOSE)
    for part in ast.walk(node.test):
        if isinstance(part, ast.Subscript) and not isinstance(part.slice, ast.Slice | ast.Constant):
            index, owner = code.operand(part.slice, BITS), code.of(part.value)
            yield code.replace(node.test, f"{index} < len({owner}) and {test}", 4.5, LOOSE)
            yield code.replace(node.test, f"{index} in {owner} and {test}", 5.5, LOOSE)
    for name in code.variables_of(OTHER, node):
        if name in test:
            yield code.replace(node.test, f"{name} is None or {test}", 3, LOOSE)
            yield code.replace(node.test, f"{name} is not None and {test}", 3, LOOSE)
    numbers = code.variables_of(NUMBER, node)
    for name in numbers:
        yield code.replace(node.test, f"{test} or {name} == 0", 6.5, LOOSE)
        yield code.replace(node.test, f"{test} and {name} > 0", 6.5, LOOSE)
    for one, other in combinations(numbers[-5:], 2):
        yield code.replace(node.test, f"{test} and {one} != {other}", 7, LOOSE)


@rule(ast.If)
def other_condition(code: EditScope, node: ast.If) -> Iterator[Edit]:
    """A condition becomes a plain one on the variables, such as `x not in seen`."""
    names = code.variables(node)[-6:]
    for name in names:
        for items in code.variables_of(SIZED, node):
            if name != items and code.held(name) - SIZED:
                yield code.replace(node.test, f"{name} not in {items}", 6, COMPARISON)
                yield code.replace(node.test, f"{name} in {items}", 6, COMPARISON)
    for one, other in combinations(code.variables_of(NUMBER, node)[-4:], 2):
        for sign in ("<", "<=", ">", ">=", "=="):
            yield code.replace(node.test, f"{one} {sign} {other}", 7.5, COMPARISON)


def _joined(code: EditScope, word: str, values: list[ast.expr]) -> str:
    return f" {word} ".join(code.operand(value, NEGATION) for value in values)
