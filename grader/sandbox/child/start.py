"""The two ways in which a child comes to be: forked from a server, or as a plain subprocess.

The server is sent descriptors only. No key, case or submission ever passes through its memory,
which every child inherits.
"""

import gc
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

import msgspec

from grader.sandbox import scratch
from grader.sandbox.child import serve
from grader.sandbox.child.calls import compiled
from grader.sandbox.child.rehearsal import rehearse
from grader.sandbox.wire import Setup


def main(mode: str, channel: str) -> None:
    size = int.from_bytes(_read_exactly(4), "big")
    setup = msgspec.msgpack.decode(_read_exactly(size), type=Setup)
    os.chdir(setup.scratch)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), setup.scratch))
    if mode == "fork":
        _fork_children(setup, socket.socket(fileno=int(channel)))
    else:
        _be_child(setup, channel)


def _read_exactly(size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += os.read(0, size - len(data)) or os._exit(0)
    return data


def _silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(null, standard)
    os.close(null)


def _fork_children(setup: Setup, channel: socket.socket) -> NoReturn:
    assert sys.platform == "linux"
    from grader.sandbox.child.confine import Restraints

    serve.preload(setup.preload, setup.font_cache)
    rehearse()
    for expression in setup.expressions:
        compiled(expression)
    serve.prepare()
    _silence()
    with suppress(ConnectionError, msgspec.DecodeError):  # the grader is gone
        filters, ruleset, *_ = socket.recv_fds(channel, 2**16, 1)
        if setup.extras and (inner := os.fork()):  # that one is confined, and could not remove the scratch folder
            channel.close()
            os.waitpid(inner, 0)
            _finish(setup)
        restraints = Restraints(setup, ruleset[0] if ruleset else None, msgspec.msgpack.decode(filters))
        serve.import_extras(setup.extras)
        gc.freeze()
        while descriptors := socket.recv_fds(channel, 1, 2)[1]:
            if (pid := os.fork()) == 0:
                try:
                    os.close(channel.detach())
                    restraints.enforce()
                    serve.serve(descriptors[0], descriptors[1], descriptors[1])
                finally:
                    os._exit(1)
            try:
                for descriptor in descriptors:
                    os.close(descriptor)
                channel.send(str(pid).encode())
                channel.recv(1)  # the grader is done with the child, or is gone
            finally:
                os.kill(pid, signal.SIGKILL)
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            channel.send(str(status).encode())
    _finish(setup)


def _finish(setup: Setup) -> NoReturn:
    scratch.remove(setup.scratch)
    os._exit(0)


def _be_child(setup: Setup, exchange_path: str) -> NoReturn:
    wake_in, wake_out = os.dup(0), os.dup(1)
    exchange = os.open(exchange_path, os.O_RDWR | getattr(os, "O_BINARY", 0))
    _silence()
    serve.preload(setup.preload, setup.font_cache)
    serve.prepare()
    if sys.platform != "win32":
        import resource

        for kind, limit in ((resource.RLIMIT_FSIZE, setup.file_size), (resource.RLIMIT_CORE, 0)):
            with suppress(ValueError):  # the limit is lower already
                resource.setrlimit(kind, (limit, limit))
    os.write(wake_out, b".")  # ready for the student's files
    serve.serve(exchange, wake_in, wake_out)
