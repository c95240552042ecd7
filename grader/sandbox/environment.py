"""Names the file in which a finding about the sandbox is remembered, until anything changes that it rests on."""

import hashlib
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

from grader.disk import cache_folder, installation_stamp
from grader.sandbox.launch import libraries

_SETTINGS = ("GRADER_RUNNER", "GRADER_LANDLOCK_ABI", "TMPDIR", "LD_LIBRARY_PATH")


def memo_path(folder: str, *circumstances: object) -> Path:
    """The same path for the same grader, machine, Python, packages and `repr` of the circumstances."""
    described = repr((circumstances, installation_stamp(), _machine(), *map(os.environ.get, _SETTINGS), _installed()))
    return cache_folder() / folder / hashlib.sha256(described.encode()).hexdigest()[:32]


def _machine() -> list[object]:
    if sys.platform == "win32":  # where `platform` starts a process to ask
        return [socket.gethostname(), sys.getwindowsversion()[:3], sys.executable, sys.version]
    return [*os.uname(), sys.executable, sys.version]


def _installed() -> list[str]:
    """Names such as `numpy-2.1.0.dist-info`, which give every version at a fraction of the cost of asking."""
    names: list[str] = []
    for folder in libraries():
        with suppress(OSError):
            names += sorted(name for name in os.listdir(folder) if name.endswith("-info"))
    return names
