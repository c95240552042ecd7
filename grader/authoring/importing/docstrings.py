"""Splits a solution with examples in its docstrings into what students write and what they are given."""

import ast
import re
from collections.abc import Iterable

from grader.authoring.importing.cell_tests import bound_by
from grader.bridge.reads import names_in_examples, names_read

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_MARK = re.compile(r"(?i)YOUR CODE HERE|BEGIN (?:SOLUTION|PROBLEM)")


class Documented:
    def __init__(self, source: str) -> None:
        self._lines = re.split(r"\r\n?|\n", source)
        self._statements = [each for each in ast.parse(source).body if not _is_main_block(each)]
        definitions = [each for each in self._statements if isinstance(each, Definition)]
        uses = {each: names_in_examples("\n\n".join(examples_of(each))) for each in definitions if examples_of(each)}
        self._to_write = {each for each in definitions if self._is_marked(each)}
        # Where marks show what students write, an unmarked definition that others' examples need is a helper.
        needed = {name for each in self._to_write for name in uses.get(each, ())}
        helpers = self._reached(needed)
        self._to_write |= {each for each in uses if each not in helpers}
        self.exercises = [each for each in uses if self._to_write & self._reached({each.name, *uses[each]})]
        self._kept = self._to_write | self._reached(name for each in self.exercises for name in uses[each])

    def is_given(self, definition: Definition) -> bool:
        return definition not in self._to_write

    @property
    def given(self) -> list[str]:
        """The names whose definitions the starter has in full."""
        return self._names(self._kept - self._to_write)

    @property
    def withheld(self) -> list[str]:
        return self._names(set(self._statements) - self._kept)

    def starter(self) -> str:
        return "\n\n\n".join(self._for_students(each) for each in self._statements if each in self._kept) + "\n"

    def _names(self, statements: set[ast.stmt]) -> list[str]:
        own = [each for each in self._statements if each in statements and isinstance(each, Definition | ast.Assign)]
        return list(dict.fromkeys(name for each in own for name in sorted(bound_by(each))))

    def _reached(self, names: Iterable[str]) -> set[ast.stmt]:
        """The statements that set these names, and those that the students' version of them needs."""
        wanted, found = {*names, "*"}, set[ast.stmt]()
        while new := [each for each in self._statements if each not in found and wanted & _set_by(each)]:
            found.update(new)
            wanted.update(*(names_read(self._for_students(each)) for each in new))
        return found

    def _for_students(self, statement: ast.stmt) -> str:
        if statement not in self._to_write:
            return self._text(statement) if isinstance(statement, Definition) else ast.unparse(statement)
        copy = ast.parse(ast.unparse(statement)).body[0]
        self._blank(copy, statement)
        return ast.unparse(copy)

    def _blank(self, copy: ast.stmt, original: ast.stmt) -> None:
        """Of a class with marks, only the marked methods lose their bodies. One with none keeps only its stubs."""
        assert isinstance(copy, Definition)
        assert isinstance(original, Definition)
        docstring = copy.body[:1] if ast.get_docstring(copy) is not None else []
        if not isinstance(copy, ast.ClassDef):
            copy.body = [*docstring, *ast.parse("raise NotImplementedError").body]
            return
        members = [each for each in zip(copy.body, original.body, strict=True) if isinstance(each[1], Definition)]
        marked = [each for each in members if self._is_marked(each[1])]
        for member in marked or members:
            self._blank(*member)
        if not marked:
            copy.body = [*docstring, *(member for member, _ in members)] or [ast.Pass()]

    def _is_marked(self, statement: ast.stmt) -> bool:
        return bool(_MARK.search(self._text(statement)))

    def _text(self, statement: ast.stmt) -> str:
        first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
        return "\n".join(self._lines[first - 1 : statement.end_lineno])


def examples_of(definition: Definition) -> list[str]:
    """Its docstring and those within it, if they have examples."""
    inner = [node for node in ast.walk(definition) if isinstance(node, Definition)]
    return [text for node in inner if ">>> " in (text := ast.get_docstring(node) or "")]


def _set_by(statement: ast.stmt) -> set[str]:
    """With the names whose values it may change, as `TABLE[1] = 2` and `TABLE.update(more)` do."""
    names = bound_by(statement)
    for node in () if isinstance(statement, Definition) else ast.walk(statement):
        match node:
            case (
                ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                names.add(name)
    return names


def _is_main_block(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)
