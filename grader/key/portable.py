"""The author's code in forms that a child can run: as a submission, or as the source of one function."""

import os
from importlib.util import decode_source

from grader.key import notebooks
from grader.key.reference import Reference
from grader.key.source import Outline
from grader.sandbox.wire import Cell
from grader.submission.choose import Source, modules_used
from grader.submission.model import Submission


def as_submission(reference: Reference) -> Submission:
    """The reference, with the modules that it has imported and the files that it has read so far."""
    modules = {}
    for name, path in reference.layout.modules.items():
        place = name.replace(".", "/") + ("/__init__.py" if path.stem == "__init__" else ".py")
        if path.suffix != notebooks.SUFFIX:
            modules[place] = [Cell(decode_source(path.read_bytes()))]
    if reference.layout.names_files:
        return _as_named_files(reference, modules)
    modules[reference.path.name] = notebooks.cells_of(reference.source)
    return Submission(student="reference", main=reference.path.name, modules=modules, data=reference.data_beside())


def _as_named_files(reference: Reference, imported: dict[str, list[Cell]]) -> Submission:
    beside = reference.layout.in_folder()
    cells = imported | {place: [Cell(notebooks.source_of(path))] for place, path in beside.items()}
    cells |= {file: notebooks.cells_of(reference.about(file).source) for file in reference.layout.by_file}
    sources = {place: Source(place, each) for place, each in cells.items()}
    by_file = {}
    for file in reference.layout.by_file:
        modules = {place: cells[place] for place in modules_used(file, sources)}
        by_file[file] = Submission(student="reference", main=file, modules=modules, data=reference.data_beside())
    everything = {place: each for own in by_file.values() for place, each in own.modules.items()}
    return Submission(student="reference", modules=everything, by_file=by_file)


def to_lend(reference: Reference, name: str) -> str:
    """Source that defines `name` in a child. It first writes each file that it names and that `files` lacks."""
    return _with_files(reference, reference.outline.extract(name), reference.data_beside())


def from_support(reference: Reference, name: str, with_reference: bool = True) -> str:
    """The same for a function of the support file."""
    support = reference.layout.support
    assert support
    modules = reference.layout.neighbours(reference.path) | {reference.path.stem: reference.source}
    modules.pop(support.stem, None)
    if not with_reference:
        modules |= {each.path.stem: "" for each in reference.each_file}
    folder, code = support.parent, reference.layout.paths
    read = [path for path in reference.reads.readers if path.is_relative_to(folder) and path not in code]
    data = {path.relative_to(folder).as_posix(): path.read_bytes() for path in read if path.is_file()}
    return _with_files(reference, Outline(notebooks.source_of(support), modules).extract(name), data)


def _with_files(reference: Reference, source: str, data: dict[str, bytes]) -> str:
    writing = [
        f"__import__('os').makedirs({os.path.dirname(path) or '.'!r}, exist_ok=True)\n"
        f"__import__('pathlib').Path({path!r}).write_bytes({content!r})\n"
        for path, content in sorted(data.items())
        if os.path.basename(path) in source and path not in reference.files
    ]
    # `from __future__` must be the first line of its source.
    return f"{''.join(writing)}exec({source!r})" if writing else source
