"""Edits that move a statement: into a block, out of one, or past its neighbour."""

import ast
from collections.abc import Iterator

from grader.diagnosis.repair.edits.code import JUMPS, LOOPS, Edit, is_simple, rule
from grader.diagnosis.repair.edits.scope import EditScope

_MOVABLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.If, *JUMPS, *LOOPS)


@rule(*_MOVABLE)
def move_out_after(code: EditScope, node: ast.stmt) -> Iterator[Edit]:
    """The last statement of a block, such as a `return` inside a loop, is indented less."""
    if code.block(node)[-1] is not node or not code.has_own_lines(node):
        return
    rarity = 1.5 if isinstance(node, ast.Return) else 2.5
    for outer in _blocks_around(code, node):
        # A block's only statement stays, unless it is an `else` or the like that ends the outer one.
        ends_it = outer.end_lineno == node.end_lineno
        if len(code.block(node)) > 1 or ends_it:
            yield _move(code, node, code.rows(outer)[1], code.indent(outer), rarity + (0 if ends_it else 2), outer)
        rarity += 0.5


@rule(ast.Assign, ast.Expr, ast.If)
def move_out_before(code: EditScope, node: ast.stmt) -> Iterator[Edit]:
    """A statement such as `total = 0` goes from inside a loop to before it."""
    if is_simple(node) and code.has_own_lines(node):
        for outer in _blocks_around(code, node):
            if isinstance(outer, LOOPS):
                rarity = 3 if code.block(node)[0] is node else 4.5
                yield _move(code, node, code.rows(outer)[0], code.indent(outer), rarity, outer)


@rule(*_MOVABLE)
def move_into_previous(code: EditScope, node: ast.stmt) -> Iterator[Edit]:
    """The statement after a block is indented more, and so joins it."""
    block = code.block(node)
    if node is block[0] or not code.has_own_lines(node):
        return
    previous = inner = block[block.index(node) - 1]
    while isinstance(inner, (ast.If, ast.With, *LOOPS)):
        lasts = [inner.body[-1], *getattr(inner, "orelse", [])[-1:]]
        for last in lasts:
            if code.has_own_lines(last) and not isinstance(last, JUMPS):
                yield _move(code, node, code.rows(last)[1], code.indent(last), 4, previous)
        inner = lasts[-1]


@rule(ast.Assign)
def move_into_next(code: EditScope, node: ast.Assign) -> Iterator[Edit]:
    """A statement such as `count = 0` goes from before a loop to the start of each turn."""
    block = code.block(node)
    for later in block[block.index(node) + 1 :]:
        if isinstance(later, LOOPS) and code.has_own_lines(node) and code.has_own_lines(later.body[0]):
            first = later.body[0]
            yield _move(code, node, code.rows(first)[0], code.indent(first), 4, node)


@rule(*_MOVABLE)
def move_past_next(code: EditScope, node: ast.stmt) -> Iterator[Edit]:
    """Two neighbours change places."""
    block = code.block(node)
    if node is block[-1]:
        return
    following = block[block.index(node) + 1]
    if not (code.has_own_lines(node) and code.has_own_lines(following)):
        return
    if is_simple(node):
        yield _move(code, node, code.rows(following)[1], code.indent(node), 4.5, node)
    elif is_simple(following):
        yield _move(code, following, code.rows(node)[0], code.indent(node), 4.5, node)


def _blocks_around(code: EditScope, node: ast.stmt) -> Iterator[ast.stmt]:
    for outer in code.around(node):
        if isinstance(outer, ast.FunctionDef | ast.ClassDef):
            return
        if isinstance(outer, ast.stmt) and code.has_own_lines(outer):
            yield outer


def _move(code: EditScope, node: ast.stmt, offset: int, indent: str, rarity: float, reached: ast.stmt) -> Edit:
    splices = [code.removal(node), code.insertion(offset, indent, code.unindented(node))]
    splices.sort(key=lambda splice: (splice.start, splice.end))
    return Edit(tuple(splices), rarity, node, "look at where this statement stands", reached)
