"""Find work in the cells of a notebook that do not run, such as a code cell that was turned into Markdown."""

import re
from collections.abc import Iterator, Mapping

from grader.submission import outline
from grader.submission.model import Asked, IdleCell
from grader.submission.names import ANSWERS
from grader.submission.unread import Progress

MAX_TRIED = 200_000  # characters that are tried as answers


def idle_work(notebooks: Mapping[str, list[IdleCell]], progress: Progress) -> dict[str, str]:
    """What to tell the student, for each function that is only in such a cell, and for `answers.yaml`."""
    found: dict[str, str] = {}
    room = MAX_TRIED
    for path, cells in notebooks.items():
        for cell in cells:
            where = f"cell {cell.number} of `{path}`, which is a {cell.kind} cell and so was not read"
            names = [name for name in _definitions(cell.text, progress.asked) if name not in progress.names_done]
            listed = ", ".join(f"`{name}`" for name in dict.fromkeys(names))
            found |= dict.fromkeys(names, f"Your code for {listed} is in {where}. Put it in an ordinary code cell.")
            if room > 0 and _names_an_exercise(cell.text, progress.asked) and progress.lacks_answers:
                room -= len(cell.text)
                if _holds_answers(cell.text, progress.asked):
                    advice = f"Put them in a code cell whose first line is `%%writefile {ANSWERS}`."
                    found[ANSWERS] = f"Your written answers are in {where}. {advice}"
    return found


def _definitions(text: str, asked: Asked) -> Iterator[str]:
    """The names that the cell gives a finished definition of the student's own."""
    names = set(asked.function_names)
    line_starts = re.findall(r"\n(?:(?:async )?def\s+\w+|class\s+\w+|[\w, ()]{1,200}[:=])", f"\n{text}")
    if names.isdisjoint(outline.words(" ".join(line_starts))):  # as in nearly every cell
        return
    blocks = outline.blocks(outline.plain_spaces(text))
    for block in blocks:
        wanted = names.intersection(outline.defined(block))
        if not wanted or outline.is_stub(block) or outline.is_placeholder(block):
            continue
        # Among sentences, `entropy = ...` is mathematics.
        is_code = block.startswith(("def ", "async def ", "class ")) or _is_python(blocks)
        if is_code and not any(block in outline.blocks(given) for given in _given_texts(asked)):
            yield from sorted(wanted)


def _is_python(blocks: list[str]) -> bool:
    code = "\n".join(block for block in blocks if not block.startswith(("```", "%", "!")))
    return outline.parsed(code) is not None


def _names_an_exercise(text: str, asked: Asked) -> bool:
    """The reader of answers forgives much, so it must not be let loose on sentences."""
    headings = {word.lower() for word in re.findall(r"\n([\w.-]+) *:", f"\n{text}")}
    return not headings.isdisjoint(name.lower() for name in asked.exercise_ids)


def _holds_answers(text: str, asked: Asked) -> bool:

    quoted = [given.strip() for given in _given_texts(asked) if given.strip() in text]
    own_text = text.replace(max(quoted, key=len, default=""), "")
    return bool(asked.answers_in(own_text))


def _given_texts(asked: Asked) -> list[str]:
    """What the assignment itself says, which a notebook may quote."""
    return [*asked.starter.values(), *asked.prompts]
