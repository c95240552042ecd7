"""A review exercise, as an author writes it."""

from typing import Annotated, Literal

from msgspec import Meta

from grader.kinds.rubrics import RubricItem
from grader.spec.model import Exercise

# The fields that only some reviews have.
FIELDS_OF = {
    "code": ("file", "functions"),
    "figure": ("cell", "under", "picture", "call", "file"),
    "text": ("cell", "under"),
}


class ReviewExercise(Exercise, frozen=True, kw_only=True, tag="review"):
    """Work that waits for a person: code, a figure, or a text cell of a notebook."""

    of: Annotated[Literal["code", "figure", "text"], Meta(description="What the marker looks at.")]
    points: Annotated[float, Meta(ge=0, le=10_000)]
    rubric: Annotated[str | list[RubricItem], Meta(description="A note for the marker, or items to tick.")] = ""
    file: Annotated[str, Meta(description="Which of the student's files has the code. By default, any.")] = ""
    functions: Annotated[list[str], Meta(description="The functions or classes to read. By default, all code.")] = []
    cell: Annotated[str, Meta(description="The tag, id or nbgrader id of the answer's cell in the starter.")] = ""
    under: Annotated[str, Meta(description="Words of the question above the answer's cell in the starter.")] = ""
    call: Annotated[str, Meta(description="Python that draws the figure with the student's functions.")] = ""
    picture: Annotated[str, Meta(description="The name of a picture file that students may hand in.")] = ""

    @property
    def total_points(self) -> float:
        return self.points
