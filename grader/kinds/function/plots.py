"""Building an exercise whose answer is a figure."""

import ast

from msgspec.structs import replace

from grader.errors import SpecError
from grader.key.reference import Reference
from grader.kinds.function.spec import FunctionExercise
from grader.sandbox.child.drawings import GALLERY
from grader.sandbox.wire import drawn_name
from grader.values.model import Plot, Value

PLOT_ROOM = 300_000  # a right figure may hold much that was not asked for
PLOT_SECONDS = 2  # beside the exercise's limit, as right code may also lay its figure out and save it


def aspects_of(exercise: FunctionExercise) -> list[str]:
    if isinstance(exercise.plot, list):
        return list(exercise.plot)
    return ["data"] if exercise.plot else []


def drawn_names(reference: Reference, exercise: FunctionExercise) -> list[str]:
    """The name that stands for the figure, if the exercise's `call` is `drawn("Question 4")`."""
    match ast.parse(exercise.call.strip(), mode="eval").body:
        case ast.Call(ast.Name("drawn"), [ast.Constant(str(heading))]) if "drawn" not in reference.names:
            at = reference.assignment.origins[exercise.id].at("call")
            if not exercise.plot:
                raise SpecError(f"{at}: `drawn` gives a figure. Add `plot: true`.")
            if not heading.strip() or not reference.names[GALLERY].has(heading):
                raise SpecError(f"{at}: {reference.path.name} has no heading or comment with `{heading}` in it.")
            return [drawn_name(heading)]
    return []


def as_answer(value: Value) -> Value:
    return replace(value, others=[], is_answer=True) if isinstance(value, Plot) else value
