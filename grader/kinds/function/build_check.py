"""What the key holds of an exercise's `check` and thresholds."""

import inspect
from typing import NamedTuple

from grader.errors import SpecError
from grader.key.portable import from_support
from grader.key.reference import Reference
from grader.key.source import Outline, globals_read
from grader.kinds.function.spec import FunctionExercise
from grader.sandbox.wire import Check


class CheckCode(NamedTuple):
    source: str = ""
    imports: tuple[str, ...] = ()


def check_of(reference: Reference, exercise: FunctionExercise) -> Check | None:
    if exercise.check is None:
        has_threshold = exercise.at_least is not None or exercise.at_most is not None
        return Check(None, exercise.at_least, exercise.at_most) if has_threshold else None
    where = reference.assignment.origins[exercise.id].at("check")
    try:
        _, *parameters = inspect.signature(reference.helper(exercise.check)).parameters.values()
    except LookupError as error:
        raise SpecError(f"{where}: {error}") from None
    except ValueError:
        raise SpecError(f"{where}: `{exercise.check}` must take the answer, and then any inputs by name") from None
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters)
    taken = [name for name in exercise.inputs if takes_all or name in (each.name for each in parameters)]
    # Steps and code inputs that a generator makes could mention any input.
    may_use_any = exercise.object or "code" in exercise.inputs.values()
    sources = (exercise.call, exercise.read or "", exercise.setup)
    used = {*exercise.unchanged, *(name for source in sources for name in globals_read(source))}
    withheld = [] if may_use_any else [name for name in taken if name not in used]
    return Check(exercise.check, exercise.at_least, exercise.at_most, taken, withheld)


def code_of_check(reference: Reference, exercise: FunctionExercise) -> CheckCode:
    """All that the check needs, as one source: a platform or a cluster has the key and no file of the author's."""
    if exercise.check is None:
        return CheckCode()
    source = from_support(reference, exercise.check)
    if exercise.share_check and source != from_support(reference, exercise.check, with_reference=False):
        where = reference.assignment.origins[exercise.id].at("share_check")
        raise SpecError(f"{where}: `{exercise.check}` uses the reference, so it cannot be in a handout")
    imports = Outline(source, {}).imports()
    if any(name.partition(".")[0] == "numpy" for name in imports) and ".random" in source:
        imports.append("numpy.random")  # numpy loads it late, and it must be there to be seeded
    return CheckCode(source, tuple(imports))
