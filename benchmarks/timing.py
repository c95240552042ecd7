"""Times commands side by side."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
from peers import ENVIRONMENT

GRADER = shutil.which("grader", path=Path(sys.executable).parent) or "grader"


def run(*command: object, cwd: Path | None = None, **environment: str) -> None:
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=ENVIRONMENT | environment,
        capture_output=True,
        check=False,
    )
    if done.returncode > 1:
        raise SystemExit(f"{command} failed:\n{done.stderr.decode()}")


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def cpu_and_wall(action: Callable[[], object]) -> tuple[float, float]:
    """The CPU time of the processes that the action starts and waits for, and the time by the clock."""
    before = os.times()
    wall = seconds(action)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, wall


def interleaved(rounds: int, *actions: Callable[[], object]) -> list[float]:
    """The median time of each action, taking turns so that a busy spell falls on all alike."""
    times = [[seconds(action) for action in actions] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def peak_megabytes(*command: object) -> float:
    """The most memory that the command's processes held together, shared pages counted once."""
    with psutil.Popen([str(word) for word in command], env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                total = 0
                for each in [process, *process.children(recursive=True)]:
                    with suppress(psutil.Error):
                        memory = each.memory_full_info()
                        total += getattr(memory, "pss", memory.rss)
                peak = max(peak, total)
            time.sleep(0.1)
    return peak / 1e6
