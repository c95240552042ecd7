"""What an expression stands for, through a student's imports and aliases."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import TypeAlias

from grader.rules.scopes import COMPREHENSIONS, Binding, Scope, Site, inner_site, lookup, module_scope
from grader.sandbox.child.recovery import parse
from grader.sandbox.wire import Cell

# A dotted name from outside, such as "numpy.sort"; something that the student defines; or a module of theirs.
Meaning: TypeAlias = str | Binding | Scope

DATA = "<data>"  # an object of a type that is not the student's
ANY_PACKAGE = "*"  # the first part of a name that may come from any of several `import *`
MAX_STEPS = 200  # for one expression; aliases may go round in a circle
_MAKERS = {"list", "dict", "set", "str", "sorted", "tuple", "collections.deque", "collections.defaultdict"}
_LITERALS = (ast.List, ast.Dict, ast.Set, ast.Tuple, ast.JoinedStr, *COMPREHENSIONS)


class StudentCode:
    """A student's files, each parsed when it is first needed."""

    def __init__(self, modules: Mapping[str, list[Cell]], script: str | None) -> None:
        self._modules, self._script = modules, script
        self._scopes: dict[str, Scope] = {}
        self._classes: dict[ast.AST, Site] = {}
        self._steps = 0

    def module(self, file: str) -> Scope:
        if file not in self._scopes:
            self._scopes[file] = module_scope(file, self._modules.get(file, []), file == self._script)
        return self._scopes[file]

    def inside_class(self, binding: Binding) -> Site:
        assert binding.code
        if binding.code not in self._classes:
            self._classes[binding.code] = inner_site(binding.code, binding.site, binding)
        return self._classes[binding.code]

    def meanings(self, node: ast.AST, site: Site) -> list[Meaning]:
        """All that it may stand for, with the aliases on the way. An instance stands for its class."""
        self._steps = 0
        return self._of(node, site)

    def _of(self, node: ast.AST, site: Site) -> list[Meaning]:
        self._steps += 1
        if self._steps > MAX_STEPS:
            return []
        match spelled_out(node):
            case ast.Name(id=name):
                return self._named(name, site)
            case ast.Attribute(value=value, attr=name):
                return [found for owner in self._of(value, site) for found in self._member(owner, name)]
            case ast.Call() as call:
                return self._made_by(call, site)
            case ast.Constant(value=str()):
                return [DATA]
        return [DATA] if isinstance(node, _LITERALS) else []

    def _named(self, name: str, site: Site) -> list[Meaning]:
        if name == "__builtins__":
            return ["builtins"]
        if bindings := lookup(name, site):
            return self._followed(bindings)
        stars = [each.imported[:-2] for each in self.module(site.scope.file).bindings.get("*", []) if each.imported]
        modules = [module for star in stars for module in self._imported(star, site.scope.file)]
        if own := [found for module in modules if isinstance(module, Scope) for found in self._member(module, name)]:
            return own
        packages = [module for module in modules if isinstance(module, str)]
        if hasattr(builtins, name):
            return [name]
        return [f"{packages[0] if len(packages) == 1 else ANY_PACKAGE}.{name}"] if packages else []

    def _followed(self, bindings: list[Binding]) -> list[Meaning]:
        found: list[Meaning] = []
        for binding in bindings:
            if binding.imported:
                found += self._imported(binding.imported, binding.site.scope.file)
            else:
                found.append(binding.instance_of or binding)
                found += self._of(binding.value, binding.site) if binding.value else []
        return found

    def _member(self, owner: Meaning, name: str) -> list[Meaning]:
        self._steps += 1
        if self._steps > MAX_STEPS or owner == DATA:
            return []
        if isinstance(owner, str):
            return [name if owner == "builtins" else f"{owner}.{name}"]
        if isinstance(owner, Scope):
            submodule = self._own_module(f"{owner.file.removesuffix('/__init__.py')}/{name}")
            is_bound = name in owner.bindings or "*" in owner.bindings
            return [*submodule, *(self._named(name, Site(owner)) if is_bound else [])]
        if not isinstance(owner.code, ast.ClassDef):
            return []
        inside = self.inside_class(owner)
        if name in inside.scope.bindings:
            return self._followed(inside.scope.bindings[name])
        bases = [base for each in owner.code.bases for base in self._of(each, owner.site)]
        found = [each for base in bases if not isinstance(base, str) for each in self._member(base, name)]
        return found + [each for value in _fields(owner.code)[name] for each in self._of(value, inside) if each == DATA]

    def _made_by(self, call: ast.Call, site: Site) -> list[Meaning]:
        made: list[Meaning] = []
        for callee in self._of(call.func, site):
            if isinstance(callee, Binding) and isinstance(callee.code, ast.ClassDef):
                made.append(callee)
            elif callee in ("__import__", "importlib.import_module"):
                match call.args:
                    case [ast.Constant(value=str(module)), *_]:
                        made += self._imported(module, site.scope.file)
            elif isinstance(callee, str) and (callee in _MAKERS or callee.rpartition(".")[2][:1].isupper()):
                made.append(DATA)
        return made

    def _imported(self, dotted: str, importer: str) -> list[Meaning]:
        parts = dotted.lstrip(".").split(".")
        if level := len(dotted) - len(dotted.lstrip(".")):
            parts = [*importer.split("/")[:-level], *filter(None, parts)]
        if not parts or not (found := self._own_module(self._short_names.get(parts[0], parts[0]))):
            return [dotted.removeprefix("builtins.")]
        for part in parts[1:]:
            found = [member for owner in found for member in self._member(owner, part)]
        return found

    def _own_module(self, path: str) -> list[Meaning]:
        if f"{path}.py" in self._modules:
            return [self.module(f"{path}.py")]
        is_package = any(file.startswith(f"{path}/") for file in self._modules)
        return [self.module(f"{path}/__init__.py")] if is_package else []

    @cached_property
    def _short_names(self) -> dict[str, str]:
        """After `sys.path.append("lib")`, lib/tools.py is `tools`."""
        paths = sorted((file.removesuffix(".py") for file in self._modules), key=lambda path: -path.count("/"))
        return {path.rpartition("/")[2]: path for path in paths}


