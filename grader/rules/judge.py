"""Finds the first rule that a submission breaks."""

import ast
import builtins

from grader.rules.meanings import ANY_PACKAGE, StudentCode
from grader.rules.model import CONSTRUCTS, TEXT_METHODS, BrokenRule, EntryPoint, Rules
from grader.rules.reach import Reach
from grader.rules.scopes import DEFINITIONS, Binding, Scope, Site, lookup
from grader.submission.model import Submission

_USUAL_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}


def broken_rule(rules: Rules, start: EntryPoint, submission: Submission) -> BrokenRule | None:
    """`submission` is as the exercise sees it: its `main` is the exercise's file."""
    if submission.main is None:
        return None
    code = StudentCode(submission.modules, submission.main if rules.is_script else None)
    starts = _starts(code, code.module(submission.main), rules, start)
    uses = Reach(code, start.methods).uses_from(starts)
    for use in uses:
        for rule in rules.forbid:
            if use.is_sure and _is_about(rule, use.word):
                return BrokenRule(rule, False, use.place)
    if rules.require and start.methods is not None:  # a `print` may show an object, and doubt favours the student
        uses = Reach(code, start.methods | TEXT_METHODS).uses_from(starts)
    for rule in rules.require:
        if not any(_is_about(rule, use.word) for use in uses):
            places = (each.site.place(each.code) for each in starts if each.code and start.names)
            return BrokenRule(rule, True, next(places, None))
    return None


def _starts(code: StudentCode, main: Scope, rules: Rules, start: EntryPoint) -> list[Binding]:
    if start.names:
        found = [_start_at(name, code, main) for name in start.names]
        makers = [] if all(found) else list(filter(_may_make_names, main.statements))
        return [each for bindings in found for each in bindings] + makers
    if rules.is_script:
        return [each for each in main.statements if not isinstance(each.code, DEFINITIONS)]
    defined = [each for name in main.bindings for each in lookup(name, Site(main))]
    return [each for each in defined if isinstance(each.code, DEFINITIONS) or isinstance(each.value, ast.Lambda)]


def _start_at(name: str, code: StudentCode, main: Scope) -> list[Binding]:
    use = ast.Name(name, ast.Load())
    found = [each for each in code.meanings(use, Site(main)) if isinstance(each, Binding)]
    for binding in lookup(name, Site(main)):
        if binding.imported and binding.code:  # the whole answer may be `from numpy import sort as f`
            found.append(Binding(Site(main, binding.site.cell), ast.copy_location(use, binding.code)))
    return found


def _may_make_names(statement: Binding) -> bool:
    """As `globals()["f"] = sorted` does."""
    assert statement.code
    names = {node.id for node in ast.walk(statement.code) if isinstance(node, ast.Name)}
    return not names.isdisjoint(("globals", "locals", "vars", "exec", "setattr"))


def _is_about(rule: str, used: str) -> bool:
    if rule in CONSTRUCTS:
        return used == f"<{rule}>"
    first, dot, rest = rule.partition(".")
    if not first:
        return used.endswith(rule)
    if hasattr(builtins, first):  # `max` is not `numpy.max`, and `list.sort` is any `.sort`
        return used in (rule, dot + rest)
    name = _USUAL_ALIASES.get(first, first) + dot + rest
    if f"{used}.".startswith(f"{name}."):
        return True
    owner, _, last = used.rpartition(".")
    return last == name.rpartition(".")[2] and (owner == ANY_PACKAGE if dot else bool(owner))
