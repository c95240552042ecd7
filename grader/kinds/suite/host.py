"""The host: a process that sets pytest up once, and then forks for each run, so that no run can touch the next.

It stops short of importing any file of the suite. Where it may not fork, it serves one run.
"""

import ast
import gc
import os
import shutil
import sys
from contextlib import suppress
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

import pytest

from grader.kinds.suite import decorators
from grader.kinds.suite.model import Suite
from grader.kinds.suite.pipe import BROKEN, OUT_OF_MEMORY, Offer, Pipe, RunSuite, Start
from grader.kinds.suite.plugin import RunningSuite, run_quietly

MEMORY = 4 * 2**30
_UNUSED_PLUGINS = (
    *("cacheprovider", "faulthandler", "junitxml", "pastebin", "stepwise"),
    *("setuponly", "setupplan", "threadexception", "unraisableexception"),
)
_WRITTEN = 1_700_000_000  # the files' time, by which their compiled code is known to be current
_REHEARSAL = b"""
import pytest, unittest
@pytest.fixture
def one(): return 1
@pytest.mark.parametrize("other", [1, 1, 1, 1, 1, 1, 2, [2]])
def test_plain(one, other): assert one == other
class Old(unittest.TestCase):
    def test_right(self): self.assertEqual(1, 1)
    def test_wrong(self): self.assertEqual([1], [2])
"""


class _Host:
    def __init__(self, pipe: Pipe, start: Start) -> None:
        self._pipe, self._start = pipe, start
        self._suites: list[Suite] = []
        self._logging: object = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> bool:
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        self._logging = session.config.pluginmanager.unregister(name="logging-plugin")  # it slows every test
        _silence(session.config)
        if self._start.may_fork:
            _rehearse(session, Path(self._start.folder, "rehearsal"))
        with suppress(EOFError):
            while True:
                match self._pipe.receive():  # anything else was meant for a run that has ended
                    case Offer(suite):
                        self._suites.append(suite)
                        _import_libraries(suite)
                        gc.freeze()
                        gc.set_threshold(20_000)  # a usual run then never collects
                    case RunSuite() as run:
                        self._serve(session, run)
        os._exit(0)

    def _serve(self, session: pytest.Session, run: RunSuite) -> None:
        suite, folder = self._suites[run.suite], Path(self._start.folder, f"suite{run.suite}")
        _lay_out(folder, suite.files)
        if sys.platform != "win32" and self._start.may_fork and (pid := os.fork()):
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            if status:  # it may have left half a note in the pipe
                os._exit(status if status > 0 else 128 - status)
            return
        try:
            os.chdir(folder)
            sys.path.insert(0, str(folder))
            session.config.option.doctestmodules = any(b">>> " in suite.files[file] for file in run.files)
            if suite.reads_logs:
                session.config.pluginmanager.register(self._logging, "logging-plugin")
            running = RunningSuite(self._pipe, suite, str(folder), run)
            session.config.pluginmanager.register(running)
            running.run(session)
        except MemoryError:
            os._exit(OUT_OF_MEMORY)
        except BaseException as error:
            os.write(2, f"{type(error).__name__}\n".encode())  # its text may be a hidden test's
        finally:
            os._exit(BROKEN)


def main() -> None:
    pipe = Pipe(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    null = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1):
        os.dup2(null, standard)
    start: Start = pipe.receive()
    os.chdir(start.folder)
    Path("pytest.ini").touch()
    sys.dont_write_bytecode = False
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    decorators.provide()
    options = ["-q", "--capture=sys", "--tb=no", "--doctest-glob=*.md"]
    options += ["-o", f"python_files=*/{Path(start.folder).name}/*.py"]  # whose asserts are made to explain themselves
    pytest.main([*options, *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS)], [_Host(pipe, start)])


def _silence(config: pytest.Config) -> None:
    """No one reads the terminal. Only its writer stays, with which pytest explains an `assert`."""
    writer = config.get_terminal_writer()
    config.pluginmanager.unregister(name="terminalreporter")
    config.pluginmanager.register(type("Silent", (), {"_tw": writer}), "terminalreporter")


def _rehearse(session: pytest.Session, folder: Path) -> None:
    """Whatever pytest does only the first time is then done before the fork, and not in every run."""
    _lay_out(folder, {"rehearsal_test.py": _REHEARSAL})
    items = session.perform_collect([str(folder / "rehearsal_test.py")])
    for item, following in zip_longest(items, items[1:]):
        run_quietly(item, following)


def _import_libraries(suite: Suite) -> None:
    """Those that the tests import, which each run then finds ready."""
    own = {*suite.modules, *(part.removesuffix(".py") for path in suite.files for part in path.split("/"))}
    for path, source in suite.files.items():
        for name in _imported(source) if path.endswith(".py") else []:
            if name.partition(".")[0] not in own:
                with suppress(Exception):  # the run will say what is wrong
                    import_module(name)
    if "numpy" in sys.modules:
        import_module("numpy.random")


def _imported(source: bytes) -> list[str]:
    names: list[str] = []
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


def _lay_out(folder: Path, files: dict[str, bytes]) -> None:
    """Just the suite's files, whatever the last run did to them. Only their compiled code is kept."""
    _clear(folder, {parent for path in files for parent in (folder / path).parents})
    for path, data in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        os.utime(file, (_WRITTEN, _WRITTEN))


def _clear(folder: Path, kept: set[Path]) -> None:
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.is_symlink() or not entry.is_dir():
            entry.unlink()
        elif entry in kept:
            _clear(entry, kept)
        elif entry.name != "__pycache__":
            shutil.rmtree(entry)
