"""The small edits that the search tries, a module for each family. None knows any subject.

To add one, write a function under `@rule` in its family, with an example in its docstring.
"""

import ast
from collections.abc import Collection, Iterator

from grader.diagnosis.repair.edits import calls, conditions, indexes, missing, moves, operators, statements, values
from grader.diagnosis.repair.edits.code import Edit, Rule
from grader.diagnosis.repair.edits.scope import EditScope
from grader.diagnosis.repair.stubs import does_work

FAMILIES = (conditions, operators, values, indexes, calls, statements, missing, moves)
RULES = [each for family in FAMILIES for each in vars(family).values() if isinstance(each, Rule)]
_RULES_FOR = {
    node_type: [each for each in RULES if node_type in each.types] for rule in RULES for node_type in rule.types
}


def edits_of(code: EditScope, given: Collection[str] = (), only: str | None = None) -> Iterator[tuple[str, Edit]]:
    """Each edit with its rule's name. Stubs, and definitions whose dump is `given`, have none."""
    for node in _editable(code, code.tree, given):
        for rule in _RULES_FOR.get(type(node), ()):
            name = rule.edits.__name__
            if only in (None, name):
                for edit in rule.edits(code, node):
                    yield name, edit


def _editable(code: EditScope, node: ast.AST, given: Collection[str]) -> Iterator[ast.AST]:
    if given and isinstance(node, ast.Module | ast.FunctionDef) and ast.dump(node) in given:
        return
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() if not does_work(node.body):
            return
        case ast.Expr(ast.Constant()) | ast.Assert() | ast.arg() | ast.pattern():
            return
        case ast.JoinedStr(parts):
            # Before Python 3.12, places inside an f-string are right only if it is one plain line.
            for part in parts:
                if isinstance(part, ast.FormattedValue) and _is_well_placed(code, part.value):
                    yield from _editable(code, part.value, given)
            return
    yield node
    if isinstance(node, ast.Raise):
        return
    annotations = (getattr(node, "annotation", None), getattr(node, "returns", None))
    for child in ast.iter_child_nodes(node):
        if child not in annotations and not isinstance(child, ast.expr_context):
            yield from _editable(code, child, given)


def _is_well_placed(code: EditScope, node: ast.expr) -> bool:
    try:
        return ast.dump(ast.parse(code.of(node), mode="eval").body) == ast.dump(node)
    except (SyntaxError, IndexError):
        return False
