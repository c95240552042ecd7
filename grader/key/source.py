"""What the reference's source says: which names it defines, and what each of them needs."""

import ast
import copy
import dis
from collections.abc import Collection, Iterable, Iterator, Mapping
from types import CodeType

from grader.sandbox.wire import heading_in

_UNNAMED = "(no name)"  # what a statement that sets no name is said to set
_DRAWING = ("plot", "hist", "boxplot")  # pandas' methods that draw a table and leave it as it is
_READS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_WRITES = ("STORE_NAME", "STORE_GLOBAL")
_SCRIPT_TESTS = ("__name__ == '__main__'", "'__main__' == __name__")


def globals_read(source: str | ast.Module) -> list[str]:
    """Without parameters and local variables, which may well be named like a function."""
    return list(dict.fromkeys(_operands(_compiled(source), _READS)))


def globals_written(source: str | ast.Module) -> set[str]:
    return set(_operands(_compiled(source), _WRITES))


class Outline:
    def __init__(self, source: str, neighbours: Mapping[str, str]) -> None:
        """`neighbours` has the source of the author's other modules, by the name that imports them."""
        self._neighbours = neighbours
        self._statements = [
            statement
            for statement in ast.parse(source).body
            if not (isinstance(statement, ast.If) and ast.unparse(statement.test) in _SCRIPT_TESTS)
        ]
        alone = [ast.Module([statement], []) for statement in self._statements]
        written = [globals_written(module) for module in alone]
        pairs = list(zip(self._statements, written, strict=True))
        self.defined = {name for each, names in pairs if not _is_import(each) for name in names}
        self._binds = [{"*"} if _is_for_all(each) else names | (self.defined & _changed(each)) for each, names in pairs]
        self._needs = [globals_read(module) for module in alone]

    def reach(self, names: Iterable[str]) -> set[str]:
        """`names`, and every name that they need in turn."""
        found = set(names)
        if any(map(heading_in, found)):  # any statement may bear on a figure that a cell draws
            found |= {*self.defined, _UNNAMED}
        while True:
            needed = {name for index in self._defining(found) for name in self._needs[index]}
            if needed <= found:
                return found
            found |= needed

    def extract(self, *names: str) -> str:
        """Source that defines `names` and nothing that they can do without. It needs no file of the author's."""
        module = ast.Module([self._statements[index] for index in self._defining(self.reach(names))], [])
        words = {getattr(node, field, "") for node in ast.walk(module) for field in ("id", "attr")}
        inlined = _Inliner(self._neighbours, {*names, *words}).visit(copy.deepcopy(module))
        return ast.unparse(inlined)

    def signature(self, name: str, calls: Iterable[ast.Call] | None = None) -> str:
        """An optional parameter that none of the `calls` passes is the reference's own business.

        None stands for calls that are not known.
        """
        for node in reversed(self._statements):
            if isinstance(node, ast.FunctionDef) and node.name == name:
                own_calls = None if calls is None else [call for call in calls if ast.unparse(call.func) == name]
                return f"{name}({', '.join(_parameters(node.args, own_calls))})"
        return name

    def bound_on(self, first: int, last: int) -> set[str]:
        """The names that the statements on these lines set. One that sets none, such as a seeding, may bear on all."""
        bound: set[str] = set()
        for statement, names in zip(self._statements, self._binds, strict=True):
            start = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
            if start <= last and first <= (statement.end_lineno or start):
                bound |= names - {"*"}
        return bound or {*self.defined, _UNNAMED}

    def only_called(self, names: Collection[str]) -> bool:
        """Whether they are plain functions, and so is all that needs them: then nothing holds on to their work."""
        if _UNNAMED in names:
            return False
        affected = set(names)
        while True:
            rows = zip(self._statements, self._binds, self._needs, strict=True)
            users = [(each, bound) for each, bound, needs in rows if affected & {*bound, *needs}]
            if not all(_is_plain_function(statement) for statement, _ in users):
                return False
            found = {name for _, bound in users for name in bound}
            if found <= affected:
                return True
            affected |= found

    def imports(self) -> list[str]:
        nodes = [node for statement in self._statements for node in ast.walk(statement)]
        modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        return modules + [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]

    def _defining(self, names: set[str]) -> list[int]:
        return [index for index, bound in enumerate(self._binds) if "*" in bound or names & bound]


