"""Every exception that the grader raises on purpose, and whose fault each one is."""

import sys
from collections.abc import Callable
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FINDINGS = 1
    USAGE = 2
    GRADER_ERROR = 3
    INTERRUPTED = 130
    OUTPUT_CLOSED = 141  # as after `| head`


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


class ControlFailed(GraderError):
    """The reference lost a point in the sandbox: the machine's fault or the author's. It stops the whole run."""


def exit_status(action: Callable[..., int], *arguments: object) -> int:
    """Run a command: one message and a telling status in place of a traceback."""
    try:
        return int(action(*arguments))
    except UsageError as error:
        print(f"grader: {error}", file=sys.stderr)
        return Exit.USAGE
    except BrokenPipeError:
        return Exit.OUTPUT_CLOSED
    except (GraderError, OSError) as error:
        print(f"grader: could not finish: {error}", file=sys.stderr)
        return Exit.GRADER_ERROR
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except Exception:
        import traceback

        traceback.print_exc()
        print("grader: this is a fault in the grader, not in anyone's work.", file=sys.stderr)
        return Exit.GRADER_ERROR
