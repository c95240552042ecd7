"""Edits of calls: what is called, with what, and calls that are missing or too many."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations

from grader.diagnosis.repair.edits.code import Edit, Node, rule
from grader.diagnosis.repair.edits.scope import ARRAY, ITEMS, NUMBER, NUMERIC, SIZED, TEXT, EditScope
from grader.diagnosis.repair.splices import Splice

_CONFUSED = [  # functions and methods that are taken for one another
    group.split()
    for group in (
        *("min max", "argmin argmax", "max argmax", "min argmin", "minimum maximum", "any all"),
        *("floor ceil round", "int float round", "int str", "sum len", "sum mean prod", "mean median"),
        *("std var", "log log2 log10", "log exp", "sqrt square", "sin cos tan", "zeros ones"),
        *("list tuple set sorted", "sorted reversed", "sort reverse", "sort argsort unique"),
        *("append extend add", "remove pop discard", "index count find", "find rfind", "pop popleft"),
        *("keys values items", "lower upper title capitalize", "strip lstrip rstrip", "copy deepcopy"),
        *("startswith endswith", "isdigit isalpha isalnum", "islower isupper", "split splitlines"),
        *("union intersection difference", "hstack vstack", "ord chr", "size shape", "sum cumsum"),
        "set dict.fromkeys",
    )
]
# Tried early, as a change of sign further up can often undo one too, and would point to the wrong line.
_OPPOSITES = [{"min", "max"}, {"argmin", "argmax"}, {"minimum", "maximum"}, {"any", "all"}]
_KEYWORDS = {
    **dict.fromkeys(["sorted", "sort"], ("reverse=True", "key=len")),
    **dict.fromkeys(["sum", "mean", "std", "var", "argmax", "argmin", "any", "all"], ("axis=0", "axis=1")),
    **dict.fromkeys(["max", "min"], ("axis=0", "axis=1", "key=len", "default=0")),
    **dict.fromkeys(["pop", "get"], ("0",)),
    **dict.fromkeys(["round", "log"], ("2",)),
    "enumerate": ("1",),
    "print": ('end=""', 'sep=""'),
}
_FORGOTTEN = {  # for each sort of value, calls that it often lacks
    NUMERIC: ["abs({})"],
    NUMBER: ["int({})", "str({})", "round({})", "float({})"],
    SIZED: ["len({})"],
    ITEMS: ["list({})", "sorted({})", "tuple({})", "set({})", "sum({})"],
    ITEMS | ARRAY: ["{}.copy()"],
    ARRAY: ["{}.sum()", "{}.mean()", "{}.T"],
    TEXT: ["{}.lower()", "{}.strip()", "{}.upper()", "{}.split()", "int({})", "float({})"],
}


@rule(ast.Call)
def other_function(code: EditScope, node: ast.Call) -> Iterator[Edit]:
    """`min(xs)` becomes `max(xs)`."""
    name = _called(node)
    others = {other: 2.5 for group in _CONFUSED if name in group for other in group}
    others |= {other: 1 for pair in _OPPOSITES if name in pair for other in pair}
    own = code.surroundings.functions
    if isinstance(node.func, ast.Name) and (name in own or code.is_unknown(node.func)):
        others |= {other: 3 for other in own if own[other] == len(node.args)}
    if isinstance(node.func, ast.Attribute):
        members = code.surroundings.namespace.get(code.of(node.func.value))
        known = members or [*dir(list), *dir(str), *dir(dict)]
        if name not in known and not code.sorts(node.func.value) <= ARRAY:
            others |= dict.fromkeys(get_close_matches(name, known, n=2, cutoff=0.75), 2)
    end = code.span(node.func)[1]
    for other, rarity in others.items():
        if other != name and other.isidentifier():
            yield code.splice(node, end - len(name), end, other, rarity)


@rule(ast.Call, ast.Tuple)
def swap_items(code: EditScope, node: ast.Call | ast.Tuple) -> Iterator[Edit]:
    """`divmod(a, b)` becomes `divmod(b, a)`."""
    items = node.args if isinstance(node, ast.Call) else node.elts
    if len(items) > 6:
        return
    for one, other in combinations(items, 2):
        splices = (Splice(*code.span(one), code.of(other)), Splice(*code.span(other), code.of(one)))
        what = "call" if isinstance(node, ast.Call) else "line"
        yield Edit(splices, 3.5, node, f"look at this {what}")


@rule(ast.Call)
def drop_argument(code: EditScope, node: ast.Call) -> Iterator[Edit]:
    """`round(a, 2)` becomes `round(a)`."""
    spans = sorted(code.span(each) for each in [*node.args, *node.keywords])  # type: ignore[arg-type]
    for (_, end_before), (_, end) in zip(spans, spans[1:], strict=False):  # noqa: RUF007
        yield code.splice(node, end_before, end, "", 4)
    if len(spans) == 1 and isinstance(node.func, ast.Attribute):
        yield code.splice(node, *spans[0], "", 4.5)
    if len(node.args) == 2 and _called(node) == "insert":
        yield code.replace(node, f"{code.of(node.func)[:-6]}append({code.of(node.args[1])})", 3.5)


@rule(ast.Call)
def add_argument(code: EditScope, node: ast.Call) -> Iterator[Edit]:
    """`sorted(xs)` becomes `sorted(xs, reverse=True)`."""
    name = _called(node)
    others = dict.fromkeys(_KEYWORDS.get(name, ()), 4.0)
    lacking = code.surroundings.functions.get(name, 0) > len(node.args) + len(node.keywords)
    if lacking or (name in ("append", "pop", "split", "count") and not node.args):
        others |= dict.fromkeys(code.variables(node), 3)
        others |= {f"{each} {sign} 1": 4 for each in code.variables_of(NUMBER, node) for sign in "+-"}
    closing = code.span(node)[1] - 1
    comma = ", " if node.args or node.keywords else ""
    for argument, rarity in others.items():
        yield code.splice(node, closing, closing, comma + argument, rarity)


@rule(ast.Call)
def drop_call(code: EditScope, node: ast.Call) -> Iterator[Edit]:
    """`abs(a)` becomes `a`."""
    if not code.is_value(node):
        return
    for argument in node.args[:2]:
        yield code.replace_by_part(node, argument, 3.5)
    if isinstance(node.func, ast.Attribute):
        yield code.replace_by_part(node, node.func.value, 4)


@rule(ast.Name, ast.Call, ast.Subscript, ast.BinOp, ast.Attribute, ast.ListComp, ast.GeneratorExp)
def add_call(code: EditScope, node: ast.expr) -> Iterator[Edit]:
    """`xs` becomes `sorted(xs)`."""
    if not code.is_value(node):
        return
    sorts = code.sorts(node)
    whole = isinstance(code.parent[node], ast.Return | ast.Assign)
    rarity = 4 if whole else 6
    rarity += 1 if len(sorts) > 2 else 0
    forms = [form for suited, forms in _FORGOTTEN.items() if suited & sorts for form in forms]
    if whole:
        forms += [f"{name}({{}})" for name, count in code.surroundings.functions.items() if count == 1]
    for form in dict.fromkeys(forms):
        inner = code.operand(node) if form.startswith("{") else code.of(node)
        yield code.replace(node, form.format(inner), rarity - 1 if form == "list({})" else rarity)


@rule(ast.Call)
def swap_calls(code: EditScope, node: ast.Call) -> Iterator[Edit]:
    """`len(range(xs))` becomes `range(len(xs))`."""
    match node:
        case ast.Call(ast.Name(outer), [ast.Call(ast.Name(inner), [argument])]):
            yield code.replace(node, f"{inner}({outer}({code.of(argument)}))", 3.5)


@rule(ast.Call)
def new_for_in_place(code: EditScope, node: ast.Call) -> Iterator[Edit]:
    """`xs.sort()` becomes `sorted(xs)`, where its value is used."""
    if isinstance(node.func, ast.Attribute) and code.is_value(node):
        items = code.operand(node.func.value)
        if node.func.attr == "sort":
            yield code.replace(node, f"sorted({', '.join([items, *map(code.of, node.keywords)])})", 0)
        elif node.func.attr == "reverse":
            yield code.replace(node, f"{items}[::-1]", 0)


@rule(ast.Attribute)
def call_the_method(code: EditScope, node: ast.Attribute) -> Iterator[Edit]:
    """`xs.pop` becomes `xs.pop()`."""
    if isinstance(node.ctx, ast.Load) and getattr(code.parent[node], "func", None) is not node:
        alone = isinstance(code.parent[node], ast.Expr)
        yield code.replace(node, f"{code.of(node)}()", 0 if alone else 3.5)


@rule(ast.Call, ast.Subscript)
def other_brackets(code: EditScope, node: ast.Call | ast.Subscript) -> Iterator[Edit]:
    """`xs(0)` becomes `xs[0]`."""
    match node:
        case ast.Call(ast.Name(name), [index]) if name in code.variables(node):
            yield code.replace(node, f"{name}[{code.of(index)}]", 1)
        case ast.Subscript(ast.Attribute() | ast.Name("len" | "range") as owner, index):
            yield code.replace(node, f"{code.of(owner)}({code.of(index)})", 2.5)


def _called(node: Node) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""
