"""Stands in for macOS's `sandbox-exec -p PROFILE -D NAME=VALUE... COMMAND...` on Linux.

It reads the profile's rules for files and enforces them with Landlock, and refuses with seccomp what the profile
does not allow. So it shows that the paths suffice and hide the secrets, and nothing about Seatbelt itself.
"""

import errno
import os
import re
import sys
from contextlib import suppress

import landlockpy
import seccompy
from landlockpy import AccessFS

READ = AccessFS.READ_FILE | AccessFS.READ_DIR
RIGHTS = {
    "file-read*": READ,
    "file-write-data": AccessFS.WRITE_FILE,
    "file-write-unlink": AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR,
    "file-write-create": AccessFS.MAKE_REG | AccessFS.MAKE_DIR,
}
CALLS = {"process-fork": "fork vfork clone", "network-outbound": "connect"}


def parse(profile, parameters):
    """The rules as nested lists, with each parameter's value in its place."""
    stack = [[]]
    for token in re.findall(r';.*|"[^"]*"|[()]|[^\s()]+', profile):
        if token == "(":
            stack.append([])
        elif token == ")":
            form = stack.pop()
            stack[-1].append(parameters[form[1]] if form[0] == "param" else form)
        elif not token.startswith(";"):
            stack[-1].append(token.strip('"'))
    (rules,) = stack
    return rules


def matching(condition):
    """Each path that a filter names, with those inside it that it leaves out."""
    name, *parts = condition
    if name in ("literal", "subpath"):
        return parts[0], []
    assert name == "require-all", name
    return parts[0][1], [part[1][1] for part in parts if part[0] == "require-not"]


def grant(ruleset, path, hidden, rights):
    if path in hidden or not os.path.exists(path):
        return
    if not os.path.isdir(path):
        ruleset.allow_path(path, rights & (AccessFS.READ_FILE | AccessFS.WRITE_FILE))
    elif any(secret.startswith(path + "/") for secret in hidden):
        ruleset.allow_path(path, AccessFS.READ_DIR)
        for entry in os.scandir(path):
            if not entry.is_symlink():
                grant(ruleset, entry.path, hidden, rights)
    else:
        ruleset.allow_path(path, rights)


def enforce(rules):
    assert rules[:2] == [["version", "1"], ["deny", "default"]]
    ruleset = landlockpy.Ruleset(handled_fs=landlockpy.fs_for_abi(1) & ~AccessFS.EXECUTE)
    allowed = [rule for rule in rules if rule[0] == "allow"]
    for rule in allowed:
        for operation in RIGHTS.keys() & {word for word in rule if isinstance(word, str)}:
            for condition in (word for word in rule if isinstance(word, list)):
                grant(ruleset, *matching(condition), RIGHTS[operation])
    calls = seccompy.Filter(default=seccompy.Action.ALLOW)
    calls.errno("kill", errno.EPERM)
    for operation, names in CALLS.items():
        if not any(operation in rule for rule in allowed):
            for name in names.split():
                with suppress(ValueError):  # this architecture has no such call
                    calls.errno(name, errno.EPERM)
    calls.load()
    ruleset.restrict()


def main(words):
    assert words[0] == "-p"
    profile, words, parameters = words[1], words[2:], {}
    while words[0] == "-D":
        name, _, value = words[1].partition("=")
        parameters[name] = value
        words = words[2:]
    rules = parse(profile, parameters)
    assert ["literal", words[0]] in next(rule for rule in rules if "process-exec" in rule)
    enforce(rules)
    os.execv(words[0], words)


if __name__ == "__main__":
    main(sys.argv[1:])
