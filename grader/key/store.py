"""Keys as bytes, for handouts and the cache, and the hashes that tell when one is out of date."""

import hashlib
import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import msgspec
from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from grader.disk import cache_folder, drafted, installation_stamp, keep
from grader.errors import UsageError
from grader.key.model import FORMAT, ExerciseKey, Key
from grader.key.secret import secret_for

HANDOUT_KEY = ".grader/key"
_LARGE_KEY = 16 * 2**20
_ZLIB, _PICKLE = b"x", b"\x80"  # how each begins, and no packed key that is left uncompressed


def pack(key: Key) -> bytes:
    content = encode(key)
    # A large key is mostly arrays of floats, which take long to compress and hardly shrink.
    return content if len(content) > _LARGE_KEY else zlib.compress(content)


class KeyKind(Protocol):
    """What opening a key needs of a kind."""

    @property
    def key_record(self) -> type[ExerciseKey]: ...

    def upgrade(self, stored: dict[str, Any]) -> dict[str, Any]: ...


class _Tagged(msgspec.Struct):
    kind: str


def open_packed(data: bytes, kind_named: Callable[[str], KeyKind]) -> Key:
    """The opposite of `pack`. Only the kinds that the key holds are asked for."""
    try:
        fields = decode(zlib.decompress(data) if data.startswith(_ZLIB) else data, type=dict[str, msgspec.Raw])
        found = decode(fields["format"], type=int)
        if found > FORMAT:
            raise UsageError(f"this key has format {found}, from a newer grader; upgrade the grader")
        stored = decode(fields["exercises"], type=list[msgspec.Raw])
        exercises = [_open_exercise(each, found, kind_named) for each in stored]
        key = decode(encode({**fields, "format": FORMAT, "exercises": []}), type=Key)
    except (zlib.error, msgspec.MsgspecError, ValueError, KeyError):
        raise UsageError(f"{HANDOUT_KEY} is damaged; take a fresh copy of it from the handout") from None
    return replace(key, exercises=exercises)


def _open_exercise(stored: msgspec.Raw, key_format: int, kind_named: Callable[[str], KeyKind]) -> ExerciseKey:
    kind = kind_named(decode(stored, type=_Tagged).kind)
    if key_format == 1:
        stored = msgspec.Raw(encode(kind.upgrade(decode(stored))))
    return decode(stored, type=kind.key_record)


def fingerprints(folder: Path, others: Iterable[Path]) -> dict[str, str]:
    """The hash of each file that a key is built from: `others`, and those that count just by being there."""
    patterns = ("*.[yY][aA][mM][lL]", "*.[yY][mM][lL]", "starter/**/*", "figures/**/*.*")
    present = [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    paths = [path for path in sorted({*present, *others}) if path.is_file() or path.is_dir()]
    return {os.path.abspath(path): _digest(_content(path)) for path in paths}


def _content(path: Path) -> bytes:
    """That of a folder, which the author's code has listed, is the names in it."""
    if path.is_dir():
        return repr(sorted(name for name in os.listdir(path) if not name.startswith((".", "__pycache__")))).encode()
    return path.read_bytes()


def version_of(sources: dict[str, str]) -> str:
    return _digest(repr(sorted((os.path.basename(path), digest) for path, digest in sources.items())).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def cache_path(folder: Path) -> Path:
    return cache_folder() / "keys" / f"{_digest(os.fsencode(folder.resolve()))}-{installation_stamp()}"


def is_current(key: Key, folder: Path, secret: str) -> bool:
    """Whether building the folder's key with `secret` would give this one again."""
    same_cases = not key.secret or key.secret == (secret or secret_for(key.id))
    return same_cases and fingerprints(folder.resolve(), map(Path, key.sources)) == key.sources


def keep_in_cache(key: Key, folder: Path) -> None:
    """It takes the place of those that other versions of the engine built."""
    path = cache_path(folder)
    with suppress(OSError):
        for stale in path.parent.glob(f"{path.name.partition('-')[0]}-*"):
            stale.unlink()
    if not any(needs.file_size > _LARGE_KEY for exercise in key.exercises if (needs := exercise.needs)):
        keep(path, pack(key))
        return
    import pickle

    # Pickle moves large arrays straight between the file and their records, where packing would copy them all.
    # It is only ever read from this private folder.
    keep(path, b"")
    with suppress(OSError), drafted(path) as draft, open(draft, "wb") as file:
        pickle.dump(key, file, protocol=5)


def read_cache(folder: Path, unpack: Callable[[bytes], Key]) -> Key | None:
    with suppress(OSError, UsageError), open(cache_path(folder), "rb") as file:
        is_pickle = file.read(1) == _PICKLE
        file.seek(0)
        if not is_pickle:
            return unpack(file.read())
        import pickle

        with suppress(pickle.PickleError, EOFError):
            key: Key = pickle.load(file)
            return key
    return None
