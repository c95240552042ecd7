"""Edits that add a statement which was left out."""

import ast
from collections.abc import Iterator
from itertools import permutations

from msgspec.structs import replace

from grader.diagnosis.repair.edits.code import JUMPS, LOOPS, Edit, rule
from grader.diagnosis.repair.edits.scope import ARRAY, ITEMS, NUMBER, SIZED, EditScope

_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr)


@rule(ast.FunctionDef)
def missing_return(code: EditScope, node: ast.FunctionDef) -> Iterator[Edit]:
    """A function that can run off its end gains `return len(xs)` there."""
    last = node.body[-1]
    if _runs_on(last) and code.has_own_lines(last):
        for text, rarity in code.results(last, after=True):
            yield code.add_after(last, [f"return {text}"], rarity + 0.5)


@rule(ast.FunctionDef)
def missing_guard(code: EditScope, node: ast.FunctionDef) -> Iterator[Edit]:
    """A function gains `if not xs: return 0` at its start. Only an empty or least input is told apart."""
    first = node.body[-1 if len(node.body) == 1 else int(ast.get_docstring(node) is not None)]
    if not code.has_own_lines(first):
        return
    step = code.indent(first).removeprefix(code.indent(node))
    tests: dict[str, float] = {}
    for name in code.parameters(node):
        if code.held(name) & SIZED:
            tests |= {f"len({name}) == 0": 1, f"len({name}) == 1": 6}
        if code.held(name) & NUMBER:
            tests |= {f"{name} == 0": 4.5, f"{name} < 0": 5.5, f"{name} <= 1": 5.5}
        if code.held(name) - SIZED - NUMBER:
            tests[f"{name} is None"] = 4.5
    for test, rarity in tests.items():
        for text, unusual in [*code.results(first), ("", 3)]:
            outcome = f"return {text}" if text else "raise ValueError"
            splices = code.add_before(first, [f"if {test}:", step + outcome], 0).splices
            phrase = "something is missing at the start of this function"
            yield Edit(splices, rarity + unusual, node, phrase, reached=first)


@rule(ast.Assign)
def missing_check(code: EditScope, node: ast.Assign) -> Iterator[Edit]:
    """`found = look(xs)` gains `if found is None: return None` after it."""
    name = code.of(node.targets[0])
    if not isinstance(node.value, ast.Call | ast.ListComp) or not name.isidentifier():
        return
    if code.has_own_lines(node):
        test = f"len({name}) == 0" if code.held(name) <= SIZED else f"{name} is None"
        outcomes = [(f"return {text}", rarity) for text, rarity in code.results(node)]
        for outcome, rarity in [("continue", 0.0), *outcomes]:
            yield code.add_after(node, [f"if {test}:", f"    {outcome}"], 5.5 + rarity)


@rule(ast.Name)
def missing_start(code: EditScope, node: ast.Name) -> Iterator[Edit]:
    """`total += a` gains `total = 0` before the statement or loop that first needs it."""
    updated = isinstance(code.parent[node], ast.AugAssign)
    if not (updated or isinstance(node.ctx, ast.Load)):
        return
    if code.is_unknown(node):
        rarity = 1.5
    elif isinstance(code.parent[node], ast.Return) and node.id not in code.parameters(code.function(node)):
        rarity = 4  # it may be set only on some paths
    else:
        return
    function = code.function(node)
    for statement in [*function.body, code.statement(node)]:
        mentions = any(isinstance(each, ast.Name) and each.id == node.id for each in ast.walk(statement))
        if mentions and code.has_own_lines(statement):
            starts = ["0", "[]", "1", '""', "False", "True", "None", "{}", "()"]
            starts += [f"len({name})" for name in code.variables_of(SIZED, statement)]
            for rank, start in enumerate(starts):
                yield _fill_in(code, statement, f"{node.id} = {start}", rarity + min(rank, 2) / 2)
            if updated:
                yield code.add_before(statement, [f"global {node.id}"], rarity)
            return


