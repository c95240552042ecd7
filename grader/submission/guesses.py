"""Tell of a student's file whose encoding was guessed."""

import io
import tokenize

from grader.submission.choose import Source

LINE_SHOWN = 60  # characters
BEFORE_A_STATEMENT = (tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)


def about_code(modules: list[Source]) -> str:
    """A note for the student, unless the guess touches only comments and docstrings."""
    lines = ((module, _first_unsure_code(module.text)) for module in modules if module.guess)
    return " ".join(_note(module, number) for module, number in lines if number)


def about_answers(answers: Source | None) -> str:
    """A note for the student, unless the guess touches only comments."""
    if answers and answers.guess:
        for number, line in enumerate(answers.text.split("\n"), 1):
            if not line.isascii() and not line.startswith("#"):
                return _note(answers, number)
    return ""


def _first_unsure_code(source: str) -> int | None:
    """The first line with more than ASCII outside comments and docstrings."""
    starts_statement = True
    try:
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type in (tokenize.COMMENT, tokenize.NL):
                continue
            is_docstring = token.type == tokenize.STRING and starts_statement
            if not is_docstring and not token.string.isascii():
                return _first_unsure_line(token.string, token.start[0])
            starts_statement = token.type in BEFORE_A_STATEMENT
    except (tokenize.TokenError, SyntaxError):
        return _first_unsure_line(source, 1)
    return None


def _first_unsure_line(text: str, start: int) -> int | None:
    return next((number for number, line in enumerate(text.split("\n"), start) if not line.isascii()), None)


def _note(source: Source, number: int) -> str:
    line = source.text.split("\n")[number - 1].strip().replace("`", "'")
    first_unsure = next((index for index, letter in enumerate(line) if not letter.isascii()), 0)
    start = max(0, first_unsure - LINE_SHOWN // 2)
    return (
        f"`{source.notebook or source.path}` is not saved as UTF-8, so its encoding was guessed ({source.guess}). "
        f"It was read as having `{line[start : start + LINE_SHOWN]}`. If that is wrong, save the file as UTF-8."
    )
