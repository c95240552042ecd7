"""Writes a handout into a folder, or brings an earlier one up to date, and never overwrites anyone's work."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import msgspec

from grader.disk import replace_file
from grader.errors import UsageError

MANIFEST = ".handout.json"


class Manifest(msgspec.Struct, frozen=True):
    """What was last written here. A file that still has its hash holds no one's work."""

    handout: str
    files: dict[str, str]


def write_handout(folder: Path, handout: str, files: Mapping[str, bytes]) -> list[str]:
    """Write all of `files` or none. Returns those that were left alone because someone has edited them."""
    earlier = _read_manifest(folder, handout)
    wanted = {name: _hash(content) for name, content in files.items()}
    found = {name: _hash_on_disk(folder, name) for name in wanted | earlier}

    edited = [name for name in wanted if found[name] not in (None, wanted[name], earlier.get(name))]
    if in_the_way := [name for name in edited if wanted[name] != earlier.get(name)]:
        raise UsageError(
            f"Nothing was written: that would overwrite {', '.join(in_the_way)} in {folder}. "
            "Move those files away, or choose another folder."
        )
    for name, content in files.items():
        if name not in edited and found[name] != wanted[name]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            replace_file(folder / name, content)
    for name in earlier.keys() - wanted.keys():
        if found[name] == earlier[name]:
            (folder / name).unlink()
    replace_file(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(Manifest(handout, wanted))) + b"\n")
    return edited


def _read_manifest(folder: Path, handout: str) -> dict[str, str]:
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError):
        return {}  # then no file counts as ours to replace
    if manifest.handout != handout:
        # Above all, a private autograder must not end up in a folder that goes to students.
        raise UsageError(f"{folder} holds another handout ({manifest.handout}). Give each its own folder.")
    return manifest.files


def _hash_on_disk(folder: Path, name: str) -> str | None:
    """None if the place is free. Whatever else than a file of the folder's own is there matches no hash."""
    path = folder / name
    if path.is_symlink() or not path.resolve().is_relative_to(folder.resolve()):
        return "elsewhere"
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        return "blocked"
    return _hash(path.read_bytes()) if path.exists() else None


def _hash(content: bytes) -> str:
    """Git on Windows changes line ends at checkout, which is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
