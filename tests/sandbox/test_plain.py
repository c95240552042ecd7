"""The back ends without fork."""

import os
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import psutil
import pytest

from grader.sandbox import clock
from grader.sandbox.pool import available_back_ends
from grader.sandbox.watch import Child
from grader.sandbox.wire import Cell, Load, Loaded, Setup


@pytest.fixture
def runner(monkeypatch):
    monkeypatch.setenv("GRADER_RUNNER", "subprocess")
    with closing(next(available_back_ends())(Setup([], 512), [])) as runner:
        yield runner


def test_the_next_child_is_started_early_and_away_from_this_ones_files(runner):
    runner.start({"ada.txt": b""})
    first, waiting = runner.setup.scratch, runner._next
    assert psutil.pid_exists(waiting.process.pid)
    assert (os.listdir(first), os.listdir(waiting.setup.scratch)) == (["ada.txt"], [])
    runner.end()
    runner.start({"bob.txt": b""})
    assert (runner.pid, os.listdir(runner.setup.scratch)) == (waiting.process.pid, ["bob.txt"])
    assert not os.path.exists(first)


def test_a_child_has_one_thread_for_linear_algebra_whichever_library_does_it(runner):
    runner.start({})
    environment = psutil.Process(runner.pid).environ()
    assert environment["OPENBLAS_NUM_THREADS"] == environment["VECLIB_MAXIMUM_THREADS"] == "1"


def test_closing_ends_the_child_that_was_never_used(runner):
    waiting = runner._next
    runner.close()
    assert waiting.process.returncode is not None
    assert not os.path.exists(waiting.setup.scratch)


@pytest.mark.needs_windows
def test_a_job_refuses_memory_past_the_limit(runner):
    code = "try:\n    bytes(2 * 10**9)\nexcept MemoryError:\n    print('refused')"
    load = Load("solution.py", {"solution.py": [Cell(code)]}, [], [], [])
    with closing(Child(runner, {})) as child:
        assert next(each for each in child.ask(load, 10**6) if isinstance(each, Loaded)).printed == "refused\n"


@pytest.mark.parametrize(("idle_per_look", "is_asleep"), [(1, True), (0, False)], ids=["a free core", "all busy"])
def test_where_threads_cannot_be_seen_only_a_free_core_shows_sleep(monkeypatch, idle_per_look, is_asleep):
    idle = count(0, idle_per_look)
    monkeypatch.setattr(clock, "SEES_THREADS", False)
    monkeypatch.setattr(psutil, "cpu_times", lambda: SimpleNamespace(idle=next(idle)))
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=count(0, 0.1).__next__))
    watch = clock.Clock(os.getpid())
    for _ in range(11):
        watch._count(cpu=5.0)
    assert (watch.is_idle, watch.spent) == (is_asleep, pytest.approx(1 if is_asleep else 1 / 30, abs=0.01))
