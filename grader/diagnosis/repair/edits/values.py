"""Edits of constants and names, and of what is returned or assigned."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches

from grader.diagnosis.repair.edits.code import ATOM, LOOSE, SIGN, Edit, rule
from grader.diagnosis.repair.edits.scope import ANY, ITEMS, NUMBER, SIZED, EditScope

_OFTEN_USED = ("math", "re", "string", "collections", "itertools", "functools", "copy", "statistics", "sys")


@rule(ast.Constant, ast.UnaryOp)
def other_number(code: EditScope, node: ast.Constant | ast.UnaryOp) -> Iterator[Edit]:
    """`2` becomes `3`."""
    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            number = value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)):
            number = -value
        case _:
            return
    others: dict[float, float] = {each: 5 for each in code.literals if type(each) in (int, float)}  # type: ignore[misc]
    others |= {2: 4.5, -1: 4, 1: 3.5, 0: 3}
    if isinstance(number, float) or abs(number) >= 10:
        others |= {round(number * 10, 12): 5, round(number / 10, 12): 5, number * 2: 5, number / 2: 5}
    # A start at 0 is usually right, though another start can often make up for a slip further down.
    near = 2.5 if number == 0 and isinstance(code.parent[node], ast.Assign) else 2.25
    others |= {round(number + 1, 12): near, round(number - 1, 12): near}
    for other, rarity in others.items():
        if other != number:
            yield code.replace(node, repr(other), rarity, SIGN if other < 0 else ATOM)
    if isinstance(code.parent[node], ast.Assign | ast.Tuple) and not code.is_position(node):
        yield code.replace(node, 'float("inf")', 5)
        yield code.replace(node, 'float("-inf")', 5)


@rule(ast.Attribute, ast.Call)
def other_infinity(code: EditScope, node: ast.Attribute | ast.Call) -> Iterator[Edit]:
    """`math.inf` becomes `-math.inf`."""
    match node:
        case ast.Attribute(_, "inf" | "maxsize") | ast.Call(ast.Name("float"), [ast.Constant("inf" | "-inf")]):
            yield code.replace(node, f"-{code.of(node)}", 2.5, SIGN, place=code.statement(node))


@rule(ast.Constant)
def other_truth(code: EditScope, node: ast.Constant) -> Iterator[Edit]:
    """`True` becomes `False`."""
    if isinstance(node.value, bool):
        yield code.replace(node, str(not node.value), 2.5)


@rule(ast.Constant)
def other_text(code: EditScope, node: ast.Constant) -> Iterator[Edit]:
    """`"Yes"` becomes `"yes"`."""
    text = node.value
    if not isinstance(text, str):
        return
    if text in ("True", "False", "None") or text.isdecimal():
        yield code.replace(node, text, 2)
    own = [each for each in code.literals if isinstance(each, str)][:12]
    tidied = [text.lower(), text.upper(), text.capitalize(), text.strip(), text + " ", "", " "]
    for other in dict.fromkeys([*own, *tidied]):
        if other != text:
            written = repr(other)
            if code.of(node).startswith('"') and '"' not in written:
                written = f'"{written[1:-1]}"'
            yield code.replace(node, written, 4.5)


@rule(ast.Constant)
def name_for_constant(code: EditScope, node: ast.Constant) -> Iterator[Edit]:
    """`xs[0]` becomes `xs[a]`."""
    for name in code.variables_of(code.sorts(node), node):
        yield code.replace(node, name, 3.5 if name in code.unread else 5.5)
    if code.sorts(node) == NUMBER:
        for name in code.variables_of(SIZED, node):
            yield code.replace(node, f"len({name})", 6.5)


@rule(ast.Name)
def other_name(code: EditScope, node: ast.Name) -> Iterator[Edit]:
    """`a + a` becomes `a + b`."""
    reading = isinstance(node.ctx, ast.Load)
    unknown = reading and code.is_unknown(node)
    if reading and not unknown and not code.is_value(node):
        return
    sorts = ANY if unknown else code.sorts(node)
    for name in [*code.variables(node), *code.surroundings.constants[:8]]:
        rarity = 0.5 if unknown else 3.5
        rarity += 0 if code.held(name) & sorts else 1.5
        rarity += 0 if reading and name in code.variables(node) else 1.5
        rarity -= 1 if name in code.unread else 0
        if name != node.id:
            yield code.replace(node, name, rarity)
    if reading and sorts & NUMBER:
        for constant in ("0", "1"):
            yield code.replace(node, constant, 6)


@rule(ast.Name)
def misspelt_name(code: EditScope, node: ast.Name) -> Iterator[Edit]:
    """`true` becomes `True`."""
    if not isinstance(node.ctx, ast.Load) or not code.is_unknown(node):
        return
    known = ["True", "False", "None", "len", "list", "range", "print", "sum", "sorted", "str", "int"]
    known += [*code.surroundings.functions, *code.variables(node), *sorted(code.defined)]
    for name in get_close_matches(node.id, known):
        if name != node.id:
            yield code.replace(node, name, 0)
    if "self" in code.text:
        yield code.replace(node, f"self.{node.id}", 0.5)


@rule(ast.Name)
def missing_import(code: EditScope, node: ast.Name) -> Iterator[Edit]:
    """`math.sqrt(a)` gains `import math`."""
    if node.id in _OFTEN_USED and isinstance(code.parent[node], ast.Attribute) and code.is_unknown(node):
        statement = code.statement(node)
        if code.has_own_lines(statement):
            yield code.add_before(statement, [f"import {node.id}"], 0)


@rule(ast.FunctionDef, ast.For)
def rename_binding(code: EditScope, node: ast.FunctionDef | ast.For) -> Iterator[Edit]:
    """A parameter or a loop's variable takes the name that the code under it reads in vain."""
    reads = [each for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)]
    unknown = [each.id for each in reads if code.is_unknown(each)]
    binders: list[ast.arg | ast.expr] = [node.target] if isinstance(node, ast.For) else [*node.args.args]
    for name in dict.fromkeys(unknown):
        for binder in binders:
            if unknown.count(name) > 1:
                yield code.splice(node, *code.span(binder), name, 0.5)
    if isinstance(node, ast.For) and code.of(node.target) in code.variables(node):
        yield code.replace(node.target, "_", 3)  # it hid another variable


