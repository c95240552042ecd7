"""The grading function: a submission in, a result out."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import closing

from msgspec import Struct

from grader.decoding import decode_source
from grader.errors import UsageError
from grader.harness.control import run_control
from grader.harness.whole import grader_error, judge, needed
from grader.key.model import FunctionKey, Key
from grader.kinds.function.observation import Observation
from grader.kinds.function.observe import Observer
from grader.results.model import Result
from grader.sandbox.launch import Server
from grader.sandbox.pool import Sandboxes
from grader.sandbox.runner import SandboxBroke
from grader.sandbox.wire import FILE_SIZE, Cell, Lent, Load, Setup
from grader.submission.model import Submission
from grader.submission.outline import unix_lines

FULL_CONFINEMENT = {"landlock", "seccomp"}
UNCONFINED = (
    "this system cannot confine students' code, which could then read the answers and change your files. "
    "Grade on Linux 5.13 or later (on Windows, in WSL 2). `grader batch --unconfined` accepts the risk."
)


class Options(Struct, frozen=True, kw_only=True):
    reveal: bool = False
    confined: bool = False  # refuse to run without Landlock and seccomp
    user: int | None = None  # run the child as this user; needs root
    secrets: tuple[str | os.PathLike[str], ...] = ()  # what no child may read, beside the key's own sources
    only: frozenset[str] | None = None  # the exercises that count
    control: bool = True  # grade no one unless the reference earns its points here


class Grader:
    def __init__(self, key: Key, options: Options) -> None:
        self.key, self._options = key, options
        self._exercises = [t for t in needed(key, options.only) if isinstance(t, FunctionKey)]
        self._allowed = sorted({module for modules in key.packages.values() for module in modules})
        sources = {name: decode_source(content).text for name, content in key.files.items() if name.endswith(".py")}
        self._supplied = {name: [Cell(unix_lines(text))] for name, text in sources.items()}
        expressions = [
            text for exercise in self._exercises for text in (exercise.routine.call, exercise.routine.read) if text
        ]
        file_size = max([FILE_SIZE, *(exercise.routine.case_bytes for exercise in self._exercises)])
        setup = Setup(expressions, key.memory_mb, options.user, file_size=file_size)
        self._sandboxes = Sandboxes(key, setup, options.secrets)
        self._needs_control = options.control and bool(self._exercises)

    def __call__(self, submission: Submission) -> Result:
        for _ in range(2):  # a server that was killed gets one successor
            try:
                return self._grade(submission)
            except (SandboxBroke, OSError) as error:
                self.close()
                cause = str(error)
        return grader_error(self.key, submission.student, cause, self._options.only)

    def warm_up(self, server: Server | None = None) -> None:
        self._sandboxes.warm_up(server)

    def observe(
        self, submission: Submission, exercises: list[FunctionKey] | None = None, lent: Sequence[Lent] = ()
    ) -> Observation:
        with closing(self._observer(submission)) as observer:
            return observer.observe(exercises or self._exercises, lent)

    def close(self) -> None:
        self._sandboxes.close()

    def _grade(self, submission: Submission) -> Result:
        observer, options = self._observer(submission), self._options
        confinement = observer.runner.confinement
        if options.confined and not FULL_CONFINEMENT.issubset(confinement.split("+")):
            raise UsageError(UNCONFINED)
        if self._needs_control:
            run_control(self.key, self._grade_reference, (confinement, options.user, [t.id for t in self._exercises]))
            self._needs_control = False
        return self._judge(submission, observer, options.only, options.reveal)

    def _grade_reference(self, reference: Submission) -> Result:
        """Only on the exercises that use the sandbox, and with nothing held back about why one fails."""
        return self._judge(
            reference, self._observer(reference), {exercise.id for exercise in self._exercises}, reveal=True
        )

    def _judge(self, submission: Submission, observer: Observer, only: Collection[str] | None, reveal: bool) -> Result:
        with closing(observer):
            seen = observer.observe(self._exercises) if submission.main and self._exercises else Observation()
            self._sandboxes.learn(observer.load.preload, seen.loaded.missing)
            return judge(self.key, submission, seen, observer.observe, observer.runner.confinement, only, reveal)

    def _observer(self, submission: Submission) -> Observer:
        modules = self._supplied | submission.modules
        text = "\n".join(cell.text for cells in modules.values() for cell in cells)
        preload = _imported(text, self._allowed)
        if "random" in text:  # numpy loads its own late, and each must be there to be seeded
            has_numpy = any(name.partition(".")[0] == "numpy" for name in (*preload, *self.key.preload))
            preload += [*["numpy.random"] * has_numpy, "random"]
        load = Load(
            main=submission.main or "",
            modules=modules,
            allowed=self._allowed,
            preload=preload,
            names=list(
                dict.fromkeys(
                    name for exercise in self._exercises for name in (*exercise.routine.names, *exercise.uses)
                )
            ),
        )
        seconds = self.key.load_limit
        return Observer(self._sandboxes.runner_for(preload), load, {**submission.data, **self.key.files}, seconds)


def _imported(text: str, allowed: list[str]) -> list[str]:
    """The modules of allowed packages that the text seems to import. Loading them is not the student's time."""
    modules: list[str] = []
    for parent, listed in re.findall(r"(?:from +([\w.]+) +)?import +(\([\w,\s]{1,999}|[\w.,* ]{1,200})", text):
        names = [words[0] for words in map(str.split, listed.lstrip("(").split(",")) if words]
        modules += [parent, *(f"{parent}.{name}" for name in names)] if parent else names
    public = (name for name in dict.fromkeys(modules) if not re.search(r"\._|\.tests\b|\.conftest", name))
    return [name for name in public if name.partition(".")[0] in allowed][:100]
