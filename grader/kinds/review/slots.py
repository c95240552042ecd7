"""Works out an answer's place in the notebook that students get: the author's starter, or else the handout's."""

import re
from collections import Counter

from grader.kinds.review.cells import lines_of, signs_in, telling
from grader.kinds.review.key import AnswerPlace
from grader.kinds.review.spec import ReviewExercise
from grader.spec.model import Assignment
from grader.submission.notebook import ANSWERS_HEADING, CHECK_HEADING
from grader.submission.saved_cells import SavedCell

PLACEHOLDERS = {
    "text": "*Type your answer here, in place of this text.*",
    "figure": "# Draw your figure here. Run this cell before you save, so that the notebook holds the picture.",
}
_CLOSING = lines_of(f"{ANSWERS_HEADING}\n{CHECK_HEADING}")  # what a handout adds to any notebook
_USUAL_PLACEHOLDER = re.compile(r"(?i)(answer|response|solution|code|text) (goes )?here\b")


def slot_in_handout(spec: ReviewExercise, assignment: Assignment) -> AnswerPlace:
    others = [each for each in assignment.exercises if each is not spec]
    question = lines_of(f"{spec.title}\n{spec.prompt}")
    elsewhere = {line for each in others for line in lines_of(f"{each.title}\n{each.prompt}")}
    elsewhere.update(lines_of(f"{assignment.settings.title}\n{assignment.settings.introduction}"))
    return AnswerPlace(
        labels=[spec.id],
        placeholder=PLACEHOLDERS[spec.of],
        question=question,
        signs=telling([line for line in question if line not in elsewhere]),
        other_signs=_CLOSING + [line for each in others for line in lines_of(each.title)],
    )


def cell_in_starter(spec: ReviewExercise, cells: list[SavedCell]) -> SavedCell | None:
    """Raises ValueError if several fit."""
    label = spec.cell or spec.id
    if not spec.under and (labelled := [cell for cell in cells if label in cell.labels]):
        return _only(labelled, f"are labelled `{label}`")
    words = spec.under or (f"name: {label}" if spec.cell else spec.title)  # as Otter names a question
    pattern = re.compile(rf"(?<!\w){re.escape(' '.join(lines_of(words)))}(?!\.?\w)")
    asking = [cell for cell in cells if not cell.is_code and pattern.search(" ".join(lines_of(cell.text)))]
    if not asking:
        return None
    question = _only(asking, f"say `{words}`")
    wants_code = spec.of == "figure"
    if not wants_code and _USUAL_PLACEHOLDER.search(question.text):
        return question
    return next((cell for cell in cells[question.number :] if cell.is_code == wants_code), None)


def slot_in_starter(answer: SavedCell, cells: list[SavedCell]) -> AnswerPlace:
    above = next((cell for cell in reversed(cells[: answer.number - 1]) if not cell.is_code), None)
    if above is None or _USUAL_PLACEHOLDER.search(above.text) or _holds_its_question(answer):
        first, question = answer.number, []
    else:
        first, question = above.number, lines_of(above.text)
    others = cells[: first - 1] + cells[answer.number :]
    label_counts = Counter(label for cell in cells for label in cell.labels)
    sign_counts = Counter(sign for cell in cells for sign in set(signs_in(cell)))

    def unique(signs: list[str]) -> list[str]:
        return [sign for sign in signs if sign_counts[sign] == 1]

    sole_labels = {label for label, count in label_counts.items() if count == 1}
    unsigned = {cell.text.strip() for cell in others if not unique(signs_in(cell))}
    return AnswerPlace(
        labels=sorted(sole_labels & answer.labels),
        placeholder=answer.text,
        question=question,
        signs=unique(question + signs_in(answer)),
        other_signs=_CLOSING + [sign for cell in others for sign in unique(signs_in(cell))[:1]],
        other_texts=sorted(unsigned - {answer.text.strip(), ""}),
        other_labels=sorted(label for cell in others for label in sole_labels & cell.labels),
        code_between=answer.number - first > 1,
    )


def _holds_its_question(cell: SavedCell) -> bool:
    return not cell.is_code and cell.text.lstrip().startswith("#") and len(lines_of(cell.text)) > 1


def _only(cells: list[SavedCell], what: str) -> SavedCell:
    if len(cells) > 1:
        numbers = " and ".join(str(cell.number) for cell in cells[:2])
        raise ValueError(f"cells {numbers} both {what}. Tag the answer's cell, and give the tag as `cell`")
    return cells[0]
