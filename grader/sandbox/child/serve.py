"""The child: loads one submission, then runs the cases that it is sent.

A request and its replies pass through one file, so neither side can block the other, and a reply costs
no switch between processes. A byte on a pipe wakes the other side to look at the file. The child's
first says that the student's code is about to run: unlike a reply in the file, that code cannot take it back.
"""

import builtins
import gc
import os
import sys
import warnings
from collections.abc import Iterable
from contextlib import suppress
from types import ModuleType
from typing import Any, NoReturn

import msgspec
from msgspec.structs import replace

from grader.sandbox.child import surroundings, trespass
from grader.sandbox.child.calls import STREAMS, run_case, seed_generators
from grader.sandbox.child.drawings import prepare_matplotlib
from grader.sandbox.child.loader import Loader
from grader.sandbox.child.program import ProgramRunner
from grader.sandbox.child.tracing import run_traced
from grader.sandbox.wire import BRIDGE, MEMORY_EXIT, Bridged, Calls, Errand, Probe, Reply, Request, Runs, Served
from grader.values.rebuild import numpy_array

_decode = msgspec.msgpack.Decoder(Request).decode
_encode_into = msgspec.msgpack.Encoder().encode_into
_read, _write, _seek, _exit = os.read, os.write, os.lseek, os._exit
_kept: dict[str, Any] = {}  # the grader's own modules, once they are out of a student's sight


class _AnotherRun(BaseException):
    """Of tests, in the same child. Its argument is their first request."""


def preload(modules: Iterable[str], font_cache: str = "") -> None:
    modules = list(modules)
    if font_cache and "matplotlib" in modules:
        preload(name for name in modules if name == "pandas")
        prepare_matplotlib(font_cache)
    for module in modules:
        __import__(module.removesuffix(".*"), fromlist=["*"] * module.endswith(".*"))
    if "numpy" in sys.modules:
        numpy_array()
    if pools := sys.modules.get("threadpoolctl"):  # much of scikit-learn calls it, and no child can read /proc
        vars(pools)["_HAS_PROCFS"] = False


def import_extras(modules: Iterable[str]) -> list[str]:
    """Gives those that were missing and are now there."""
    missing = [module for module in modules if module not in sys.modules]
    for module in missing:
        with suppress(BaseException):  # the student's own import of it will say what is wrong
            preload([module])
    return [module for module in missing if module in sys.modules]


def prepare() -> None:
    """Make the interpreter fit for a student's code."""
    surroundings.settle()
    gc.freeze()
    gc.set_threshold(2000)  # as from Python 3.13; a usual child then never collects
    gc.enable()
    warnings.showwarning = lambda *_, **__: None  # a filter would also hide them from code that records them
    vars(sys).update(__stdout__=STREAMS[0], __stderr__=STREAMS[1])
    sys.setswitchinterval(5e-5)  # so that a leftover thread cannot starve the cases
    sys.dont_write_bytecode = True
    # What a student patches through `import builtins` is a copy, so their other exercises still run.
    sys.modules["builtins"] = ModuleType("builtins")
    vars(sys.modules["builtins"]).update(vars(builtins))
    sys.argv[:] = ["solution.py"]
    for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
        _kept[name] = sys.modules.pop(name)


def serve(exchange: int, wake_in: int, wake_out: int) -> NoReturn:
    def send(reply: Reply) -> None:
        data = bytearray(4)
        _encode_into(reply, data, 4)
        data[:4] = (len(data) - 4).to_bytes(4, "big")
        _write(exchange, data)

    def receive() -> Any:
        if not _read(wake_in, 1):
            _exit(0)
        size = _seek(exchange, 0, os.SEEK_END)
        _seek(exchange, 0, os.SEEK_SET)
        return _decode(_read(exchange, size))

    def relay(data: bytes) -> Any:
        send(Bridged(data))
        _write(wake_out, b".")
        if (request := receive()).is_first:
            raise _AnotherRun(request)
        return request.data

    def last_word(reply: Reply) -> NoReturn:
        send(reply)
        _write(wake_out, b".")
        _exit(0)

    try:
        request = receive()
        if type(request) is Probe:
            _write(wake_out, b".")
            send(trespass.try_all(request))
            _exit(0)
        missing = import_extras(request.preload)
        _fix_unseeded_generators()
        surroundings.move_in()
        if type(request) is Runs:
            program = ProgramRunner(last_word)
            while True:
                _write(wake_out, b".")
                for run in request.runs:
                    send(program.run(request, run))
                _write(wake_out, b".")
                request = receive()
        while True:
            seed_generators()
            loader = Loader(request, send)
            _write(wake_out, b".")
            send(replace(loader.load(), missing=missing))
            _write(wake_out, b".")
            while type(request := receive()) in (Calls, Errand):
                if type(request) is Calls:
                    run = run_traced if request.traced else run_case
                    for routine, inputs in request.cases:
                        names = loader.names_for(request.routines[routine])
                        send(run(request.routines[routine], names, inputs, loader.origins))
                else:
                    if request.service:
                        replies = _kept[request.service].serve(loader, request.data)
                    send(Served(next(replies, b"")))
                _write(wake_out, b".")
            while type(request) is Bridged:  # the setup has then preloaded the bridge
                try:
                    _kept[BRIDGE].StudentEnd(relay, loader.names["__builtins__"], loader.origins).serve(request.data)
                except _AnotherRun as another:
                    (request,) = another.args
            loader.unload()
    except MemoryError:
        _exit(MEMORY_EXIT)
    finally:
        _exit(1)


def _fix_unseeded_generators() -> None:
    """`default_rng()` draws its seed from the seeded global generator, so that a score can be repeated."""
    if (generators := sys.modules.get("numpy.random")) is not None:
        original, draw = generators.default_rng, generators.randint
        vars(generators)["default_rng"] = lambda seed=None: original(draw(2**31 - 1) if seed is None else seed)
