"""Compiles student code so that it cannot slip past the meter.

One step can be huge (`9 ** 9 ** 9`, `[0] * n`, `sum(range(n))`), and a bare `except` can catch
the cut. Code that holds any such thing is compiled with a check at that place.
"""

import ast
import re
import sys
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

from grader.diagnosis.repair.meter import MARK, cut
from grader.diagnosis.repair.splices import first_line

MOST_ITEMS = 1_000_000
MOST_BITS = 100_000
MOST_FACTORS = 5_000

_RISKY = re.compile(
    r"\*|<<|\b(?:except|finally|pow|factorial|comb|perm)\b|(?<! in )\brange\("
    r"|\bwhile [\w ()]+:[ \t]*[^\s#]"  # a loop on one line
)
_SEQUENCES = (list, str, tuple, bytes)


def needs_guards(text: str) -> bool:
    return any(map(_is_risky, text.split("\n")))


@cache  # candidates differ in one line
def _is_risky(line: str) -> bool:
    return _RISKY.search(line) is not None


def compile_guarded(text: str, file: str, flags: int) -> CodeType:
    """The code must run in a namespace that holds `GUARDS`."""
    source = _Guarding(text).visit(ast.parse(text)) if needs_guards(text) else text
    code: CodeType = compile(source, file, "exec", flags, dont_inherit=True)
    return code


def _times(left: Any, right: Any) -> Any:
    for items, count in ((left, right), (right, left)):
        if isinstance(items, _SEQUENCES) and isinstance(count, int) and len(items) * count > MOST_ITEMS:
            cut()
    if type(left) is type(right) is int and left.bit_length() + right.bit_length() > MOST_BITS:
        cut()
    return right


def _power(left: Any, right: Any) -> Any:
    if type(left) is type(right) is int and (left.bit_length() - 1) * right > MOST_BITS:
        cut()
    return right


def _shift(left: Any, right: Any) -> Any:
    if type(right) is int and right > MOST_BITS:
        cut()
    return right


def _call(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    name = getattr(function, "__name__", "")
    if name == "pow" and len(arguments) == 2:
        _power(*arguments)
    if name in ("factorial", "comb", "perm") and arguments and arguments[-1] > MOST_FACTORS:
        cut()
    result = function(*arguments, **keywords)
    if isinstance(result, range) and result[MOST_ITEMS:]:
        cut()
    return result


def _stay_cut() -> None:
    if sys.gettrace() is None:
        cut()


GUARDS: dict[str, object] = {
    MARK: True,
    "__Mult__": lambda left, right: left * _times(left, right),
    "__Pow__": lambda left, right: left ** _power(left, right),
    "__LShift__": lambda left, right: left << _shift(left, right),
    "__check_Mult__": _times,
    "__check_Pow__": _power,
    "__check_LShift__": _shift,
    "__checked_call__": _call,
    "__stay_cut__": _stay_cut,
}


class _Guarding(ast.NodeTransformer):
    def __init__(self, text: str) -> None:
        self._risky_lines = [number for number, line in enumerate(text.split("\n"), 1) if _is_risky(line)]

    def visit(self, node: ast.AST) -> Any:
        """Going through a tree takes longer than compiling it, so only what lies on a risky line is entered."""
        if isinstance(node, ast.stmt) and not any(
            first_line(node) <= line <= (node.end_lineno or line) for line in self._risky_lines
        ):
            return node
        return super().visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        guard = f"__{type(node.op).__name__}__"
        return _calling(guard, [node.left, node.right], node) if guard in GUARDS else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        guard = f"__check_{type(node.op).__name__}__"
        if guard in GUARDS and isinstance(node.target, ast.Name):
            current = ast.copy_location(ast.Name(node.target.id, ast.Load()), node)
            node.value = _calling(guard, [current, node.value], node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if name not in ("range", "pow", "factorial", "comb", "perm") or node.keywords:
            return node
        return _calling("__checked_call__", [node.func, *node.args], node)

    def visit_For(self, node: ast.For) -> ast.stmt:
        # A loop's turns are counted, so it may range as far as it likes.
        iterated = node.iter
        self.generic_visit(node)
        node.iter = iterated if isinstance(iterated, ast.Call) else node.iter
        return node

    def visit_Try(self, node: ast.Try) -> ast.stmt:
        self.generic_visit(node)
        for block in [node.finalbody, *(handler.body for handler in node.handlers)]:
            if block:
                _start_with_check(block)
        return node

    def visit_While(self, node: ast.While) -> ast.stmt:
        # `while True: pass` is a jump to itself, of which a tracer is never told.
        self.generic_visit(node)
        if node.body[0].lineno == node.lineno:
            _start_with_check(node.body)
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node


def _start_with_check(block: list[ast.stmt]) -> None:
    check = ast.Expr(_calling("__stay_cut__", [], block[0]))
    block.insert(0, ast.copy_location(check, block[0]))


def _calling(guard: str, arguments: list[ast.expr], place: ast.AST) -> ast.expr:
    function = ast.copy_location(ast.Name(guard, ast.Load()), place)
    return ast.copy_location(ast.Call(function, arguments, []), place)
