"""The records of cases and of known mistakes, for the kinds that try code on inputs."""

from msgspec import Struct

from grader.values.model import Value
from grader.values.parts import items, size


class Case(Struct, frozen=True, array_like=True):
    group: int
    hidden: bool
    inputs: dict[str, Value]
    accepted: list[Value]  # the reference's answer first; more than one is a tie
    figure_data: Value = None

    @property
    def steps(self) -> list[str]:
        """The lines that try an object, in an exercise that has one."""
        return [step for step in items(self.inputs.get("steps")) or [] if isinstance(step, str)]

    @property
    def input_size(self) -> int:
        return sum(map(size, self.inputs.values()))


class GroupKey(Struct, frozen=True):
    name: str
    points: float


class Variant(Struct, frozen=True):
    """One variant of a mistake, as it shows in one exercise."""

    mistake: str
    credit: float
    distance: int  # 0 if it lies in the exercise's own function; more, the further back in `uses`
    wrong: dict[int, Value]  # its output by case index, where that is not right