@rule(ast.FunctionDef)
def missing_unpacking(code: EditScope, node: ast.FunctionDef) -> Iterator[Edit]:
    """Names that are read and never set gain `a, b = pair` before the first statement that reads one."""
    reads = [each for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)]
    unset = sorted((each for each in reads if code.is_unknown(each) and code.function(each) is node), key=code.span)
    names = list(dict.fromkeys(each.id for each in unset))
    if not 2 <= len(names) <= 4 or not code.has_own_lines(statement := code.statement(unset[0])):
        return
    for source in code.variables_of(ITEMS, statement):
        for rank, order in enumerate(permutations(names)):
            yield _fill_in(code, statement, f"{', '.join(order)} = {source}", 1.5 + min(rank, 2) / 2)


def _fill_in(code: EditScope, statement: ast.stmt, line: str, rarity: float) -> Edit:
    """Puts a line before the statement: in the place of a `pass`, if one was left there."""
    block = code.block(statement)
    gaps = [each for each in block[: block.index(statement)] if isinstance(each, ast.Pass)]
    if gaps:
        return replace(code.replace(gaps[-1], line, rarity), phrase="something is missing here")
    return code.add_before(statement, [line], rarity)


@rule(*_SIMPLE)
def missing_break(code: EditScope, node: ast.stmt) -> Iterator[Edit]:
    """A branch inside a loop gains `break` at its end."""
    in_branch = isinstance(code.parent[node], ast.If) and code.block(node)[-1] is node
    if in_branch and code.loop(node) and code.has_own_lines(node):
        yield code.add_after(node, ["break"], 3.5)
        yield code.add_after(node, ["continue"], 5)


@rule(ast.If)
def missing_else(code: EditScope, node: ast.If) -> Iterator[Edit]:
    """An `if` inside a loop gains `else: break`."""
    if not node.orelse and code.loop(node) and code.has_own_lines(node):
        yield code.add_after(node, ["else:", "    break"], 4.5)


@rule(*_SIMPLE, ast.If, *LOOPS, ast.Pass)
def missing_update(code: EditScope, node: ast.stmt) -> Iterator[Edit]:
    """A block inside a loop gains `i += 1`, `best = score` or `seen.append(x)` at its end."""
    loop = code.loop(node)
    if loop is None or code.block(node)[-1] is not node or not code.has_own_lines(node):
        return
    tested = code.of(loop.test) if isinstance(loop, ast.While) else ""
    branch = code.parent[node]
    compared = code.of(branch.test) if isinstance(branch, ast.If) else ""
    names = code.variables(node, after=True)
    for name in code.variables(loop):
        rarity = 3.5 if isinstance(node, ast.Pass) else 6
        if code.held(name) & NUMBER:
            yield code.add_after(node, [f"{name} += 1"], 2 if name in tested else rarity - 0.5)
            yield code.add_after(node, [f"{name} -= 1"], 3 if name in tested else rarity + 0.5)
        for other in names:
            if other != name and code.held(name) & code.held(other):
                both_compared = name in compared and other in compared
                yield code.add_after(node, [f"{name} = {other}"], rarity + (-1.5 if both_compared else 1.5))
            if other != name and code.held(name) <= ITEMS:
                yield code.add_after(node, [f"{name}.append({other})"], rarity + 0.5)


@rule(ast.Return, *LOOPS)
def missing_preparation(code: EditScope, node: ast.stmt) -> Iterator[Edit]:
    """A loop or a `return` gains `xs = xs.copy()`, `xs = list(xs)`, `xs.sort()` or `xs.reverse()` before it."""
    if code.has_own_lines(node) and code.parent[node] is code.function(node):
        for name in code.variables_of(SIZED, node):
            for line in (f"{name} = {name}.copy()", f"{name}.sort()", f"{name}.reverse()"):
                yield _fill_in(code, node, line, 5.5)
            if code.held(name) & ARRAY:
                yield _fill_in(code, node, f"{name} = list({name})", 4)


def _runs_on(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If) and statement.orelse:
        return _runs_on(statement.body[-1]) or _runs_on(statement.orelse[-1])
    return not isinstance(statement, JUMPS)
