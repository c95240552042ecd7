"""Where each name in a student's code gets its value."""

from __future__ import annotations

import ast
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from grader.sandbox.child.recovery import parse, recover
from grader.sandbox.wire import Cell, Place

END = sys.maxsize  # functions are called once the whole file has run
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCRIPT_TESTS = ("__name__ == '__main__'", "'__main__' == __name__")


@dataclass(eq=False)
class Scope:
    """A module, class, function or comprehension."""

    file: str
    parent: Scope | None = None
    of_class: Binding | None = None
    bindings: dict[str, list[Binding]] = field(default_factory=lambda: defaultdict(list))
    statements: list[Binding] = field(default_factory=list)  # a module's, in order


@dataclass(frozen=True)
class Site:
    """Where some code stands."""

    scope: Scope
    cell: int | None = None
    position: int = END  # among the top-level statements

    def place(self, node: ast.AST) -> Place:
        return Place(self.scope.file, getattr(node, "lineno", 1), self.cell)


@dataclass(frozen=True, eq=False)
class Binding:
    """One way in which a name gets its value, or has it changed."""

    site: Site
    code: ast.AST | None = None  # what is reached through the name, and in no other way
    value: ast.expr | None = None  # if it is a plain assignment
    imported: str | None = None  # a dotted name, with a relative import's leading dots
    instance_of: Binding | None = None  # for `self`
    is_certain: bool = False  # so no earlier binding counts
    is_change: bool = False  # such as `table.sort()` or `table[key] = value`


def module_scope(file: str, cells: Iterable[Cell], is_script: bool) -> Scope:
    scope = Scope(file)
    for cell in cells:
        for statement, is_certain in _flattened(_statements(cell.text), is_script):
            site = Site(scope, cell.number, len(scope.statements))
            scope.statements.append(Binding(site, statement))
            is_loop = isinstance(statement, ast.For | ast.While)
            for name, binding in _bindings([statement], site):
                replaces = is_certain and not is_loop and not binding.is_change
                scope.bindings[name].append(replace(binding, code=binding.code or statement, is_certain=replaces))
            for node in ast.walk(statement):
                for name in node.names if isinstance(node, ast.Global) else ():
                    scope.bindings[name].append(Binding(site))
    return scope


def inner_site(node: ast.AST, site: Site, of_class: Binding | None = None) -> Site:
    """The inside of a function, class or comprehension that stands at `site`."""
    scope = Scope(site.scope.file, site.scope, of_class)
    inner = Site(scope, site.cell, END if isinstance(node, FUNCTIONS) else site.position)
    if isinstance(node, FUNCTIONS):
        is_static = "staticmethod" in map(ast.unparse, getattr(node, "decorator_list", []))
        first = [] if is_static else [*node.args.posonlyargs, *node.args.args][:1]
        for argument in ast.iter_child_nodes(node.args):
            if isinstance(argument, ast.arg):
                owner = site.scope.of_class if argument in first else None
                scope.bindings[argument.arg].append(Binding(inner, instance_of=owner))
    body = body_of(node)
    outer = {name for each in _own_nodes(body) if isinstance(each, ast.Global | ast.Nonlocal) for name in each.names}
    for name, binding in _bindings(body, inner):
        if name not in outer and not binding.is_change:
            scope.bindings[name].append(binding)
    return inner


def body_of(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, DEFINITIONS):
        return list(node.body)
    return [node.body] if isinstance(node, ast.Lambda) else list(ast.iter_child_nodes(node))


def lookup(name: str, site: Site) -> list[Binding]:
    """Those in force at `site`. There are none for a builtin."""
    scope = site.scope
    while scope.parent:
        is_visible = scope is site.scope or not scope.of_class
        if is_visible and name in scope.bindings:
            return scope.bindings[name]
        scope = scope.parent
    found = []
    for binding in reversed(scope.bindings.get(name, [])):
        position = binding.site.position
        if position < site.position or (position == site.position and isinstance(binding.code, ast.For | ast.While)):
            found.append(binding)
            if binding.is_certain:
                break
    # A trial call of `np.sort(x)` changes no `np`.
    sources = [binding for binding in found if not binding.is_change]
    if all(binding.imported or isinstance(binding.code, DEFINITIONS) for binding in sources):
        return sources + [each for each in found if sources and each.is_change and isinstance(each.code, ast.Assign)]
    return found


def _statements(source: str) -> list[ast.stmt]:
    """As the sandbox loads them: a syntax error costs only its own block."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        whole = parse(source)
        if isinstance(whole, list):
            return whole
        return [each for each in recover(source.split("\n")) if isinstance(each, ast.stmt)]


def _flattened(statements: list[ast.stmt], is_script: bool) -> Iterator[tuple[ast.stmt, bool]]:
    """Each with whether it always runs. Blocks are opened up, so that a name brings only its own lines."""
    waiting = [(statement, True) for statement in reversed(statements)]
    while waiting:
        statement, is_certain = waiting.pop()
        inside: list[ast.stmt] = []
        if isinstance(statement, ast.If):
            is_skipped = not is_script and ast.unparse(statement.test) in _SCRIPT_TESTS
            test = ast.copy_location(ast.Expr(statement.test), statement)
            inside = statement.orelse if is_skipped else [test, *statement.body, *statement.orelse]
        elif isinstance(statement, ast.Try):
            handlers = [line for handler in statement.handlers for line in handler.body]
            inside = [*statement.body, *handlers, *statement.orelse, *statement.finalbody]
        else:
            yield statement, is_certain
        waiting += [(each, False) for each in reversed(inside)]


def _own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Without the insides of the scopes that are nested in them."""
    waiting = list(nodes)
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)):
            waiting += ast.iter_child_nodes(node)


def _bindings(nodes: Iterable[ast.AST], site: Site) -> Iterator[tuple[str, Binding]]:
    values: dict[ast.AST, ast.expr | None] = {}  # by the target that gets it
    for node in _own_nodes(nodes):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name, Binding(site, code=node)
            case ast.Import(names=names):
                for alias in names:
                    package = alias.name.partition(".")[0]
                    yield alias.asname or package, Binding(site, imported=alias.name if alias.asname else package)
            case ast.ImportFrom(module=module, names=names, level=level):
                prefix = "." * level + (f"{module}." if module else "")
                for alias in names:
                    yield alias.asname or alias.name, Binding(site, imported=prefix + alias.name)
            case ast.Assign(targets=targets, value=value):
                values.update(dict.fromkeys(targets, value))
            case ast.AnnAssign() | ast.NamedExpr():
                values[node.target] = node.value
            case ast.Name(id=name, ctx=ast.Store()):
                yield name, Binding(site, value=values.get(node))
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                yield name, Binding(site)
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                yield from _changed(node, site)
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                yield from _changed(method, site)


def _changed(node: ast.expr, site: Site) -> Iterator[tuple[str, Binding]]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id, Binding(site, is_change=True)
