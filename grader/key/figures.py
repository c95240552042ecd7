"""Render an assignment's SVG templates, with the Jinja set-up that the pages share."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from jinja2 import BaseLoader, BytecodeCache, DictLoader, Environment
from jinja2.bccache import Bucket

from grader.disk import cache_folder, keep

MAX_RANGE = 10_000


def render_figure(templates: Mapping[str, str], name: str, values: Mapping[str, object]) -> str:
    """Raises whatever the template raises."""
    return _figures(tuple(templates.items())).get_template(name).render(values).strip()


def environment(loader: BaseLoader) -> Environment:
    return Environment(
        loader=loader,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Compiled(),
    )


@lru_cache(maxsize=8)
def _figures(templates: tuple[tuple[str, str], ...]) -> Environment:
    figures = environment(DictLoader(dict(templates)))
    figures.globals["range"] = _short_range
    return figures


def _short_range(*bounds: int) -> range:
    """A figure may count up to a number that a student returned."""
    numbers = range(*bounds)
    if len(numbers) > MAX_RANGE:
        raise OverflowError(f"a figure's range may hold at most {MAX_RANGE} numbers")
    return numbers


class _Compiled(BytecodeCache):
    """Compiling a template costs more than grading. A cache that cannot be used costs only that time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError):
            bucket.bytecode_from_string(self._path(bucket).read_bytes())

    def dump_bytecode(self, bucket: Bucket) -> None:
        keep(self._path(bucket), bucket.bytecode_to_string())

    @staticmethod
    def _path(bucket: Bucket) -> Path:
        name = f"{bucket.key[:12]}-{bucket.checksum[:20]}.{sys.implementation.cache_tag}"
        return cache_folder() / "templates" / name
