"""Edits that turn a statement into another sort of statement, or drop it."""

import ast
from collections.abc import Iterator

from grader.diagnosis.repair.edits.code import LOOSE, Edit, is_simple, rule, thing
from grader.diagnosis.repair.edits.scope import ITEMS, EditScope
from grader.diagnosis.repair.names import FunctionScope
from grader.diagnosis.repair.splices import Splice


@rule(ast.Expr)
def return_for_print(code: EditScope, node: ast.Expr) -> Iterator[Edit]:
    """`print(a)` becomes `return a`."""
    match node.value:
        case ast.Call(ast.Name("print"), [*values]) if values:
            yield code.replace(node, "return " + ", ".join(code.of(value) for value in values), 1)


@rule(ast.Expr)
def keep_the_value(code: EditScope, node: ast.Expr) -> Iterator[Edit]:
    """`sorted(xs)` becomes `xs = sorted(xs)`."""
    value, text = node.value, code.of(node)
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        yield from code.replace_sign(node, value.left, value.comparators[0], "=", 0)
    rarity = 2 if code.sorts(value) & ITEMS or not isinstance(value, ast.Call) else 5.5
    yield code.replace(node, f"return {text}", rarity)
    mentioned = [each.id for each in ast.walk(value) if isinstance(each, ast.Name)]
    for name in code.variables(node):
        if name in mentioned:
            yield code.replace(node, f"{name} = {text}", rarity)


@rule(ast.Assign, ast.AugAssign, ast.Return)
def drop_the_value(code: EditScope, node: ast.Assign | ast.AugAssign | ast.Return) -> Iterator[Edit]:
    """`xs = xs.append(a)` becomes `xs.append(a)`."""
    match node.value:
        case ast.Call(ast.Attribute(owner, "append" | "extend" | "sort" | "reverse" | "remove" | "pop" | "add")):
            text = code.of(node.value)
            if isinstance(node, ast.Return):
                text += f"{code.newline}{code.indent(node)}return {code.of(owner)}"
            yield code.replace(node, text, 1)
        case ast.Call(ast.Name("print"), [value]):
            yield code.replace(node.value, code.operand(value, LOOSE), 1)


@rule(ast.Assign)
def return_for_assignment(code: EditScope, node: ast.Assign) -> Iterator[Edit]:
    """`a = b` becomes `return b`."""
    if code.block(node)[-1] is node:
        yield code.replace(node, f"return {code.of(node.value)}", 4)


@rule(ast.Break, ast.Continue, ast.Pass, ast.Return)
def other_jump(code: EditScope, node: ast.stmt) -> Iterator[Edit]:
    """`break` becomes `continue`, or a `return`."""
    if code.loop(node):
        yield code.replace(node, "continue", 3.5)
        yield code.replace(node, "break", 3.5)
    if not isinstance(node, ast.Return):
        for text, rarity in code.results(node):
            yield code.replace(node, f"return {text}", rarity + 4.5)


@rule(ast.If, ast.While)
def other_keyword(code: EditScope, node: ast.If | ast.While) -> Iterator[Edit]:
    """`if` becomes `while` or `elif`, and the other way round."""
    start = code.span(node)[0]
    if isinstance(node, ast.While):
        yield code.splice(node, start, start + len("while"), "if", 4.5)
    elif code.text.startswith("elif", start):
        yield code.splice(node, start, start + len("elif"), "if", 4)
        if not node.orelse:
            yield code.splice(node, start, code.text.find(":", code.span(node.test)[1]), "else", 4)
    else:
        if not node.orelse:
            yield code.splice(node, start, start + len("if"), "while", 2 if _changes_its_test(node) else 4.5)
        block = code.block(node)
        if node is not block[0] and isinstance(block[block.index(node) - 1], ast.If):
            yield code.splice(node, start, start + len("if"), "elif", 3.5)


def _changes_its_test(node: ast.If) -> bool:
    """As the body of a loop must."""
    body = FunctionScope(node.body)
    return not FunctionScope([node.test]).mentioned().isdisjoint(body.bound | body.changed)


@rule(ast.Expr, ast.Assign, ast.AugAssign, ast.Return, ast.Break, ast.Continue, ast.Raise, ast.Delete, ast.If)
def drop_statement(code: EditScope, node: ast.stmt) -> Iterator[Edit]:
    """A statement or a guard goes."""
    phrase = f"look at this {thing(node)}"
    if isinstance(node, ast.If) and code.of(node).startswith("elif"):
        if len(node.body) == 1 and is_simple(node.body[0]):
            rows = Splice(code.rows(node)[0], code.rows(node.body[0])[1], "")
            yield Edit((rows,), 4, node, phrase)
    elif is_simple(node):
        yield Edit((code.removal(node),), 3.5, node, phrase)
