"""The grading function: a submission in, a result out."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress

import msgspec
from msgspec import Struct

from grader.disk import cache_folder, keep, to_text
from grader.errors import UsageError
from grader.harness.observe import Observer
from grader.judge.observation import Observation
from grader.judge.result import Result
from grader.judge.whole import grader_error, judge, needed
from grader.key.model import FunctionKey, Key
from grader.key.store import engine_version
from grader.sandbox.launch import Server, can_fork
from grader.sandbox.runner import ForkRunner, PlainRunner, Runner, SandboxBroke
from grader.sandbox.wire import Cell, Lent, Load, Setup
from grader.submission.model import Submission
from grader.submission.outline import unix_lines

FULL_CONFINEMENT = {"landlock", "seccomp"}
MAX_SERVERS = 4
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


class Grader:
    """Keeps a fork server for each set of packages that submissions import, as every one slows a fork."""

    def __init__(self, key: Key, options: Options) -> None:
        self.key, self._options = key, options
        self._tasks = [t for t in needed(key, options.only) if isinstance(t, FunctionKey) and not t.void]
        self._allowed = sorted({module for modules in key.packages.values() for module in modules})
        self._always = {"numpy"}.intersection(key.preload)
        sources = {name: to_text(content) for name, content in key.files.items() if name.endswith(".py")}
        self._supplied = {name: [Cell(unix_lines(text))] for name, text in sources.items()}
        self._runners: dict[frozenset[str], Runner] = {}

    def __call__(self, submission: Submission) -> Result:
        for _ in range(2):  # a server that was killed gets one successor
            try:
                return self._grade(submission)
            except (SandboxBroke, OSError) as error:
                self.close()
                cause = str(error)
        return grader_error(self.key, submission.student, cause, self._options.only)

    def warm_up(self, server: Server | None = None) -> None:
        """Set the usual fork server up, without waiting for it. `server` is one that is already starting."""
        self._runner(self._always, server)

    def observe(
        self, submission: Submission, tasks: list[FunctionKey] | None = None, lent: Sequence[Lent] = ()
    ) -> Observation:
        with closing(self._observer(submission)[0]) as observer:
            return observer.observe(tasks or self._tasks, lent)

    def close(self) -> None:
        while self._runners:
            self._runners.popitem()[1].close()

    def _grade(self, submission: Submission) -> Result:
        observer, runner = self._observer(submission)
        options = self._options
        if options.confined and not FULL_CONFINEMENT.issubset(runner.confinement.split("+")):
            raise UsageError(UNCONFINED)
        with closing(observer):
            seen = observer.observe(self._tasks) if submission.main and self._tasks else Observation()
            return judge(self.key, submission, seen, observer.observe, runner.confinement, options.only, options.reveal)

    def _observer(self, submission: Submission) -> tuple[Observer, Runner]:
        modules = self._supplied | submission.modules
        text = "\n".join(cell.text for cells in modules.values() for cell in cells)
        imported = _imported(text, self._allowed)
        runner = self._runner(self._always.union(name.partition(".")[0] for name in imported))
        if "random" in text and "numpy" in runner.setup.preload:
            imported.append("numpy.random")  # numpy loads it late, and it must be there to be seeded
        load = Load(
            main=submission.main or "",
            modules=modules,
            allowed=self._allowed,
            preload=[*imported, *["random"] * ("random" in text)],
            names=list(dict.fromkeys(name for task in self._tasks for name in (*task.routine.names, *task.uses))),
        )
        seconds = max([1.0, *(task.routine.seconds for task in self._tasks)])
        return Observer(runner, load, {**submission.data, **self.key.files}, seconds), runner

    def _runner(self, packages: Iterable[str], server: Server | None = None) -> Runner:
        flavour = frozenset(packages)
        if flavour not in self._runners:
            if len(self._runners) >= MAX_SERVERS:
                self.close()
            key, options = self.key, self._options
            preload = sorted(flavour) + [name for name in key.preload if name.partition(".")[0] in flavour]
            expressions = [text for task in self._tasks for text in (task.routine.call, task.routine.read) if text]
            if can_fork():
                folders = {os.path.dirname(path) for path in key.sources}
                secrets = [*key.sources, *folders, str(cache_folder()), *map(str, options.secrets)]
                setup = Setup(preload, expressions, key.memory_mb, options.user)
                runner = self._runners[flavour] = ForkRunner(setup, server or Server())
                runner.confine(secrets, _call_filters())
            else:
                self._runners[flavour] = PlainRunner(Setup(preload, expressions, key.memory_mb))
        return self._runners[flavour]


def _call_filters() -> list[bytes]:
    """They are kept, as importing their compiler takes a twentieth of a cold check."""
    system = os.uname()
    path = cache_folder() / "filters" / f"{system.machine}-{system.release}-{engine_version()}"
    with suppress(OSError, msgspec.DecodeError):
        if filters := msgspec.msgpack.decode(path.read_bytes(), type=list[bytes]):
            return filters
    from grader.sandbox.system_calls import call_filters

    filters = call_filters()
    keep(path, msgspec.msgpack.encode(filters))
    return filters


def _imported(text: str, allowed: list[str]) -> list[str]:
    """The modules of allowed packages that the text seems to import. Loading them is not the student's time."""
    modules: list[str] = []
    for parent, listed in re.findall(r"(?:from +([\w.]+) +)?import +(\([\w,\s]{1,999}|[\w.,* ]{1,200})", text):
        names = [words[0] for words in map(str.split, listed.lstrip("(").split(",")) if words]
        modules += [parent, *(f"{parent}.{name}" for name in names)] if parent else names
    public = (name for name in dict.fromkeys(modules) if not re.search(r"\._|\.tests\b|\.conftest", name))
    return [name for name in public if name.partition(".")[0] in allowed][:100]
