"""Edits of indexes, slices and what a loop runs over."""

import ast
from collections.abc import Iterator

from grader.diagnosis.repair.edits.code import Edit, rule
from grader.diagnosis.repair.edits.scope import NUMBER, SIZED, EditScope


@rule(ast.Subscript)
def drop_index(code: EditScope, node: ast.Subscript) -> Iterator[Edit]:
    """`xs[1:]` becomes `xs`."""
    if code.is_value(node):
        yield code.replace_by_part(node, node.value, 3.5)
        if not isinstance(node.slice, ast.Slice | ast.Tuple | ast.Constant):
            yield code.replace_by_part(node, node.slice, 4)


@rule(ast.Name)
def add_index(code: EditScope, node: ast.Name) -> Iterator[Edit]:
    """`a` becomes `xs[a]`."""
    if not code.is_value(node):
        return
    if code.sorts(node) & NUMBER:
        for name in code.variables_of(SIZED, node):
            yield code.replace(node, f"{name}[{node.id}]", 5.5)
    if code.sorts(node) & SIZED:
        for index, rarity in (("0", 4.5), ("1", 4.5), ("-1", 5.5), ("1:", 5.5), (":-1", 5.5), ("::-1", 5.5)):
            yield code.replace(node, f"{node.id}[{index}]", rarity)
        for name in code.variables_of(NUMBER, node):
            yield code.replace(node, f"{node.id}[{name}]", 6)
            yield code.replace(node, f"{node.id}[:{name}]", 7)
            yield code.replace(node, f"{node.id}[{name} + 1:]", 7.5)


@rule(ast.Subscript)
def other_slice(code: EditScope, node: ast.Subscript) -> Iterator[Edit]:
    """`xs[a:]` becomes `xs[:a]`."""
    index = node.slice
    if isinstance(index, ast.Tuple):
        return
    if not isinstance(index, ast.Slice):
        text = code.of(index)
        for other in (f"{text}:", f":{text}", ":1" if text == "0" else f":, {text}"):
            yield code.replace(index, other, 5.5, place=node)
        return
    low, high, step = (code.of(part) if part else "" for part in (index.lower, index.upper, index.step))
    step = step and f":{step}"
    others = [f"{high}:{low}{step}", f"{low}:{step}", f":{high}{step}", f"{low}:{high}", low or high]
    others += [f"{low or 1}:{high}{step}", f"{low}:{high or -1}{step}", f"{low}:{high}:-1"]
    if low and not high:
        others.append(f":{low} - 1")
    for other in dict.fromkeys(others):
        yield code.replace(index, other, 4, place=node)


@rule(ast.Call)
def other_range(code: EditScope, node: ast.Call) -> Iterator[Edit]:
    """`range(a)` becomes `range(1, a + 1)`."""
    if code.of(node.func) != "range" or not 0 < len(node.args) < 3:
        return
    *start, stop = [code.of(argument) for argument in node.args]
    first = start[0] if start else "0"
    others = {f"{stop} - 1, {first} - 1, -1" if start else f"{stop} - 1, -1, -1": 4.5}
    if start:
        others |= {stop: 3, f"{first}, {stop}, -1": 4, f"{first}, {stop}, 2": 6}
    else:
        others |= {f"1, {stop}": 3, f"1, {stop} + 1": 3.5}
        others |= {f"{name} + 1, {stop}": 5 for name in code.variables_of(NUMBER, node)}
    for arguments, rarity in others.items():
        yield code.replace(node, f"range({arguments})", rarity)


@rule(ast.For, ast.comprehension)
def other_iteration(code: EditScope, node: ast.For | ast.comprehension) -> Iterator[Edit]:
    """`[a for a in xs]` becomes `[a for a in range(len(xs))]`."""
    items = node.iter
    text = code.operand(items)
    match items:
        case ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [inner])]):
            others = {code.of(inner): 3.0}
        case ast.Call(ast.Name("range"), [inner]):
            others = {code.of(inner): 3.5, f"range(len({code.of(inner)}))": 3.5}
        case _ if isinstance(node.target, ast.Tuple):
            others = {f"enumerate({text})": 3, f"{text}.items()": 3}
        case _ if code.sorts(items) == NUMBER:
            others = {f"range({text})": 1}
        case _:
            others = {f"range(len({text}))": 3, f"{text}[:]": 3.5, f"{text}[::-1]": 4, f"{text}.values()": 5}
            others |= {f"sorted({text})": 5, f"set({text})": 5, f"{text}.split()": 5, f"range({text})": 5}
    for other, rarity in others.items():
        yield code.replace(items, other, rarity, place=node if isinstance(node, ast.For) else items)
