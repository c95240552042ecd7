"""What the sandbox saw of a submission: the judge's input."""

from msgspec import Struct

from grader.sandbox.wire import Failure, Loaded, Outcome

NOT_RUN = Outcome(failure=Failure("skipped"))


class Observation(Struct, frozen=True):
    loaded: Loaded = Loaded()
    outcomes: dict[str, list[Outcome]] = {}  # by exercise id, one for each case of the key
    failure: Failure | None = None  # why the file could not be loaded at all
    traces: dict[tuple[str, int], Outcome] = {}  # of cases that were run once more, by exercise id and index
