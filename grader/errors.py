"""Every exception that the grader raises on purpose, and whose fault each one is."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FINDINGS = 1
    USAGE = 2
    GRADER_ERROR = 3
    INTERRUPTED = 130


class UsageError(Exception):
    """The fault of whoever ran the command. The text is shown as it is, with no traceback."""


class SpecError(UsageError):
    """The author's fault. Each problem reads `file:line: cause`."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class GraderError(Exception):
    """Our fault, or the machine's. It is never a student's zero."""
