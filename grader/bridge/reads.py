"""The names that tests read. A word in a comment or in a doctest's prose is not one."""

import ast
import doctest
import re
import warnings


def names_read(code: str) -> set[str]:
    """With those in its doctests, and any that is quoted, as in `globals()["total"]`."""
    names: set[str] = set()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(code)
    except (SyntaxError, ValueError):
        return names
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Load()):
                names.add(name)
            case ast.Constant(str(text)):
                names |= {text} if text.isidentifier() else names_in_examples(text)
    return names


def names_in_examples(text: str) -> set[str]:
    try:
        examples = doctest.DocTestParser().get_examples(text)
    except ValueError:  # pytest will say what is wrong with it
        return set(re.findall(r"\w+", text))
    return {name for example in examples for name in names_read(example.source)}
