"""What the reference's source says: which names it defines, and what each of them needs."""

import ast
from collections.abc import Iterable

from grader.sandbox.statements import Broken, bound_names, split


def names_in(node: ast.AST) -> list[str]:
    return list(dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name)))


class Outline:
    def __init__(self, source: str) -> None:
        self._statements = [statement for statement in split(source) if not isinstance(statement, Broken)]
        self._binds = [_bound(statement) for statement in self._statements]
        self._needs = [names_in(statement) for statement in self._statements]
        self.defined = {name for statement in self._statements for name in bound_names(statement)}

    def reach(self, names: Iterable[str]) -> set[str]:
        """`names`, and every name that they need in turn."""
        found = set(names)
        while True:
            needed = {name for index in self._defining(found) for name in self._needs[index]}
            if needed <= found:
                return found
            found |= needed

    def extract(self, name: str) -> str:
        """Source that defines `name` and nothing that it can do without."""
        return "\n".join(ast.unparse(self._statements[index]) for index in self._defining(self.reach([name])))

    def signature(self, name: str) -> str:
        for node in reversed(self._statements):
            if isinstance(node, ast.FunctionDef) and node.name == name:
                return f"{name}({', '.join(each.arg for each in node.args.posonlyargs + node.args.args)})"
        return name

    def imports(self) -> list[str]:
        nodes = [node for statement in self._statements for node in ast.walk(statement)]
        modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        return modules + [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]

    def _defining(self, names: set[str]) -> list[int]:
        return [index for index, bound in enumerate(self._binds) if "*" in bound or names & bound]


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
        return {"*"}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    if isinstance(statement, ast.Try):
        return {name for inner in statement.body for name in _bound(inner)}
    return set(bound_names(statement))
