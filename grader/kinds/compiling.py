"""Compiles what a child is to load, and runs none of it.

A new child takes thrice as long over that, there may be several, and classmates share much of their code.
"""

import ast
import marshal
import warnings
from contextlib import suppress
from functools import lru_cache

from grader.sandbox.child.statements import Statement, is_text, label_of, split, statement_of
from grader.sandbox.wire import Cell
from grader.submission.sections import MOST_KEPT, Section, sections, statements_of

MOST_LINES, MOST_CHARACTERS = 1_000, 50_000  # a larger file is left to the child, whose memory and time are limited


def compiled_ahead(path: str, cells: list[Cell]) -> dict[str, bytes]:
    """For `Load.statements`."""
    whole = "\n".join(cell.text for cell in cells)
    if len(whole) > MOST_CHARACTERS or whole.count("\n") > MOST_LINES:
        return {}
    labelled = {label_of(path, cell): cell for cell in cells}
    return {label: _marshalled(cell.text, label, cell.number is not None) for label, cell in labelled.items()}


@lru_cache(MOST_KEPT)
def compiled_to_lend(source: str) -> bytes:
    """For `Lent.code`. Empty if it needs a notebook to run in; the student's own function then stays."""
    with suppress(SyntaxError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return marshal.dumps(compile(source, "<reference>", "exec", dont_inherit=True, optimize=0))
    return b""


@lru_cache(MOST_KEPT)
def _marshalled(source: str, label: str, is_cell: bool) -> bytes:
    """Empty for source with a syntax error, which the child recovers from."""
    statements: list[Statement] = []
    for section in sections(source):
        if (trees := statements_of(section.text)) is None:
            return b""
        made = _statements(section, label, is_cell)
        is_stray_text = statements and trees and is_text(trees[0])
        statements += made[1:] if is_stray_text else made
    return marshal.dumps([(source, position, *each[2:]) for position, each in enumerate(statements)])


@lru_cache(MOST_KEPT)
def _statements(section: Section, label: str, is_cell: bool) -> list[Statement]:
    source = "\n" * section.offset + section.text
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        match statements_of(section.text):
            case [ast.FunctionDef() | ast.ClassDef() as tree]:  # most of a file, and quicker from its text
                with suppress(SyntaxError, RecursionError):
                    code = compile(source, label, "exec", dont_inherit=True, optimize=0)
                    return [statement_of(tree, code, source, 0, section.offset)]
        return [each for each in split(source, label, is_cell) if isinstance(each, Statement)]
