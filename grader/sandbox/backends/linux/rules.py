"""The Landlock rules: the files that a child may read and write."""

import os
import resource
import stat
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress

import landlockpy
from landlockpy import AccessFS, Scope

from grader.sandbox.backends.paths import readable
from grader.sandbox.launch import libraries

SPARE_DESCRIPTORS = 200  # what the rules leave for the rest of the grader

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_SCRATCH = (
    _READ
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)


def file_rules(scratch: str, secrets: Iterable[str], held: ExitStack) -> landlockpy.Ruleset | None:
    """None where there is no Landlock, however the system says so. Close `held` once no child is left."""
    try:
        abi = min(landlockpy.abi_version(), int(os.environ.get("GRADER_LANDLOCK_ABI") or 99))
        if abi < 1:
            return None
        rules = landlockpy.Ruleset(
            handled_fs=landlockpy.fs_for_abi(abi),
            handled_net=landlockpy.net_for_abi(abi),
            scoped=(Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) & landlockpy.scope_for_abi(abi),
        )
        held.enter_context(rules)
        for path, access in _grants(scratch, secrets):
            _hold_open(path, held)
            rules.allow_path(path, access)
    except landlockpy.LandlockError:
        return None
    return rules if _can_be_enforced(rules) else None


def _grants(scratch: str, secrets: Iterable[str]) -> Iterator[tuple[str, AccessFS]]:
    yield scratch, _SCRATCH
    yield os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    for folder in filter(os.path.isdir, libraries()):
        yield folder, AccessFS.READ_DIR  # an import lists it, even where a secret lies inside
    for path in readable(secrets):
        with suppress(FileNotFoundError, PermissionError):
            yield path, _READ if stat.S_ISDIR(os.stat(path).st_mode) else AccessFS.READ_FILE


def _hold_open(path: str, held: ExitStack) -> None:
    """A rule is tied to an inode, and 9p (WSL's /mnt/c) makes a new one for a path that nothing holds open."""
    descriptor = os.open(path, os.O_PATH)
    limit, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = descriptor + SPARE_DESCRIPTORS
    if needed > ceiling:
        os.close(descriptor)
        return
    if needed > limit:  # a large environment has a rule for each of its packages
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, ceiling))
    held.callback(os.close, descriptor)


def _can_be_enforced(rules: landlockpy.Ruleset) -> bool:
    """A container may refuse this last call alone. It binds only the thread that makes it."""
    worked = threading.Event()

    def enforce() -> None:
        with suppress(landlockpy.LandlockError):
            rules.restrict()
            worked.set()

    thread = threading.Thread(target=enforce)
    thread.start()
    thread.join()
    return worked.is_set()