def spelled_out(node: ast.AST) -> ast.AST:
    """`getattr(x, "sort")` as `x.sort`, and so for the other ways to write a name as a string."""
    plain: ast.AST
    match node:
        case ast.Call(func=ast.Name(id="getattr"), args=[owner, ast.Constant(value=str(name)), *_]):
            plain = ast.Attribute(owner, name, ast.Load())
        case ast.Subscript(value=ast.Call(func=ast.Name(id="globals")), slice=ast.Constant(value=str(name))):
            plain = ast.Name(name, ast.Load())
        case ast.Subscript(
            value=ast.Attribute(value=owner, attr="__dict__")
            | ast.Call(func=ast.Name(id="vars"), args=[owner])
            | (ast.Name(id="__builtins__") as owner),
            slice=ast.Constant(value=str(name)),
        ):
            plain = ast.Attribute(owner, name, ast.Load())
        case ast.Call(func=ast.Name(id="eval" | "exec"), args=[ast.Constant(value=str(source)), *_]):
            statements = parse(source.strip())
            if isinstance(statements, SyntaxError):
                return node
            plain = ast.Module([ast.Expr(node.func), *statements], [])
            for each in ast.walk(plain):
                ast.copy_location(each, node)
        case _:
            return node
    return ast.copy_location(plain, node)


def _fields(definition: ast.ClassDef) -> dict[str, list[ast.expr]]:
    """What the methods of a class assign to each attribute."""
    values = defaultdict(list)
    for node in ast.walk(definition):
        match node:
            case ast.Assign(targets=[ast.Attribute(attr=name)], value=value):
                values[name].append(value)
            case ast.AnnAssign(target=ast.Attribute(attr=name), value=ast.expr() as value):
                values[name].append(value)
    return values
