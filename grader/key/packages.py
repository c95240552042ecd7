"""The packages that an assignment lists: whether they are installed, and in the versions that it pins."""

import importlib.util
from collections.abc import Iterable

from grader.errors import UsageError
from grader.key.model import Key


def require_packages(key: Key) -> None:
    for distribution, modules in key.packages.items():
        if not any(map(importlib.util.find_spec, modules)):
            raise missing_package(distribution, key.pins.get(distribution, ""))
    # A handout installs the pinned versions, but a notebook's kernel keeps those that it has.
    if not key.practice:
        require_versions(key.pins.items())


def require_versions(pins: Iterable[tuple[str, str]]) -> None:
    """Each is a distribution and its versions, such as `("numpy", "==2.1.*")`."""
    for distribution, wanted in pins:
        from importlib import metadata

        from packaging.specifiers import SpecifierSet

        try:
            installed = metadata.version(distribution)
        except metadata.PackageNotFoundError:
            raise missing_package(distribution, wanted) from None
        if not SpecifierSet(wanted).contains(installed, prereleases=True):
            problem = f"this assignment needs {distribution}{wanted}, and version {installed} is installed."
            raise UsageError(f"{problem} {_advice(distribution, wanted)}")


def missing_package(distribution: str, wanted: str = "") -> UsageError:
    problem = f"this assignment needs the package {distribution}, which is not installed."
    return UsageError(f"{problem} {_advice(distribution, wanted)}")


def _advice(distribution: str, wanted: str) -> str:
    requirement = f'"{distribution}{wanted}"' if wanted else distribution
    return f"Install it beside the grader: python -m pip install {requirement}"
