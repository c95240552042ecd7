"""Reads what matplotlib's figures hold, whichever calls drew them. Colours and styles are left behind."""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from grader.values.convert import clean
from grader.values.model import Coordinate, Mark, Marks, Panel

Reading = Callable[[float], Coordinate]  # from a position on an axis to what it stands for
_ONE_BY_ONE = ("line", "horizontal line", "vertical line", "shaded area", "grid")  # marks of other kinds are pooled


def used_axes(figure: Any) -> list[Any]:
    """Those on which something is drawn, in reading order. A colour bar is none of them."""
    used = [axes for axes in figure.axes if axes.has_data() and axes.get_label() != "<colorbar>"]
    return sorted(used, key=_reading_order)


def panels_of(figures: Sequence[Any], aspects: Collection[str]) -> list[Panel]:
    return [_panel(axes, aspects) for figure in figures for axes in used_axes(figure)]


def _reading_order(axes: Any) -> tuple[float, float]:
    place = axes.get_position(original=True)
    return -round(place.y1, 2), round(place.x0, 2)


def _panel(axes: Any, aspects: Collection[str]) -> Panel:
    if "data" not in aspects:
        return Panel([], [], _settings(axes, aspects))
    named = _Reader(axes, aspects, uses_ticks=True).marks()
    unnamed = _Reader(axes, aspects, uses_ticks=False).marks()
    return Panel(named, [] if unnamed == named else unnamed, _settings(axes, aspects))


def _settings(axes: Any, aspects: Collection[str]) -> dict[str, str | bool]:
    figure = axes.figure
    titles = [axes.get_title(side) for side in ("center", "left", "right")]
    texts = {
        "labels": {
            "x label": _axis_label(axes.get_shared_x_axes().get_siblings(axes), axes, "x") or figure.get_supxlabel(),
            "y label": _axis_label(axes.get_shared_y_axes().get_siblings(axes), axes, "y") or figure.get_supylabel(),
        },
        "title": {"title": next(filter(None, titles), figure.get_suptitle())},
        "legend": {"legend": ", ".join(sorted((text for text, _ in _legend_entries(axes)), key=str.casefold))},
        "scales": {"x scale": axes.get_xscale(), "y scale": axes.get_yscale()},
        "limits": {"x range": _range(axes.xaxis), "y range": _range(axes.yaxis)},
    }
    settings: dict[str, str | bool] = {}
    for aspect, found in texts.items():
        if aspect in aspects:
            settings |= {name: clean(text, 500).strip() for name, text in found.items()}
        elif f"any {aspect}" in aspects:
            settings |= {name: bool(text.strip()) for name, text in found.items()}
    return settings


def _axis_label(siblings: list[Any], axes: Any, axis: str) -> str:
    """Axes that share an axis share its label."""
    labels = (getattr(each, f"get_{axis}label")() for each in (axes, *siblings))
    return next(filter(None, labels), "")


def _range(axis: Any) -> str:
    """Empty where matplotlib chose it."""
    is_automatic = getattr(axis.axes, f"get_autoscale{axis.axis_name}_on")()
    return "" if is_automatic else "{:.6g} to {:.6g}".format(*axis.get_view_interval())


def _legend_entries(axes: Any) -> list[tuple[str, Any]]:
    """Each text with its handle."""
    legends = [axes.get_legend()] if axes.get_legend() else axes.figure.legends
    pairs = (pair for legend in legends for pair in zip(legend.get_texts(), legend.legend_handles, strict=False))
    return [(text.get_text(), handle) for text, handle in pairs]


def _colours(artist: Any) -> list[tuple[float, ...]]:
    colour = artist.get_facecolor() if hasattr(artist, "get_facecolor") else artist.get_color()
    return [tuple(row[:3]) for row in sys.modules["matplotlib.colors"].to_rgba_array(colour).round(2).tolist()]


def _is(artist: Any, class_name: str) -> bool:
    return any(base.__name__ == class_name for base in type(artist).__mro__)


