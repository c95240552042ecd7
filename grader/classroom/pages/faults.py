"""What to teach again: the students who went wrong in the same way, whether or not a mistake names it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from grader.classroom.grades import ExerciseScore, Grade
from grader.key.model import Key

UNNAMED_SHOWN = 30


class SharedFault(Struct, frozen=True):
    exercises: list[str]  # their titles
    grades: list[Grade]
    mistake: str = ""  # its id, if the assignment names it
    anchor: str = ""  # the exercise to open in their reports
    description: str = ""  # of one that has no name
    edit: str = ""  # that mends the first student's code


def unnamed_fault(score: ExerciseScore) -> tuple[str, str]:
    """What two students have in common when their fault is the same, and how staff are told of it.

    This alone decides the groups. The first is empty where there is nothing to go by.
    """
    if score.likeness:
        return score.likeness, "The same small edit mends it."
    return score.fingerprint, score.message


def shared_faults(key: Key, grades: Sequence[Grade]) -> list[SharedFault]:
    """The commonest first."""
    unnamed = sorted(_unnamed(key, grades), key=lambda fault: -len(fault.grades))[:UNNAMED_SHOWN]
    return sorted([*_named(key, grades), *unnamed], key=lambda fault: -len(fault.grades))


def _named(key: Key, grades: Sequence[Grade]) -> Iterator[SharedFault]:
    """A student counts once for a mistake, however many exercises it shows in."""
    who: dict[str, dict[str, Grade]] = {}
    where: dict[str, set[str]] = {}
    for grade in grades:
        for score in grade.scores.exercises:
            for mistake in score.mistakes:
                who.setdefault(mistake, {})[grade.student.id] = grade
                where.setdefault(mistake, set()).add(score.id)
    for mistake, found in sorted(who.items()):
        titles = [exercise.title for exercise in key.exercises if exercise.id in where[mistake]]
        yield SharedFault(titles, list(found.values()), mistake=mistake)


def _unnamed(key: Key, grades: Sequence[Grade]) -> Iterator[SharedFault]:
    for index, exercise in enumerate(key.exercises):
        alike: dict[str, SharedFault] = {}
        for grade in grades:
            score = grade.scores.exercises[index]
            sameness, description = unnamed_fault(score)
            if sameness and not score.mistakes and score.status not in ("passed", "missing"):
                first = SharedFault([exercise.title], [], anchor=exercise.id, description=description, edit=score.edit)
                alike.setdefault(sameness, first).grades.append(grade)
        yield from (fault for fault in alike.values() if len(fault.grades) > 1)
