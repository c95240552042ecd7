"""Where keys come from: the cache, a fresh build, or a handout."""

import hashlib
import importlib.util
import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.disk import cache_folder, keep
from grader.errors import UsageError
from grader.key.model import FORMAT, Case, FunctionKey, Key, WrittenKey
from grader.key.secret import PUBLIC_SEEDS, secret_for
from grader.kinds.written.key import TextKey

HANDOUT_KEY = ".grader/key"
_LARGE_KEY = 16 * 2**20
_PACKAGE = Path(__file__).parent.parent


def load_key(name: str | None, secret: str = "") -> Key:
    """The key of a bundled id, an assignment's folder or a handout; with None, of the handout we are in.

    `secret` is the one that an output folder remembers. It takes the place of the user's own.
    """
    folders = [Path(name)] if name else [Path.cwd(), *Path.cwd().parents]
    # A student's clone may be named like a bundled assignment, and its key is not to be believed.
    handouts = [] if name in bundled() else [folder / HANDOUT_KEY for folder in folders]
    if packed := next(filter(Path.is_file, handouts), None):
        key = unpack(packed.read_bytes())
    elif name:
        key = _cached(find_assignment(name), secret)
    else:
        raise UsageError(f"say which assignment with -a: a folder, or one of {', '.join(bundled())}")
    require_packages(key)
    return key


def require_packages(key: Key) -> None:
    for distribution, modules in key.packages.items():
        if not any(map(importlib.util.find_spec, modules)):
            raise missing_package(distribution)


def bundled() -> dict[str, Path]:
    in_wheel = _PACKAGE / "bundled" / "exercises"
    in_checkout = _PACKAGE.parent / "exercises"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    return {path.parent.name: path.parent for path in sorted(folder.glob("*/assignment.yaml"))}


def find_assignment(name: str) -> Path:
    """A bundled id or a folder of specs."""
    known, path = bundled(), Path(name)
    if name in known:
        # The folder may be a student's, and building it would run their code unconfined.
        if (path / "assignment.yaml").is_file() and not path.samefile(known[name]):
            raise UsageError(
                f"{name} is both a bundled assignment and a folder here. For the folder, write ./{name}; "
                "for the bundled one, run this from elsewhere."
            )
        return known[name]
    if path.name == "assignment.yaml" and path.is_file():
        return path.parent
    if (path / "assignment.yaml").is_file():
        return path
    if path.is_dir():
        raise UsageError(f"{name} is not an assignment: it has no assignment.yaml")
    choices = f", and the bundled ones are {', '.join(known)}" if known else ""
    raise UsageError(f"unknown assignment {name!r}: there is no such folder{choices}")


def missing_package(distribution: str) -> UsageError:
    return UsageError(
        f"this assignment needs the package {distribution}, which is not installed. "
        f"Install it beside the grader: python -m pip install {distribution}"
    )


def pack(key: Key) -> bytes:
    content = msgspec.msgpack.encode(key)
    # A large key is mostly arrays of floats, which take long to compress and hardly shrink.
    return zlib.compress(content, level=0 if len(content) > _LARGE_KEY else zlib.Z_DEFAULT_COMPRESSION)


def unpack(data: bytes) -> Key:
    try:
        content = zlib.decompress(data)
        if (found := msgspec.msgpack.decode(content, type=_Header).format) > FORMAT:
            raise UsageError(f"this key has format {found}, from a newer grader; upgrade the grader")
        if found == 1:
            from grader.kinds.function.migrate import from_format_1

            content = from_format_1(content)
        return msgspec.msgpack.decode(content, type=Key)
    except (zlib.error, msgspec.MsgspecError, ValueError):
        raise UsageError(f"{HANDOUT_KEY} is damaged; take a fresh copy of it from the handout") from None


class _Header(msgspec.Struct):
    format: int


def public(key: Key) -> Key:
    """The practice key: what a student may have."""
    from grader.kinds.written.build import without_answers

    def shared(exercise: FunctionKey | WrittenKey) -> FunctionKey | WrittenKey:
        if isinstance(exercise, WrittenKey):
            parts = [replace(part, rubric="") if isinstance(part, TextKey) else part for part in exercise.parts]
            return replace(exercise, parts=parts if key.share_written_answers else without_answers(parts))
        cases = [case for case in exercise.cases if not case.hidden]
        if exercise.has_one_answer and not key.share_written_answers:
            return replace(exercise, cases=[Case(case.group, False, {}, accepted=[]) for case in cases], forms=[])
        forms = [replace(f, wrong={i: v for i, v in f.wrong.items() if i < len(cases)}) for f in exercise.forms]
        return replace(exercise, cases=cases, forms=[form for form in forms if form.wrong])

    exercises = [shared(exercise) for exercise in key.exercises]
    return replace(key, exercises=exercises, practice=True, lendable={}, sources={}, reference=None, secret="")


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


@cache
def engine_version() -> str:
    digest = hashlib.sha256()
    for parent, folders, names in os.walk(_PACKAGE):
        folders[:] = sorted(set(folders) - {"bundled", "__pycache__"})
        for name in sorted(names):
            with open(os.path.join(parent, name), "rb") as file:
                digest.update(file.read())
    return digest.hexdigest()[:16]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _cached(folder: Path, secret: str) -> Key:
    place = folder.resolve()
    prefix = _digest(os.fsencode(place))
    path = cache_folder() / "keys" / f"{prefix}-{engine_version()}"
    with suppress(OSError, UsageError):
        key = unpack(path.read_bytes())
        same_cases = not key.secret or key.secret == (secret or secret_for(key.id))
        if same_cases and fingerprints(place, map(Path, key.sources)) == key.sources:
            return key

    from grader.key.build import build_key
    from grader.spec.load import load_assignment

    assignment = load_assignment(folder)
    if assignment.settings.seed in PUBLIC_SEEDS:
        key = build_key(assignment, secret or secret_for(assignment.settings.id))
    else:
        key = build_key(assignment)
    with suppress(OSError):
        for stale in path.parent.glob(f"{prefix}-*"):
            stale.unlink()
    keep(path, pack(key))
    return key
