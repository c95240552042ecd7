"""A file to start from, with a stub for each of the reference's names that the tests use."""

import ast

from grader.key.notebooks import source_of
from grader.kinds.starters import comment, stub_of
from grader.kinds.suite.key import SuiteKey
from grader.spec.model import Assignment


def blank_file(assignment: Assignment, exercises: list[SuiteKey]) -> str:
    """`exercises` are those about one file."""
    reference = ast.parse(source_of(assignment.reference_for(exercises[0].file)))
    tests = [content.decode(errors="replace") for exercise in exercises for content in exercise.public_files.values()]
    told = "\n".join([*tests, *(exercise.prompt.markdown for exercise in exercises)])
    blocks = [comment(assignment.settings.title)]
    stubbed: set[str] = set()  # a second stub would replace the student's work on the first
    for exercise in exercises:
        new = {name: signature for name, signature in exercise.signatures.items() if name not in stubbed}
        stubbed.update(new)
        stubs = [stub_of(name, reference, signature, told) for name, signature in new.items()]
        blocks.append(f"{comment(f'{exercise.id}: {exercise.title}')}\n" + "\n\n\n".join(stubs))
    return "\n\n\n".join(blocks).rstrip() + "\n"


def blank_package(assignment: Assignment, exercises: list[SuiteKey]) -> dict[str, str]:
    """The other modules of the student's package that tests import. Without them no test could even start."""
    told = "\n".join(data.decode(errors="replace") for each in exercises for data in each.public_files.values())
    taken: dict[str, list[str]] = {}
    for exercise in exercises:
        for module, imports in exercise.plan.imports.items():
            if exercise.file.startswith(module.partition(".")[0] + "/"):
                taken.setdefault(module.replace(".", "/"), []).extend([*imports.named, *imports.starred])
    files = {}
    for stem, names in taken.items():
        for file in (f"{stem}.py", f"{stem}/__init__.py"):
            path = assignment.reference_for(file)
            if path.is_file() and path.as_posix().endswith(file):
                reference = ast.parse(source_of(path))
                defined = {node.name for node in reference.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
                stubs = [stub_of(name, reference, name, told) for name in dict.fromkeys(names) if name in defined]
                files[file] = "\n\n\n".join([comment(assignment.settings.title), *stubs]) + "\n"
    return files