@rule(ast.Attribute)
def other_attribute(code: EditScope, node: ast.Attribute) -> Iterator[Edit]:
    """`a.left + a.right` becomes `a.left + a.left`."""
    owner, end = code.of(node.value), code.span(node)[1]
    others = [each.attr for each in code.nodes if isinstance(each, ast.Attribute) and code.of(each.value) == owner]
    for name in dict.fromkeys(others):
        if name != node.attr:
            yield code.splice(node, end - len(node.attr), end, name, 4.5)


@rule(ast.Return)
def other_result(code: EditScope, node: ast.Return) -> Iterator[Edit]:
    """`return None` becomes `return 0`."""
    placeholder = node.value is None or not any(isinstance(each, ast.Name) for each in ast.walk(node))
    gives_nothing = node.value is None or code.of(node.value) == "None"
    rarity = 2.5 if placeholder else 4
    for text, unusual in code.results(node):
        yield code.replace(node, f"return {text}", unusual + (1 if gives_nothing else rarity))


@rule(ast.Assign)
def other_start(code: EditScope, node: ast.Assign) -> Iterator[Edit]:
    """`a = xs[0]` becomes `a = []`."""
    first = code.of(node.targets[0]) not in code.variables(node) and code.loop(node) is None
    for text, rarity in (("[]", 3), ("0", 4), ("1", 5), ('""', 5), ("()", 5), ("{}", 5), ("None", 5.5)):
        yield code.replace(node.value, text, rarity + (0 if first else 3), place=node)
    for name in code.variables(node):
        yield code.replace(node.value, name, 6, place=node)
    if first and code.sorts(node.value) & NUMBER:
        for name in code.variables_of(SIZED, node):
            yield code.replace(node.value, f"{name}[0]", 5, place=node)


@rule(ast.Name, ast.Subscript, ast.Call)
def as_item(code: EditScope, node: ast.expr) -> Iterator[Edit]:
    """`xs + a` becomes `xs + [a]`."""
    other: ast.expr
    match code.parent[node]:
        case ast.AugAssign(other, ast.Add(), value) if value is node:
            rarity = 2.0
        case ast.BinOp(left, ast.Add(), right):
            other, rarity = right if left is node else left, 2.5
        case ast.Assign(_, value) | ast.Return(value) if value is node:
            other, rarity = node, 2
        case _:
            return
    rarity += 3 if other is node else 0
    if other is node or code.sorts(other) & ITEMS:
        yield code.replace(node, f"[{code.of(node)}]", rarity)
        yield code.replace(node, f"({code.of(node)},)", rarity + 1)


@rule(ast.List, ast.Tuple, ast.Set, ast.Dict)
def other_container(code: EditScope, node: ast.List | ast.Tuple | ast.Set | ast.Dict) -> Iterator[Edit]:
    """`(a,)` becomes `[a]`."""
    if not code.is_value(node) or code.is_position(node):
        return
    items = [code.operand(item, LOOSE) for item in getattr(node, "elts", [])]
    if not isinstance(node, ast.List):
        yield code.replace(node, f"[{', '.join(items)}]", 3)
    if not isinstance(node, ast.Tuple):
        yield code.replace(node, f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})", 4)
    if len(items) == 1:
        yield code.replace(node, f"({items[0]})" if " " in items[0] else items[0], 4)
        yield code.replace(node, "[]", 3)
    if code.of(node) == "{}":
        yield code.replace(node, "set()", 3)
