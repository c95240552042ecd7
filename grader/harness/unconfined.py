"""What an instructor is told where students' code cannot be confined, with the way out for that system."""

import os

from grader.sandbox.backends.base import Confinement
from grader.sandbox.launch import wants_plain_subprocess
from grader.sandbox.wire import Act

_COULD: dict[Act, str] = {
    "read": "read the answers",
    "write": "change your files",
    "network": "use the network",
    "process": "start programs",
    "signal": "stop your programs",
}
_ON_LINUX = "Grade on Linux 5.13 or later, outside any container that refuses Landlock or seccomp."
_ADVICE = {
    "darwin": (
        "Python did not run under /usr/bin/sandbox-exec, or was not held by it. It cannot work inside another "
        "sandbox, so try Terminal. Otherwise grade on Linux 5.13 or later."
    ),
    "win32": """Grade in WSL 2, the Linux that comes with Windows. In PowerShell, as administrator:
    wsl --install -d Ubuntu
Restart if it asks, then type `wsl` in this folder, and there:
    sudo apt update && sudo apt install -y python3-venv
    python3 -m venv ~/grader
    ~/grader/bin/pip install SOURCE
    ~/grader/bin/grader batch ...
SOURCE is what you installed the grader from. Write paths with /, and C:\\ as /mnt/c/.""",
}


def refusal(confinement: Confinement, system: str) -> str:
    """`system` is as in `sys.platform`."""
    *others, last = (_COULD[act] for act in confinement.allowed)
    could = f"{', '.join(others)} and {last}" if others else last
    return "\n".join(
        [
            f"this system cannot confine students' code, which could {could}.",
            _advice(system),
            "`grader batch --unconfined` accepts the risk.",
        ]
    )


def _advice(system: str) -> str:
    """A setting that turns confinement off comes first, as no other machine would help."""
    if system != "win32" and wants_plain_subprocess():
        return "GRADER_RUNNER=subprocess turns confinement off. Unset it, and try again."
    if system == "linux" and os.environ.get("GRADER_LANDLOCK_ABI") == "0":
        return "GRADER_LANDLOCK_ABI=0 turns Landlock off. Unset it, and try again."
    return _ADVICE.get(system, _ON_LINUX)
