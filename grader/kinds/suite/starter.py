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
