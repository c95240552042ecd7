"""The Landlock rules: the files that a child may read and write."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress

import landlockpy
from landlockpy import AccessFS, Scope

from grader.sandbox.launch import libraries
from grader.sandbox.paths import readable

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


def file_rules(scratch: str, secrets: Iterable[str]) -> landlockpy.Ruleset | None:
    abi = min(landlockpy.abi_version(), int(os.environ.get("GRADER_LANDLOCK_ABI") or 99))
    if abi < 1:
        return None
    rules = landlockpy.Ruleset(
        handled_fs=landlockpy.fs_for_abi(abi),
        handled_net=landlockpy.net_for_abi(abi),
        scoped=(Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) & landlockpy.scope_for_abi(abi),
    )
    for path in readable(secrets):
        with suppress(FileNotFoundError, PermissionError):
            rules.allow_path(path, _READ if stat.S_ISDIR(os.stat(path).st_mode) else AccessFS.READ_FILE)
    for folder in filter(os.path.isdir, libraries()):
        rules.allow_path(folder, AccessFS.READ_DIR)  # an import lists it, even where a secret lies inside
    rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
    rules.allow_path(scratch, _SCRATCH)
    return rules
