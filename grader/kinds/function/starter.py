"""A file to start from, with a stub for each name that is asked for."""

import ast
import re

from grader.decoding import decode_source
from grader.kinds.function.key import FunctionKey
from grader.kinds.starters import comment
from grader.spec.model import Assignment


def blank_solution(assignment: Assignment, exercises: list[FunctionKey]) -> str:
    reference = ast.parse(decode_source(assignment.reference_for(exercises[0].file).read_bytes()).text)
    definitions = {node.name: node for node in reference.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    head = comment(assignment.settings.title)
    imports = ["import numpy as np"] if "numpy" in assignment.settings.packages else []
    asked = {name for exercise in exercises for name in exercise.functions}
    imports += _imports(reference, {name for exercise in exercises for name in exercise.routine.names} - asked)
    blocks = ["\n".join([head, "", *imports]).rstrip()]
    stubbed: set[str] = set()  # a second stub would replace the student's work on the first
    for exercise in exercises:
        for name in exercise.functions:
            if name in stubbed:
                continue
            stubbed.add(name)
            match definitions.get(name):
                case ast.FunctionDef() as function:
                    stub = _function(function)
                case ast.ClassDef() as cls:
                    stub = _class(cls, exercise.prompt.markdown)
                case _ if exercise.signatures.get(name, name) != name:
                    stub = f"def {exercise.signatures[name]}:\n    raise NotImplementedError"
                case _:
                    stub = f"{name} = None"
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


def _function(function: ast.FunctionDef) -> str:
    """Its header alone, less whatever would need the reference's other names."""

    def harmless(default: ast.expr) -> ast.expr:
        return ast.Constant(None) if any(isinstance(n, ast.Name) for n in ast.walk(default)) else default

    arguments = function.args
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    arguments.defaults = [harmless(default) for default in arguments.defaults]
    arguments.kw_defaults = [default and harmless(default) for default in arguments.kw_defaults]
    decorators = [ast.unparse(decorator) for decorator in function.decorator_list]
    kept = "".join(f"@{name}\n" for name in decorators if name in ("property", "staticmethod", "classmethod"))
    return f"{kept}def {function.name}({ast.unparse(arguments)}):\n    raise NotImplementedError"


def _class(cls: ast.ClassDef, prompt: str) -> str:
    """With the methods that the prompt speaks of: the others are the reference's own business."""
    words = set(re.findall(r"\w+", prompt)) | {"init"}
    methods: dict[str, str] = {}
    for node in cls.body:
        if isinstance(node, ast.FunctionDef) and words & {
            node.name,
            node.name.removeprefix("__").removesuffix("__"),
        }:
            methods.setdefault(node.name, _function(node))
    body = "\n\n".join(methods.values()) or "pass"
    return f"class {cls.name}:\n" + re.sub(r"(?m)^(?=.)", "    ", body)