def _reading(axis: Any, uses_ticks: bool) -> Reading:
    """A date is read as text, and so is a position whose tick has a name."""
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    converter = axis.get_converter() if hasattr(axis, "get_converter") else axis.converter
    converter_name = type(converter).__name__
    if converter_name == "PeriodConverter" and (frequency := getattr(axis, "freq", None) or axis.axes.freq):
        return lambda at: _from_text(str(sys.modules["pandas"].Period(ordinal=int(at), freq=frequency)))
    if "Date" in converter_name:
        return lambda at: _from_text(f"{sys.modules['matplotlib.dates'].num2date(at):%Y-%m-%d %H:%M:%S}")
    names: dict[float, Coordinate] = {}
    if converter_name == "StrCategoryConverter":  # each category has a name, even where its tick is hidden
        names = {float(at): _from_text(str(name)) for name, at in axis.units._mapping.items()}
    if uses_ticks and _is(locator, "FixedLocator"):
        ticks = [float(tick) for tick in locator()]
        labelled = zip(ticks, formatter.format_ticks(ticks), strict=True)
        names |= {tick: _from_text(str(text)) for tick, text in labelled if str(text)}
    if all(name == tick for tick, name in names.items()):
        return float
    return lambda at: names.get(round(at, 9), float(at))


def _from_text(text: str) -> Coordinate:
    text = clean(text, 200).replace("\N{MINUS SIGN}", "-").strip()
    with suppress(ValueError):
        if math.isfinite(float(text)):
            return float(text)
    date = re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?)?", text)
    if date is None:
        return text
    return date[1] + f" {date[2] or '00:00'}{date[3] or ':00'}".removesuffix(" 00:00:00")


class _Reader:
    """Reads the marks on one set of axes."""

    def __init__(self, axes: Any, aspects: Collection[str], uses_ticks: bool) -> None:
        self._axes, self._keeps_order = axes, "order" in aspects
        self._x, self._y = _reading(axes.xaxis, uses_ticks), _reading(axes.yaxis, uses_ticks)
        self._names: defaultdict[tuple[float, ...], list[str]] = defaultdict(list)  # the legend's, by colour
        for text, handle in _legend_entries(axes) if "legend" in aspects else ():
            for colour in _colours(handle)[:1] if handle else ():
                self._names[colour].append(clean(text, 200))

    def marks(self) -> list[Marks]:
        found = []
        pooled: defaultdict[str, list[Mark]] = defaultdict(list)
        for kind, items, name in (*self._lines(), *self._collections(), *self._bars(), *self._shapes()):
            if items and kind in _ONE_BY_ONE:
                found.append(Marks(kind, items, name, is_ordered=kind == "line"))
            elif items:
                pooled[kind] += items
        return found + [Marks(kind, items, "", self._keeps_order and "bars" in kind) for kind, items in pooled.items()]

    def _legend_names(self, artist: Any) -> list[str]:
        """For each of its colours, the one entry of the legend that has it, if there is just one."""
        entries = [self._names.get(colour, []) for colour in _colours(artist)] if self._names else []
        return [found[0] if len(found) == 1 else "" for found in entries] or [""]

    def _points(self, pairs: Any, names: Sequence[str] = ("",)) -> list[Mark]:
        finite = [(i, x, y) for i, (x, y) in enumerate(pairs) if _is_number(x) and _is_number(y)]
        return [(self._x(x), self._y(y), names[i % len(names)]) for i, x, y in finite]

    def _lines(self) -> Iterator[tuple[str, list[Mark], str]]:
        for line in filter(_is_visible, self._axes.lines):
            pairs, name = line.get_xydata().tolist(), self._legend_names(line)[0]
            if line.get_transform() is self._axes.get_yaxis_transform():
                yield "horizontal line", [("", self._y(pairs[0][1]), "")], name
            elif line.get_transform() is self._axes.get_xaxis_transform():
                yield "vertical line", [(self._x(pairs[0][0]), "", "")], name
            elif line.get_linestyle() != "None" and line.get_linewidth() and len(pairs) > 1:
                yield "line", self._points(pairs), name
            elif str(line.get_marker()).strip().lower() not in ("", "none"):
                yield "points", self._points(pairs, [name]), ""

    def _collections(self) -> Iterator[tuple[str, list[Mark], str]]:
        for each in filter(_is_visible, [*self._axes.collections, *self._axes.images]):
            if _is(each, "PathCollection"):
                yield "points", self._points(each.get_offsets().tolist(), self._legend_names(each)), ""
            elif _is(each, "LineCollection"):
                yield from (("line", self._points(segment.tolist()), "") for segment in each.get_segments())
            elif _is(each, "QuadMesh") or _is(each, "AxesImage"):
                values = enumerate(each.get_array().ravel().tolist())
                yield "grid", [(float(i), float(value), "") for i, value in values if _is_number(value)], ""
            else:
                corners = {tuple(corner) for path in each.get_paths() for corner in path.vertices.tolist()}
                yield "shaded area", self._points(sorted(corners)), ""

    def _bars(self) -> Iterator[tuple[str, list[Mark], str]]:
        for kind, direction in (("bars", "vertical"), ("horizontal bars", "horizontal")):
            sets = [each for each in self._axes.containers if getattr(each, "orientation", None) == direction]
            bars = [
                _bar(patch, direction, self._legend_names(patch)[0]) for each in sets for patch in each if patch.axes
            ]
            if direction == "vertical":
                bars += [bar for patch in self._axes.patches for bar in _steps(patch)]
            reading = self._x if direction == "vertical" else self._y
            placed = sorted(_side_by_side(bars) if len(sets) > 1 else bars, key=lambda bar: bar[0])
            shown = [(at, size, name) for at, _, size, name in placed if size and math.isfinite(size)]
            yield kind, [(_at_nearest_name(reading, at), size, name) for at, size, name in shown], ""

    def _shapes(self) -> Iterator[tuple[str, list[Mark], str]]:
        wedges = [patch for patch in self._axes.patches if _is(patch, "Wedge")]
        shares = [(wedge.get_label(), round((wedge.theta2 - wedge.theta1) / 360, 5)) for wedge in wedges]
        yield "slices", [("" if name.startswith("_") else _from_text(name), float(x), "") for name, x in shares], ""


