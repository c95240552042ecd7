"""Notes the figures that code draws, in a call or at the top level of a file, and makes a picture of them."""

import io
import os
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from grader.sandbox.child.artists import panels_of, used_axes
from grader.sandbox.wire import PICTURE_BYTES, PICTURE_PIXELS, Cell, Definition, Place
from grader.values.convert import TooBig
from grader.values.model import Plot
from grader.values.parts import size

GALLERY = "__gallery__"  # where a loaded file's names keep its `Gallery`
MAX_DRAWINGS = 40


class Drawing(NamedTuple):
    """The figures of one cell, or one figure of a script."""

    place: Place | None
    figures: list[Any]


class Drawn(NamedTuple):
    """What `drawn("Question 4")` gives: the figures that are meant, and the file's other drawings."""

    figures: list[Any]
    others: list[list[Any]]


def prepare_matplotlib(font_cache: str) -> None:
    """Import it with a list of fonts that is kept between runs, and do once what a first figure is slow at."""
    os.environ.update(MPLCONFIGDIR=font_cache, MPL_IGNORE_SYSTEM_FONTS="1")
    pyplot = __import__("matplotlib.pyplot").pyplot
    del os.environ["MPLCONFIGDIR"]
    # Confined code can open only matplotlib's own fonts, and so every machine draws alike.
    fonts, own = sys.modules["matplotlib.font_manager"].fontManager, sys.modules["matplotlib"].get_data_path()
    fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(own)]
    pyplot.figure()
    if pandas := sys.modules.get("pandas"):
        pandas.Series([0]).plot()
    pyplot.close("all")


@contextmanager
def watching(origins: Mapping[str, tuple[str, int | None]], is_needed: bool = True) -> Iterator[list[Drawing]]:
    """Gives a list that gains each new figure. One that is shown or cleared is done with, as on a screen."""
    drawings: list[Drawing] = []
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is None or not is_needed:
        yield drawings
        return
    originals = pyplot.Figure.__init__, pyplot.show, pyplot.clf

    def create(figure: Any, *args: object, **kwargs: object) -> None:
        originals[0](figure, *args, **kwargs)
        place = _top_level_place(origins)
        last = drawings[-1].place if drawings else None
        if place and last and place.cell is not None and (last.file, last.cell) == (place.file, place.cell):
            drawings[-1].figures.append(figure)
        elif len(drawings) < MAX_DRAWINGS:
            drawings.append(Drawing(place, [figure]))

    pyplot.close("all")
    pyplot.Figure.__init__ = create
    vars(pyplot).update(show=lambda *_, **__: pyplot.close("all"), clf=lambda: pyplot.close())
    try:
        yield drawings
    finally:
        pyplot.Figure.__init__ = originals[0]
        vars(pyplot).update(show=originals[1], clf=originals[2])
        pyplot.close("all")


def _top_level_place(origins: Mapping[str, tuple[str, int | None]]) -> Place | None:
    frame: Any = sys._getframe()
    place = None
    while frame:
        if origin := origins.get(frame.f_code.co_filename):
            place = Place(origin[0], frame.f_lineno, origin[1])
        frame = frame.f_back
    return place


class Gallery:
    """What a file drew while it was loading."""

    def __init__(self, drawings: list[Drawing], cells: Sequence[Cell]) -> None:
        self._drawings = [each for each in drawings if any(map(used_axes, each.figures))]
        self._cells = cells

    def drawn(self, heading: str) -> Drawn:
        """Without that heading, any of the file's drawings may be the one."""
        meant = self._under(heading) if self.has(heading) else next(reversed(self._drawings), None)
        return Drawn(meant.figures if meant else [], [each.figures for each in self._drawings if each is not meant])

    def has(self, heading: str) -> bool:
        return any(cell.is_under(heading) for cell in self._cells)

    def definition(self, heading: str) -> Definition:
        meant = self._under(heading)
        if meant is None or meant.place is None:
            return Definition(None, 0, "", empty=not self._drawings)
        start = meant.place if meant.place.cell is None else Place(meant.place.file, 1, meant.place.cell)
        return Definition(start, start.line + (12 if start.cell is None else 40), "", empty=False)

    def _under(self, heading: str) -> Drawing | None:
        """The last one under a notebook's heading, or the first after a comment."""
        found = None
        for cell in self._cells:
            inside = [
                (each.place.line, each) for each in self._drawings if each.place and each.place.cell == cell.number
            ]
            if comment := cell.comment_line(heading):
                found = next((each for line, each in inside if line > comment or cell.number), found)
            elif inside and cell.is_under(heading):
                found = inside[-1][1]
        return found


def meant_by(result: object, drawings: list[Drawing]) -> Drawn:
    """The figure that a call returns, or to which the axes that it returns belong; else all that it drew."""
    if isinstance(result, Drawn):
        return result
    returned = [figure for figure in dict.fromkeys(_figures_in(result)) if used_axes(figure)]
    return Drawn(returned or [figure for each in drawings for figure in each.figures if used_axes(figure)], [])


def _figures_in(result: Any) -> Iterator[Any]:
    module = sys.modules.get("matplotlib.figure")
    if isinstance(result, tuple | list) or hasattr(result, "flat"):
        for _, item in zip(range(100), getattr(result, "flat", result), strict=False):
            if not isinstance(item, tuple | list) and not hasattr(item, "ndim"):
                yield from _figures_in(item)
    elif module and isinstance(figure := getattr(result, "figure", None), module.Figure):
        yield figure


def plot_of(drawn: Drawn, aspects: Collection[str], room: int) -> Plot:
    plot = Plot(panels_of(drawn.figures, aspects))
    room -= size(plot)
    if room < 0:
        raise TooBig
    others = []
    for figures in drawn.others:
        with suppress(Exception):  # a figure that was only for the student's own eyes must cost nothing
            panels = panels_of(figures, aspects)
            if (needed := size(Plot(panels))) <= room:
                others.append(panels)
                room -= needed
    return Plot(plot.panels, others)


def png_of(drawn: Drawn) -> bytes:
    """The figures one above the other, in few enough colours to be small. Empty if there is none."""
    if not drawn.figures:
        return b""
    images = __import__("PIL.Image").Image  # matplotlib depends on it
    pictures = []
    for figure in drawn.figures[:4]:
        saved = io.BytesIO()
        dots = min(100, 0.8 * PICTURE_PIXELS / max(figure.get_size_inches()))
        figure.savefig(saved, format="png", dpi=dots, bbox_inches="tight")
        pictures.append(images.open(saved).convert("RGBA"))
    whole = images.new("RGB", (max(each.width for each in pictures), sum(each.height for each in pictures)), "white")
    for count, picture in enumerate(pictures):
        whole.paste(picture, (0, sum(each.height for each in pictures[:count])), picture)
    for side in (PICTURE_PIXELS, PICTURE_PIXELS // 2, PICTURE_PIXELS // 4):
        whole.thumbnail((side, side))
        saved = io.BytesIO()
        whole.quantize(128, dither=0).save(saved, format="png")
        if saved.tell() <= PICTURE_BYTES:
            return saved.getvalue()
    return b""
