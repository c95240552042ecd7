"""The key of a review exercise: where to look for the work. It holds no right answer."""

from typing import Literal

from msgspec import Struct

from grader.key.model import AnswerCell, ExerciseKey, MarkablePart, Rubric

PART = "answer"
ALL_CODE = "*.py"


class AnswerPlace(Struct, frozen=True, kw_only=True):
    """The place for an answer in the notebook that students get. Lines are as `lines_of` gives them."""

    labels: list[str]  # that only the answer's cell has
    placeholder: str  # the cell's text
    question: list[str]  # the lines of the text cell above it
    signs: list[str]  # the lines of these two cells that no other has
    other_signs: list[str]  # such a line of each other cell, as `signs_in` gives it
    other_texts: list[str] = []  # the other cells that have none
    other_labels: list[str] = []
    code_between: bool = False  # code cells stand between the question and the answer


class ReviewKey(ExerciseKey, frozen=True, kw_only=True, tag="review"):
    of: Literal["code", "figure", "text"]
    file: str  # the notebook, if it has a slot
    rubric: Rubric = ""
    signatures: dict[str, str] = {}  # of the functions to read, by name
    slot: AnswerPlace | None = None  # None where the work is code
    call: str = ""  # that draws the figure
    picture: str = ""

    @property
    def is_in_code_file(self) -> bool:
        return self.slot is None and self.file != ALL_CODE

    @property
    def asks_for(self) -> dict[str, str]:
        return self.signatures

    @property
    def answer_cell(self) -> AnswerCell | None:
        if self.slot is None:
            return None
        return AnswerCell(self.slot.placeholder, is_code=self.of == "figure", tags=self.slot.labels)

    @property
    def markable_parts(self) -> list[MarkablePart]:
        return [MarkablePart(PART, self.points, by_hand=True, rubric=self.rubric)]

    @property
    def needs(self) -> None:
        """No score rests on running code: where a figure cannot be drawn, the marker sees the code alone."""
        return None
