"""Tells work from a placeholder. A few edits to a placeholder would be the grader's work, not a mend."""

import ast
from collections.abc import Iterable, Sequence
from contextlib import suppress

_WORK = (
    *(ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript, ast.Attribute),
    *(ast.FormattedValue, ast.comprehension, ast.If, ast.For, ast.While, ast.AugAssign),
)


def given(starters: Sequence[str]) -> frozenset[str]:
    """The dump of each starter as a whole, of its top-level statements, and of its methods."""
    dumps: set[str] = set()
    for starter in starters:
        with suppress(SyntaxError):
            tree = ast.parse(starter)
            functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
            dumps.update(ast.dump(node) for node in [tree, *tree.body, *functions])
    return frozenset(dumps)


def does_work(nodes: Iterable[ast.AST]) -> bool:
    """False for `pass`, `return 0`, `return xs`, `print("to do")`, `raise NotImplementedError` and the like."""
    for node in nodes:
        match node:
            case ast.Raise() | ast.Assert() | ast.arguments():
                continue
            case ast.Attribute(ast.Name(), "nan" | "inf"):
                continue
            case ast.Call(ast.Name("print"), arguments):
                if does_work(arguments):
                    return True
            case ast.Call(_, arguments) if not all(map(_is_literal, arguments)):
                return True
            case ast.Call(ast.Attribute(ast.Name(), "array" | "zeros" | "empty")):
                continue
            case ast.UnaryOp(_, ast.Name()):
                return True
            case _:
                if isinstance(node, _WORK) or does_work(ast.iter_child_nodes(node)):
                    return True
    return False


def is_outgrown(statement: ast.stmt, added: int) -> bool:
    """Whether so many more characters would make a function's body half as long again."""
    if not isinstance(statement, ast.FunctionDef):
        return False
    body = statement.body[ast.get_docstring(statement) is not None :]
    return 2 * added > sum(len(ast.unparse(each)) for each in body)


def _is_literal(node: ast.expr) -> bool:
    return not any(isinstance(inner, ast.Name) for inner in ast.walk(node))
