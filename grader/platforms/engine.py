"""The engine as a wheel for a handout to carry, assembled from the package that is running."""

import base64
import hashlib
import os
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from msgspec import Struct

from grader.errors import UsageError
from grader.platforms.archive import zip_of
from grader.platforms.environment import DISTRIBUTION, HANDOUT_MARK

PACKAGE = Path(__file__).parent.parent
# Each of these holds an assignment with its solution.
PRIVATE = {PACKAGE / "bundled", PACKAGE / "authoring" / "template"}


class Wheel(Struct, frozen=True):
    name: str
    content: bytes


def build_wheel(packages: Iterable[str]) -> Wheel:
    """The wheel also requires the assignment's `packages`, so that installing it is the whole set-up."""
    try:
        installed = metadata.distribution(DISTRIBUTION)
    except metadata.PackageNotFoundError:
        raise UsageError("A handout is made from the installed grader. Run `pip install .` first.") from None
    required = [line for line in installed.requires or [] if "extra ==" not in line]
    requirements = sorted({*required, *packages})
    files = dict(sorted(_package_files()))

    # pip replaces an installed engine only if the version differs, so the version names the content.
    # The letter keeps a digest of digits alone from being read as a number and losing its leading zeros.
    digest = hashlib.sha256(repr((files, requirements)).encode()).hexdigest()[:10]
    version = f"{installed.version.partition('+')[0]}{HANDOUT_MARK}x{digest}"
    stem = f"{DISTRIBUTION}-{version}"
    description = {
        "METADATA": [
            "Metadata-Version: 2.1",
            f"Name: {installed.name}",
            f"Version: {version}",
            f"Requires-Python: {installed.metadata['Requires-Python']}",
            *(f"Requires-Dist: {requirement}" for requirement in requirements),
        ],
        "WHEEL": ["Wheel-Version: 1.0", "Generator: grader", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": (installed.read_text("entry_points.txt") or "").splitlines(),
    }
    files |= {f"{stem}.dist-info/{name}": _text(lines) for name, lines in description.items()}
    record = f"{stem}.dist-info/RECORD"
    files[record] = _text([*(_record_line(*file) for file in files.items()), f"{record},,"])
    return Wheel(f"{stem}-py3-none-any.whl", zip_of(files))


def _package_files() -> Iterator[tuple[str, bytes]]:
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = [name for name in subfolders if _ships(Path(folder, name))]
        for path in filter(_ships, (Path(folder, name) for name in names)):
            yield path.relative_to(PACKAGE.parent).as_posix(), path.read_bytes()


def _ships(path: Path) -> bool:
    return path not in PRIVATE and path.name != "__pycache__" and not path.name.startswith(".")


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}"


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
