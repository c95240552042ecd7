"""macOS: each child is started by `sandbox-exec`, under a Seatbelt profile.

No child is forked, as Apple's Accelerate library, which numpy uses, crashes in a forked process.
"""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from types import MappingProxyType

from grader.disk import PACKAGE
from grader.sandbox.backends.paths import readable_folders
from grader.sandbox.backends.plain import Interpreter, PlainRunner
from grader.sandbox.launch import base_python, spawn, wants_plain_subprocess
from grader.sandbox.wire import ACTS

SANDBOX_EXEC = "/usr/bin/sandbox-exec"

# Homebrew's and MacPorts' Pythons take libraries such as SQLite from other packages.
_PACKAGE_MANAGERS = ("/opt/homebrew/Cellar", "/usr/local/Cellar", "/opt/local/lib")


def command(scratch: str, exchange: str, secrets: Iterable[str]) -> list[str]:
    """What goes before Python's own command line. Paths are parameters, so none can change the profile's text."""
    framework = [os.path.join(sys.base_prefix, name) for name in ("Python", "PythonT", "Resources")]
    parameters = {
        "SCRATCH": scratch,
        "EXCHANGE": exchange,
        "PYTHON": base_python(),
        "PYTHON_APP": os.path.realpath(os.path.join(sys.base_prefix, "Resources", "Python.app")),
    }

    def subpath(path: str) -> str:
        name = f"PATH_{len(parameters)}"
        parameters[name] = path
        return f'(subpath (param "{name}"))'

    # The child is confined before it has imported the grader's code, so it must be able to read that.
    others = [*framework, *_PACKAGE_MANAGERS, str(PACKAGE)]
    lines = [Path(__file__).with_suffix(".sb").read_text(encoding="utf-8")]
    for folder, hidden in readable_folders(others, [*secrets, str(PACKAGE / "bundled")]).items():
        conditions = [subpath(folder), *(f"(require-not {subpath(path)})" for path in hidden)]
        lines.append(f"(allow file-read* file-map-executable (require-all {' '.join(conditions)}))")
    definitions = [word for name, path in parameters.items() for word in ("-D", f"{name}={path}")]
    return [SANDBOX_EXEC, "-p", "\n".join(lines), *definitions]


class _ConfinedInterpreter(Interpreter):
    def _spawn(self, exchange_path: str) -> subprocess.Popen[bytes]:
        return spawn("plain", exchange_path, wrapper=command(self.setup.scratch, exchange_path, self._secrets))


class SeatbeltRunner(PlainRunner):
    interpreter = _ConfinedInterpreter
    layers = MappingProxyType({"seatbelt": ACTS})
    gives_way = True  # the profile cannot foresee every way to install Python

    @staticmethod
    def is_available() -> bool:
        return os.access(SANDBOX_EXEC, os.X_OK) and not wants_plain_subprocess()
