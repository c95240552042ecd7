"""Finds out what a sandbox really refuses: a child tries a file, a listener and a process of the grader's own."""

import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import msgspec

from grader.disk import keep
from grader.sandbox.backends.base import START_SECONDS, Confinement, Runner, SandboxBroke
from grader.sandbox.environment import memo_path
from grader.sandbox.watch import Child, Stopped
from grader.sandbox.wire import Act, Probe, Probed

REPLY_BYTES = 1000


def confinement_of(runner: Runner) -> Confinement:
    """It is remembered for the same environment and the same layers. Raises SandboxBroke if no child runs."""
    setup = runner.setup
    path = memo_path("probes", type(runner).__name__, list(runner.layers), setup.user, setup.preload)
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Confinement)
    refused = _refused_by(runner)
    held = [layer for layer, duties in runner.layers.items() if set(duties) <= set(refused)]
    confinement = Confinement(tuple(held), tuple(refused))
    # A layer that failed is tried again next time, when the cause may have been mended.
    if len(held) == len(runner.layers):
        keep(path, msgspec.json.encode(confinement))
    return confinement


def _refused_by(runner: Runner) -> list[Act]:
    with _targets() as probe, closing(Child(runner, {})) as child, suppress(Stopped):
        for reply in child.ask(probe, REPLY_BYTES):
            if isinstance(reply, Probed):
                return reply.refused
            if child.spent > START_SECONDS:
                break
    raise SandboxBroke("the probe of the sandbox did not finish.")


@contextmanager
def _targets() -> Iterator[Probe]:
    with ExitStack() as exits:
        descriptor, path = tempfile.mkstemp(prefix="grader-probe-")
        os.close(descriptor)
        exits.callback(os.unlink, path)
        os.chmod(path, 0o666)  # it is empty, and only the sandbox may stand in the way
        port = None
        with suppress(OSError):  # a container may have no loopback
            port = exits.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        yield Probe(path, port)
