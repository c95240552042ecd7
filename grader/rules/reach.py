"""Walks the code that an exercise reaches, and notes all that it uses."""

import ast
from collections import defaultdict, deque
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from grader.rules.meanings import DATA, StudentCode, spelled_out
from grader.rules.model import TEXT_METHODS
from grader.rules.scopes import COMPREHENSIONS, DEFINITIONS, FUNCTIONS, Binding, Site, body_of, inner_site
from grader.sandbox.wire import Place

_CONSTRUCTS: dict[type, list[str]] = {
    ast.For: ["loop", "for"],
    ast.AsyncFor: ["loop", "for"],
    ast.While: ["loop", "while"],
    ast.Global: ["global"],
    ast.Lambda: ["lambda"],
    **{kind: ["comprehension"] for kind in COMPREHENSIONS},
}
_COMMON_METHODS = {name for kind in (list, dict, set, str, deque) for name in dir(kind)}


class Use(NamedTuple):
    word: str  # "<loop>", ".sort" or "numpy.sort"
    place: Place
    is_sure: bool = True  # doubt favours the student: it meets a `require`, and breaks no `forbid`


class _Call(NamedTuple):
    caller: ast.AST | None
    callee: ast.AST
    place: Place
    is_sure: bool = True


class _Mention(NamedTuple):
    """An attribute of an object whose type the source does not tell."""

    name: str
    caller: ast.AST | None
    place: Place


