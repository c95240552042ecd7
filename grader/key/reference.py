"""The author's own code, loaded: the reference solution and the support file."""

import copy
import importlib
import io
import os
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.errors import SpecError
from grader.key import notebooks
from grader.key.layout import Layout
from grader.key.notebooks import place_in
from grader.key.reads import Reads
from grader.key.source import Outline
from grader.key.time_limit import PATIENCE, Overrun, time_limit
from grader.key.verdicts import checked
from grader.sandbox import scratch
from grader.sandbox.child.calls import Capture, run_case
from grader.sandbox.wire import Failure, Outcome, Routine
from grader.spec.model import Assignment
from grader.spelling import did_you_mean
from grader.submission.names import SOLUTION
from grader.values.convert import toolbox
from grader.values.model import Value


class Reference:
    """While it is entered, the working folder holds the assignment's data files, as a child's does."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        settings, folder = assignment.settings, assignment.folder
        self.layout = Layout(assignment)
        self.path = assignment.reference_for(SOLUTION)  # which a folder need not have
        self._by_path = {self.path: self}
        self.files = {Path(name).name: (folder / name).read_bytes() for name in settings.files}
        self.files |= {name: self.files[Path(name).name] for name in settings.files if _is_inside(name)}
        self._exits = ExitStack()

    def __enter__(self) -> "Reference":
        importlib.import_module("numpy")  # generators and `np` in an author's expressions need it
        with ExitStack() as exits:
            if "matplotlib" in self.assignment.settings.packages:
                exits.enter_context(_drawing_as_a_child_does())
            work = exits.enter_context(tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True))
            scratch.fill(work, self.files, None)
            exits.callback(os.chdir, os.getcwd())
            os.chdir(work)
            exits.enter_context(self.layout.own_imports())
            self.reads = Reads([self.layout.folder, *map(Path, self.layout.folders())], Path(work))
            exits.callback(setattr, sys, "stdin", sys.stdin)
            sys.stdin = io.StringIO()  # no one is there to type
            self.support: dict[str, Any] = {}
            self.load_time = max(map(self._import, self._imported_paths()), default=0.0)
            if self.layout.support:
                self.support.update(self._load(self.layout.support))
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    @property
    def folder(self) -> Path:
        """The assignment's, whatever the working folder now is."""
        return self.layout.folder

    def about(self, file: str) -> "Reference":
        """The same for a code exercise's file: `path`, `source`, `names` and `outline` are that file's."""
        return self._at(self.layout.by_file[file])

    def _at(self, path: Path) -> "Reference":
        if path not in self._by_path:
            other = self._by_path[path] = copy.copy(self)
            other.path = path
            for name in ("source", "names", "outline"):
                vars(other).pop(name, None)
        return self._by_path[path]

    @cached_property
    def source(self) -> str:
        return notebooks.source_of(self.path) if self.path.is_file() else ""

    @cached_property
    def names(self) -> dict[str, Any]:
        """Empty for a file that is only ever run as a script."""
        return {}

    @cached_property
    def outline(self) -> Outline:
        try:
            return Outline(self.source, self.layout.neighbours(self.path))
        except SyntaxError as error:  # in a script, which has not been loaded
            raise SpecError(f"{self.path}:{error.lineno or 1}: SyntaxError: {error.msg}") from None

    @property
    def support_outline(self) -> Outline:
        assert self.layout.support
        return self._at(self.layout.support).outline

    @property
    def each_file(self) -> list["Reference"]:
        return list(dict.fromkeys([self, *map(self.about, self.layout.by_file)]))

    def _imported_paths(self) -> list[Path]:
        exercises = self.assignment.code_exercises
        by_file = self.layout.by_file
        scripts = {by_file[exercise.file] for exercise in exercises if exercise.is_script}
        own = [self.path] if self.path.is_file() and self.path not in scripts else []
        return list(dict.fromkeys(own + [by_file[each.file] for each in exercises if not each.is_script]))

    def _import(self, path: Path) -> float:
        """Gives the seconds that it took."""
        began = time.process_time()
        self._at(path).names = self._load(path)
        return time.process_time() - began

    def data_beside(self) -> dict[str, bytes]:
        """The files in its folder that the reference itself has read."""
        data, code, root = {}, self.layout.paths, self.layout.root
        for path, readers in self.reads.readers.items():
            only_support = str(self.layout.support) in readers and readers.isdisjoint(map(str, self._by_path))
            if path.is_relative_to(root) and path.is_file() and path not in code and not only_support:
                data[path.relative_to(root).as_posix()] = path.read_bytes()
        return data

    def evaluate(self, expression: str, support: bool = False) -> Any:
        return self.call(eval, expression, {**toolbox(), **self.names, **(self.support if support else {})})

    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Run some of the author's code, without its prints and warnings."""
        patience = max(PATIENCE, self.assignment.settings.load_seconds or 0)
        try:
            with _quiet(), time_limit(patience), self.reads.listening(), Capture():
                return function(*args, **kwargs)
        except (Overrun, SystemExit) as error:
            raise RuntimeError(str(error) if isinstance(error, Overrun) else "it called exit()").with_traceback(
                error.__traceback__
            ) from None

    def run(self, routine: Routine, inputs: dict[str, Value], seed: int = 0, seconds: float = 0) -> Outcome:
        return self.run_each(routine, [inputs], seed, seconds)[0]

    def run_each(
        self, routine: Routine, cases: Sequence[dict[str, Value]], seed: int = 0, seconds: float = 0
    ) -> list[Outcome]:
        """Up to the first case that does not finish."""
        pairs = zip(cases, self._run(routine, self.names, cases, seed, seconds), strict=False)
        return [checked(routine, inputs, outcome, self.run_check) for inputs, outcome in pairs]

    def run_check(self, routine: Routine, inputs: dict[str, Value]) -> Outcome:
        try:
            return self._run(routine, self.support, [inputs], 0, routine.seconds)[0]
        except ValueError as error:  # the answer holds what cannot be an input
            return Outcome(failure=Failure("exception", "ValueError", str(error)))

    def _run(
        self, routine: Routine, names: dict[str, Any], cases: Sequence[dict[str, Value]], seed: int, seconds: float
    ) -> list[Outcome]:
        outcomes, origins = [], {str(self.path): (self.path.name, None)}
        with _quiet(), self.reads.listening(), time_limit(seconds or PATIENCE * max(1, routine.seconds)) as restart:
            for inputs in cases:
                restart()
                outcome = run_case(routine, names, inputs, origins, seed)
                outcomes.append(outcome)
                if outcome.failure and outcome.failure.type == "KeyboardInterrupt":
                    raise KeyboardInterrupt
                if outcome.failure and outcome.failure.type == "Overrun":
                    break
        return outcomes

    def helper(self, name: str) -> Callable[..., Any]:
        """A function of the support file."""
        if callable(function := self.support.get(name)):
            return function  # type: ignore[no-any-return]
        if self.layout.support is None:
            raise LookupError(f"`{name}` must be in a support file, and assignment.yaml names none")
        functions = [other for other, value in self.support.items() if callable(value)]
        raise LookupError(
            f"{self.layout.support.name} has no function `{name}`. {did_you_mean(name, functions)}".strip()
        )

    def is_own(self, name: str) -> bool:
        """Whether the author wrote this name of the reference, and did not import it from a library."""
        return name in self.outline.defined or getattr(self.names.get(name), "__module__", None) in self.layout.modules

    def explain(self, error: BaseException) -> str:
        """An exception from the author's code, with the last of their lines."""
        own = {str(path) for path in (*self.layout.paths, self.path, self.layout.support)}
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own]
        where = f" ({place_in(Path(frames[-1].filename), frames[-1].lineno or 1)})" if frames else ""
        return f"{type(error).__name__}: {error}{where}"

    def _load(self, path: Path) -> dict[str, Any]:
        layout = self.layout
        is_inside = layout.is_folder and path.is_relative_to(layout.root) and path != layout.support
        name = ".".join(path.relative_to(layout.root).with_suffix("").parts) if is_inside else path.stem
        try:
            if "." in name and is_inside:
                in_package: ModuleType = self.call(importlib.import_module, name.removesuffix(".__init__"))
                return vars(in_package)
            if getattr(sys.modules.get(name), "__file__", None) == str(path):  # another file has imported it
                return vars(sys.modules[name])
            module = ModuleType(name)
            module.__file__ = str(path)
            sys.modules["solution" if name in sys.stdlib_module_names else name] = module
            is_notebook = path.suffix == notebooks.SUFFIX
            source = notebooks.source_of(path) if is_notebook else decode_source(path.read_bytes())
            self.call(notebooks.execute, source, path, vars(module))
        except SpecError:
            raise
        except Exception as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
            line = lines[-1] if lines else getattr(error, "lineno", 1)
            where = path.parent / place_in(path, line or 1)
            problem = f"{where}: {type(error).__name__}: {getattr(error, 'msg', error)}"
            if isinstance(error.__context__, Overrun):
                problem += ". If it needs more time, set `load_seconds` in assignment.yaml."
            raise SpecError(problem) from None
        return vars(module)


@contextmanager
def _drawing_as_a_child_does() -> Iterator[None]:
    """With no window, and without the author's own style, which may set a histogram's bins."""
    matplotlib = importlib.import_module("matplotlib")
    matplotlib.use("agg")
    importlib.import_module("matplotlib.pyplot")
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        yield


def _is_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts


@contextmanager
def _quiet() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield
