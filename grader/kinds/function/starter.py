"""A file to start from, with a stub for each name that is asked for."""

import ast

from grader.key.notebooks import source_of
from grader.kinds.function.key import FunctionKey
from grader.kinds.starters import comment, stub_of
from grader.sandbox.wire import heading_in
from grader.spec.model import Assignment


def blank_solution(assignment: Assignment, exercises: list[FunctionKey]) -> str:
    reference = ast.parse(source_of(assignment.reference_for(exercises[0].file)))
    head = comment(assignment.settings.title)
    imports = ["import numpy as np"] if "numpy" in assignment.settings.packages else []
    asked = {name for exercise in exercises for name in exercise.functions}
    imports += _imports(reference, {name for exercise in exercises for name in exercise.routine.names} - asked)
    blocks = ["\n".join([head, "", *imports]).rstrip()]
    defined = {node.name for node in reference.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    stubbed: set[str] = set()  # a second stub would replace the student's work on the first
    for exercise in exercises:
        for_inputs = [name for name in exercise.routine.names if name in defined and name not in asked]
        for name in (*for_inputs, *exercise.functions):
            if name in stubbed:
                continue
            stubbed.add(name)
            if heading := heading_in(name):
                stub = comment(f"{heading}: draw the figure below this line.")
            else:
                stub = stub_of(name, reference, exercise.signatures.get(name, name), exercise.prompt.markdown)
            blocks.append(f"{comment(f'{exercise.id}: {exercise.title}')}\n{stub}")
    return "\n\n\n".join(blocks) + "\n"


def _imports(reference: ast.Module, names: set[str]) -> list[str]:
    """A `call` takes even a library's names from the student's file."""
    lines = []
    for node in reference.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
            wanted = [alias for alias in node.names if (alias.asname or alias.name).partition(".")[0] in names]
            lines += [f"{start} {ast.unparse(alias)}" for alias in wanted]
    return lines