class Reach:
    """`methods` are those that the exercise itself calls; None for any."""

    def __init__(self, code: StudentCode, methods: frozenset[str] | None) -> None:
        self._code = code
        self._called = None if methods is None else set(methods)
        self._seen: set[ast.AST] = set()
        self._waiting: deque[Binding] = deque()
        self._methods: dict[str, list[Binding]] = defaultdict(list)  # of the classes that are reached
        self._fields: set[str] = set()  # the attributes that the code sets
        self._owners: set[ast.AST] = set()  # each `f` of an `f.cache`, which is no call of `f`
        self._uses: list[Use] = []
        self._calls: list[_Call] = []
        self._mentions: list[_Mention] = []

    def uses_from(self, starts: list[Binding]) -> list[Use]:
        for binding in starts:
            self._reach(binding)
        while self._waiting:
            while self._waiting:
                self._walk(self._waiting.popleft())
            self._reach_methods()
        self._settle_mentions()
        return [*self._uses, *self._recursion(surely=True), *self._recursion(surely=False)]

    def _reach(self, binding: Binding) -> None:
        if binding.code and binding.code not in self._seen:
            self._seen.add(binding.code)
            self._waiting.append(binding)

    def _reach_methods(self) -> None:
        mentioned = {mention.name for mention in self._mentions}
        if any(use.word in ("str", "repr", "format") for use in self._uses):
            mentioned |= TEXT_METHODS
        for name, methods in self._methods.items():
            is_implicit = name.endswith("__") and name not in TEXT_METHODS
            if self._called is None or name in self._called or name in mentioned or is_implicit:
                for method in methods:
                    self._reach(method)

    def _walk(self, start: Binding) -> None:
        """With a stack of its own, as an expression may be nested deeper than Python's."""
        assert start.code
        waiting: list[tuple[ast.AST, Site, ast.AST | None]] = [(start.code, start.site, None)]
        while waiting:
            node, site, caller = waiting.pop()
            if isinstance(node, DEFINITIONS) and node is not start.code:
                continue  # it is reached through its name, or not at all
            node = spelled_out(node)
            self._note(node, site, caller)
            if isinstance(node, ast.ClassDef):
                inside = self._code.inside_class(start)
                for name, bindings in inside.scope.bindings.items():
                    self._methods[name] += [each for each in bindings if each.code]
            elif isinstance(node, (*FUNCTIONS, *COMPREHENSIONS)):
                inside = inner_site(node, site)
            else:
                waiting += [(child, site, caller) for child in reversed(_children(node))]
                continue
            within = caller
            if isinstance(node, FUNCTIONS):
                within = node if caller is None or not isinstance(node, ast.Lambda) else caller
            waiting += [(child, inside, within) for child in reversed(_until_return(body_of(node)))]
            waiting += [(child, site, caller) for child in _heading(node)]

    def _note(self, node: ast.AST, site: Site, caller: ast.AST | None) -> None:
        place = site.place(node)
        self._uses += [Use(f"<{word}>", place) for word in _CONSTRUCTS.get(type(node), [])]
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            node = ast.Name(node.target.id, ast.Load())
        if isinstance(node, ast.Attribute):
            self._owners.add(node.value)
            if not isinstance(node.ctx, ast.Load):
                self._fields.add(node.attr)
        if not isinstance(node, ast.Name | ast.Attribute | ast.Call) or isinstance(getattr(node, "ctx", 0), ast.Store):
            return
        meanings = self._code.meanings(node, site)
        for meaning in meanings:
            if isinstance(meaning, str) and meaning != DATA:
                self._uses.append(Use(meaning, place))
                self._note_special_method(meaning, caller, place)
            elif isinstance(meaning, Binding):
                self._reach(meaning)
                callee = meaning.value if isinstance(meaning.value, ast.Lambda) else meaning.code
                if isinstance(callee, FUNCTIONS) and node not in self._owners:
                    self._calls.append(_Call(caller, callee, place))
        if isinstance(node, ast.Attribute) and not meanings:
            self._note_attribute(node, site, caller)

    def _note_special_method(self, name: str, caller: ast.AST | None, place: Place) -> None:
        """`len(self.rest)` in `__len__` is likely to be recursion."""
        if caller and getattr(caller, "name", "") == f"__{name}__":
            self._calls.append(_Call(caller, caller, place, is_sure=False))

    def _note_attribute(self, node: ast.Attribute, site: Site, caller: ast.AST | None) -> None:
        place = site.place(node)
        if DATA in self._code.meanings(node.value, site):
            self._uses.append(Use(f".{node.attr}", place))
        else:
            is_parents = isinstance(node.value, ast.Call) and getattr(node.value.func, "id", "") == "super"
            self._mentions.append(_Mention(node.attr, None if is_parents else caller, place))

    def _settle_mentions(self) -> None:
        """`node.insert` may be the student's own method, if they have one of that name."""
        for name, caller, place in self._mentions:
            own = self._methods.get(name, [])
            self._uses.append(Use(f".{name}", place, is_sure=not own and name not in self._fields))
            is_sure = len(own) == 1 and name not in _COMMON_METHODS
            self._calls += [_Call(caller, method.code, place, is_sure) for method in own if method.code]

    def _recursion(self, surely: bool) -> Iterator[Use]:
        calls = {(call.caller, call.callee): call for call in reversed(self._calls) if call.is_sure or not surely}
        graph: TopologicalSorter[ast.AST | None] = TopologicalSorter()
        for caller, callee in calls:
            graph.add(callee, caller)
        try:
            graph.prepare()
        except CycleError as error:
            cycle = error.args[1]
            yield Use("<recursion>", calls[cycle[-2], cycle[-1]].place, surely)


def _heading(node: ast.AST) -> list[ast.expr]:
    """What a definition evaluates outside its own scope. Annotations do no work."""
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *node.bases]
    if isinstance(node, FUNCTIONS):
        return [*getattr(node, "decorator_list", []), *node.args.defaults, *filter(None, node.args.kw_defaults)]
    return []


def _children(node: ast.AST) -> list[ast.AST]:
    """Those that can run."""
    match node:
        case ast.If(test=ast.Constant(value=value)):
            return list(node.body if value else node.orelse)
        case ast.AnnAssign(target=target, value=value):
            return [target, value] if value else []
    return list(ast.iter_child_nodes(node))


def _until_return(body: list[ast.AST]) -> list[ast.AST]:
    ends = [index for index, statement in enumerate(body) if isinstance(statement, ast.Return)]
    return body[: ends[0] + 1] if ends else body
