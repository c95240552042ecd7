"""The files that a student starts from: the author's own, or ones made up from the specs."""

import ast
import re

from grader.decoding import decode, decode_source
from grader.errors import SpecError
from grader.key.model import FunctionKey, WrittenKey
from grader.kinds.written.build import example_answer
from grader.spec.model import Assignment


def starter_files(assignment: Assignment, exercises: list[FunctionKey | WrittenKey]) -> dict[str, str]:
    """By path from starter/. A solution.py or answers.yaml that is needed and not there is made up."""
    folder = assignment.folder / "starter"
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            saved = decode(path.read_bytes())
            if saved.guess:
                raise SpecError(f"{path}:1: this is not UTF-8 text. Save it as UTF-8, or list it under `files`.")
            files[name.as_posix()] = saved.text.replace("\r\n", "\n")
    functions = [exercise for exercise in exercises if isinstance(exercise, FunctionKey)]
    written = [exercise for exercise in exercises if isinstance(exercise, WrittenKey)]
    if functions and "solution.py" not in files:
        files["solution.py"] = _solution(assignment, functions)
    if written and "answers.yaml" not in files:
        files["answers.yaml"] = _answers(written)
    return files


def _comment(text: str) -> str:
    return "# " + " ".join(text.split())


def _solution(assignment: Assignment, exercises: list[FunctionKey]) -> str:
    reference = ast.parse(decode_source((assignment.folder / assignment.settings.reference).read_bytes()).text)
    definitions = {node.name: node for node in reference.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    head = _comment(assignment.settings.title)
    imports = ["import numpy as np"] * ("numpy" in assignment.settings.packages)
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
            blocks.append(f"{_comment(f'{exercise.id}: {exercise.title}')}\n{stub}")
    return "\n\n\n".join(blocks) + "\n"


def _imports(reference: ast.Module, names: set[str]) -> list[str]:
    """A `call` takes even a library's names from the student's file."""
    return [
        f"{f'from {node.module} ' if isinstance(node, ast.ImportFrom) else ''}import {ast.unparse(alias)}"
        for node in reference.body
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if (alias.asname or alias.name).partition(".")[0] in names
    ]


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


def _answers(exercises: list[WrittenKey]) -> str:
    blocks = ["# Type each answer after its colon."]
    for exercise in exercises:
        lines = [_comment(exercise.title)]
        if len(exercise.parts) == 1:
            lines += [_comment(example_answer(exercise.parts[0])), f"{exercise.id}:"]
        else:
            lines.append(f"{exercise.id}:")
            for part in exercise.parts:
                lines += [f"  {_comment(example_answer(part))}", f"  {part.name}:"]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"