_Bar = tuple[float, float, float, str]  # its centre, its width, its length and its name in the legend


def _is_number(value: float | None) -> bool:
    return value is not None and math.isfinite(value)


def _is_visible(artist: Any) -> bool:
    return bool(artist.get_visible())


def _bar(patch: Any, direction: str, name: str) -> _Bar:
    x, y, width, height = map(float, (patch.get_x(), patch.get_y(), patch.get_width(), patch.get_height()))
    return (x + width / 2, width, height, name) if direction == "vertical" else (y + height / 2, height, width, name)


def _steps(patch: Any) -> list[_Bar]:
    """The bars of a histogram that is drawn as an outline."""
    if not (_is(patch, "StepPatch") or _is(patch, "Polygon")):
        return []
    sides = list(pairwise(patch.get_path().vertices.tolist()))
    if not all(a[0] == b[0] or a[1] == b[1] for a, b in sides):
        return []
    return [((a[0] + b[0]) / 2, b[0] - a[0], a[1], "") for a, b in sides if b[0] > a[0]]


def _side_by_side(bars: list[_Bar]) -> list[_Bar]:
    """Bars that stand in groups all get their group's centre, so that neither width nor order matters."""
    groups: list[list[_Bar]] = []
    for bar in sorted(bars):
        is_touching = bool(groups) and bar[0] - groups[-1][-1][0] <= abs(bar[1]) * 1.01
        if not is_touching:
            groups.append([])
        groups[-1].append(bar)
    if len(groups) == 1:  # a histogram
        return bars
    return [((group[0][0] + group[-1][0]) / 2, *bar[1:]) for group in groups for bar in group]


def _at_nearest_name(reading: Reading, at: float) -> Coordinate:
    """A bar may stand a little beside the tick that names it."""
    nearest = reading(round(at))
    return nearest if nearest != round(at) and abs(at - round(at)) < 0.45 and reading(at) == at else reading(at)
