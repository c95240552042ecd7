"""Fingerprints of code and of prose. Those of code do not depend on the order of its statements."""

import re
from collections.abc import Set
from zlib import crc32

from msgspec.structs import replace

from grader.classroom.similarity.model import MatchedSpan
from grader.classroom.similarity.shapes import CodeShape

PHRASE = 4  # words in a row
WORD = re.compile(r"\w+")
DEAD_CHAIN = 4  # the longest chain of dead assignments that is seen through, each read only by the next


def flatten(shapes: list[CodeShape]) -> list[CodeShape]:
    """These statements and all those within them."""
    found = list(shapes)
    for shape in found:
        if shape.body:
            found += shape.body
    return found


def names_read(shapes: list[CodeShape]) -> set[str]:
    """`n += 1` alone is no use of `n`."""
    return {
        name for shape in flatten(shapes) for name in shape.reads if not (shape.only_assigns and shape.writes == [name])
    }


def code_spans(shape: CodeShape, first_line: int) -> list[MatchedSpan]:
    """A span for each live statement within a top-level one."""
    spans: list[MatchedSpan] = []
    _visit(shape, "", {}, spans, first_line)
    return spans


def prose_spans(text: str) -> list[MatchedSpan]:
    words = [word.casefold() for word in WORD.findall(text)]
    return [
        MatchedSpan(first, first + PHRASE - 1, [crc32(" ".join(words[first : first + PHRASE]).encode())])
        for first in range(len(words) - PHRASE + 1)
    ]


def _visit(shape: CodeShape, parent: str, origins: dict[str, str], spans: list[MatchedSpan], first_line: int) -> int:
    """Add the spans of a statement, and give the fingerprint of the whole of it.

    `origins` says where each variable came from, which stands in for its name. A new name for a
    variable has that variable's origin, and the statement that gives it has no fingerprint.
    """
    if shape.only_copies and origins.keys() >= set(shape.reads) and origins.keys().isdisjoint(shape.writes):
        origins.update(zip(shape.writes, map(origins.__getitem__, shape.reads), strict=True))
        return 0
    uses = sorted([origins.get(name, "") for name in shape.reads])
    for name in shape.writes:
        origins.setdefault(name, shape.text[:100])
    body = shape.body
    if shape.parameters is not None:
        origins = {name: str(position) for position, name in enumerate(shape.parameters)}
        body = alive(body or [])
    whole = crc32(f"{shape.text} {' '.join(uses)}".encode())
    fingerprints = [crc32(f"{parent}>{shape.text}".encode()), crc32(shape.text.encode()), whole]
    if shape.calls:
        fingerprints += [crc32(call.encode()) for call in shape.calls]
    if body:
        inside = [_visit(each, shape.text[:100], origins, spans, first_line) for each in body]
        whole = (whole + sum(inside)) * 2654435761 % 4294967291  # a sum has no order
        fingerprints.append(whole)
    spans.append(MatchedSpan(shape.first - first_line, shape.last - first_line, fingerprints))
    return whole


def alive(body: list[CodeShape], read_elsewhere: Set[str] = frozenset()) -> list[CodeShape]:
    """Without the assignments that nothing reads, and the headers that this leaves empty."""
    for _ in range(DEAD_CHAIN):
        dropped: list[CodeShape] = []
        body = _without_dead(body, names_read(body).union(read_elsewhere), dropped)
        if not dropped:
            break
    return body


def _without_dead(shapes: list[CodeShape], read: Set[str], dropped: list[CodeShape]) -> list[CodeShape]:
    kept: list[CodeShape] = []
    for shape in shapes:
        if shape.body:
            shape = replace(shape, body=_without_dead(shape.body, read, dropped))
        is_unread = (shape.only_assigns or shape.parameters is not None) and read.isdisjoint(shape.writes)
        (dropped if is_unread or shape.body == [] else kept).append(shape)
    return kept
