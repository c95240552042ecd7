"""How much time for loading the reference calls for."""

from grader.key.model import LOAD_MARGIN
from grader.key.reference import Reference

# Few and far apart, so that one run's or one machine's timing seldom gives another limit.
STEPS = (5.0, 20.0, 60.0)


def load_step(reference: Reference) -> float:
    """The first step that leaves a margin above the reference's own time."""
    if reference.assignment.settings.load_seconds or LOAD_MARGIN * reference.load_time <= STEPS[0]:
        return STEPS[0]
    # Importing packages is not counted against students, and a second load finds them imported.
    with Reference(reference.assignment) as again:
        return next((step for step in STEPS if LOAD_MARGIN * again.load_time <= step), STEPS[-1])
