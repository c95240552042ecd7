"""What a person can mark: each part of an exercise, and each exercise as a whole."""

from msgspec import Struct
from msgspec.structs import replace

from grader.key.model import Key, Rubric


class Question(Struct, frozen=True, kw_only=True):
    exercise: str
    part: str  # empty for the whole exercise
    title: str
    prompt: str  # HTML
    points: float
    void: bool
    rubric: Rubric = ""
    functions: list[str] = []  # that the exercise asks for
    sums_parts: bool = False  # then its parts are what is marked, and it is only overridden

    @property
    def id(self) -> str:
        """As `Subject.question`."""
        return f"{self.exercise}/{self.part}"


def questions(key: Key) -> dict[str, Question]:
    """By id, in the assignment's order. This is all that marking reads of an exercise's key."""
    found = []
    for exercise in key.exercises:
        parts = exercise.markable_parts
        whole = Question(
            exercise=exercise.id,
            part="",
            title=exercise.title,
            prompt=exercise.prompt.html,
            points=exercise.points,
            void=exercise.void,
            functions=list(exercise.asks_for),
        )
        for part in parts:
            title = f"{exercise.title}: {part.name}" if len(parts) > 1 else exercise.title
            found.append(replace(whole, part=part.name, title=title, points=part.points, rubric=part.rubric))
        found.append(replace(whole, sums_parts=bool(parts)))
    return {question.id: question for question in found}
