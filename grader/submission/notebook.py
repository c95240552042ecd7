"""Read a Jupyter or Colab notebook: its code in an order that runs, and the files that it writes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.decoding import decode
from grader.sandbox.wire import Cell
from grader.submission import outline
from grader.submission.history import remembering, uses_history
from grader.submission.listing import Unreadable
from grader.submission.magics import cell_magic, plain_python
from grader.submission.model import IdleCell
from grader.submission.names import LIMITS, MB, kind_of, safe_path

MAX_CELLS = 5_000
MAX_WRITTEN = 100
MAX_IDLE_TEXT = 20_000  # characters of a text cell that are searched for work; more is a pasted picture
SKIP_TAG = "grader-skip"
HISTORY_TAG = "grader-history"  # on a cell that `check()` took from the kernel, which knows no text cells
ANSWERS_HEADING, CHECK_HEADING = "Written answers", "Check your work"  # the last in a handout's notebook
_SKIP_LINE = r"(?i)\s*#\s*grader:\s*skip\b"


class Notebook(Struct, frozen=True):
    cells: list[Cell]
    written: dict[str, list[Cell]]  # what `%%writefile` cells make, by path from the notebook's folder
    idle: list[IdleCell]
    guess: str = ""  # its encoding, if that was guessed


class _Metadata(Struct):
    tags: Any = None


class _SavedCell(Struct):
    """Outputs are not named here, so the decoder passes over them and builds nothing."""

    cell_type: str = "code"
    source: str | list[str] | None = None
    execution_count: int | str | None = None
    metadata: _Metadata | None = None


class _Saved(Struct):
    cells: list[_SavedCell]


class _Headings:
    """Follows the headings down a notebook. A line that opens in bold counts as one of the lowest level."""

    def __init__(self) -> None:
        self._by_level: dict[int, str] = {}

    def read(self, markdown: str) -> None:
        text = "\n".join(markdown.split("```")[::2])  # a comment in quoted code is no heading
        text = re.sub(r"<h([1-6])\b[^<>]*>", lambda tag: f"\n{'#' * int(tag[1])} ", text)
        for hashes, title, bold in re.findall(r"(?m)^ {0,3}(?:(#{1,6}) +(.+)|\*\*(.+?)\*\*)", text):
            level = len(hashes) or 7
            if bold and level in self._by_level and not re.search(r"\d", bold):
                continue  # "**Hint**" does not end "**Question 4**"
            self._by_level = {above: text for above, text in self._by_level.items() if above < level}
            self._by_level[level] = (title or bold)[:200]

    @property
    def in_force(self) -> str:
        return "\n".join(self._by_level.values())


def read_notebook(data: bytes) -> Notebook:
    """Cells are numbered from 1 as they stand on the page, text cells included. Raises Unreadable."""
    decoded = decode(data)
    try:
        saved = msgspec.json.decode(whole_characters(decoded.text), type=_Saved).cells
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"it is damaged, or is not a notebook ({error})") from None
    if len(saved) > MAX_CELLS:
        raise Unreadable(f"it has more than the limit of {MAX_CELLS:,} cells")
    cells, idle, counts = [], [], {}
    headings = _Headings()
    for number, cell in enumerate(saved, 1):
        tags = cell.metadata and cell.metadata.tags
        if isinstance(tags, list) and SKIP_TAG in tags:
            continue
        text = outline.unix_lines("".join(cell.source or ""))
        if cell.cell_type != "code":
            kind = "raw" if cell.cell_type == "raw" else "Markdown"
            idle.append(IdleCell(text[:MAX_IDLE_TEXT], number, kind))
            headings.read(text[:MAX_IDLE_TEXT])
        else:
            cells.append(Cell(text, number, above=headings.in_force))
            if isinstance(cell.execution_count, int) and cell.execution_count > 0:
                counts[number] = cell.execution_count
    if sum(len(cell.text) for cell in cells) > LIMITS["code"].each:
        raise Unreadable(f"its code is larger than the limit of {LIMITS['code'].each // MB} MB")
    # A count that occurs twice shows that the kernel was restarted, and then counts say nothing of order.
    notebook = _from_cells(cells, idle, counts if len(set(counts.values())) == len(counts) else {})
    return msgspec.structs.replace(notebook, guess=decoded.guess)


def _from_cells(raw: Sequence[Cell], idle: list[IdleCell], counts: dict[int, int]) -> Notebook:
    """The notebook that these cells make, as typed. `counts` says when each one last ran, by its number."""
    code: list[Cell] = []
    writes: dict[str, list[Cell]] = defaultdict(list)
    appends: dict[str, list[Cell]] = defaultdict(list)
    for cell in raw:
        source = cell.text
        if not source.strip() or re.match(_SKIP_LINE, source):
            continue
        magic, start = cell_magic(source)
        body = "".join(source.split("\n", start)[start:])
        if not magic or magic[0] == "timeit":
            python = plain_python(outline.plain_spaces(source))
            code.append(replace(cell, text=python, needs_ipython=True, typed="" if python == source else source))
        if magic and magic[0] in ("writefile", "file") and (path := _target(magic[1:])):
            head = "" if kind_of(path) == "data" else "\n" * start
            body = outline.plain_spaces(body) if kind_of(path) == "code" else body
            made = Cell(head + body.removesuffix("\n") + "\n", cell.number)
            (appends if {"-a", "--append"} & set(magic) else writes)[path].append(made)
        elif magic:
            idle.append(IdleCell(body[:MAX_IDLE_TEXT], cell.number, f"`%%{magic[0][:40]}`"))
    if len(writes) + len(appends) > MAX_WRITTEN:
        raise Unreadable(f"it writes more than the limit of {MAX_WRITTEN} files")
    written = {path: _by_run(writes[path], counts)[-1:] + appends[path] for path in writes | appends}
    return Notebook(_with_history(_in_running_order(code, counts), counts), written, idle)


def _with_history(cells: list[Cell], counts: dict[int, int]) -> list[Cell]:
    """`Out[3]` is the value of the cell that is marked [3] or, with no marks to go by, of the third to run."""
    if not any(uses_history(cell.text) for cell in cells):
        return cells
    remembered = []
    for position, cell in enumerate(cells, 1):
        count = counts.get(cell.number or 0, 0) if counts else position
        remembered.append(replace(cell, text=remembering(cell.text, count), typed=cell.typed or cell.text))
    return remembered


def _target(arguments: list[str]) -> str | None:
    name = next((word for word in arguments if not word.startswith("-")), "")[-255:]
    path = safe_path(name)
    return safe_path(posixpath.basename(name.replace("\\", "/"))) if path is None else path


def _by_run(cells: list[Cell], counts: dict[int, int]) -> list[Cell]:
    """In the order in which they ran, if all of them did."""
    if all(cell.number in counts for cell in cells):
        return sorted(cells, key=lambda cell: counts[cell.number or 0])
    return cells


def _in_running_order(cells: list[Cell], counts: dict[int, int]) -> list[Cell]:
    """The page's order, but a cell comes after the definitions that it replaced and those that it needs.

    Sorting by execution count alone would put an import cell that was run again after all that needs it.
    """
    definers: dict[str, list[Cell]] = defaultdict(list)
    providers: dict[str, Cell] = {}
    needs: dict[Cell, set[str]] = {}
    gives: dict[Cell, set[str]] = {}
    for cell in cells:
        blocks = outline.blocks(cell.text)
        names = {name for block in blocks for name in outline.defined(block)}
        for name in sorted(names):
            definers[name].append(cell)
        gives[cell] = names.union(*map(outline.imported, blocks))
        needs[cell] = set().union(*map(outline.needed, blocks)) - gives[cell] - {"_"}
        providers.update((name, cell) for name in gives[cell] - providers.keys())
    replaced: dict[Cell, dict[Cell, None]] = defaultdict(dict)
    for rivals in definers.values():
        for earlier, later in pairwise(_by_run(rivals, counts)):
            replaced[later][earlier] = None

    ordered: dict[Cell, None] = {}
    known: set[str] = set()
    seen: set[Cell] = set()

    def before(cell: Cell) -> Iterator[Cell]:
        yield from replaced[cell]
        for name in sorted(needs[cell] & providers.keys()):
            # Which definition is last matters more than whether a trial call runs.
            if name not in known and all(earlier in ordered for earlier in replaced[providers[name]]):
                yield providers[name]

    path: list[tuple[Cell | None, Iterator[Cell]]] = [(None, iter(cells))]
    while path:
        current, waiting = path[-1]
        if following := next((cell for cell in waiting if cell not in seen), None):
            seen.add(following)
            path.append((following, before(following)))
            continue
        path.pop()
        if current:
            ordered[current] = None
            known |= gives[current]
    return list(ordered)


def whole_characters(text: str) -> str:
    """Browsers cut long outputs in the middle of an emoji, and the decoder refuses the half that is left."""
    escapes = r"\\(?:(\\|ud[89ab]..\\ud[c-f]..)|ud[89a-f]..)"
    return re.sub(escapes, lambda found: found[0] if found[1] else "?", text, flags=re.IGNORECASE)