class _Inliner(ast.NodeTransformer):
    """Puts the `wanted` part of each of the author's modules in the place of its import: a child cannot read them."""

    def __init__(self, neighbours: Mapping[str, str], wanted: set[str]) -> None:
        self._neighbours, self._wanted = neighbours, wanted

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant("solution.py") if node.id == "__file__" else node  # data files are in the working folder

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        lines = [
            f"{alias.asname or alias.name} = {self._module(alias.name, self._wanted)}"
            if alias.name in self._neighbours
            else f"import {ast.unparse(alias)}"
            for alias in node.names
        ]
        return ast.parse("\n".join(lines)).body

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if node.module is None or node.module not in self._neighbours:
            return [node]
        if node.names[0].name == "*":
            return ast.parse(f"globals().update(vars({self._module(node.module, self._wanted)}))").body
        taken = {alias.asname or alias.name: alias.name for alias in node.names}
        taken = {name: original for name, original in taken.items() if name in self._wanted}
        module = self._module(node.module, taken.values())
        line = f"{', '.join(taken)} = __import__('operator').attrgetter(*{list(taken.values())})({module})"
        return ast.parse(line if taken else "pass").body

    def _module(self, name: str, wanted: Iterable[str]) -> str:
        others = {other: source for other, source in self._neighbours.items() if other != name}
        source = Outline(self._neighbours[name], others).extract(*wanted)
        return f"(lambda m: exec({source!r}, vars(m)) or m)(__import__('types').ModuleType('builtins'))"


def _parameters(arguments: ast.arguments, calls: list[ast.Call] | None) -> Iterator[str]:
    positional = arguments.posonlyargs + arguments.args

    def is_passed(parameter: ast.arg) -> bool:
        if calls is None or any(word.arg in (parameter.arg, None) for call in calls for word in call.keywords):
            return True
        if any(isinstance(argument, ast.Starred) for call in calls for argument in call.args):
            return True
        return any(parameter in positional[: len(call.args)] for call in calls)

    def listed(parameters: list[ast.arg], defaults: list[ast.expr | None]) -> Iterator[str]:
        for each, default in zip(parameters, defaults, strict=True):
            if default is None:
                yield each.arg
            elif is_passed(each):
                is_literal = not any(isinstance(node, ast.Name) for node in ast.walk(default))
                yield f"{each.arg}={ast.unparse(default) if is_literal else '...'}"

    required: list[ast.expr | None] = [None] * (len(positional) - len(arguments.defaults))
    yield from listed(positional, [*required, *arguments.defaults])
    by_keyword = list(listed(arguments.kwonlyargs, arguments.kw_defaults))
    if arguments.vararg or by_keyword:
        yield f"*{arguments.vararg.arg if arguments.vararg else ''}"
    yield from by_keyword
    if arguments.kwarg:
        yield f"**{arguments.kwarg.arg}"


def _compiled(source: str | ast.Module) -> CodeType:
    return compile(source.strip() if isinstance(source, str) else source, "<reference>", "exec")


def _operands(code: CodeType, operations: tuple[str, ...], top: bool = True) -> Iterator[str]:
    for each in dis.get_instructions(code):
        if each.opname in operations and (top or each.opname != "STORE_NAME"):  # that one makes a class's member
            yield each.argval
        elif isinstance(each.argval, CodeType):
            yield from _operands(each.argval, operations, top=False)


def _is_plain_function(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.FunctionDef) or statement.decorator_list:
        return False
    defaults = filter(None, [*statement.args.defaults, *statement.args.kw_defaults])
    return not any(isinstance(node, ast.Name) for default in defaults for node in ast.walk(default))


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _is_for_all(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and (
        statement.module == "__future__" or statement.names[0].name == "*"
    )


def _changed(node: ast.AST) -> set[str]:
    """What a statement fills in place, as `TABLE[key] = 1` and `ROWS.append(row)` do."""
    target: ast.expr | None = None
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return set()
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            target = node
        case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
            target = method
    while isinstance(target, ast.Subscript | ast.Attribute | ast.Call):
        if isinstance(target, ast.Attribute) and target.attr in _DRAWING:
            return set()
        target = target.func if isinstance(target, ast.Call) else target.value
    return {target.id} if isinstance(target, ast.Name) else set().union(*map(_changed, ast.iter_child_nodes(node)))
