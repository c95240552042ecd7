"""Where and how a value differs from the wanted one, and a sentence that says so."""

from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.values.model import Value
from grader.values.show import as_python, kind_of, type_of

Part = Literal["index", "key", "field", "row", "column", "label"]
SHOWN = 80  # characters of a value in a sentence


class PathStep(Struct, frozen=True):
    """One step into a value, such as to the column 'age'."""

    part: Part
    at: Value


class Difference(Struct, frozen=True):
    """The first difference. `got` and `want` are what lies at the end of `path`."""

    problem: Literal[
        "value",
        "shape",  # another kind of thing, or another length
        "type",  # only that differs, and the exercise asks for the exact one
        "missing",  # the last step leads nowhere in the given value
        "extra",  # or nowhere in the wanted one
        "count",  # a label is there `got` times, and not `want` times
        "order",  # nothing else differs
        "unlabelled",  # labels are wanted, and there are none
        "unmatched",  # in any order, nothing pairs off with `want`
    ]
    got: Value = None
    want: Value = None
    path: tuple[PathStep, ...] = ()

    def inside(self, part: Part, at: Value) -> "Difference":
        return replace(self, path=(PathStep(part, at), *self.path))


def describe(difference: Difference) -> str:
    """What follows the name of the code in a sentence: "gives `2` at label `'cat'`, where `1` is wanted"."""
    got, want, path = difference.got, difference.want, difference.path
    match difference.problem:
        case "missing":
            return f"gives no {_step(path[-1])}{_place(path[:-1])}"
        case "extra":
            return f"gives the {_step(path[-1])}{_place(path[:-1])}, which is not wanted"
        case "count":
            return f"gives {got} of the {_step(path[-1])}{_place(path[:-1])}, and should give {want}"
        case "order":
            return f"gives the right values{_place(path)}, and only their order differs"
        case "unlabelled":
            return f"gives values without their labels{_place(path)}: the first label should be {_quoted(want)}"
        case "unmatched":
            return f"gives nothing that matches {_quoted(want)}{_place(path)}"
        case "type":
            return f"gives {type_of(got)}{_place(path)}, where {type_of(want)} is wanted"
        case "shape":
            return f"gives {kind_of(got)}{_place(path)}, where {kind_of(want)} is wanted"
    digits = None if _quoted(got) == _quoted(want) else 6
    return f"gives {_quoted(got, digits)}{_place(path)}, where {_quoted(want, digits)} is wanted"


def describe_given(difference: Difference) -> str:
    """The same without what is wanted."""
    return f"gives {_quoted(difference.got)}{_place(difference.path)}"


def _place(path: tuple[PathStep, ...]) -> str:
    words = []
    for part, run in groupby(path, lambda step: step.part):
        steps = list(run)
        if part == "index" and len(steps) > 1:
            words.append(f"index `{''.join(f'[{step.at}]' for step in steps)}`")
        else:
            words += map(_step, steps)
    return f" at {', '.join(words)}" if path else ""


def _step(step: PathStep) -> str:
    return f"{step.part} {_quoted(step.at, None)}"


def _quoted(value: Value, digits: int | None = 6) -> str:
    return f"`{as_python(value, digits, SHOWN)}`"
